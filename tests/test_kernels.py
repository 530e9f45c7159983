"""The compiled loops agree with the NumPy that they stand for, and never read out of bounds."""

import os
import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lsa_search import Index
from lsa_search.arrays import compiling
from lsa_search.arrays.compiling import Compilable
from lsa_search.arrays.highest import highest
from lsa_search.arrays.primitives import equal_bits, places_of, places_of_keys
from lsa_search.search.kernels.excerpts import choose_excerpts, match_tokens
from lsa_search.search.kernels.scoring import score_passages, word_weights
from lsa_search.search.kernels.top import top_passages
from lsa_search.search.query.phrases import scan_tokens

ALL, LOW = np.uint64(2**64 - 1), np.uint64(255)


@Compilable
def primitives(values, count, keys, key):
    bits = equal_bits(keys.reshape(1, -1), np.array([key]), np.array([ALL]), np.array([LOW]))
    return (
        highest(values, count, 0.0),
        highest(bits, count, 0.0),
        places_of(keys, np.array([key]))[0],
        places_of_keys(keys, np.array([key]))[0],
    )


@given(st.integers(0, 2**32), st.sampled_from([0, 1, 50, 5000, 20_000]), st.integers(1, 400))
def test_the_loops_agree_with_a_plain_sort(seed, size, count):
    random = np.random.default_rng(seed)
    values = random.normal(size=size).round(random.integers(1, 7)).astype(np.float32) ** 3
    keys = np.sort(random.integers(0, 2**64, size + 1, np.uint64))
    key = random.choice(
        [keys[-1], random.choice(keys), np.uint64(0), random.integers(0, 2**64, None, np.uint64)]
    )
    unequal = (keys ^ key).tolist()
    agreement = np.array([72 - each.bit_count() - (each % 256).bit_count() for each in unequal])
    expected = [
        [n for n in np.argsort(-each, kind="stable")[:count].tolist() if each[n] > 0]
        for each in (values, agreement)
    ]
    for run in (primitives.plain, primitives.compile):
        *orders, place, place_by_hash = run(values, count, keys, key)
        assert [order.tolist() for order in orders] == expected
        assert place == place_by_hash == (keys < key).sum()


def test_garbage_in_any_array_is_an_error_or_an_answer(demo, monkeypatch):
    """The process would die of a read far out of bounds."""
    monkeypatch.setattr(compiling, "PATIENCE", -1)
    random, stored, errors = np.random.default_rng(0), demo.reader.stored, 0
    for table, arrays in stored.tables.items():
        for name, array in arrays.items():
            if name.endswith(("offsets", "uses", "passages", "data", "threads", "keys", "values")):
                noise = random.integers(0, 256, array.nbytes, np.uint8).view(array.dtype)
                damaged = np.where(random.random(array.size) < 0.5, noise, array.ravel())
                if table in ("documents", "blocks"):  # These size the arrays that are made.
                    damaged = (damaged % 9).astype(array.dtype)
                tables = stored.tables | {table: arrays | {name: damaged.reshape(array.shape)}}
                try:
                    index = Index(stored._replace(tables=tables))
                    for query in ("china trade ships", "china_noun", "kil*"):
                        [hit.snippet for hit in index.search(query)]
                except Exception:
                    errors += 1
    assert errors > 5


def test_after_warming_up_no_search_waits_for_the_compiler(demo, monkeypatch):
    """Arguments of another type, or with another layout, would be compiled for again."""
    monkeypatch.setattr(compiling, "PATIENCE", 0.0)
    demo.warm_up()
    kernels = top_passages, score_passages, word_weights, scan_tokens, match_tokens, choose_excerpts
    before = [len(each.compiled.signatures) for each in kernels]
    for query in ("kiln", "china_nn -kiln", "kil* path:porcelain", '"bone china"', '"of the"'):
        for rank in ("hybrid", "keyword"):
            assert demo.search(query, rank=rank, passages=2).to_dict()["results"]
    assert [len(each.compiled.signatures) for each in kernels] == before


def test_snippets_are_the_same_compiled(demo, monkeypatch):
    def shown():
        queries = "china trade ships", '"bone china" kiln', "spring_verb", "high-speed", "kil*"
        hits = (hit for query in queries for hit in demo.search(query))
        return [(hit.id, hit.snippet, hit.highlights) for hit in hits]

    plain = shown()
    monkeypatch.setattr(compiling, "PATIENCE", -1)
    assert shown() == plain and match_tokens.compiled and choose_excerpts.compiled


SCRIPT = """
import sys
from lsa_search import Index
from lsa_search.arrays import compiling
from lsa_search.search.query.phrases import scan_tokens

index = Index.from_texts(["bone china", "china bone"])
assert "numba" not in sys.modules
compiling.PATIENCE = -1
print(len(index.search('"bone china"', rank="latent")), bool(scan_tokens.compiled))
"""


def test_a_cache_folder_that_cannot_be_made_costs_only_time(tmp_path):
    (tmp_path / "file").write_text("")
    cache = {
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], env=os.environ | cache, capture_output=True, text=True
    )
    assert done.stdout == "1 True\n", done.stderr
