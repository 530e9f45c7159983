"""Reads a query against an index, whose documents tell pasted text from operators."""

import re

from lsa_search.errors import QueryError
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.query.filters import passing
from lsa_search.search.query.phrases import has_as_typed
from lsa_search.search.query.syntax import (
    AS_TYPED,
    FILTERS,
    Filter,
    Query,
    check_length,
    has_operators,
    leaves_of,
    read_tokens,
)

_SUSPECT = re.compile(
    rf"""
    "[^"]*" | (?<=\w)(?P<number>\#[1-9])\b
    | (?<![^\s(]) (?: (?P<sign>[-+][^\W\d][\w-]*) | (?P<word>NOT|AND|OR)(?=\s+[^\s("]) )
    | (?<![^\s(]) (?P<field>{"|".join(FILTERS)}) : (?P<value>[^\s()"]+)
    """,
    re.VERBOSE,
)
_OPTION_LENGTH = 3  # -m and -rf are a command's options wherever they stand.
_MOST_SUSPECTS = 20


def parse(text: str, reader: IndexReader, *, literal: bool = False) -> Query:
    """Read a query. A `literal` one is plain words, whatever operators it seems to have."""
    query = parse_limits(text, reader, literal=literal)
    if query.excluded and len(query.excluded) == len(list(leaves_of(query.condition))):
        raise QueryError("The query only excludes. Add a word to look for, as in: china -porcelain")
    return query


def parse_limits(text: str, reader: IndexReader, *, literal: bool = False) -> Query:
    """As `parse`, for a query that limits something else, and so may only exclude."""
    if not isinstance(text, str):
        raise QueryError(f"A query is a string, not {text!r:.60}.")
    check_length(text, literal=literal)
    if literal or not has_operators(text):
        return Query(text, read_tokens(text), literal=literal)
    marked, pasted = _mark_pasted(text, reader)
    if not has_operators(marked):
        return Query(text, read_tokens(marked), literal=False, pasted=pasted)
    from lsa_search.search.query.grammar import parse_operators

    query = parse_operators(marked)
    if query.condition is None:  # AND, with nothing to join, is a word.
        query = Query(text, read_tokens(marked), literal=False)
    return query._replace(text=text, pasted=pasted)


def _mark_pasted(text: str, reader: IndexReader) -> tuple[str, tuple[str, ...]]:
    """The text with AS_TYPED before each operator that the documents have as it was typed."""
    pasted = []
    suspects = [match for match in _SUSPECT.finditer(text) if match.lastgroup][:_MOST_SUSPECTS]
    marked = text
    for match in reversed(suspects):
        if match["field"] and _passes_any(Filter(match["field"], match["value"]), reader):
            continue
        typed = _surroundings(text, match)
        if found := next((each for each in typed if has_as_typed(each, reader)), None):
            marked = f"{marked[: match.start()]}{AS_TYPED}{marked[match.start() :]}"
            pasted.append(found)
    return marked, tuple(dict.fromkeys(reversed(pasted)))


def _passes_any(condition: Filter, reader: IndexReader) -> bool:
    try:
        return bool(passing(condition, reader).any())
    except QueryError:  # date:today may be pasted too.
        return False


def _surroundings(text: str, operator: re.Match[str]) -> list[str]:
    """The stretches of the query around an operator, any of which would show it to be text."""
    before = "".join(text[: operator.start()].split()[-1:]).lstrip("(")
    after = "".join(text[operator.end() :].split()[:1]).rstrip(")")
    sign, word = operator["sign"], operator["word"]
    if operator["field"]:
        return [operator[0]]
    if operator["number"]:
        return [before + operator["number"]]
    if word:
        return [f"NOT {after}"] if word == "NOT" else [f"{before} {word} {after}"] * bool(before)
    if len(sign) <= _OPTION_LENGTH or not (before or after):
        return [sign]
    return [f"{before} {sign}"] * bool(before) + [f"{sign} {after}"] * bool(after)
