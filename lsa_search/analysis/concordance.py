"""A word's senses, as far as tags tell them apart: each with its neighbours and its contexts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from lsa_search.analysis.report import Report, check_at_least
from lsa_search.errors import QueryError
from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.search import Search, run_searches
from lsa_search.search.snippets import make_snippet
from lsa_search.search.syntax import Query, Word, parse
from lsa_search.search.vocabulary import Use, name_terms, nearest_terms, suggest, uses_of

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
    check_at_least(0, terms=terms, lines=lines)
    contents, words = index.reader, parse(word, literal=True).words
    if len(words) != 1:
        found = ", ".join(map(str, words[:5])) or "none"
        raise QueryError(f'Give one word. The words of "{word[:60]}" are: {found}.')
    bare = Word(words[0].spelling)
    uses = uses_of(bare.spelling, contents)
    notes = [] if uses else [_why_absent(bare, contents)]
    return Senses(bare.spelling, [_sense(use, contents, terms, lines) for use in uses], notes)


def _why_absent(word: Word, contents: IndexReader) -> str:
    if word.spelling in contents.settings.stop_list:
        return f'"{word}" is a stop word, so the index does not count it.'
    others = suggest(word, contents)
    advice = f" Try: {', '.join(others)}" if others else ""
    return f'"{word}" is in no document, or only as a function word.{advice}'


def _sense(use: Use, contents: IndexReader, terms: int, lines: int) -> Sense:
    spelling, _, suffix = use.term.rpartition("_")  # The parser reads no tags such as "$".
    query = Query(use.term, [Word(spelling, suffix)])
    search, ranker = next(run_searches(contents, [query], lines + _SPARE_HITS, "keyword", "tagged"))
    contexts = _contexts(search, ranker.passages)[:lines]
    return Sense(*use, _neighbours(search, terms), contexts)


def _contexts(search: Search, passages: Iterable[int]) -> list[Context]:
    """Snippets leave titles out. Those that need theirs to show the word go last."""
    corpus = search.reader.corpus
    untitled = replace(corpus.passages, title_tokens=np.zeros_like(corpus.passages.title_tokens))
    with_titles = replace(corpus, passages=untitled)
    in_text: list[Context] = []
    in_titles: list[Context] = []
    for passage in passages:
        snippet, contexts = search.snippet(passage), in_text
        if not snippet.highlights:
            snippet = make_snippet(with_titles, passage, search.token_weights(passage))
            contexts = in_titles
        id = corpus.documents.ids[corpus.document_of.item(passage)]
        contexts.append(Context(id, snippet.text, snippet.highlights))
    return [context for context in in_text + in_titles if context.highlights]


def _neighbours(search: Search, top: int) -> dict[str, float]:
    keys, cosines = nearest_terms(search.vector, top + 1)
    pairs = zip(name_terms(keys, search.reader, "tagged"), cosines, strict=True)
    return dict([pair for pair in pairs if pair[0] != search.query.text][:top])
