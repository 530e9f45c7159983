"""Shah and Bhattacharyya's Table 3: how well each kind of vector classifies unseen documents."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import get_args

import numpy as np

from lsa_search.analysis.labels import labelled
from lsa_search.analysis.report import Report, study
from lsa_search.analysis.rocchio import Method, Rocchio, tag_set_of
from lsa_search.analysis.vectors import count_stored
from lsa_search.arrays.ragged import ranges
from lsa_search.errors import QueryError, check_range
from lsa_search.index import Index

TRAINING = 60  # documents of each category, as in the paper
MAX_TESTED = 5000  # documents in a split; enough to know an accuracy to within a point or so


@dataclass(frozen=True)
class Evaluation(Report):
    accuracy: dict[str, float]  # of each method: the mean of the splits, from 0 to 1
    splits: dict[str, list[float]]  # each method's accuracy in each split
    categories: dict[str, int]  # the documents of each, without copies
    training_documents: int  # in each split
    test_documents: int
    copies: int  # left out
    seed: int


@study
def evaluate(
    index: Index, *, train: int | None = None, splits: int = 5, seed: int = 0
) -> Evaluation:
    """Train on `train` documents of each category and test on the others, `splits` times.

    The default is 60, or half of a smaller category. Training is given the counts of its own
    documents and nothing else, so the index's term weights and factors play no part.
    """
    check_range(1, train=train, splits=splits)
    check_range(0, seed=seed)
    corpus, settings = index.reader.corpus, index.settings
    names, rows, categories, copies = labelled(index.reader)
    sizes = np.bincount(categories)
    quotas = np.minimum(train, sizes - 1) if train else np.minimum(TRAINING, sizes // 2)
    quotas = np.maximum(quotas, 1)
    if quotas.sum() == len(rows):
        raise QueryError(
            "Every category has only one document, so none is left to test on. Add documents."
        )
    methods = [m for m in get_args(Method) if settings.tags != "none" or tag_set_of(m) == "none"]
    random, scores = np.random.default_rng(seed), defaultdict(list)
    for _ in range(splits):
        train_places, test_places = split(categories, quotas, random)
        for tag_set, group in groupby(methods, tag_set_of):
            training = count_stored(corpus, rows[train_places], tag_set)
            test = count_stored(corpus, rows[test_places], tag_set)
            for method in group:
                classifier = Rocchio.train(training, categories[train_places], method, settings)
                best, _ = classifier.rank(test, top=1)
                scores[method].append(float((best[:, 0] == categories[test_places]).mean()))
    return Evaluation(
        accuracy={method: float(np.mean(values)) for method, values in scores.items()},
        splits=dict(scores),
        categories=dict(zip(names, sizes.tolist(), strict=True)),
        training_documents=len(train_places),
        test_documents=len(test_places),
        copies=copies,
        seed=seed,
    )


def split(
    categories: np.ndarray, quotas: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The places of quotas[i] random members of each category i, and of some of the others."""
    shuffled = random.permutation(len(categories))
    grouped = shuffled[np.argsort(categories[shuffled], kind="stable")]
    train_places = grouped[ranges(categories[grouped].searchsorted(np.arange(len(quotas))), quotas)]
    return np.sort(train_places), np.sort(shuffled[~np.isin(shuffled, train_places)][:MAX_TESTED])
