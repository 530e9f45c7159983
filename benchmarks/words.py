"""Nearest terms and meanings on Simple English Wikipedia: their quality, and their speed.

python benchmarks/words.py INDEX

The word pairs and their ratings are those in gensim's test data.
"""

import shlex
import sys
from statistics import median

from gensim.test.utils import datapath
from measuring import LSA_SEARCH, in_turns, seconds_of
from scipy.stats import spearmanr

from lsa_search import Index, QueryError
from lsa_search.benchmark.meanings import measure_meanings
from lsa_search.search.query.syntax import Word
from lsa_search.search.words.meanings import meanings_of

WORDS = "mercury java bass apple spring bank cell bat crane mouse plant organ people river time"
COMMANDS = [
    "terms china_nn",
    "terms the",
    "terms --frequent --class noun",
    "similarity cat dog",
    "senses mercury",
    "senses spring",
    "search mercury#2",
    "concordance china_nn",
    "concordance '*_adj china_nn'",
    "concordance the",
    "concordance the --sort right",
    "collocations china_nn",
    "collocations the",
]


def row(what: str, value: float, least: float | None = None, most: float | None = None) -> None:
    met = (least is None or value >= least) and (most is None or value <= most)
    target = least or most
    verdict = f"{target}: {'met' if met else '**missed**'}" if target else ""
    print(f"| {what} | {value:.3f} | {verdict} |", flush=True)


def agreement(index: Index, ratings: str, rank: str) -> float:
    """Spearman's correlation with people's ratings. A pair with an unknown word counts as 0."""
    with open(datapath(ratings), encoding="utf-8") as file:  # noqa: PTH123
        pairs = [line.lower().split("\t") for line in file if not line.startswith("#")]

    def cosine(first: str, second: str) -> float:
        try:
            return index.similarity(first, second, rank=rank)
        except QueryError:
            return 0

    return spearmanr([cosine(a, b) for a, b, _ in pairs], [float(p[2]) for p in pairs]).statistic


def main(folder: str) -> None:
    index = Index.open(folder)
    print("| what | measured | target |\n|---|---|---|")
    row("WordSim-353, by context", agreement(index, "wordsim353.tsv", "context"), least=0.65)
    row("WordSim-353, latent", agreement(index, "wordsim353.tsv", "latent"))
    for rank in ("context", "latent"):
        row(f"SimLex-999, {rank}", agreement(index, "simlex999.txt", rank))
    nearest = [term.term.partition("_")[0] for term in index.terms("china_nn")]
    places = [n for n, word in enumerate(nearest, 1) if word in ("porcelain", "pottery")]
    row("place of porcelain or pottery for china_nn", min(places, default=99), most=5)

    words = map(Word, WORDS.split())
    times = [seconds_of(lambda word=word: meanings_of(word, index.reader)) for word in words]
    row("meanings of a word, median seconds", median(times))
    row("meanings of a word, most seconds", max(times), most=0.1)
    report = measure_meanings(index)
    row("pseudo-words: occurrences with the right word", report.mean("accuracy"), least=0.85)
    row("pseudo-words: the same, with one meaning for all", report.mean("baseline"))
    row("pseudo-words: precision at 10", report.mean("precision"), least=0.9)
    row(f"of {report.single_words} words with one meaning, split", len(report.split))

    commands = [(LSA_SEARCH, *shlex.split(call), "--index", folder) for call in COMMANDS]
    for call, cost in zip(COMMANDS, in_turns(commands, 3), strict=True):
        row(f"`{call}`, seconds", cost.seconds, most=1)


if __name__ == "__main__":
    main(sys.argv[1])
