import numpy as np
import pytest

from lsa_search.text.english import EnglishVectors, load_english
from lsa_search.text.english.vectors import TABLE
from lsa_search.text.stems import stems_of
from lsa_search.text.words import WORD_MASK, find_keys, keys_of


def rows_of(text):
    return find_keys(load_english().keys, keys_of(stems_of(text.split())))


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def vector_of(text):
    english, rows = load_english(), rows_of(text)
    return unit(english.lengths[rows[rows >= 0]] @ english.directions[rows[rows >= 0]])


@pytest.fixture(scope="module")
def unit_directions():
    return unit(load_english().directions.astype(np.float32))


def test_the_table_has_the_promised_form():
    english = load_english()
    stems, dimensions = english.directions.shape
    assert english.keys.dtype == np.uint64
    assert english.directions.dtype == np.int8
    assert english.lengths.dtype == np.float32
    assert english.keys.shape == english.lengths.shape == (stems,)
    assert english.directions.flags.c_contiguous and not english.directions.flags.writeable
    assert dimensions in (32, 64, 96, 128)
    assert (english.keys[1:] > english.keys[:-1]).all()
    assert (english.keys & WORD_MASK == english.keys).all()
    assert (english.lengths > 0).all() and np.isfinite(english.lengths).all()
    assert sum(path.stat().st_size for path in TABLE.iterdir()) <= 6_000_000


def test_everyday_and_learned_words_have_rows():
    # The last few fail if the stems change and the table is not trained again.
    words = """invoice mortgage sourdough kernel compiler eigenvalue transistor kinase leukemia
        plaintiff colour organised buses lens analyses programme"""
    assert (rows_of(words) >= 0).all()
    assert (rows_of("the of zxqvw") == -1).all()


@pytest.mark.parametrize(
    ("word", "neighbour"),
    [("automobile", "car"), ("physician", "doctor"), ("purchase", "buy"), ("renal", "kidney")],
)
def test_a_synonym_is_among_the_nearest_words(word, neighbour, unit_directions):
    nearest = np.argsort(-unit_directions @ vector_of(word))[:6]
    assert rows_of(neighbour)[0] in nearest


def test_a_paraphrase_is_nearest_to_its_own_text():
    # Model-written pairs that share no word.
    pairs = {
        "pause the program for a while": "sleep suspends execution of the calling thread",
        "my automobile will not start": "the car has a flat battery and a faulty engine",
        "how much do we owe": "the invoice gives the amount to be paid",
        "heart attack": "myocardial infarction follows a blocked coronary artery",
        "baking bread": "knead the dough and put the loaf into a hot oven",
    }
    queries, texts = (np.array([*map(vector_of, side)]) for side in (pairs, pairs.values()))
    assert (queries @ texts.T).argmax(axis=1).tolist() == list(range(len(pairs)))


def test_a_saved_table_gives_back_each_stems_vector(tmp_path):
    random = np.random.default_rng(0)
    stems = [f"stem{number}" for number in range(50)]
    vectors = random.normal(size=(50, 32)) * random.lognormal(size=(50, 1))
    EnglishVectors.quantize(stems, vectors).save(tmp_path)
    table = load_english(tmp_path)
    rows = find_keys(table.keys, keys_of(stems))
    errors = table.directions[rows] * table.lengths[rows, None] - vectors
    assert (np.linalg.norm(errors, axis=1) < 0.01 * np.linalg.norm(vectors, axis=1)).all()
