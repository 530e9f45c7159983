"""Puts passages into existing factors. It does without SciPy, which is slow to import."""

import numpy as np

from lsa_search.space.counts import Counts
from lsa_search.space.space import UNIT, Factors, Projection, Space, Vectors
from lsa_search.space.weighting import WeighedTerms
from lsa_search.text.words import find_keys


def place_passages(
    terms: WeighedTerms, factors: Factors, known: Projection, placed: np.ndarray
) -> Projection:
    """The passages in the mask `placed` lie as in `known`, and the rest at 0."""
    keys, weights, totals = terms
    row_of_term = find_keys(factors.keys, keys)
    # The known passages were projected with the factors' weights, so queries must be too.
    weights[row_of_term >= 0] = factors.weights[row_of_term[row_of_term >= 0]]
    directions = np.zeros((len(placed), len(factors.singular_values)), np.int16)
    lengths, norms = np.zeros(len(placed), np.float32), np.ones(len(placed), np.float32)
    directions[placed], lengths[placed] = known.vectors.directions, known.vectors.lengths
    norms[placed] = known.norms
    return Projection(Vectors(directions, lengths), norms, weights, totals)


def fold_in(counts: Counts, old: Space, kept: np.ndarray, prose: np.ndarray) -> Space:
    """A space with the factors of `old`. `counts` has its `kept` passages, and then new ones.

    New passages outside the mask `prose` get no direction.
    """
    first, before = int(kept.sum()), old.projection
    factors, vectors = old.factors, before.vectors
    if not kept.all():
        factors = factors.select(find_keys(counts.keys, factors.keys) >= 0)
        vectors = vectors.select(kept)
    known = Projection(vectors, before.norms[kept], before.weights, before.totals)
    placed = np.arange(counts.passage_count) < first
    projection = place_passages(old.weighting.weigh_terms(counts), factors, known, placed)

    terms, values, offsets = counts.passages_from(first)
    cells, norms = old.weighting.weigh_cells(values, projection.weights[terms], offsets)
    rows = find_keys(factors.keys, counts.keys[terms])
    cells *= factors.terms.lengths[rows] / UNIT if len(factors.keys) else 0
    added = weighted_sums(cells, rows, offsets, factors.terms.directions) * prose[first:, None]
    vectors, new = projection.vectors, Vectors.of(added / factors.singular_values)
    vectors.directions[first:], vectors.lengths[first:] = new.directions, new.lengths
    projection.norms[first:] = norms
    return Space(counts, factors, projection, old.weighting)


def weighted_sums(
    cells: np.ndarray, rows: np.ndarray, offsets: np.ndarray, vectors: np.ndarray
) -> np.ndarray:
    """For each stretch between `offsets`, the sum of cells[i] * vectors[rows[i]]. -1 adds 0."""
    sums = np.zeros((len(offsets) - 1, vectors.shape[1]), np.float32)
    for number in range(len(sums)):
        entries = np.arange(offsets[number], offsets[number + 1])
        entries = entries[rows[entries] >= 0]
        sums[number] = cells[entries] @ vectors[rows[entries]]
    return sums
