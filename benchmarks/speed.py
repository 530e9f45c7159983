"""Time and memory beside the peers, measured in one run.

python benchmarks/speed.py CORPUS.jsonl [PART...], for the parts that are listed in PARTS.
"""

import gc
import random
import shutil
import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median

import corpora
from measuring import IMPORT_NUMPY, LSA_SEARCH, in_turns, peer, report, run, seconds_of, section
from peers import FACTORS, PEERS, read_records, read_texts, tfidf_vectorizer

from lsa_search import Index, tag
from lsa_search.building.workers import cores

PDF_TEXT = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).iterdir():
    [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
"""
LISTING = """
import os, sys
[os.stat(f"{folder}/{name}") for folder, _, names in os.walk(sys.argv[1]) for name in names]
"""


def building(source: Path, index: Path, *options: str) -> tuple:
    return LSA_SEARCH, "build", source, "--index", index, "--replace", *options


def main_index(corpus: Path, work: Path) -> Path:
    if not (work / "main").exists():
        run(*building(corpus, work / "main"))
    return work / "main"


def build(corpus: Path, work: Path) -> None:
    section("Build, as a whole process")
    commands = [building(corpus, work / "main"), building(corpus, work / "bare", "--tags", "none")]
    ours, bare, scikit, bm25s = in_turns(
        [*commands, peer("scikit-learn", corpus), peer("bm25s", corpus)], 5
    )
    gensim = run(*peer("gensim", corpus))
    report("Tags, both spaces, store", ours.seconds, "scikit-learn", scikit.seconds, "s", 1 / 2)
    report("The same", ours.seconds, "gensim", gensim.seconds, "s", 1 / 6)
    report("Its memory", ours.megabytes, "scikit-learn", scikit.megabytes, "MB", 1)
    report("The same", ours.megabytes, "gensim", gensim.megabytes, "MB")
    report("`--tags none`", bare.seconds, "scikit-learn", scikit.seconds, "s")
    report("The same", bare.seconds, "bm25s", bm25s.seconds, "s", 1)
    size, text = (
        Index.open(work / "main").info().bytes,
        sum(len(t.encode()) for t in read_texts(corpus)),
    )
    report("Index on disk", size / 1e6, "the text", text / 1e6, "MB", 4)


def svd(corpus: Path, work: Path) -> None:
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import svds
    from sklearn.decomposition import TruncatedSVD

    from lsa_search.space.products import row_blocks
    from lsa_search.space.svd import truncated_svd

    section(f"SVD alone, {FACTORS} factors of scikit-learn's matrix")
    matrix, values = csr_array(tfidf_vectorizer().fit_transform(read_texts(corpus))), {}
    solvers = {
        "ours": lambda: truncated_svd(row_blocks(matrix, cores()), FACTORS, workers=cores())[0],
        "SciPy PROPACK": lambda: svds(
            matrix, FACTORS, solver="propack", return_singular_vectors="vh"
        )[1][::-1],
        "SciPy ARPACK": lambda: svds(matrix, FACTORS, return_singular_vectors="vh")[1][::-1],
        "scikit-learn": lambda: TruncatedSVD(FACTORS).fit(matrix).singular_values_,
    }
    times = {
        name: seconds_of(lambda n=name: values.update({n: solvers[n]()}), 3) for name in solvers
    }
    ours = times.pop("ours")
    for name, seconds in times.items():
        report("Time", ours, name, seconds, "s", 1 / 3 * (seconds == min(times.values())))
    error = 100 * abs(values["ours"] / values["SciPy ARPACK"] - 1).max()
    report("Worst singular value's error", error, "allowed", 0.5, "%", 1)


def query(corpus: Path, work: Path) -> None:
    section("Queries, top 20, index open, no snippets")
    index = Index.open(main_index(corpus, work))
    records = random.Random(0).sample(list(read_records(corpus)), 1000)
    sets = {
        "title": [record["title"] for record in records],
        "25 words": [" ".join(record["text"].split()[:25]) for record in records],
    }

    def each(search, queries: list[str]) -> float:
        return 1000 * median(seconds_of(lambda q=q: search(q)) for q in queries)

    def ours(text: str) -> list[str]:
        return [hit.id for hit in index.search(text, literal=True)]

    names = ("gensim", "bm25s-numba", "bm25s", "tantivy")
    engines = {name: PEERS[name](read_texts(corpus)) for name in names}
    gc.freeze()  # Or every collection would walk through the other engines' objects.
    for kind, queries in sets.items():
        batch = {
            name: seconds_of(lambda e=e, q=queries: e.search(q, 20), 3)
            for name, e in engines.items()
        }
        mine = seconds_of(lambda q=queries: [r.ranking() for r in index.search_many(q)], 3)
        single = {
            name: each(lambda q, e=e: e.search([q], 20), queries) for name, e in engines.items()
        }
        rival = min(("gensim", "bm25s"), key=single.get)
        bare, tagged = each(ours, queries), each(ours, list(map(tag, queries)))
        for name in names:
            most = {rival: 1 / 3, "tantivy": 1}.get(name, 0)
            report(f"One, {kind}", bare, name, single[name], "ms", most)
        report(f"One, {kind}, tagged", tagged, rival, single[rival], "ms", 1 / 3)
        rival = min(("gensim", "bm25s"), key=batch.get)
        for name in names[:3]:
            report(f"1,000, {kind}", mine, name, batch[name], "s", 1 / 3 * (name == rival))


def commands(corpus: Path, work: Path) -> None:
    section("Commands, as new processes")
    index = main_index(corpus, work)
    calls = ["search china_nnp", "search how do volcanoes erupt"]
    numpy, *costs = in_turns(
        [IMPORT_NUMPY, *((LSA_SEARCH, *c.split(), "--index", index) for c in calls)], 15
    )
    for call, cost in zip(calls, costs, strict=True):
        report(f"`{call}`", 1000 * cost.seconds, "import numpy", 1000 * numpy.seconds, "ms", 2.5)
    files = corpora.write_files(work / "hundred", islice(read_texts(corpus), 100))
    small = in_turns([(LSA_SEARCH, "demo"), building(files, work / "small")], 5, cwd=work)
    for call, cost in zip(("`demo`", "`build` of 100 files"), small, strict=True):
        report(call, cost.seconds, "4 imports + 1 s", 4 * numpy.seconds + 1, "s", 1)


def shapes(corpus: Path, work: Path) -> None:
    section("Builds of other shapes")
    tiny = islice(corpora.sentences(read_texts(corpus)), 500_000)
    long = islice(corpora.joined(read_texts(corpus), 2500), 10)
    for what, source in {
        "500,000 sentences": corpora.write_records(work / "tiny.jsonl", tiny),
        "10 very long documents": corpora.write_records(work / "long.jsonl", long),
        "20,000 files": corpora.write_files(work / "many", islice(read_texts(corpus), 20_000)),
    }.items():
        # Ten documents have no 100 factors, so the peer gets the same text as short ones.
        theirs = source
        if "long" in what:
            theirs = corpora.write_records(work / "cut.jsonl", islice(read_texts(corpus), 25_000))
        ours, scikit = in_turns([building(source, work / "shape"), peer("scikit-learn", theirs)], 3)
        report(what, ours.seconds, "scikit-learn", scikit.seconds, "s")
    pdfs = corpora.write_pdfs(work / "pdfs", read_texts(corpus), files=200, pages=15)
    ours, alone = in_turns(
        [building(pdfs, work / "shape"), (sys.executable, "-c", PDF_TEXT, pdfs)], 3
    )
    report("200 PDFs of 15 pages", ours.seconds, "pypdfium2, one core", alone.seconds, "s", 1.3)


def update(corpus: Path, work: Path) -> None:
    section("Update of 20,000 files")
    files = corpora.write_files(work / "changing", islice(read_texts(corpus), 20_000))
    (full,) = in_turns([building(files, work / "updated")], 3)
    updating, times = (LSA_SEARCH, "update", "--index", work / "updated"), []
    for seed in range(5):
        for path in random.Random(seed).sample(sorted(files.rglob("*.txt")), 200):
            path.write_bytes(path.read_bytes() + b" One more sentence.")
        times.append(run(*updating).seconds)
    report("1% changed", median(times), "full build", full.seconds, "s", 1 / 5)
    idle, listing = in_turns([updating, (sys.executable, "-c", LISTING, files)], 5)
    report("None changed", idle.seconds, "os.walk and stat", listing.seconds, "s")


def scale(corpus: Path, work: Path) -> None:
    section("Ten times the corpus")
    large = corpora.write_records(work / "large.jsonl", corpora.multiplied(corpus, 10))
    once, ten = in_turns([building(corpus, work / "main"), building(large, work / "large")], 1)
    report("Build", ten.seconds, "the corpus once", once.seconds, "s", 12)
    report("Its memory", ten.megabytes, "allowed", 6000, "MB", 1)
    for words in ("china_nnp", "how do volcanoes erupt"):
        calls = [
            (LSA_SEARCH, "search", words, "--index", work / name) for name in ("main", "large")
        ]
        once, ten = (1000 * cost.seconds for cost in in_turns(calls, 15))
        report(f"`search {words}`", ten, "the corpus once", once, "ms", 2)
    shutil.rmtree(work / "large")


PARTS = {part.__name__: part for part in (build, svd, query, commands, shapes, update, scale)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[2:] or PARTS:
            PARTS[name](Path(sys.argv[1]).absolute(), Path(scratch))
