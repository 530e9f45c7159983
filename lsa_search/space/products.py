"""The one way in which the SVD sees a large matrix X: the product X'X B, summed over row blocks."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial, reduce
from itertools import pairwise
from operator import iadd

import numpy as np
from scipy.sparse import csr_array

Gram = Callable[[np.ndarray], np.ndarray]
GramMaker = Callable[[Sequence[csr_array]], AbstractContextManager[Gram]]


def gram_product(blocks: Sequence[csr_array], basis: np.ndarray) -> np.ndarray:
    """The sum of X'X B over the blocks X, for a (columns, a few) basis B."""
    return reduce(iadd, (block.T @ (block @ basis) for block in blocks))


def partition(blocks: Sequence[csr_array], workers: int) -> list[Sequence[csr_array]]:
    """Each worker's share of the blocks."""
    return [blocks[worker::workers] for worker in range(min(workers, len(blocks)))]


@contextmanager
def on_threads(blocks: Sequence[csr_array], workers: int) -> Iterator[Gram]:
    shares = partition(blocks, workers)
    with ThreadPoolExecutor(len(shares)) as pool:
        yield lambda basis: reduce(iadd, pool.map(partial(gram_product, basis=basis), shares))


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
