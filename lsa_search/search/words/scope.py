"""The documents that a study of words keeps to: those that filters and exclusions leave."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lsa_search.errors import QueryError
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.query.notes import reading_notes
from lsa_search.search.query.parsing import parse_limits
from lsa_search.search.query.syntax import Clause, Filter, Group, Query, leaves_of
from lsa_search.search.search import Search


class Scope(NamedTuple):
    documents: np.ndarray | None  # a mask, or None for all
    notes: list[str]  # on how the filters and exclusions were read

    @classmethod
    def of(cls, query: Query, reader: IndexReader) -> "Scope":
        """The words that the query looks for play no part."""
        search = Search(reader, only_limits(query)._replace(tokens=[]))
        return cls(search.documents, reading_notes(search, {}))

    @classmethod
    def of_filters(cls, filters: str, reader: IndexReader) -> "Scope":
        """Of a query that has filters or exclusions and no words to look for, or is empty."""
        if not filters.strip():
            return cls(None, [])
        query = parse_limits(filters, reader)
        if query.words:
            raise QueryError(f'"{query.words[0]}" is no filter. Write one as in: type:pdf')
        return cls.of(query, reader)

    def select(self, positions: np.ndarray, reader: IndexReader) -> np.ndarray:
        """Those of some token positions, or rows of them, that lie within the scope."""
        if self.documents is None:
            return positions
        corpus, firsts = reader.corpus, positions if positions.ndim == 1 else positions[:, 0]
        return positions[corpus.passages_of(self.documents)[corpus.passages_at(firsts)]]


def only_limits(query: Query) -> Query:
    """The same query, but only its filters and exclusions choose the documents."""
    return query._replace(condition=Group("and", tuple(_limits(query.condition))))


def _limits(clause: Clause | None) -> Iterator[Clause]:
    if clause is None:
        return
    if all(isinstance(leaf, Filter) or not wanted for leaf, wanted in leaves_of(clause)):
        yield clause
    elif isinstance(clause, Group) and clause.operator in ("beside", "and", "must"):
        for inner in clause.clauses:
            yield from _limits(inner)
