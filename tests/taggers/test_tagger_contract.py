"""What holds for both of the taggers that ship with their data."""

import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_search.errors import TaggerError
from lsa_search.taggers import load_tagger
from lsa_search.text.tags import TAGS
from lsa_search.text.tokens import Tokens, split_words, tokenize


@pytest.fixture(scope="module", params=["builtin", "brill"])
def tagger(request):
    return load_tagger(request.param)


def tags_of(tagger, text):
    return " ".join(TAGS[code] for code in tagger.tag(tokenize([text])))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The old dog sleeps in the garden.", "DT JJ NN VBZ IN DT NN ."),
        ("She can't go, and he won't stay.", "PRP MD VB , CC PRP MD VB ."),
        ("We didn’t see Mary’s 3 cats.", "PRP VBD RB VB NNP POS CD NNS ."),
        ("They want to book a room.", "PRP VBP TO VB DT NN ."),
        ("Mr. Quorlin was flarbling the snorks.", "NNP NNP VBD VBG DT NNS ."),
        ("THE CHILDREN WALKED TO THE RIVER.", "DT NNS VBD IN DT NN ."),
    ],
)
def test_plain_sentences(tagger, text, expected):
    assert tags_of(tagger, text) == expected


def test_treebank_tokens(tagger):
    codes = tagger.tag(Tokens.from_words([["I", "ca", "n't", "reach", "jo@example.com"]]))
    assert [TAGS[code] for code in codes] == ["PRP", "MD", "RB", "VB", "ADD"]


def test_typography_does_not_change_tags(tagger):
    plain = "\"The café won't open,\" said the owner's daughter."
    typeset = "“The café won’t o\u00adpen,” said the own\u200ber’s daughter."
    assert tags_of(tagger, unicodedata.normalize("NFD", typeset)) == tags_of(tagger, plain)


@pytest.mark.parametrize("runs", [[], [[]], [[], []], [[""]], [["\u00ad"], [], ["\ud800", "\0"]]])
def test_next_to_nothing(tagger, runs):
    codes = tagger.tag(Tokens.from_words(runs))
    assert codes.dtype == np.uint8
    assert len(codes) == sum(map(len, runs))


def test_odd_tokens_leave_the_rest_aligned(tagger):
    sentence = split_words("The old dog sleeps in the garden.")
    odd = ["", "x" * 5_000_000, "\udfff", "a b", "\n", "e" + "\u0301\u0323" * 100_000, "."]
    codes = tagger.tag(Tokens.from_words([odd + sentence]))
    assert " ".join(TAGS[code] for code in codes[len(odd) :]) == "DT JJ NN VBZ IN DT NN ."


KNOWN = split_words('The can will "spring" to a LEAD , and China saw that it has been left . I')
RUNS = st.lists(st.lists(st.sampled_from(KNOWN) | st.text(max_size=9), max_size=12), max_size=4)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(runs=RUNS)
def test_no_run_affects_another(tagger, runs):
    together = tagger.tag(Tokens.from_words(runs)).tolist()
    assert together == [code for run in runs for code in tagger.tag(Tokens.from_words([run]))]
    assert all(0 < code < len(TAGS) for code in together)


def test_a_large_batch_is_tagged_like_its_parts(tagger):
    random = np.random.default_rng(0)
    sizes = [*random.integers(0, 200, 3000), 300_000, 0, 5, 0]
    runs = [random.choice(KNOWN, size).tolist() for size in sizes]
    parts = [tagger.tag(Tokens.from_words(runs[n : n + 700])) for n in range(0, len(runs), 700)]
    assert np.array_equal(tagger.tag(Tokens.from_words(runs)), np.concatenate(parts))


def test_a_tagger_is_loaded_once():
    assert load_tagger() is load_tagger("builtin") is load_tagger(name="builtin", model=None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["hmm"], "builtin, brill, flair"), (["brill", "model.pt"], "takes no model")],
)
def test_wrong_choices_are_explained(arguments, message):
    with pytest.raises(TaggerError, match=message):
        load_tagger(*arguments)


def test_the_builtin_tagger_needs_no_heavy_library():
    program = (
        "import sys, numpy; before = set(sys.modules)\n"
        "from lsa_search.taggers import load_tagger; load_tagger()\n"
        "print(*{m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    imported = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert set(imported.split()) <= {"lsa_search", "numpy", "xxhash"}
