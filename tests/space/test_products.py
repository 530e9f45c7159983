"""The compiled products, held against NumPy's dense ones."""

import subprocess
import sys

import numpy as np
import pytest
from oracle import random_texts
from scipy.sparse import random_array

from lsa_search import Index
from lsa_search.space import products


@pytest.fixture(params=["plain", "compiled"])
def matrix(request, monkeypatch):
    """With empty rows and columns."""
    if request.param == "compiled":
        monkeypatch.setattr(products, "COMPILED_FROM", 0)
    return random_array((300, 200), density=0.01, dtype=np.float32, rng=0, format="csr")


def dense(width):
    return np.random.default_rng(0).standard_normal((200, width), np.float32)


@pytest.mark.parametrize("width", [16, 32])
def test_the_gram_product(matrix, width):
    with products.on_threads(products.row_blocks(matrix, 5), 2) as gram:
        found = gram(dense(width))
    expected = matrix.toarray().T @ matrix.toarray() @ dense(width)
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("width", [0, 1, 16, 100])
def test_the_product(matrix, width):
    parts = products.map_product(np.copy, products.row_blocks(matrix, 3), dense(width), 2)
    np.testing.assert_allclose(np.vstack(parts), matrix.toarray() @ dense(width), atol=1e-5)


def test_a_compiled_build_ranks_the_same(monkeypatch):
    texts = random_texts(0, 600, 400)
    plain = Index.from_texts(texts, factors=20)
    monkeypatch.setattr(products, "COMPILED_FROM", 0)
    compiled = Index.from_texts(texts, factors=20)
    for query in ("w1", "w5 w70", "w3_nn w9"):
        expected, found = (index.search(query).ranking() for index in (plain, compiled))
        assert list(found) == list(expected)
        assert found == pytest.approx(expected, abs=1e-4)


def test_a_small_build_loads_no_compiler():
    program = (
        "import sys; from lsa_search import Index; from lsa_search.demo import LIBRARY; "
        "Index.build(LIBRARY); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
