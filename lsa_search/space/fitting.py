"""Makes a space from counts: weight the matrix, truncate its SVD, project the passages."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lsa_search.arrays.memory import release_memory
from lsa_search.space.counts import Counts
from lsa_search.space.folding import place_passages
from lsa_search.space.products import GramMaker, compiled_for, map_product, row_blocks
from lsa_search.space.space import NOISE, Factors, Projection, Vectors
from lsa_search.space.svd import truncated_svd
from lsa_search.space.weighting import Weighting

DEFAULT_FACTORS = 100
SVD_TERMS = 1 << 16  # Rarer terms hardly move the factors. They are folded in when asked for.
BLOCK_ENTRIES = 1 << 21


class Fit(NamedTuple):
    factors: Factors
    projection: Projection


def default_factors(passages: int) -> int:
    """At full rank the factors would only repeat the passages, and generalise nothing."""
    return min(DEFAULT_FACTORS, max(2, round(passages / 3)))


def fit(
    counts: Counts,
    weighting: Weighting,
    rank: int | None,
    *,
    prose: np.ndarray | None = None,
    workers: int = 1,
    gram: GramMaker | None = None,
) -> Fit:
    """The space of some counts, with `rank` factors or the default number.

    Only the passages in the mask `prose`, if it is given, shape the factors and lie in the space.
    """
    if prose is not None and (prose.all() or not counts.squares[prose].any()):
        prose = None
    with ThreadPoolExecutor(1) as meanwhile:
        meanwhile.submit(compiled_for, len(counts.passages))
        keys, weights, totals = all_terms = weighting.weigh_terms(counts)
        if prose is not None:
            counts = counts.select(prose)
            keys, weights, totals = weighting.weigh_terms(counts)
        terms = _commonest_terms(counts)
        blocks, norms = _weighted_blocks(counts, weighting, weights, terms, workers)
    del counts  # The SVD needs the memory.
    release_memory()
    rank = rank or default_factors(len(norms))
    values, vectors = truncated_svd(blocks, rank, workers=workers, gram=gram)
    passages = Vectors.join(map_product(Vectors.of, blocks, vectors, workers))
    del blocks
    release_memory()
    order = np.argsort(terms)
    vectors *= values
    scaled = Vectors.of(vectors, NOISE * values.min(initial=np.inf)).select(order)
    factors = Factors(keys[terms[order]], weights[terms[order]], values, scaled)
    projection = Projection(passages, norms, weights, totals)
    if prose is not None:
        projection = place_passages(all_terms, factors, projection, prose)
    return Fit(factors, projection)


def _commonest_terms(counts: Counts) -> np.ndarray:
    """The terms for the SVD, the commonest first, which keeps the busy ones in the cache."""
    return np.argsort(-counts.document_frequencies, kind="stable")[:SVD_TERMS]


def _weighted_blocks(
    counts: Counts, weighting: Weighting, weights: np.ndarray, terms: np.ndarray, workers: int
) -> tuple[list[csr_array], np.ndarray]:
    """The columns `terms` of the weighted matrix as row blocks, and the whole rows' norms."""

    def weigh(block: csr_array) -> tuple[csr_array, np.ndarray]:
        weighted, norms = weighting.apply(block, weights)
        return weighted[:, terms], norms

    matrix = counts.by_passage()
    count = workers * (matrix.nnz // (workers * BLOCK_ENTRIES) + 1)  # as many for each worker
    with ThreadPoolExecutor(workers) as pool:
        blocks, norms = zip(*pool.map(weigh, row_blocks(matrix, count)), strict=True)
    return list(blocks), np.concatenate(norms)
