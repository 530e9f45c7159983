"""Decides which documents qualify for a query. Operators are true or false of whole documents."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.query.filters import passing
from lsa_search.search.query.lookup import as_written, holders, seek, tables_of
from lsa_search.search.query.phrases import find_phrase, passages_holding, uses_of
from lsa_search.search.query.syntax import Clause, Filter, Group, Phrase, Word
from lsa_search.settings import SpaceName

Mask = np.ndarray | None  # of documents; None for a clause that says nothing, like a stop word


class Matcher:
    """Applies clauses to an index, and remembers what it found on the way."""

    def __init__(self, reader: IndexReader, space: SpaceName) -> None:
        self._reader, self._space = reader, space
        self.marked = [np.zeros(0, np.int64)]  # the tokens of the phrases that were asked for
        self.empty: list[Clause] = []  # the phrases and filters that no document meets
        self.open_ended = False  # The query's plain words were left to the ranking.

    def holds(self, clause: Clause, wanted: bool = True, outermost: bool = True) -> Mask:
        """The documents of which a clause is true. It is not `wanted` under a NOT."""
        if isinstance(clause, Group):
            return self._group(clause, wanted, outermost)
        if isinstance(clause, Filter):
            documents = passing(clause, self._reader)
        elif isinstance(clause, Phrase):
            documents = self._phrase(clause, wanted)
        elif clause.meaning:
            documents = self._meaning(clause, wanted)
        elif clause.prefix:
            return self._completing(clause)
        else:
            return self._having([clause])
        if not documents.any():
            self.empty.append(clause)
        return documents

    def _group(self, group: Group, wanted: bool, outermost: bool) -> Mask:
        if group.operator == "not":
            inner = self.holds(group.clauses[0], not wanted, outermost=False)
            return None if inner is None else ~inner
        if group.operator == "beside":
            return self._beside(group.clauses, wanted, outermost)
        combine = np.logical_or if group.operator == "or" else np.logical_and
        return _combined(combine, (self.holds(each, wanted, False) for each in group.clauses))

    def _beside(self, clauses: tuple[Clause, ...], wanted: bool, outermost: bool) -> Mask:
        """Clauses with operators must hold. Of the plain words one must, if nothing else is sought.

        Outermost plain words need not even that, so that related documents can still be found.
        """
        plain = [token for clause in clauses if _is_plain(clause) for token in _tokens(clause)]
        demands = [clause for clause in clauses if not _is_plain(clause)]
        masks = [self.holds(clause, wanted, outermost=False) for clause in demands]
        exact = not outermost or any(token.prefix for token in plain)
        optional = not plain or any(map(_seeks_words, demands))
        self.open_ended |= not optional and not exact
        if exact and not optional:
            prefixes = (self.holds(token, wanted) for token in plain if token.prefix)
            others = self._having([token for token in plain if not token.prefix])
            masks.append(_combined(np.logical_or, [*prefixes, others]))
        return _combined(np.logical_and, masks)

    def _having(self, tokens: list[Word]) -> Mask:
        """The documents with any of these words."""
        reader, space = self._reader, self._space
        if not tokens or not (sought := seek(as_written(tokens, reader), reader, space)).words:
            return None
        return reader.corpus.documents_with(holders(sought.arrays, tables_of(space), reader))

    def _phrase(self, phrase: Phrase, wanted: bool) -> np.ndarray:
        words = as_written(phrase.words, self._reader)
        documents = self._at(find_phrase(words, self._reader), wanted)
        if not phrase.quoted:  # e-mail is email too, and "cats," any cat.
            whole = words[-1]._replace(spelling="".join(w.spelling for w in words), form="")
            if (others := self._having([whole])) is not None:
                documents |= others
        return documents

    def _completing(self, prefix: Word) -> np.ndarray:
        """The documents with a word that begins so."""
        passages = passages_holding(uses_of(prefix, self._reader), self._reader)
        return self._reader.corpus.documents_with(passages)

    def _meaning(self, word: Word, wanted: bool) -> np.ndarray:
        from lsa_search.search.words.meanings import occurrences_of_meaning

        return self._at(occurrences_of_meaning(word, self._reader)[:, None], wanted)

    def _at(self, positions: np.ndarray, wanted: bool) -> np.ndarray:
        if wanted:
            self.marked.append(positions.ravel())
        corpus = self._reader.corpus
        return corpus.documents_with(corpus.passages_at(positions[:, 0]))


def _combined(operator: np.ufunc, masks: Iterable[Mask]) -> Mask:
    present = (mask for mask in masks if mask is not None)
    first = next(present, None)
    return None if first is None else reduce(operator, present, first)


def _is_plain(clause: Clause) -> bool:
    if isinstance(clause, Group):
        return clause.operator == "beside" and all(map(_is_plain, clause.clauses))
    if isinstance(clause, Phrase):
        return not clause.quoted and all(map(_is_plain, clause.tokens))
    return isinstance(clause, Word) and not clause.meaning


def _tokens(clause: Clause) -> list[Word]:
    if isinstance(clause, Group):
        return [token for inner in clause.clauses for token in _tokens(inner)]
    return [clause] if isinstance(clause, Word) else list(getattr(clause, "tokens", ()))


def _seeks_words(clause: Clause) -> bool:
    if isinstance(clause, Group):
        return clause.operator != "not" and any(map(_seeks_words, clause.clauses))
    return not isinstance(clause, Filter)
