"""What tags do to retrieval: the tables of docs/papers.md, in Markdown.

python benchmarks/tags.py DATA

DATA holds the seven judged collections in the BEIR layout, bbc/corpus.jsonl, ewt/dev.tsv and
ewt/test.tsv. Times are on one thread.
"""

import argparse
from pathlib import Path
from statistics import fmean

from threadpoolctl import threadpool_limits

from lsa_search import Index, benchmark
from lsa_search.benchmark.cosines import KINDS, SIDES
from lsa_search.benchmark.measures import MEASURES, Difference
from lsa_search.benchmark.retrieval import BASELINE, RANKINGS, Trial
from lsa_search.benchmark.tables import length_name
from lsa_search.demo import LIBRARY

COLLECTIONS = ("cacm", "cf", "cisi", "cranfield", "med", "npl", "scifact")
TAG_SETS = ("untagged", "fine", "coarse")
SYSTEMS = (*(f"{tags}-{rank}" for rank in RANKINGS for tags in TAG_SETS), BASELINE)
SIGNIFICANT = 0.05
WORDS = 50  # ambiguous ones, for the cosines


def show(title, columns, rows):
    print(f"\n### {title.capitalize()}\n")
    for row in (columns, ["---", *["---:"] * (len(columns) - 1)], *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def marked(text, difference):
    return text + "\\*" * (difference.p < SIGNIFICANT)


def cosines(data):
    demo, bbc = Index.build(LIBRARY), Index.build(data / "bbc/corpus.jsonl")
    trials = {
        "demo, `china`": benchmark.measure_cosines(demo, ["china"]),
        "bbc, `china`": benchmark.measure_cosines(bbc, ["china"]),
        f"bbc, {WORDS} words": benchmark.measure_cosines(
            bbc, benchmark.ambiguous_words(bbc, WORDS)
        ),
    }
    shown = {
        "documents": {"returned": "{:.3g}", "range": "{:.3f}", "average": "{:.3f}"},
        "terms": {"range": "{:.3f}", "average": "{:.3f}", "maximum_without_query": "{:.3f}"},
    }
    paper = {
        "documents": ("9 / 11", "0.324 / 0.461", "0.335 / 0.319", "1 of 1"),
        "terms": ("0.541 / 0.603", "0.539 / 0.478", "0.562 / 0.524", "1 of 1"),
    }
    for kind in KINDS:
        rows = [("the paper, `china`", *paper[kind])]
        for name, result in trials.items():
            cells = (
                " / ".join(form.format(result.overall(kind, side)[statistic]) for side in SIDES)
                for statistic, form in shown[kind].items()
            )
            rows.append((name, *cells, f"{result.narrower(kind)} of {len(result.answered(kind))}"))
        names = (name.replace("_", " ") for name in shown[kind])
        show(f"cosines of {kind}", (f"{kind}, tagged / untagged", *names, "narrower"), rows)


def retrieval(collections):
    results = [benchmark.measure_retrieval(collection) for collection in collections]

    def ndcg(result, name):
        text = f"{result.systems[name].scores.means()['ndcg@10']:.3f}"
        compared = result.against_untagged(name)
        return marked(text, compared[1]["ndcg@10"]) if compared else text

    def summary(name):
        systems = [result.systems[name] for result in results]
        means = (fmean(each.scores.means()[measure] for each in systems) for measure in MEASURES)
        build = sum(each.build_seconds for each in systems)
        query = 1000 * fmean(each.query_seconds for each in systems)
        return name, *(f"{mean:.3f}" for mean in means), f"{build:.1f}", f"{query:.1f}"

    columns = ("mean of the seven", *MEASURES.values(), "all builds, s", "query, ms")
    show("retrieval", columns, map(summary, SYSTEMS))
    rows = [(name, *(ndcg(result, name) for result in results)) for name in SYSTEMS]
    show("retrieval by collection", ("nDCG@10", *COLLECTIONS), rows)


def homographs(data):
    files = [data / "ewt/dev.tsv", data / "ewt/test.tsv"]
    builtin = benchmark.measure_homographs(files)
    brill = benchmark.measure_homographs(files, tagger="brill")
    sides = (
        ("bare word", builtin.overall("bare"), "about 46%"),
        ("tagged, `builtin`", builtin.overall("tagged"), "92%"),
        ("tagged, `brill`", brill.overall("tagged"), ""),
    )
    rows = [
        (name, f"{found['precision']:.1%}", target, f"{found['recall']:.1%}", found["unanswered"])
        for name, found, target in sides
    ]
    size = f"{len(builtin.queries)} queries for {builtin.words} words"
    show("homographs", (size, "precision", "target", "recall", "unanswered"), rows)


def lengths(data):
    rows = []
    for length in benchmark.measure_lengths(data / "bbc/corpus.jsonl").lengths:
        row = [length_name(length)]
        for measure in ("map", "p@10"):
            row.append(f"{length.scores['untagged'][measure].mean():.3f}")
            row += (f"{length.against_untagged(name, measure).mean:+.3f}" for name in TAG_SETS[1:])
        rows.append(row)
    columns = ("bbc", "untagged MAP", "fine", "coarse", "untagged P@10", "fine", "coarse")
    show("lengths", columns, rows)


def pronouns(collections):
    gains = {}
    for collection in collections:
        index = Index.build(collection.corpus)
        trial, resolved = Trial(collection, index.settings), index.variant(resolve_pronouns=True)
        for tags in TAG_SETS[:2]:
            before = trial.systems(tags, index)
            for name, after in trial.systems(tags, resolved).items():
                scores = (system.scores.by_query["ndcg@10"] for system in (after, before[name]))
                gains.setdefault(name, []).append(Difference.of(*scores))
    rows = [
        (name, *(marked(f"{d.mean:+.3f}", d) for d in row), f"{fmean(d.mean for d in row):+.3f}")
        for name, row in gains.items()
    ]
    show("pronouns", ("change in nDCG@10", *COLLECTIONS, "mean"), rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    collections = [benchmark.read_collection(data / name) for name in COLLECTIONS]
    with threadpool_limits(1):
        cosines(data)
        retrieval(collections)
        homographs(data)
        lengths(data)
        pronouns(collections)


if __name__ == "__main__":
    main()
