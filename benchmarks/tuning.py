"""The ranking's mean nDCG@10, with each collection left out of the tuning in turn.

python benchmarks/tuning.py DATA, where DATA holds the collections in BEIR's layout.

For each collection, the blocks' shares start equal and are tuned on all the others, by ranking
each query's best 100 again. The constants within the blocks, and the feedback, stay as they are.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from quality import Collection

from lsa_search import Index
from lsa_search.search.kernels.scoring import BLOCKS
from lsa_search.search.query.parsing import parse
from lsa_search.search.ranking import answer
from lsa_search.search.search import Search

DEPTH = 100
STEPS = (4, 2, 2, 1.4, 1.4, 1.2)  # what a share is multiplied or divided by, round by round
DISCOUNTS = 1 / np.log2(np.arange(2, 12))


class Candidates(NamedTuple):
    cosines: np.ndarray  # (queries, DEPTH, blocks)
    gains: np.ndarray  # (queries, DEPTH): each one's grade, over its query's ideal DCG

    @classmethod
    def of(cls, collection: Collection) -> "Candidates":
        reader, grades = Index.build(collection.corpus, tags="none").reader, {}
        for query, name, grade, _ in collection.qrels:
            grades.setdefault(query, {})[name] = grade
        cosines = np.zeros((len(grades), DEPTH, len(BLOCKS)), np.float32)
        gains = np.zeros((len(grades), DEPTH))
        for row, (query, judged) in enumerate(grades.items()):
            search = Search(reader, parse(collection.queries[query], reader, literal=True))
            found, shares = answer(search, DEPTH, everything=True), search.asked.shares
            passages = found.passages[:DEPTH]
            cosines[row, : len(passages)] = found.parts(passages) / [sum(shares[:3]), *shares[3:]]
            names = (reader.field("id", each) for each in reader.corpus.document_of[passages])
            ideal = sorted(judged.values(), reverse=True)[:10]
            gains[row, : len(passages)] = [judged.get(name, 0) for name in names]
            gains[row] /= np.dot(ideal, DISCOUNTS[: len(ideal)]) or 1
        return cls(cosines, gains)

    def ndcg(self, shares: np.ndarray) -> float:
        best = np.argsort(-(self.cosines @ shares.astype(np.float32)), axis=1)[:, :10]
        return (np.take_along_axis(self.gains, best, axis=1) @ DISCOUNTS).mean()


def tune(collections: list[Candidates]) -> np.ndarray:
    """Coordinate ascent on the mean over the collections."""
    shares = np.ones(len(BLOCKS))
    for step in STEPS:
        for block in np.eye(len(BLOCKS)):
            trials = [shares * factor**block for factor in (1, step, 1 / step)]
            shares = max(trials, key=lambda trial: sum(each.ndcg(trial) for each in collections))
    return shares / shares.sum()


def main(data: Path) -> None:
    folders = [qrels.parent for qrels in sorted(data.glob("*/qrels"))]
    candidates = {folder.name: Candidates.of(Collection(folder)) for folder in folders}
    print("| left out | nDCG@10 |", " | ".join(BLOCKS), f"|\n{'|---' * (len(BLOCKS) + 2)}|")
    scores = []
    for name, held_out in candidates.items():
        shares = tune([each for each in candidates.values() if each is not held_out])
        scores.append(held_out.ndcg(shares))
        print(f"| {name} | {scores[-1]:.3f} |", " | ".join(f"{s:.2f}" for s in shares), "|")
    print(f"\nmean: {np.mean(scores):.4f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
