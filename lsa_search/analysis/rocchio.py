"""Rocchio's classifier, as in Shah and Bhattacharyya's equations 12 and 13."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from lsa_search.analysis.information import SAMPLE, measure_classes
from lsa_search.analysis.vectors import membership, project, sample_mask
from lsa_search.analysis.word_classes import WORD_CLASSES, idf, in_class, tfidf
from lsa_search.settings import Settings, TagSet
from lsa_search.space.counts import Counts
from lsa_search.space.space import NOISE
from lsa_search.space.weighting import WEIGHTINGS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix: TypeAlias = "csr_array | np.ndarray"
# What a document's vector is made of. The first six are the rows of the paper's Table 3.
Method = Literal["noun", "verb", "adj", "adv", "all", "weighted", "untagged", "latent"]

ALPHA, BETA = 16, 4
NO_CATEGORY = -1
_SCORED_CELLS = 1 << 22  # documents times categories at a time


def tag_set_of(method: Method) -> TagSet:
    """The tags of the counts that a method takes."""
    return "none" if method in ("untagged", "latent") else "coarse"


@dataclass(frozen=True)
class Rocchio:
    """The vector of category i is `own[i] * sums[i] - rest[i] * sums.sum(axis=0)`.

    That is ALPHA times the mean of its documents, less BETA times the mean of the others. It is
    kept in parts, because the sums are sparse and the difference is not.
    """

    vectorise: Callable[[Counts], Matrix]
    sums: Matrix  # (categories, dimensions): of each category's unit vectors
    own: np.ndarray  # (categories,) scaled so that the category's vector has length 1
    rest: np.ndarray  # (categories,) likewise

    @classmethod
    def train(
        cls, counts: Counts, categories: np.ndarray, method: Method, settings: Settings
    ) -> "Rocchio":
        """Everything is learned from `counts`: whole documents, one or more of each category."""
        vectorise, sizes = _learn_vectors(counts, method, settings), np.bincount(categories)
        vectors = vectorise(counts)
        units = membership(categories, len(sizes)) * _inverse_lengths(vectors)
        sums = (units.tocsr() @ vectors).astype(np.float64)
        total, rest = sums.sum(axis=0), BETA / (len(categories) - sizes)
        own = ALPHA / sizes + rest
        # Each category's squared length, without forming its vector.
        squares = own**2 * (sums * sums).sum(axis=1) - 2 * own * rest * (sums @ total)
        squares += rest**2 * (total @ total)
        scales = _inverse(np.sqrt(np.maximum(squares, 0)))
        return cls(vectorise, sums, own * scales, rest * scales)

    def rank(self, counts: Counts, top: int) -> tuple[np.ndarray, np.ndarray]:
        """The nearest categories and their cosines, both (documents, top).

        A document with no word that the method knows gets NO_CATEGORY.
        """
        vectors, total = self.vectorise(counts), self.sums.sum(axis=0)
        scales, step = _inverse_lengths(vectors), _SCORED_CELLS // len(self.own) + 1
        categories, cosines = [], []
        for start in range(0, len(scales), step):
            block = vectors[start : start + step]
            products = block @ self.sums.T
            products = products if isinstance(products, np.ndarray) else products.toarray()
            scores = products * self.own - np.outer(block @ total, self.rest)
            categories.append(np.argsort(-scores, kind="stable")[:, :top].copy())
            cosines.append(np.take_along_axis(scores, categories[-1], axis=1))
        best = np.where(scales[:, None] > 0, np.concatenate(categories), NO_CATEGORY)
        return best, np.concatenate(cosines) * scales[:, None]


def _learn_vectors(
    training: Counts, method: Method, settings: Settings
) -> Callable[[Counts], Matrix]:
    if method == "latent" and len(training.keys):
        from lsa_search.space.fitting import fit

        weighting = WEIGHTINGS[settings.weighting]
        factors = fit(training, weighting, settings.factors).factors
        return partial(project, factors=factors, weighting=weighting)
    weights = idf(training)
    if tag_set_of(method) == "coarse":
        classes = _class_weights(training, method).items()
        weights *= sum(weight * in_class(name, training.keys) for name, weight in classes)
    return partial(tfidf, keys=training.keys[weights > 0], weights=weights[weights > 0])


def _class_weights(training: Counts, method: Method) -> dict[str, float]:
    if method != "weighted":
        return {name: float(method in (name, "all")) for name in WORD_CLASSES}
    sample = training.select(sample_mask(training.passage_count, SAMPLE, seed=0))
    classes = measure_classes(sample, "squared")
    return {name: max(measured.information, 0) for name, measured in classes.items()}


def _inverse_lengths(vectors: Matrix) -> np.ndarray:
    return _inverse(np.sqrt((vectors * vectors).sum(axis=1)))


def _inverse(lengths: np.ndarray) -> np.ndarray:
    return np.divide(1, lengths, out=np.zeros(len(lengths)), where=lengths > NOISE)
