"""Folds new passages into existing factors. It does without SciPy, which is slow to import."""

from itertools import pairwise

import numpy as np

from lsa_search.space.counts import Counts
from lsa_search.space.space import Projection, Space, Vectors
from lsa_search.text.words import find_keys


def fold_in(counts: Counts, old: Space, kept: np.ndarray) -> Space:
    """A space with the factors of `old`. `counts` has its `kept` passages, and then new ones."""
    factors, first = old.factors, int(kept.sum())
    weights, totals = old.weighting.weigh_terms(counts)
    row_of_term = find_keys(factors.keys, counts.keys)
    # The old passages were projected with the old weights, so queries must be too.
    weights = np.where(row_of_term < 0, weights, factors.weights[row_of_term])

    entries = np.flatnonzero(counts.passages >= first)
    entries = entries[np.argsort(counts.passages[entries], kind="stable")]
    offsets = counts.passages[entries].searchsorted(np.arange(first, len(counts.squares) + 1))
    terms = counts.offsets.searchsorted(entries, "right") - 1
    cells, norms = old.weighting.weigh_cells(counts.values[entries] >> 1, weights[terms], offsets)

    rows = row_of_term[terms]
    cells[rows < 0] = 0
    added = np.empty((len(norms), len(factors.singular_values)), np.float32)
    for passage, (start, stop) in enumerate(pairwise(offsets.tolist())):
        added[passage] = cells[start:stop] @ factors.terms.rows(rows[start:stop])
    before = old.projection
    vectors = Vectors.join(
        [before.vectors.select(kept), Vectors.of(added / factors.singular_values)]
    )
    projection = Projection(vectors, np.append(before.norms[kept], norms), weights, totals)
    return Space(counts, factors, projection, old.weighting)
