"""What a query consists of, and how plain words are read."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from lsa_search.errors import QueryError
from lsa_search.schema import FIELDS
from lsa_search.text.tags import codes_of
from lsa_search.text.tokens import split_words
from lsa_search.text.words import fold

MAX_QUERY_LENGTH = 10_000
MAX_LITERAL_LENGTH = 10_000_000
FILTERS = ("path", "type", "date", *(name for field in FIELDS for name in field.filters))
AS_TYPED = "\u2060"  # Put before an operator, this invisible character makes it plain text.

_SHORT_CHUNK = 40  # characters
_SUFFIX = re.compile(r"(?<=[^\s_])_([A-Za-z]++\$?|-[LR]RB-)(?![\w@]|\.\w)")
# Brackets, hyphens and colons alone do not count: pasted sentences are full of them.
_OPERATOR = re.compile(
    rf"""["“”] | (?<!{AS_TYPED})\b(?:AND|OR|NOT)\b | (?<![^\s(])[-+](?:[^\W\d]|\()
    | \w\* | [\w)]\^[\d.] | (?<![^\s(])(?i:{"|".join(FILTERS)}):\S | \w\#[1-9]\b""",
    re.VERBOSE,
)
_SIGNS = re.compile(r'["“”+*^:#-]|AND|OR|NOT')  # Without any of these there is no operator.


class Word(NamedTuple):
    """A token of a query. Punctuation has no spelling, and counts only as a word's neighbour."""

    spelling: str
    suffix: str = ""  # a tag or a word class, in lower case
    boost: float = 1.0
    prefix: bool = False  # It stands for every word that begins so.
    meaning: int = 0  # 2 in mercury#2
    form: str = ""  # as it was typed, if it was
    glued: bool = False  # No space was typed before it.

    def __str__(self) -> str:
        tag = f"_{self.suffix}" if self.suffix else ""
        meaning = f"#{self.meaning}" if self.meaning else ""
        return f"{self.spelling}{'*' if self.prefix else ''}{tag}{meaning}"


GAP = Word("")  # It stands between tokens that were not typed side by side.


class Phrase(NamedTuple):
    tokens: tuple[Word, ...]
    quoted: bool = True  # Otherwise it is one chunk of several tokens, such as e-mail.

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(token for token in self.tokens if token.spelling)

    def __str__(self) -> str:
        return " ".join(map(str, self.words))


class Filter(NamedTuple):
    field: str
    value: str

    def __str__(self) -> str:
        return f'{self.field}:"{self.value}"' if " " in self.value else f"{self.field}:{self.value}"


class Group(NamedTuple):
    # "beside" is clauses with no operator between them; "not" and "must" have one clause.
    operator: Literal["and", "or", "not", "must", "beside"]
    clauses: tuple["Clause", ...]


Clause = Word | Phrase | Filter | Group


class Query(NamedTuple):
    text: str
    tokens: list[Word]  # These rank the results.
    excluded: tuple[Word | Phrase, ...] = ()
    condition: Clause | None = None  # It chooses the documents that may be listed.
    literal: bool = True
    pasted: tuple[str, ...] = ()  # what looked like an operator, and was read as words

    @property
    def words(self) -> list[Word]:
        return [token for token in self.tokens if token.spelling]

    @property
    def has_words(self) -> bool:
        return any(token.spelling for token in self.tokens)


def read_tokens(text: str) -> list[Word]:
    """The tokens of a text, each with the tag that follows it: `china_nnp`, but not `max_size`."""
    tokens: list[Word] = []
    for chunk in text.replace(AS_TYPED, "").split():
        tokens += _read_short_chunk(chunk) if len(chunk) <= _SHORT_CHUNK else _read_chunk(chunk)
    return tokens


def _read_chunk(chunk: str) -> tuple[Word, ...]:
    """The tokens of some text without white space."""
    tokens: list[Word] = []
    start = 0
    for match in _SUFFIX.finditer(chunk):
        if codes_of(match[1]):
            tokens += _untagged_tokens(chunk[start : match.start()], glued=start > 0)
            if tokens and tokens[-1].spelling:
                tokens[-1] = tokens[-1]._replace(suffix=match[1].lower())
            start = match.end()
    return *tokens, *_untagged_tokens(chunk[start:], glued=start > 0)


_read_short_chunk = lru_cache(1 << 15)(_read_chunk)  # Queries repeat their words.


def _untagged_tokens(chunk: str, *, glued: bool) -> Iterator[Word]:
    forms = split_words(chunk)
    for spelling, form in zip(fold(forms), forms, strict=True):
        yield Word(spelling, form=form, glued=glued)
        glued = True


def read_words(text: str) -> list[Word]:
    """The tokens of a text without its punctuation."""
    return [token for token in read_tokens(text) if token.spelling]


def has_operators(text: str) -> bool:
    return bool(_SIGNS.search(text) and _OPERATOR.search(text))


def check_length(text: str, *, literal: bool) -> None:
    limit = MAX_LITERAL_LENGTH if literal else MAX_QUERY_LENGTH
    if len(text) > limit:
        advice = "" if literal else " A long text can be searched for literally."
        raise QueryError(f"The query has {len(text):,} characters; the limit is {limit:,}.{advice}")
    if not text.strip():
        raise QueryError("The query is empty. Give a word to look for.")


def leaves_of(clause: Clause | None, wanted: bool = True) -> Iterator[tuple[Clause, bool]]:
    """The words, phrases and filters of a clause, each with whether it is wanted or excluded."""
    if isinstance(clause, Group):
        for inner in clause.clauses:
            yield from leaves_of(inner, wanted != (clause.operator == "not"))
    elif clause is not None:
        yield clause, wanted
