"""Truncated SVD of a sparse matrix, by block Lanczos on its Gram matrix.

Golub and Underwood's method, with full reorthogonalisation. The matrix comes as row blocks.
"""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial, reduce
from operator import isub

import numpy as np
from scipy.sparse import csr_array, vstack
from threadpoolctl import threadpool_limits

from lsa_search.space.products import Gram, GramMaker, map_product, on_threads, row_blocks

WIDTH = 16  # vectors in a Lanczos block
_THREAD_ROWS = 8192  # of the basis, for one thread at a time
TOLERANCE = 2e-3  # The iteration ends when a step moves no singular value by this share.
_UNSETTLED = 1 / 3  # A row that one more step would change by this share holds only error.
# Eigenvalues below these shares of the largest are rounding noise, in float64 and in float32.
_DENSE_FLOOR, _LANCZOS_FLOOR = 1e-11, 2e-6


def truncated_svd(
    blocks: Sequence[csr_array], rank: int, *, workers: int = 1, gram: GramMaker | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The `rank` largest singular values, descending, and their (columns, rank) right vectors.

    There are fewer if the matrix's own rank is lower. Each vector's largest entry is positive.
    `gram` computes the products somewhere else than on `workers` threads.
    """
    wide = sum(block.shape[0] for block in blocks) < blocks[0].shape[1]
    if wide:  # The Gram matrix of the transpose is the smaller one.
        blocks = row_blocks(vstack(blocks, format="csr").T.tocsr(), len(blocks))
    size = blocks[0].shape[1]
    if size <= 4 * rank + 8 * WIDTH:
        squares, vectors = _dense(blocks, rank)
    else:
        products = (gram or partial(on_threads, workers=workers))(blocks)
        # Idle BLAS threads spin, on the cores that the sparse products need.
        with products as product, threadpool_limits(1, "blas"), ThreadPoolExecutor(workers) as pool:
            squares, vectors = _lanczos(product, size, rank, WIDTH, pool)
    values = np.sqrt(squares).astype(np.float32)
    if wide:
        vectors = np.concatenate(map_product(np.asarray, blocks, vectors / values, workers))
    if len(values):
        vectors *= np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1, -1).astype(np.float32)
    return values, vectors


def _largest(symmetric: np.ndarray, rank: int, floor: float) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(symmetric, "U")
    order = np.flatnonzero(values > floor * values.max(initial=0))[::-1][:rank]
    return values[order], vectors[:, order].astype(np.float32)


def _dense(blocks: Sequence[csr_array], rank: int) -> tuple[np.ndarray, np.ndarray]:
    exact = (block.astype(np.float64) for block in blocks)
    gram = reduce(np.add, ((block.T @ block).toarray() for block in exact))
    return _largest(gram, rank, _DENSE_FLOOR)


def _lanczos(
    product: Gram, size: int, rank: int, width: int, pool: Executor
) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues, and their vectors, of the operator `product`."""
    random = np.random.default_rng(0)
    most = min(size - width, 12 * rank + 30 * width) // width * width
    # Rows that stay unused take no memory. If they lay 2 ** n apart, they would crowd the cache.
    basis = np.empty((most, size + 48), np.float32)[:, :size]
    projected = np.zeros((most, most))  # the upper triangle of: basis, operator, basis'
    block = random.standard_normal((size, width), np.float32)
    previous: np.ndarray = np.zeros(0)
    for end in range(width, most + 1, width):
        newest = slice(end - width, end)
        noise = _LANCZOS_FLOOR * projected.diagonal().max()
        block = _orthonormal(block, basis[: newest.start], noise, random, pool)
        _store_transposed(block, basis[newest], pool)
        block = product(block)
        # Nearly all of the block lies along the last two; what rounding leaves goes second.
        for known in (slice(max(end - 2 * width, 0), end), slice(0, end)):
            projected[known, newest] += _project_out(block, basis[known], pool)
        if end > 2 * rank:
            values = np.linalg.eigvalsh(projected[:end, :end], "U")[::-1][:rank]
            slack = 2 * TOLERANCE * values + _LANCZOS_FLOOR * values[0] / 4
            if len(previous) and (values - previous <= slack).all():
                break
            previous = values

    values, mixes = _largest(projected[:end, :end], rank, _LANCZOS_FLOOR)
    if width < rank and _hides_copies(values, rank, width):
        return _lanczos(product, size, rank, 2 * width, pool)
    vectors = np.empty((size, len(values)), np.float32)
    list(pool.map(lambda rows: np.matmul(basis[:end, rows].T, mixes, vectors[rows]), _shares(size)))
    # Scaled to unit length, an unsettled row would look like a direction. The change that one
    # more step would make is block @ last.
    last = (mixes[newest] / values).astype(np.float32)
    changes = np.einsum("ij,ij->i", block @ (last @ last.T), block)
    vectors[changes > _UNSETTLED**2 * np.einsum("ij,ij->i", vectors, vectors)] = 0
    return values, vectors


def _hides_copies(values: np.ndarray, rank: int, width: int) -> bool:
    """Blocks of `width` find that many copies of a repeated value at most: are there more?"""
    values = np.pad(values, (0, rank - len(values)))
    first, last = values[: 1 - width], values[width - 1 :]
    return bool(((last > first * (1 - 5 * TOLERANCE)) & (last > values[-1] * 1.02)).any())


def _shares(size: int) -> list[slice]:
    return [slice(start, start + _THREAD_ROWS) for start in range(0, size, _THREAD_ROWS)]


def _store_transposed(block: np.ndarray, target: np.ndarray, pool: Executor) -> None:
    list(pool.map(lambda rows: np.copyto(target[:, rows], block[rows].T), _shares(len(block))))


def _project_out(block: np.ndarray, basis: np.ndarray, pool: Executor) -> np.ndarray:
    """Take out of `block` what lies along the rows of `basis`, and return how much that was."""
    shares = _shares(len(block))
    along = reduce(np.add, pool.map(lambda rows: basis[:, rows] @ block[rows], shares))
    list(pool.map(lambda rows: isub(block[rows], basis[:, rows].T @ along), shares))
    return along


def _orthonormal(
    block: np.ndarray, basis: np.ndarray, noise: float, random: np.random.Generator, pool: Executor
) -> np.ndarray:
    """Orthonormal columns that span `block`, which is orthogonal to the rows of `basis`.

    Directions that have run out, as they do when the rank is low, give way to random ones.
    """
    while True:
        squares, turn = np.linalg.eigh((block.T @ block).astype(np.float64))
        sound = squares > max(noise**2, 1e-6 * squares[-1])
        block = block @ (turn / np.sqrt(np.where(sound, squares, np.inf))).astype(np.float32)
        if sound.all() and squares[0] > 1e-2 * squares[-1]:
            return block
        fresh = random.standard_normal((len(block), (~sound).sum()), np.float32)
        block[:, ~sound] = fresh / len(block) ** 0.5
        _project_out(block, basis, pool)
        _project_out(block, basis, pool)
        noise = 0
