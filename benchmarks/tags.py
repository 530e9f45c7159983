"""What tags do to retrieval: the tables of docs/papers.md, in Markdown.

python benchmarks/tags.py DATA [EXPERIMENT ...]

DATA holds the seven judged collections in the BEIR layout, bbc/corpus.jsonl, ewt/dev.tsv and
ewt/test.tsv. The experiments are cosines, retrieval, homographs, lengths and pronouns.
"""

import argparse
from pathlib import Path
from statistics import fmean

from threadpoolctl import threadpool_limits

from lsa_search import Index, benchmark
from lsa_search.benchmark.cosines import KINDS, SIDES
from lsa_search.benchmark.measures import MEASURES, Difference
from lsa_search.benchmark.retrieval import SYSTEMS, TAG_SETS, Trial
from lsa_search.benchmark.tables import length_name
from lsa_search.demo import LIBRARY

COLLECTIONS = ("cacm", "cf", "cisi", "cranfield", "med", "npl", "scifact")
HOMOGRAPH_PRECISION = 0.92  # the target
WORDS = 50  # ambiguous ones, for the cosines


def show(title, columns, rows):
    print(f"\n### {title.capitalize()}\n")
    for row in (columns, ["---", *["---:"] * (len(columns) - 1)], *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def marked(text, difference):
    return text + "\\*" * difference.is_significant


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


def retrieval(data):
    results = [benchmark.measure_retrieval(data / name) for name in COLLECTIONS]

    def ndcg(result, name):
        text = f"{result.systems[name].scores.means()['ndcg@10']:.3f}"
        compared = result.against_untagged(name)
        return marked(text, compared[1]["ndcg@10"]) if compared else text

    def summary(name):
        systems = [result.systems[name] for result in results]
        means = (fmean(each.scores.means()[measure] for each in systems) for measure in MEASURES)
        return name, *(f"{mean:.3f}" for mean in means)

    show("retrieval", ("mean of the seven", *MEASURES.values()), map(summary, SYSTEMS))
    rows = [(name, *(ndcg(result, name) for result in results)) for name in SYSTEMS]
    show("retrieval by collection", ("nDCG@10", *COLLECTIONS), rows)


def homographs(data):
    files = [data / "ewt/dev.tsv", data / "ewt/test.tsv"]
    builtin = benchmark.measure_homographs(files)
    brill = benchmark.measure_homographs(files, tagger="brill")
    sides = (
        ("bare word", builtin.overall("bare")),
        ("tagged, `builtin`", builtin.overall("tagged")),
        ("tagged, `brill`", brill.overall("tagged")),
    )
    rows = [
        (name, f"{found['precision']:.1%}", f"{found['recall']:.1%}", found["unanswered"])
        for name, found in sides
    ]
    size = f"{len(builtin.queries)} queries for {builtin.words} words"
    show("homographs", (size, "precision", "recall", "unanswered"), rows)
    verdict = "met" if builtin.overall("tagged")["precision"] >= HOMOGRAPH_PRECISION else "MISSED"
    print(f"\nTarget, a precision of {HOMOGRAPH_PRECISION:.0%} with `builtin`: {verdict}")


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


def pronouns(data):
    gains = {}
    for folder in COLLECTIONS:
        collection = benchmark.read_collection(data / folder)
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
    experiments = {f.__name__: f for f in (cosines, retrieval, homographs, lengths, pronouns)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("experiments", nargs="*")
    options = parser.parse_args()
    if unknown := set(options.experiments) - set(experiments):
        parser.error(f"there is no experiment {unknown.pop()}")
    with threadpool_limits(1):
        for name in options.experiments or experiments:
            experiments[name](options.data)


if __name__ == "__main__":
    main()
