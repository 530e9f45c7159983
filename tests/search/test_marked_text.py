"""A document's matches, held against a plain scan of its text."""

import random
import re

import pytest

from lsa_search import Document, Index
from lsa_search.search.display.marked_text import MarkedText

WORDS = "river stone cloud meadow lantern harbour timber copper saddle orchard of the".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def pages():
    chance = random.Random(1)
    return [
        " ".join(chance.choices(WORDS, k=chance.choice([4, 15, 300]))) + f" mark{n} river stone."
        for n in range(1, 41)
    ]


@pytest.fixture(scope="module")
def index(pages):
    return Index.build([Document("d", "\f".join(pages), "The river book", layout="pages")])


def test_the_passages_add_up_to_the_text(index, pages):
    text = MarkedText(index.reader, 0)
    assert "".join(p.text for p in text.passages(0, text.length)).strip() == "\f".join(pages)
    assert text.match_counts == {} and text.opening() == (0, None)


@pytest.mark.parametrize(
    ("query", "pattern"),
    [
        ("river", r"river(?:\s+river)*"),
        ("copper lantern", r"(?:copper|lantern)(?:\s+(?:copper|lantern))*"),
        ('"of the" river', r"of the(?: of the)*"),
    ],
)
def test_matches_are_those_of_a_scan(index, query, pattern):
    text = MarkedText(index.reader, 0, query)
    for passage in text.passages(0, text.length):
        scanned = [match.span() for match in re.finditer(pattern, passage.text)]
        inner = [
            span for span in passage.matches if passage.text[slice(*span)] not in ("of", "the")
        ]
        assert inner == scanned
        assert text.match_counts.get(passage.number, 0) == len(passage.matches)


def test_it_opens_at_the_snippet_s_phrase_and_page(index):
    for number in range(1, 41):
        query = f'"mark{number} river stone"'
        (hit,) = index.search(query)
        text = MarkedText(index.reader, 0, query)
        opening = text.opening(hit.passage)
        (passage,) = text.passages(opening.passage, opening.passage + 1)
        start, _ = passage.matches[opening.match]
        assert passage.text[start:].startswith(f"mark{number} ")
        assert hit.page == number == passage.page + passage.text.count("\f", 0, start)
