"""Our truncated SVD, held against LAPACK's."""

import numpy as np
import pytest
from scipy.sparse import block_diag, csr_array, random_array

from lsa_search.space.products import row_blocks
from lsa_search.space.svd import truncated_svd


def with_spectrum(values, rows=700, columns=600):
    random = np.random.default_rng(1)
    left, right = (
        np.linalg.qr(random.standard_normal((n, len(values))))[0] for n in (rows, columns)
    )
    return left * values @ right.T


def like_text(rows, columns, seed=0):
    """Sparse, with Zipf's law over the columns."""
    matrix = random_array((rows, columns), density=0.02, rng=seed)
    return matrix.toarray() / np.arange(1, columns + 1) ** 0.5


MATRICES = {
    "tall": (like_text(1200, 600), 40),
    "wide": (like_text(600, 1200), 40),
    "flat spectrum": (random_array((900, 700), density=0.02, rng=0).toarray(), 60),
    "rank 5": (with_spectrum([9, 7, 5, 3, 1]), 30),
    "rank 20": (with_spectrum(np.linspace(5, 1, 20)), 30),
    "rank 1": (np.ones((500, 400)), 10),
    "one value 40 times": (with_spectrum([5] * 40 + list(np.linspace(3, 0.1, 400))), 50),
    "tight cluster": (with_spectrum([*np.linspace(5, 4.999, 35), *np.linspace(3, 1, 400)]), 45),
    "steep": (with_spectrum(0.9 ** np.arange(200)), 30),
    "identity": (np.eye(500), 20),
    "one factor": (like_text(800, 500), 1),
    "1 by 1": (np.array([[2.0]]), 100),
    "one row": (np.array([[1.0, 2, 3]]), 100),
    "equal rows": (np.array([[1.0, 2, 0], [1, 2, 0], [0, 0, 1]]), 100),
}


def decompose(matrix, rank, workers=1):
    blocks = row_blocks(csr_array(matrix.astype(np.float32)), 3)
    return truncated_svd(blocks, rank, workers=workers)


@pytest.mark.parametrize("name", MATRICES)
def test_agrees_with_lapack(name):
    matrix, rank = MATRICES[name]
    values, vectors = decompose(matrix, rank)
    expected = np.linalg.svd(matrix, compute_uv=False)
    expected = expected[expected > 1e-5 * expected[0]][:rank]
    np.testing.assert_allclose(values, expected, rtol=5e-3)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(len(values)), atol=1e-2)
    np.testing.assert_allclose(np.linalg.norm(matrix @ vectors, axis=0), expected, rtol=5e-3)
    assert values.dtype == vectors.dtype == np.float32
    assert (vectors.max(axis=0) >= -vectors.min(axis=0)).all()


def test_a_matrix_of_zeros_has_no_factors():
    assert decompose(np.zeros((400, 300)), 5)[1].shape == (300, 0)


def test_the_number_of_threads_changes_nothing():
    matrix, rank = MATRICES["tall"]
    np.testing.assert_allclose(decompose(matrix, rank, 3)[1], decompose(matrix, rank)[1], atol=1e-4)


@pytest.mark.parametrize("shape", [(1200, 600), (600, 1200)])
def test_a_column_outside_the_factors_gets_no_direction(shape):
    text = like_text(*shape)
    weak = 0.7 * np.linalg.svd(text, compute_uv=False)[39]
    vectors = decompose(block_diag([text, [[weak]]]).toarray(), 40)[1]
    assert np.linalg.norm(vectors[-1]) < 1e-5
