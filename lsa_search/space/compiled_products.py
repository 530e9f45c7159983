"""The sparse products of `products.py` as loops for Numba. Only a large build imports this.

The loops take a matrix X as SciPy keeps it: row i has the entries from offsets[i] up to
offsets[i + 1]. They check no bounds of the dense arrays, and never see a stored index's numbers.
"""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from lsa_search.arrays.compiling import Compilable
from lsa_search.arrays.instructions import LANES, add_lanes, prefetch

# The rows of the dense arrays lie all over memory. They are prefetched this many entries early.
_GRAM_AHEAD, _PRODUCT_AHEAD = np.uint64(128), np.uint64(16)


def gram_product(blocks: Sequence[csr_array], basis: np.ndarray) -> np.ndarray:
    """The sum of X'X B over the blocks X, for a (columns, LANES) basis B."""
    basis, sums = in_lanes(basis), _zeros(*basis.shape)
    for block in blocks:
        _add_gram(sums, block.indptr, block.indices, block.data, basis)
    return sums


def product(block: csr_array, dense: np.ndarray) -> np.ndarray:
    """block @ dense, where `dense` comes from `in_lanes`."""
    sums, values = _zeros(block.shape[0], dense.shape[1]), block.data.astype(np.float32, copy=False)
    _add_product(sums, block.indptr, block.indices, values, dense)
    return sums


def in_lanes(dense: np.ndarray) -> np.ndarray:
    """A copy whose rows fill whole lines of the cache. Columns of zeros make up the width."""
    rows, width = dense.shape
    padded = _zeros(rows, width + -width % LANES)
    padded[:, :width] = dense
    return padded


def _zeros(rows: int, width: int) -> np.ndarray:
    """They start where a line of the cache does."""
    room = np.zeros(rows * width + LANES, np.float32)
    start = -(room.ctypes.data // room.itemsize) % LANES
    return room[start : start + rows * width].reshape(rows, width)


def _gram_loops(sums: Any, offsets: Any, columns: Any, values: Any, basis: Any) -> None:
    """sums += X'X basis, for a basis of LANES columns, in one pass over X."""
    along, last = np.empty(LANES, np.float32), np.uint64(len(columns) - 1)
    for row in range(len(offsets) - 1):
        entries = range(np.uint64(offsets[row]), np.uint64(offsets[row + 1]))
        along[:] = 0
        for entry in entries:
            soon = columns[min(entry + _GRAM_AHEAD, last)] * LANES
            prefetch(basis, soon)
            prefetch(sums, soon)
            add_lanes(along, 0, basis, columns[entry] * LANES, values[entry])
        for entry in entries:
            add_lanes(sums, columns[entry] * LANES, along, 0, values[entry])


def _product_loops(sums: Any, offsets: Any, columns: Any, values: Any, dense: Any) -> None:
    """sums += X dense, where the width of both is a multiple of LANES."""
    width, last = dense.shape[1], np.uint64(len(columns) - 1)
    for row in range(len(offsets) - 1):
        for entry in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            start, weight = columns[entry] * width, values[entry]
            soon = columns[min(entry + _PRODUCT_AHEAD, last)] * width
            for lane in range(0, width, LANES):
                prefetch(dense, soon + lane)
                add_lanes(sums, row * width + lane, dense, start + lane, weight)


def _compiled(loops: Callable[..., None]) -> Callable[..., None]:
    kernel = Compilable(loops)
    nothing, no_rows = np.zeros((0, LANES), np.float32), np.zeros(1, np.int32)
    while True:
        kernel.compile(nothing, no_rows, no_rows[:0], nothing.ravel(), nothing)
        if kernel.compiled:
            return kernel.compiled
        time.sleep(0.1)  # Another thread is compiling something else.


_add_gram, _add_product = _compiled(_gram_loops), _compiled(_product_loops)
