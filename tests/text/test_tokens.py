from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_search.sources.passages import cut_passages
from lsa_search.text.chunks import split_chunks
from lsa_search.text.tokens import split_words, tokenize
from lsa_search.text.words import fold

PIECES = [
    *"aZé9_.,'’-\"(&#+ \n\t\0\x1c\x85\xa0\u2003\u3000\u0301\u00ad中\ud800",
    "n't",
    "U.S.",
    "x" * 7,
]
texts = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(), max_size=6
)


@settings(max_examples=300)
@given(texts)
def test_chunks_are_those_of_str_split(runs):
    chunks = split_chunks(runs)
    forms = chunks.forms()
    assert len(set(forms)) == len(forms)
    found = [[forms[n] for n in chunks.ids[a:b]] for a, b in pairwise(chunks.runs)]
    assert found == [run.split() for run in runs]


def test_chunks_that_differ_in_one_byte_stay_apart():
    words = [
        f"{'x' * at}{n}{'y' * after}" for at in range(18) for n in range(400) for after in (0, 6)
    ]
    chunks = split_chunks([" ".join(words * 2)])
    forms = chunks.forms()
    assert [forms[n] for n in chunks.ids] == words * 2
    assert len(forms) == len(words)


@settings(max_examples=300)
@given(texts)
def test_the_array_tokeniser_agrees_with_the_plain_one(runs):
    tokens = tokenize(runs)
    for run, (start, stop) in zip(runs, pairwise(tokens.runs), strict=True):
        words = [tokens.forms[n] for n in tokens.ids[start:stop]]
        assert words == split_words(run)
        spaced = (
            " " * (not glued) + word
            for glued, word in zip(tokens.glued[start:], words, strict=False)
        )
        assert "".join(spaced).split() == run.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He doesn't; she can't.", "He does n't ; she can't ."),
        ("Mr. O'Neil paid $1,000.50 in the U.S.", "Mr. O'Neil paid $ 1,000.50 in the U.S."),
        ("the cobbler’s (market-driven) shop...", "the cobbler ’s ( market - driven ) shop ..."),
        ("max_size _stress_ C++ AT&T", "max_size _ stress _ C++ AT&T"),
        ("हिन्दी 北京", "हिन्दी 北 京"),
    ],
)
def test_tokens_follow_the_treebank(text, expected):
    assert split_words(text) == expected.split()


def test_spellings_ignore_case_accents_and_invisible_marks():
    forms = [
        "Café",
        "cafe\u0301",
        "star\ufb01sh",
        "de\u00adhumid",
        "O’Clock",
        "U.S.",
        "1,000",
        "3.5",
    ]
    spellings = ["cafe", "cafe", "starfish", "dehumid", "o'clock", "us", "1000", "3.5"]
    assert fold([*forms, "Straße", "—", "__"]) == [*spellings, "strasse", "", ""]


@given(
    st.lists(st.sampled_from(["word", " ", ". ", "\n", "\n\n", "\f"]), max_size=200),
    st.integers(0, 9),
)
def test_passages_add_up_to_the_text_and_split_no_word(pieces, words):
    text = "".join(pieces)
    passages = cut_passages(text, words)
    assert "".join(passages) == text
    assert [word for passage in passages for word in passage.split()] == text.split()


def test_only_long_documents_are_cut_and_at_paragraph_ends():
    paragraph = "Seven plain words make one short sentence. " * 10 + "\n\n"
    assert len(cut_passages(paragraph * 14, None)) == 1
    assert len(cut_passages(paragraph * 100, 0)) == 1
    passages = cut_passages(paragraph * 100, None)
    assert all(text.endswith("\n\n") and 150 <= len(text.split()) <= 450 for text in passages)
