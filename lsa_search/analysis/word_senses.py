"""A word's senses, as far as tags tell them apart: each with its neighbours and its contexts."""

from dataclasses import dataclass

from lsa_search.analysis.report import Report
from lsa_search.errors import QueryError, check_range
from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.vocabulary import Use
from lsa_search.search.syntax import Word, read_words
from lsa_search.search.words import suggest, uses_of

_SPARE_HITS = 10  # The best hits may have the word in their titles only.


@dataclass(frozen=True)
class Context:
    id: str
    text: str
    highlights: list[tuple[int, int]]  # [start, end) in `text` of this use, and of no other


@dataclass(frozen=True)
class Sense:
    term: str  # as a query takes it: china_nnp
    tag: str
    description: str
    occurrences: int
    nearest: dict[str, float]  # terms and their latent cosines, the nearest first
    contexts: list[Context]  # from different documents


@dataclass(frozen=True)
class Senses(Report):
    word: str
    senses: list[Sense]  # the commonest first
    notes: list[str]  # why there are none


def senses(index: Index, word: str, *, terms: int = 8, lines: int = 3) -> Senses:
    """Each tag of a word's stem, with its count, `terms` nearest terms and `lines` contexts."""
    check_range(0, terms=terms, lines=lines)
    reader, words = index.reader, read_words(word)
    if len(words) != 1:
        found = ", ".join(map(str, words[:5])) or "none"
        raise QueryError(f'Give one word. The words of "{word[:60]}" are: {found}.')
    bare = Word(words[0].spelling)
    uses = uses_of(bare.spelling, reader)
    notes = [] if uses else [_why_absent(bare, reader)]
    return Senses(bare.spelling, [_sense(use, index, terms, lines) for use in uses], notes)


def _why_absent(word: Word, reader: IndexReader) -> str:
    if word.spelling in reader.analyzer.stop_list:
        return f'"{word}" is a stop word, so the index does not count it.'
    others = suggest(word, reader)
    advice = f" Try: {', '.join(others)}" if others else ""
    return f'"{word}" is in no document, or only as a function word.{advice}'


def _sense(use: Use, index: Index, terms: int, lines: int) -> Sense:
    nearest = index.terms(use.term, top=terms + 1).ranking()
    nearest.pop(use.term, None)
    hits = index.search(use.term, top=lines + _SPARE_HITS, rank="keyword")
    contexts = [Context(hit.id, hit.snippet, hit.highlights) for hit in hits if hit.highlights]
    return Sense(*use, dict(list(nearest.items())[:terms]), contexts[:lines])
