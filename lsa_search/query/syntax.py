"""What a query consists of, and how plain words are read."""

import re
from typing import Literal, NamedTuple

from lsa_search.errors import QueryError
from lsa_search.text.tags import codes_of
from lsa_search.text.tokens import split_words
from lsa_search.text.words import fold

MAX_QUERY_LENGTH = 10_000
MAX_LITERAL_LENGTH = 10_000_000
FIELDS = ("path", "type", "date", "label")

_SUFFIX = re.compile(r"(?<=[^\s_])_([A-Za-z]++\$?|-[LR]RB-)(?![\w@]|\.\w)")
# Brackets, hyphens and colons alone do not count: pasted sentences are full of them.
_OPERATOR = re.compile(
    rf"""["“”] | \b(?:AND|OR|NOT)\b | (?<![^\s(])[-+](?:[^\W\d]|\() | \w\* | [\w)]\^[\d.]
    | (?<![^\s(])(?i:{"|".join(FIELDS)}):\S""",
    re.VERBOSE,
)


class Word(NamedTuple):
    spelling: str
    suffix: str = ""  # a tag or a word class, in lower case
    boost: float = 1.0
    prefix: bool = False  # It stands for every word that begins so.

    def __str__(self) -> str:
        return self.spelling + "*" * self.prefix + (f"_{self.suffix}" if self.suffix else "")


class Phrase(NamedTuple):
    words: tuple[Word, ...]


class Filter(NamedTuple):
    field: str
    value: str


class Group(NamedTuple):
    # "beside" is clauses with no operator between them; "not" and "must" have one clause.
    operator: Literal["and", "or", "not", "must", "beside"]
    clauses: tuple["Clause", ...]


Clause = Word | Phrase | Filter | Group


class Query(NamedTuple):
    text: str
    words: list[Word]  # These rank the results.
    excluded: tuple[Word, ...] = ()  # Their directions are taken out of the latent vector.
    condition: Clause | None = None  # It chooses the candidates.


def read_words(text: str) -> list[Word]:
    """The words of a text, each with the tag that follows it: `china_nnp`, but not `max_size`."""
    words: list[Word] = []
    start = 0
    for match in _SUFFIX.finditer(text) if "_" in text else ():
        if codes_of(match[1]):
            *bare, last = fold(split_words(text[start : match.start()])) or [""]
            words += map(Word, filter(None, bare))
            words += [Word(last, match[1].lower())] if last else []
            start = match.end()
    return words + list(map(Word, filter(None, fold(split_words(text[start:])))))


def parse(text: str, *, literal: bool = False) -> Query:
    """Read a query. A `literal` one is plain words, whatever operators it seems to have."""
    limit = MAX_LITERAL_LENGTH if literal else MAX_QUERY_LENGTH
    if len(text) > limit:
        advice = "" if literal else " To search with a long text, use --like."
        raise QueryError(f"The query has {len(text):,} characters; the limit is {limit:,}.{advice}")
    if not text.strip():
        raise QueryError("The query is empty. Give a word to look for.")
    if literal or not _OPERATOR.search(text):
        return Query(text, read_words(text))
    from lsa_search.query.grammar import parse_operators

    return parse_operators(text)
