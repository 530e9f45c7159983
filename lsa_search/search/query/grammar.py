"""The query language, on Whoosh's parser. Plain queries never import this."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from whoosh.qparser import QueryParser, plugins, syntax

from lsa_search.errors import QueryError
from lsa_search.search.query.syntax import (
    FILTERS,
    GAP,
    Clause,
    Filter,
    Group,
    Phrase,
    Query,
    Word,
    leaves_of,
    read_tokens,
)

MAX_NESTING = 20
MAX_SCANS = 50  # Phrases and prefixes, each of which reads through its candidates' tokens.
MAX_BOOST = 1000.0

_START = r"(?<![^\s(])"
_START_OR_SIGN = r"(?:(?<![^\s(])|(?<=[-+])(?<![^\s(][-+]))"
_MEANING = re.compile(r"([^\W\d]\w+)#([1-9])")
_PREFIX = re.compile(r"(.*\w)\*++(_[A-Za-z$]+)?\W*")


class _Beside(syntax.GroupNode):
    has_boost = True


class _Must(syntax.Wrapper):
    pass


class _FilterNode(syntax.SyntaxNode):
    def __init__(self, field: str, value: str) -> None:
        self.clause = Filter(field.lower(), value.strip('"'))


class _FilterPlugin(plugins.TaggingPlugin):
    expr = rf'{_START_OR_SIGN}(?P<field>(?i:{"|".join(FILTERS)})):(?P<value>"[^"]*"|[^\s()]+)'
    nodetype = _FilterNode


def _operator(pattern: str, group: type, *, unary: bool) -> tuple[Any, int]:
    kind = syntax.PrefixOperator if unary else syntax.InfixOperator
    # Read from the right, one unary operator may follow another, as in NOT NOT x.
    return plugins.OperatorsPlugin.OpTagger(pattern, group, kind, leftassoc=not unary), 0


_OPERATORS = [
    _operator(rf'{_START}(?:NOT(?![^\s("])|-(?=[^\W\d]|["(]))', syntax.NotGroup, unary=True),
    _operator(rf'{_START}\+(?=[\w"(])', _Must, unary=True),
    _operator(r'(?<![^\s()"])AND(?![^\s()"])', syntax.AndGroup, unary=False),
    _operator(r'(?<![^\s()"])OR(?![^\s()"])', syntax.OrGroup, unary=False),
]
_NAMES: dict[type, Any] = {
    syntax.NotGroup: "not",
    _Must: "must",
    syntax.AndGroup: "and",
    syntax.OrGroup: "or",
    _Beside: "beside",
}
_PLUGINS = [
    _FilterPlugin(),
    plugins.PhrasePlugin(r'"(?P<text>[^"]*)"(?P<slop>(?!))?'),
    plugins.GroupPlugin(),
    plugins.OperatorsPlugin(_OPERATORS, clean=True),
    plugins.BoostPlugin(),
]
_PARSER = QueryParser("text", None, plugins=_PLUGINS, group=_Beside)


def parse_operators(text: str) -> Query:
    plain = re.sub(r"\s", " ", text).replace("“", '"').replace("”", '"')
    _check_nesting(plain)
    condition = _clause(_PARSER.process(plain), boost=1.0)
    leaves = list(leaves_of(condition, wanted=True))
    scans = sum(
        getattr(leaf, "quoted", False) or getattr(leaf, "prefix", False) for leaf, _ in leaves
    )
    if scans > MAX_SCANS:
        raise QueryError(f"The query has {scans} phrases and prefixes; the limit is {MAX_SCANS}.")
    tokens = list(_sought(condition, wanted=True))
    excluded = tuple(leaf for leaf, wanted in leaves if not wanted and not isinstance(leaf, Filter))
    return Query(text, tokens, excluded, condition, literal=False)  # type: ignore[arg-type]


def _check_nesting(text: str) -> None:
    depths = accumulate(re.findall("[()]", text), _deeper, initial=0)
    if max(depths) > MAX_NESTING:
        raise QueryError(f"The query's brackets are nested more than {MAX_NESTING} deep.")
    if re.search(r"(?:\bNOT\b[-+\s]*+){5}", text):
        raise QueryError("The query has NOT more than 4 times in a row.")


def _deeper(depth: int, bracket: str) -> int:
    return depth + 1 if bracket == "(" else max(depth - 1, 0)


def _clause(node: Any, boost: float) -> Clause | None:
    """Our form of one of Whoosh's nodes; None where it holds nothing, as a stray AND does."""
    if node.has_boost:
        boost = min(max(boost * node.boost, 1 / MAX_BOOST), MAX_BOOST)
    if isinstance(node, _FilterNode):
        return node.clause
    if isinstance(node, syntax.GroupNode):
        operator = _NAMES[type(node)]
        parts = (_clause(child, boost) for child in node)
        clauses = tuple(part for part in parts if part is not None)
        return Group(operator, clauses) if clauses else None
    if not isinstance(node, syntax.TextNode):
        return None
    tokens = tuple(t._replace(boost=boost) for chunk in node.text.split() for t in _read(chunk))
    if not any(token.spelling for token in tokens):
        return None
    quoted = not isinstance(node, syntax.WordNode)
    return Phrase(tokens, quoted) if quoted or len(tokens) > 1 else tokens[0]


def _read(chunk: str) -> list[Word]:
    if (match := _MEANING.fullmatch(chunk)) and len(tokens := read_tokens(match[1])) == 1:
        return [tokens[0]._replace(meaning=int(match[2]))]
    match = _PREFIX.fullmatch(chunk)
    if match and (tokens := read_tokens(match[1] + (match[2] or ""))) and tokens[-1].spelling:
        return [*tokens[:-1], tokens[-1]._replace(prefix=True)]
    return read_tokens(chunk)


def _sought(clause: Clause | None, wanted: bool) -> Iterator[Word]:
    """The tokens that are not excluded, with a GAP wherever an operator or a quote parts them."""
    if isinstance(clause, Group):
        for inner in clause.clauses:
            yield from _sought(inner, wanted != (clause.operator == "not"))
            yield from [GAP] * (clause.operator != "beside")
    elif isinstance(clause, Phrase) and wanted:
        yield from (GAP, *clause.tokens, GAP) if clause.quoted else clause.tokens
    else:
        yield clause if isinstance(clause, Word) and wanted else GAP
