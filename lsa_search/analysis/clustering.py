"""Topics: the terms that weigh most in each factor, and clusters of documents."""

from dataclasses import dataclass
from functools import partial
from math import sqrt

import numpy as np

from lsa_search.analysis.report import Report, study
from lsa_search.analysis.vectors import (
    document_vectors,
    membership,
    passage_shares,
    sample_mask,
    weighted_matrix,
)
from lsa_search.errors import OptionError, check_choice, check_range
from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.settings import SpaceName
from lsa_search.space.k_means import k_means
from lsa_search.space.space import NOISE

MAX_CLUSTERS = 200
_DEFAULT_CLUSTERS = 12  # or fewer, for a small index
_FITTED_DOCUMENTS = 20_000  # The centres are found on so many, and then all are assigned.
_ROUNDS = 40  # of k-means, at most
_MAX_STARTS = 10  # of k-means, from different centres
_WORK_OF_ALL_STARTS = 500_000  # in clusters times documents
_MIN_LOADING = 1e-3  # A loading below this share of a factor's strongest is mostly rounding.


@dataclass(frozen=True)
class Factor:
    """A factor opposes two groups of terms. Each comes with its entry in V, the strongest first."""

    singular_value: float
    positive: dict[str, float]
    negative: dict[str, float]


@dataclass(frozen=True)
class Cluster:
    terms: dict[str, float]  # each with its mean weight here, less that in the other documents
    size: int
    documents: list[str]  # all their ids, the most typical first


@dataclass(frozen=True)
class Topics(Report):
    space: SpaceName
    factors: list[Factor]
    clusters: list[Cluster]  # the largest first
    unclustered: int  # documents whose latent vector is zero
    seed: int


@study
def topics(
    index: Index,
    *,
    factors: int = 10,
    clusters: int | None = None,
    terms: int = 8,
    space: SpaceName = "untagged",
    seed: int = 0,
) -> Topics:
    """The first `factors` factors, and up to `clusters` clusters, each with `terms` terms."""
    check_choice("space", space, SpaceName)
    check_range(0, factors=factors, clusters=clusters, seed=seed)
    check_range(1, terms=terms)
    if clusters is None:
        clusters = min(_DEFAULT_CLUSTERS, round(sqrt(len(index) / 2)))
    if clusters > MAX_CLUSTERS:
        raise OptionError(f"clusters is at most {MAX_CLUSTERS}, not {clusters:,}.")
    reader = index.reader
    described = _factors(reader, space, factors, terms)
    groups = _clusters(reader, space, clusters, terms, seed) if clusters else []
    unclustered = len(index) - sum(group.size for group in groups) if clusters else 0
    return Topics(space, described, groups, unclustered, seed)


def _strongest(
    reader: IndexReader, space: SpaceName, keys: np.ndarray, weights: np.ndarray, top: int
) -> dict[str, float]:
    """The terms with the largest positive weights."""
    places = np.flatnonzero(weights > _MIN_LOADING * abs(weights).max(initial=0))
    places = places[np.argsort(-weights[places], kind="stable")[:top]]
    names = reader.vocabulary.name_terms(keys[places], space)
    return dict(zip(names, weights[places].tolist(), strict=True))


def _factors(reader: IndexReader, name: SpaceName, count: int, top: int) -> list[Factor]:
    space = reader.space(name)
    strongest = partial(_strongest, reader, name, space.factors.keys, top=top)
    scaled, described = space.factors.terms.rows(), []
    for place, value in enumerate(space.factors.singular_values[:count].tolist()):
        loadings = scaled[:, place] / value
        negative = {term: -weight for term, weight in strongest(-loadings).items()}
        described.append(Factor(value, strongest(loadings), negative))
    return described


def _clusters(
    reader: IndexReader, name: SpaceName, count: int, top: int, seed: int
) -> list[Cluster]:
    corpus, space = reader.corpus, reader.space(name)
    vectors = document_vectors(corpus, space)
    lengths = np.linalg.norm(vectors, axis=1)
    rows = np.flatnonzero(lengths > NOISE)
    if not len(rows):
        return []
    groups, distances = _k_means(vectors[rows] / lengths[rows, None], count, seed)
    sizes = np.bincount(groups)
    sums = membership(groups, len(sizes)) @ passage_shares(corpus)[rows] @ weighted_matrix(space)
    total, ids, clusters = sums.sum(axis=0), corpus.fields["id"].tolist(), []
    for group in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist():
        inside, size = sums[[group]].toarray()[0], sizes.item(group)
        excess = inside / size - (total - inside) / max(len(rows) - size, 1)
        members = np.flatnonzero(groups == group)
        members = rows[members[np.argsort(distances[members], kind="stable")]].tolist()
        terms = _strongest(reader, name, space.counts.keys, excess, top)
        clusters.append(Cluster(terms, size, [ids[row] for row in members]))
    return clusters


def _k_means(units: np.ndarray, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each unit vector's cluster, and its distance from that cluster's centre."""
    sample = units[sample_mask(len(units), _FITTED_DOCUMENTS, seed)]
    starts = min(_MAX_STARTS, max(1, _WORK_OF_ALL_STARTS // (count * len(sample))))
    cosines = units @ k_means(sample, count, seed=seed, rounds=_ROUNDS, starts=starts).T
    return cosines.argmax(axis=1), 1 - cosines.max(axis=1)
