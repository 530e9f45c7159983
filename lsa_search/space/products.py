"""Products of a sparse matrix X, which comes as row blocks, with dense ones.

The SVD sees a large X in one way only: as the product X'X B, summed over the blocks.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial, reduce
from importlib import import_module
from itertools import pairwise
from operator import iadd
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

T = TypeVar("T")

# From this many entries on, compiled products save more time than Numba takes to load.
COMPILED_FROM = 3_000_000
_MULTIPLIED_AT_ONCE = 1 << 18  # entries

Gram = Callable[[np.ndarray], np.ndarray]
GramMaker = Callable[[Sequence[csr_array]], AbstractContextManager[Gram]]


def gram_product(blocks: Sequence[csr_array], basis: np.ndarray, entries: int) -> np.ndarray:
    """The sum of X'X B over the blocks X, for a thin B. The whole matrix has so many `entries`."""
    if (compiled := compiled_for(entries)) and basis.shape[1] == compiled.LANES:
        return compiled.gram_product(blocks, basis)
    return reduce(iadd, (block.T @ (block @ basis) for block in blocks))


def partition(blocks: Sequence[csr_array], workers: int) -> list[Sequence[csr_array]]:
    """Each worker's share of the blocks."""
    return [blocks[worker::workers] for worker in range(min(workers, len(blocks)))]


@contextmanager
def on_threads(blocks: Sequence[csr_array], workers: int) -> Iterator[Gram]:
    shares, of_share = partition(blocks, workers), partial(gram_product, entries=entries_of(blocks))
    with ThreadPoolExecutor(len(shares)) as pool:
        yield lambda basis: reduce(iadd, pool.map(partial(of_share, basis=basis), shares))


def map_product(
    finish: Callable[[np.ndarray], T], blocks: Sequence[csr_array], dense: np.ndarray, workers: int
) -> list[T]:
    """`finish` of each stretch of rows of X @ dense. The whole product is never in memory."""
    width = dense.shape[1]
    if compiled := compiled_for(entries_of(blocks)):
        dense = compiled.in_lanes(dense)

    def of_part(part: csr_array) -> T:
        return finish(compiled.product(part, dense)[:, :width] if compiled else part @ dense)

    parts = [part for b in blocks for part in row_blocks(b, b.nnz // _MULTIPLIED_AT_ONCE + 1)]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(of_part, parts))


def entries_of(blocks: Sequence[csr_array]) -> int:
    return sum(block.nnz for block in blocks)


def compiled_for(entries: int) -> Any:
    """The module of compiled products, if a matrix with so many entries repays loading it."""
    return import_module("lsa_search.space.compiled_products") if entries >= COMPILED_FROM else None


def row_blocks(matrix: csr_array, count: int) -> list[csr_array]:
    """Up to `count` blocks of consecutive rows with about as many entries each; no copies."""
    inner = matrix.indptr.searchsorted(np.linspace(0, matrix.nnz, count + 1)[1:-1])
    edges = [0, *sorted(set(inner.tolist()) - {0, matrix.shape[0]}), matrix.shape[0]]
    blocks = []
    for start, stop in pairwise(edges):
        offsets = matrix.indptr[start : stop + 1]
        entries = slice(offsets[0], offsets[-1])
        block = csr_array((stop - start, matrix.shape[1]), dtype=matrix.dtype)
        # SciPy's constructor would copy views of a much larger array.
        block.data, block.indices = matrix.data[entries], matrix.indices[entries]
        block.indptr = offsets - offsets[0]
        blocks.append(block)
    return blocks
