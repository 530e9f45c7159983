"""A concordance: every occurrence of a word, a use or a pattern, in its context."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from lsa_search.analysis.report import Listing, study
from lsa_search.errors import check_choice, check_range
from lsa_search.index import Index
from lsa_search.reader.corpus import Corpus
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.lines import document_bounds, lines_at
from lsa_search.search.display.snippets import page_and_line
from lsa_search.search.words.patterns import Pattern
from lsa_search.text.markup import html_table
from lsa_search.text.tags import TAGS
from lsa_search.text.words import tags_of

Sorting = Literal["place", "left", "right"]

LINES = 1000
REACH, MAX_REACH = 10, 200
_SORTED_WORDS = 3  # Lines whose nearest words are equal are sorted by the next, up to so many.
_LINES_AT_ONCE = 10_000


class Line(NamedTuple):
    """`left + match + right` is the text, with single spaces for its white space."""

    id: str
    page: int | None
    line: int | None  # in its file
    left: str
    match: str
    right: str
    tags: str  # of the match's tokens, between spaces


@dataclass(frozen=True)
class Concordance(Listing):
    query: str  # the pattern, as it was read
    total: int  # matches, however many lines were asked for
    documents: int  # that have one
    lines: list[Line]
    notes: list[str]

    def _repr_html_(self) -> str:
        caption = " ".join([f"{self.query}: {len(self.lines):,} of {self.total:,}.", *self.notes])
        rows = (["" if cell is None else cell for cell in line] for line in self.lines)
        return html_table(caption, Line._fields, rows)


@study
def concordance(
    index: Index,
    query: str,
    *,
    top: int | None = LINES,
    offset: int = 0,
    sort: Sorting = "place",
    reach: int = REACH,
) -> Concordance:
    """The occurrences of a pattern, each in its line.

    Args:
        index: Where to look.
        query: Words in a row, each as it is spelled and with or without a tag. `*` is any word
            and `*_adj` any adjective. Filters and exclusions choose the documents.
        top: How many lines to return at most, or None for all.
        offset: How many lines to pass over first.
        sort: By "place" in the index, or by the words to the "left" or "right" of the match.
        reach: How many tokens to show on each side.
    """
    check_range(1, top=top)
    check_range(0, offset=offset)
    check_range(1, MAX_REACH, reach=reach)
    check_choice("sort", sort, Sorting)
    reader = index.reader
    pattern = Pattern.parse(query, reader)
    matches = pattern.find(reader)
    total, notes = len(matches), pattern.notes(len(matches), reader)
    documents = reader.corpus.count_documents(matches[:, 0])
    wanted = total if top is None else min(offset + top, total)
    if sort != "place" and total:
        ends, step = (matches[:, 0], -1) if sort == "left" else (matches[:, -1], 1)
        matches = matches[_alphabetical(reader.corpus, ends, step, wanted)]
    lines = []
    for start in range(offset, wanted, _LINES_AT_ONCE):
        lines += _lines(matches[start : min(start + _LINES_AT_ONCE, wanted)], reach, reader)
    return Concordance(str(pattern), total, documents, lines, notes)


def _alphabetical(corpus: Corpus, positions: np.ndarray, step: int, wanted: int) -> np.ndarray:
    """Indices of at least the first `wanted` positions, sorted by the words on one side of each.

    `step` is -1 for the left and 1 for the right. Lines without more words there go last.
    """
    places, keys = np.arange(len(positions)), list[np.ndarray]()
    lowest, highest = document_bounds(corpus, positions)
    limits = highest if step > 0 else lowest - 1
    for _ in range(_SORTED_WORDS):
        positions = _next_words(corpus, positions, step, limits)
        ranks = _spelling_ranks(
            corpus, corpus.uses_at(np.minimum(positions, len(corpus.tokens) - 1))
        )
        keys.append(np.where(positions == limits, len(corpus.lexicon), ranks))
        if len(keys) == 1:  # The first word rules out most of the lines that will not be shown.
            places = np.flatnonzero(keys[0] <= np.partition(keys[0], wanted - 1)[wanted - 1])
            positions, limits, keys = positions[places], limits[places], [keys[0][places]]
    return places[np.lexsort(keys[::-1])]


def _next_words(corpus: Corpus, positions: np.ndarray, step: int, limits: np.ndarray) -> np.ndarray:
    """From each position, the next token that is no punctuation, or else the limit."""
    is_word = corpus.lexicon.is_word
    positions, moving = positions.copy(), np.flatnonzero(positions != limits)
    while len(moving):
        positions[moving] += step
        moving = moving[positions[moving] != limits[moving]]
        moving = moving[~is_word[corpus.uses_at(positions[moving])]]
    return positions


def _spelling_ranks(corpus: Corpus, uses: np.ndarray) -> np.ndarray:
    distinct = np.flatnonzero(np.bincount(uses))
    spellings = corpus.lexicon.spellings.take(distinct)
    rank_of = {spelling: rank for rank, spelling in enumerate(sorted(set(spellings)))}
    ranks = np.zeros(len(corpus.lexicon), np.int32)
    ranks[distinct] = list(map(rank_of.__getitem__, spellings))
    return ranks[uses]


def _lines(matches: np.ndarray, reach: int, reader: IndexReader) -> list[Line]:
    corpus, firsts = reader.corpus, matches[:, 0]
    texts = lines_at(corpus, firsts, matches[:, -1], reach)
    tags = tags_of(corpus.lexicon.keys[corpus.uses_at(matches)]).tolist()
    places = zip(corpus.passages_at(firsts).tolist(), firsts.tolist(), strict=True)
    return [
        Line(
            reader.field("id", corpus.document_of.item(passage)),
            *page_and_line(corpus, passage, position),
            *text,
            " ".join(TAGS[code] for code in codes).strip(),
        )
        for (passage, position), text, codes in zip(places, texts, tags, strict=True)
    ]
