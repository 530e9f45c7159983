import re
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_search import taggers
from lsa_search.errors import TaggerError
from lsa_search.taggers.builtin import lexicon, spelling, stream
from lsa_search.taggers.builtin.features import Feature, careful_features, quick_features
from lsa_search.taggers.builtin.network import BLOCK, CEILING, Network
from lsa_search.taggers.builtin.spelling import Spelling
from lsa_search.taggers.builtin.tagger import WEIGHTS, BuiltinTagger
from lsa_search.text.tags import CLASS_OF, TAGS
from lsa_search.text.tokens import Tokens, split_words, tokenize

TAGGER = BuiltinTagger.load()
HOMOGRAPHS = (Path(__file__).parent / "homographs.txt").read_text("utf-8").splitlines()[1:]


def stream_of(*texts):
    tokens = Tokens.from_words(map(str.split, texts))
    forms = stream.Forms.of(tokens.forms, TAGGER.lexicon)
    return stream.Stream.of(forms, tokens.ids, np.diff(tokens.runs))


@pytest.mark.parametrize("marked", HOMOGRAPHS)
def test_homographs_get_their_word_class(marked):
    text = re.sub(r"/\w+", "", marked)
    tags = dict(zip(split_words(text), TAGGER.tag(tokenize([text])), strict=True))
    for word, expected in re.findall(r"(\w+)/(\w+)", marked):
        tag = TAGS[tags[word]]
        assert CLASS_OF.get(tag, tag) == expected


@settings(derandomize=True)
@given(st.lists(st.text("abzABZ019-.@ ", max_size=20), max_size=8))
def test_spelling_agrees_with_string_operations(forms):
    spelled = Spelling.of(forms)
    for form, head, tail, shape in zip(
        forms, spelled.head, spelled.tail, spelled.shape, strict=True
    ):
        letters = re.sub(r"\d", "0", form.lower()).encode()
        assert int(head).to_bytes(8, "little") == letters[:8].ljust(8, b"\0")
        assert int(tail).to_bytes(8, "little") == letters[-8:].rjust(8, b"\0")
        patterns = {
            r"\d": spelling.DIGIT,
            "-": spelling.HYPHEN,
            "[.@ ]": spelling.SYMBOL,
            "[a-z]": spelling.SMALL,
            ".[A-Z]": spelling.CAPITAL,
            "^[A-Z]": spelling.FIRST_CAPITAL,
        }
        assert shape == sum(bit for pattern, bit in patterns.items() if re.search(pattern, form))


def test_a_word_has_one_key_however_it_is_written():
    assert len(set(Spelling.of(["cafe", "Café", "CAFE\u0301", "ca\u00adfé"]).key)) == 1
    words = ["".join(letters) for size in range(8) for letters in product("aes", repeat=size)]
    assert len(set(Spelling.of(words).key)) == len(words)


def test_a_new_word_falls_back_on_its_longest_known_ending():
    spelled = Spelling.of(["table", "zqxling", "zqx", "", "中", "9-ж@q"])
    keys = TAGGER.lexicon.keys[TAGGER.lexicon.entries(spelled)]
    known = set(TAGGER.lexicon.keys.tolist())
    candidates = np.stack([spelled.key, *map(spelled.ending, lexicon.ENDING_SIZES)], axis=1)
    assert keys.tolist() == [next(k for k in row if k in known) for row in candidates.tolist()]
    assert keys[0] == spelled.key[0]
    assert keys[1] != spelled.key[1]


def test_capitals_are_read_in_context():
    text = stream_of("Rain fell on NATO in May . It did", "", "rain in may")
    names = {getattr(lexicon, name): name[0] for name in ("LOWER", "TITLE", "UPPER", "INITIAL")}
    cases = "".join(names.get(case, "-") for case in text.case[text.is_token])
    assert cases == "ILLULTLIL" + "---"


def test_network_agrees_with_integer_arithmetic():
    random = np.random.default_rng(0)
    table = random.integers(-128, 128, (30, 128)).astype(np.int8)
    output = random.integers(-127, 128, (50, 128))
    rows = random.integers(0, 10, (3, BLOCK + 7))
    network = Network(table, output.astype(np.float32), np.array(1000, np.float32))
    codes, close = network.predict([Feature(row, 10) for row in rows], lead=5)

    hidden = table.astype(int)[rows + np.array([[0], [10], [20]])].sum(0).clip(0, CEILING)
    scores = hidden @ output.T
    second, best = np.sort(scores)[:, -2:].T
    assert np.array_equal(scores[np.arange(len(codes)), codes - 1], best)
    assert np.array_equal(close, best - second < 5000)
    assert 0 < close.mean() < 1


def test_the_shipped_weights_fit_the_features_and_sum_exactly():
    text = stream_of("a b")
    places, tags = np.flatnonzero(text.is_token), text.is_token.astype(np.uint8)
    for network, features in [
        (TAGGER.quick, quick_features(text, places)),
        (TAGGER.careful, careful_features(text, tags, places)),
    ]:
        assert len(network.table) == sum(feature.size for feature in features)
        assert np.array_equal(network.output, network.output.round())
        assert np.abs(network.output).sum(1).max() * CEILING < 2**24


def test_the_weights_are_small_and_carry_their_notice():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) <= 8_000_000
    assert "CC BY-SA 4.0" in (WEIGHTS / "NOTICE").read_text("utf-8")


def test_damaged_weights_give_an_error_with_the_cause(tmp_path, monkeypatch):
    folder = shutil.copytree(WEIGHTS, tmp_path / "weights")
    (folder / "careful.table.npy").unlink()
    load = BuiltinTagger.load
    monkeypatch.setattr(BuiltinTagger, "load", lambda: load(folder))
    monkeypatch.setattr(taggers, "_load", taggers._load.__wrapped__)
    with pytest.raises(TaggerError, match=r"careful\.table\.npy.*Install lsa-search again"):
        taggers.load_tagger()
