"""Repeats Shah and Bhattacharyya's experiments, and prints the tables of docs/papers.md.

python benchmarks/word_classes.py DATA    DATA holds bbc/corpus.jsonl and cisi/corpus.jsonl
"""

import argparse
from pathlib import Path

import numpy as np

from lsa_search import Index
from lsa_search.analysis import evaluate, importance

SEEDS = range(5)
CLASSES = {"noun": "nouns", "verb": "verbs", "adj": "adjectives", "adv": "adverbs"}
PAPER_INFORMATION = {"noun": 3.9467, "verb": 3.8168, "adj": 3.7973, "adv": 3.4312}  # Table 2
METHODS = {  # Each with its accuracy on the larger test set of Table 3.
    "noun": ("nouns", "83.3"),
    "verb": ("verbs", "79.0"),
    "adj": ("adjectives", "78.7"),
    "adv": ("adverbs", "55.7"),
    "all": ("all content words", "83.3"),
    "weighted": ("content words, weighted by importance", "83.7"),
    "untagged": ("all words, untagged", ""),
    "latent": ("the latent space, untagged", ""),
}
TARGET_ACCURACY = 0.95


def print_table(title, columns, rows):
    print(f"### {title}\n")
    for row in (columns, ["---"] * len(columns), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def spread(values, form):
    return f"{np.mean(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def measure_information(name, index):
    """Print the collection's table, and return each class's mean by the squared formula."""
    squared = [importance(index, seed=seed) for seed in SEEDS]
    printed = [importance(index, seed=seed, formula="printed") for seed in SEEDS]
    rows = [
        (
            label,
            f"{PAPER_INFORMATION[c]:.2f}",
            spread([report.importance[c] for report in squared], ".2f"),
            f"{np.mean([report.importance[c] for report in printed]):.2f}",
            f"{np.mean([report.classes[c].token_share for report in squared]):.0%}",
            f"{np.mean([report.classes[c].document_share for report in squared]):.0%}",
        )
        for c, label in CLASSES.items()
    ]
    columns = "class", "paper", "squared", "printed", "share of tokens", "share of documents"
    print_table(f"Mutual information on {name}, in nats", columns, rows)
    return {c: np.mean([report.importance[c] for report in squared]) for c in CLASSES}


def measure_accuracy(index):
    report = evaluate(index, train=60, splits=len(SEEDS))
    rows = [
        (label, paper, spread(100 * np.array(report.splits[method]), ".1f"))
        for method, (label, paper) in METHODS.items()
    ]
    sizes = f"{report.training_documents} training and {report.test_documents:,} test articles"
    print_table(f"Accuracy on bbc, in %: {sizes}", ("vectors", "paper", "measured"), rows)
    return report


def order(claim, values):
    ranked = sorted(CLASSES, key=values.get, reverse=True)
    return claim, " > ".join(map(CLASSES.get, ranked)), ranked == list(CLASSES)


def gain(claim, report, better, worse):
    points = 100 * np.subtract(report.splits[better], report.splits[worse])
    measured = (
        f"{points.mean():+.2f} points; better in {(points > 0).sum()} of {len(points)} splits"
    )
    return claim, measured, (points > 0).all()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    bbc, cisi = (Index.build(data / name / "corpus.jsonl", workers=1) for name in ("bbc", "cisi"))
    on_bbc, on_cisi = measure_information("bbc", bbc), measure_information("cisi", cisi)
    report = measure_accuracy(bbc)
    claims = [
        order("The paper's order of information, on bbc", on_bbc),
        order("The paper's order of information, on cisi", on_cisi),
        order("The paper's order of accuracy, on bbc", report.accuracy),
        gain("All content words beat nouns alone, in every split", report, "all", "noun"),
        gain("Weighting by importance helps, in every split", report, "weighted", "all"),
    ]
    rows = [(claim, measured, "yes" if holds else "no") for claim, measured, holds in claims]
    print_table("The paper's claims", ("claim", "measured", "holds"), rows)
    met = min(report.accuracy["all"], report.accuracy["untagged"]) >= TARGET_ACCURACY
    print(f"Target, {TARGET_ACCURACY:.0%} on all words: {'met' if met else 'MISSED'}")


if __name__ == "__main__":
    main()
