"""Time and memory beside the peers, measured in one run.

python benchmarks/speed.py CORPUS.jsonl [PART...], for the parts that are listed in PARTS.
"""

import random
import shutil
import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median

import corpora
from measuring import IMPORT_NUMPY, LSA_SEARCH, in_turns, peer, report, run, seconds_of, section
from peers import FACTORS, read_texts, tfidf_vectorizer
from threadpoolctl import threadpool_info

from lsa_search import Index
from lsa_search.parallel import cores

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
    index = main_index(corpus, work)  # This also fills Numba's cache.
    ours, scikit = in_turns([building(corpus, index), peer("scikit-learn", corpus)], 3)
    report("Tags, both spaces, store", ours.seconds, "scikit-learn", scikit.seconds, "s", 0.4)
    report("Its memory", ours.megabytes, "scikit-learn", scikit.megabytes, "MB", 1)
    text = sum(len(text.encode()) for text in read_texts(corpus))
    report("Index on disk", Index.open(index).info().bytes / 1e6, "the text", text / 1e6, "MB", 4)


def others(corpus: Path, work: Path) -> None:
    section("Build, beside other engines")
    commands = [building(corpus, work / "main"), building(corpus, work / "bare", "--tags", "none")]
    ours, bare, gensim, bm25s = in_turns(
        [*commands, peer("gensim", corpus), peer("bm25s", corpus)], 1
    )
    report("Tags, both spaces, store", ours.seconds, "gensim", gensim.seconds, "s", 1 / 6)
    report("Its memory", ours.megabytes, "gensim", gensim.megabytes, "MB")
    report("`--tags none`", bare.seconds, "bm25s", bm25s.seconds, "s", 1)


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
    texts = list(islice(read_texts(corpus), 30_000))
    long = corpora.write_records(work / "long.jsonl", corpora.joined(iter(texts), 150))
    sentences = corpora.sentences(texts)
    for what, source, most in (
        ("30,000 articles", corpora.write_records(work / "some.jsonl", texts), 0.5),
        ("20,000 files", corpora.write_files(work / "many", texts[:20_000]), 0.5),
        ("Those articles as sentences", corpora.write_records(work / "tiny.jsonl", sentences), 0),
        ("Those articles as 200 long documents", long, 0.5),
    ):
        ours, scikit = in_turns([building(source, work / "shape"), peer("scikit-learn", source)], 3)
        report(what, ours.seconds, "scikit-learn", scikit.seconds, "s", most)
    # The peer has factored only 200 rows. Here it gets the passages that we cut and factored.
    index = Index.open(work / "shape")
    passages = (text for number in range(len(texts) // 150) for text in index.passages(str(number)))
    (scikit,) = in_turns([peer("scikit-learn", corpora.write_records(long, passages))], 3)
    report("The same", ours.seconds, "scikit-learn, on their passages", scikit.seconds, "s", 0.5)
    pdfs = corpora.write_pdfs(work / "pdfs", read_texts(corpus), files=200, pages=15)
    ours, alone = in_turns(
        [building(pdfs, work / "shape"), (sys.executable, "-c", PDF_TEXT, pdfs)], 3
    )
    report("200 PDFs of 15 pages", ours.seconds, "pypdfium2, one core", alone.seconds, "s", 1.5)


def update(corpus: Path, work: Path) -> None:
    section("Update")
    (added := work / "added").mkdir()
    both = *building(corpus, work / "growing"), added
    (full,) = in_turns([both], 1)
    texts, times = read_texts(corpus), []
    for number in range(5):
        corpora.write_files(added / str(number), (f"New. {text}" for text in islice(texts, 10)))
        times.append(run(LSA_SEARCH, "update", "--index", work / "growing").seconds)
    report("10 files added to the corpus", median(times), "full build", full.seconds, "s", 1 / 10)

    files = corpora.write_files(work / "changing", islice(read_texts(corpus), 20_000))
    (full,) = in_turns([building(files, work / "updated")], 3)
    updating, times = (LSA_SEARCH, "update", "--index", work / "updated"), []
    for seed in range(5):
        for path in random.Random(seed).sample(sorted(files.rglob("*.txt")), 200):
            path.write_bytes(path.read_bytes() + b" One more sentence.")
        times.append(run(*updating).seconds)
    report("1% of 20,000 files changed", median(times), "full build", full.seconds, "s", 1 / 5)
    idle, listing = in_turns([updating, (sys.executable, "-c", LISTING, files)], 5)
    report("None changed", idle.seconds, "os.walk and stat", listing.seconds, "s")


def scale(corpus: Path, work: Path) -> None:
    section("Ten times the corpus")
    large = corpora.write_records(work / "large.jsonl", corpora.multiplied(corpus, 10))
    index = main_index(corpus, work)
    once, ten = in_turns([building(corpus, index), building(large, work / "large")], 1)
    report("Build", ten.seconds, "the corpus once", once.seconds, "s", 12)
    report("Its memory", ten.megabytes, "allowed", 6000, "MB", 1)
    for words in ("china_nnp", "how do volcanoes erupt"):
        calls = [
            (LSA_SEARCH, "search", words, "--index", work / name) for name in ("main", "large")
        ]
        once, ten = (1000 * cost.seconds for cost in in_turns(calls, 15))
        report(f"`search {words}`", ten, "the corpus once", once, "ms", 2)
    shutil.rmtree(work / "large")


PARTS = {part.__name__: part for part in (build, others, svd, commands, shapes, update, scale)}

if __name__ == "__main__":
    for blas in threadpool_info():  # Every process inherits the same settings.
        print(f"{cores()} cores; {blas['internal_api']} for {blas.get('architecture')}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[2:] or PARTS:
            PARTS[name](Path(sys.argv[1]).absolute(), Path(scratch))
