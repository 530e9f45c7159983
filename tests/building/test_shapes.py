"""Text that is no prose: tables of numbers, and long stretches without white space."""

import tracemalloc

import numpy as np
import pytest
from oracle import random_texts

from lsa_search import Index


@pytest.mark.parametrize("files", [1, 40])
def test_tables_of_numbers_do_not_shape_the_factors(write_files, files):
    articles = {f"{n}.txt": text for n, text in enumerate(random_texts(0, 60))}
    alone = Index.build(write_files(articles, "alone"))
    readings = np.random.default_rng(0).integers(10, 28, (files, 800 // files, 3))
    tables = {
        f"{n}.csv": "timestamp,value\n" + "".join(f"2024-03-{d} {h}:00,{v}.5\n" for d, h, v in rows)
        for n, rows in enumerate(readings)
    }
    mixed = Index.build(write_files(articles | tables, "mixed"))
    expected = alone.search("w3 w7", rank="latent").ranking()
    assert mixed.search("w3 w7", rank="latent").ranking() == pytest.approx(expected, abs=1e-3)
    assert mixed.search("17.5")[0].path.endswith(".csv")


@pytest.mark.parametrize("unit", ["1,", "北京的天气很好。"])
def test_text_without_white_space_is_cut_like_any_other(unit):
    text = unit * (600_000 // len(unit))
    index = Index.from_texts([f"{text},otter,{text}"], tags="none")
    assert max(map(len, index.passages("0"))) < 10_000
    tracemalloc.start()
    (hit,) = index.search("otter")
    assert "otter" in hit.snippet
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(text) * 4
