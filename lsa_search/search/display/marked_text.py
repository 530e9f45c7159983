"""`MarkedText`: a document's stored text for a person to read, with a query's matches in it."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lsa_search.errors import check_choice
from lsa_search.reader.corpus import LAYOUTS
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.tokens import in_heading, is_repeat
from lsa_search.search.display.highlights import Highlighter, Span, token_spans
from lsa_search.search.display.snippets import make_snippets
from lsa_search.search.query.parsing import parse
from lsa_search.search.ranking import answer
from lsa_search.search.search import Search
from lsa_search.settings import SpaceChoice
from lsa_search.text.analyzer import PUNCTUATION

_FIRST_LINE = re.compile(r"\s*[^\n\f]*")


class MarkedPassage(NamedTuple):
    """Offsets count the characters of `text`."""

    number: int
    page: int | None  # on which it begins; each form feed in the text begins another
    text: str
    highlights: list[Span]  # the words that match
    matches: list[Span]  # the phrases that match or, without any, the runs of highlighted words
    headings: list[Span]
    anchors: list[tuple[int, str]]  # from each offset on, what follows "#" in a link to the file


class Place(NamedTuple):
    passage: int  # its number in the document
    match: int | None  # its number among that passage's matches


class MarkedText:
    """The document in a `row`, without its title. An empty `query` marks nothing."""

    def __init__(
        self, reader: IndexReader, row: int, query: str = "", space: SpaceChoice = "auto"
    ) -> None:
        self._reader, self._corpus, self._row = reader, reader.corpus, row
        self._first, last = reader.corpus.passage_offsets[row : row + 2].tolist()
        self.length = last - self._first  # in passages
        self._search: Search | None = None
        check_choice("space", space, SpaceChoice)
        if query.strip():
            self._search = Search(reader, parse(query, reader), space, "keyword")
            self._highlighter = Highlighter(self._search)

    def passages(self, start: int, stop: int) -> list[MarkedPassage]:
        """Those numbered from `start` up to `stop`."""
        numbers = range(start, min(stop, self.length))
        texts = self._corpus.texts.read(self._first + numbers.start, self._first + numbers.stop)
        return list(map(self._passage, numbers, texts))

    @cached_property
    def match_counts(self) -> dict[int, int]:
        """How many matches each passage has, by its number, for those that have any."""
        if not self._search:
            return {}
        candidates = self._search.passages_with_words[self._first :][: self.length]
        counts = {n: len(self._matches(n)) for n in np.flatnonzero(candidates).tolist()}
        return {number: count for number, count in counts.items() if count}

    def opening(self, passage: int | None = None) -> Place:
        """The match that a passage's snippet shows; without such a passage, the best one's."""
        if passage is None or passage >= self.length:
            passage = self._best_passage()
        if not self._search or passage not in self.match_counts:
            return Place(passage, None)
        shown = make_snippets(self._highlighter, np.array([self._first + passage]))[0].position
        ends = self._matches(passage)[:, 1] + self._corpus.token_offsets[self._first + passage]
        return Place(passage, min(int(ends.searchsorted(shown)), len(ends) - 1))

    def _best_passage(self) -> int:
        if not (self._search and self.match_counts):
            return 0
        numbers = np.array(list(self.match_counts))
        cosines = answer(self._search, 1).parts(self._first + numbers).sum(axis=1)
        return int(numbers[cosines.argmax()])

    @cached_property
    def _title(self) -> tuple[int, int]:
        """How many characters and tokens of the first passage are the title."""
        (text,) = self._corpus.texts.read(self._first, self._first + 1)
        line = _FIRST_LINE.match(text)
        if not line or line[0].split() != self._reader.field("title", self._row).split():
            return 0, 0
        starts, _ = token_spans(self._corpus, self._first, text)
        return line.end(), int(starts.searchsorted(line.end()))

    @cached_property
    def _phrase_tokens(self) -> np.ndarray:
        """The positions of the tokens of the query's phrases in this document."""
        assert self._search
        limits = self._corpus.token_offsets[[self._first, self._first + self.length]]
        return self._search.marked[slice(*self._search.marked.searchsorted(limits))]

    def _matches(self, number: int) -> np.ndarray:
        """(matches, 2): the first and the last token of each, counted from the passage's start."""
        if not self._search:
            return np.zeros((0, 2), np.int64)
        corpus, passage = self._corpus, self._first + number
        start, stop = corpus.token_offsets[passage : passage + 2].tolist()
        if len(phrases := self._phrase_tokens):
            marked = phrases[slice(*phrases.searchsorted([start, stop]))] - start
        else:
            marked = self._highlighter.matching_tokens(passage)
        marked = marked[marked >= (0 if number else self._title[1])]
        passed_over = is_repeat(corpus.tokens[start:stop])
        if len(phrases):  # A phrase goes on across punctuation.
            passed_over |= corpus.lexicon.roles[corpus.uses_at(slice(start, stop))] == PUNCTUATION
        return _runs(marked, np.diff(np.cumsum(~passed_over)[marked]) > 1)

    def _passage(self, number: int, text: str) -> MarkedPassage:
        corpus, passage = self._corpus, self._first + number
        cut, title_tokens = (0, 0) if number else self._title
        starts, ends = (offsets - cut for offsets in token_spans(corpus, passage, text))

        def spans(runs: np.ndarray) -> list[Span]:
            return list(zip(starts[runs[:, 0]].tolist(), ends[runs[:, 1]].tolist(), strict=True))

        tokens = corpus.tokens[slice(*corpus.token_offsets[passage : passage + 2])]
        headed = title_tokens + np.flatnonzero(in_heading(tokens[title_tokens:]))
        headings = _runs(headed, np.diff(headed) > 1)
        heading_starts = {starts.item(token): token for token in headings[:, 0].tolist()}
        words = self._highlighter.spans(passage, text) if self._search else []
        page = 1 + corpus.passages.breaks.item(passage) + text.count("\f", 0, cut)
        return MarkedPassage(
            number=number,
            page=page if LAYOUTS[corpus.documents.layouts[self._row]] == "pages" else None,
            text=text[cut:],
            highlights=[(start - cut, end - cut) for start, end in words if start >= cut],
            matches=spans(self._matches(number)),
            headings=spans(headings),
            anchors=self._anchors(passage, {0: title_tokens} | heading_starts),
        )

    def _anchors(self, passage: int, tokens: dict[int, int]) -> list[tuple[int, str]]:
        """`tokens` has the token at each offset where a section may begin."""
        first = self._corpus.token_offsets.item(passage)
        sections = (self._corpus.section_at(self._row, first + token) for token in tokens.values())
        return [
            (at, section.anchor) for at, section in zip(tokens, sections, strict=True) if section
        ]


def _runs(places: np.ndarray, breaks: np.ndarray) -> np.ndarray:
    """(runs, 2): the first and last of each run of `places`. `breaks` is set between two runs."""
    if not len(places):
        return np.zeros((0, 2), np.int64)
    return np.column_stack([places[np.append(True, breaks)], places[np.append(breaks, True)]])
