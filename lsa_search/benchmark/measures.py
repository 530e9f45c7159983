"""Measures of a ranking, as trec_eval defines them, and a test of the difference between two."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.stats import ttest_1samp

from lsa_search.benchmark.qrels import Qrels
from lsa_search.export.escaping import escape
from lsa_search.export.trec import SCORE_DECIMALS

Run = Mapping[str, Mapping[str, float]]  # query id -> document id -> score

MEASURES = {"ndcg@10": "nDCG@10", "map": "MAP", "p@10": "P@10", "recall@100": "recall@100"}
RECALL_LEVELS = np.arange(11) / 10
SIGNIFICANCE = 0.05

_DISCOUNTS = 1 / np.log2(np.arange(2, 12))


class Scores(NamedTuple):
    by_query: dict[str, np.ndarray]  # each measure, in the order of the qrels' queries
    curve: np.ndarray  # mean interpolated precision at RECALL_LEVELS

    def means(self) -> dict[str, float]:
        return {name: float(values.mean()) for name, values in self.by_query.items()}


class Difference(NamedTuple):
    """One system's scores minus another's, query by query."""

    mean: float
    p: float | None  # of a two-sided paired t-test; None for a single query
    better: int
    worse: int

    @property
    def is_significant(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE

    @classmethod
    def of(cls, scores: np.ndarray, baseline: np.ndarray) -> "Difference":
        gains = (scores - baseline).round(12)
        mean, p = float(gains.mean()), None
        if np.ptp(gains):
            p = float(ttest_1samp(gains, 0).pvalue)
        elif len(gains) > 1:  # The test is undefined where all the gains are equal.
            p = 0.0 if mean else 1.0
        return cls(mean, p, int((gains > 0).sum()), int((gains < 0).sum()))


def evaluate(run: Run, qrels: Qrels) -> Scores:
    """Every judged query counts, at 0 if the run lacks it. No other query does."""
    rows = np.array([_measure(run.get(query, {}), grades) for query, grades in qrels.items()])
    return Scores(dict(zip(MEASURES, rows.T, strict=False)), rows[:, len(MEASURES) :].mean(axis=0))


def precisions(relevant: np.ndarray) -> np.ndarray:
    """The precision at each relevant result of rankings (..., ranks), and 0 at the others."""
    return relevant * relevant.cumsum(axis=-1) / np.arange(1, relevant.shape[-1] + 1)


def _in_trec_order(scores: Mapping[str, float]) -> list[str]:
    """trec_eval ignores ranks: it sorts the printed scores as float32, and ties by falling id."""
    printed = np.array([round(score, SCORE_DECIMALS) for score in scores.values()], np.float32)
    ranked = sorted(zip(printed.tolist(), map(escape, scores), scores, strict=True), reverse=True)
    return [name for *_, name in ranked]


def _measure(scores: Mapping[str, float], grades: Mapping[str, int]) -> list[float]:
    """The MEASURES of one query, and then its interpolated precisions."""
    ideal = np.array(sorted((grade for grade in grades.values() if grade > 0), reverse=True))
    if not len(ideal):
        return [0.0] * (len(MEASURES) + len(RECALL_LEVELS))
    gains = np.array([grades.get(name, 0) for name in _in_trec_order(scores)]).clip(0)
    relevant = gains > 0
    at_hits = precisions(relevant)[relevant]
    best_from = np.maximum.accumulate(np.append(at_hits, 0)[::-1])[::-1]
    needed = (RECALL_LEVELS * len(ideal) + 0.9).astype(int)  # trec_eval's way to round up
    return [
        _discounted(gains) / _discounted(ideal),
        at_hits.sum() / len(ideal),
        relevant[:10].sum() / 10,
        relevant[:100].sum() / len(ideal),
        *best_from.take(needed - 1, mode="clip"),
    ]


def _discounted(gains: np.ndarray) -> float:
    return gains[:10] @ _DISCOUNTS[: len(gains)]
