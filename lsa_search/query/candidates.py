"""Applies a query's operators. They are true or false of whole documents."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from lsa_search.arrays.ragged import ranges
from lsa_search.contents import Contents
from lsa_search.query.filters import passing
from lsa_search.query.lookup import as_written, is_stop_word, terms_of
from lsa_search.query.phrases import find_phrase
from lsa_search.query.syntax import Clause, Filter, Group, Phrase, Word
from lsa_search.settings import SpaceName

Mask = np.ndarray | None  # of documents; None for a clause that says nothing, like a stop word


class Candidates:
    """The passages that may be results, and the tokens of the phrases that were asked for."""

    def __init__(self, condition: Clause, contents: Contents, space: SpaceName) -> None:
        self._contents, self._space = contents, space
        self._phrases = [np.zeros(0, np.int64)]
        corpus = contents.corpus
        documents = self._holds(condition, wanted=True, outermost=True)
        if documents is None:
            documents = np.ones(len(corpus.documents), bool)
        self.phrase_tokens = np.unique(np.concatenate(self._phrases))
        # A document that has a wanted phrase is shown at a passage that has it.
        quoting = corpus.token_offsets.searchsorted(self.phrase_tokens, "right") - 1
        owners = corpus.document_of[quoting]
        others = documents.copy()
        others[owners] = False
        self.passages = others[corpus.document_of]
        self.passages[quoting] = documents[owners]

    def _holds(self, clause: Clause, wanted: bool, outermost: bool = False) -> Mask:
        if isinstance(clause, Filter):
            return passing(clause, self._contents)
        if isinstance(clause, Phrase):
            return self._spelled(clause.words, marked=wanted)
        if isinstance(clause, Word):
            if clause.prefix:
                return self._spelled((clause,), marked=False)
            return self._having(as_written([clause], self._contents)[0], self._space)
        if clause.operator == "not":
            inner = self._holds(clause.clauses[0], not wanted)
            return None if inner is None else ~inner
        if clause.operator == "beside":
            return self._beside(clause.clauses, wanted, outermost)
        combine = np.logical_or if clause.operator == "or" else np.logical_and
        return _combined(combine, (self._holds(inner, wanted) for inner in clause.clauses))

    def _beside(self, clauses: tuple[Clause, ...], wanted: bool, outermost: bool) -> Mask:
        """Clauses with operators must hold. Of the plain words one must, if nothing else is sought.

        Outermost plain words need not even that, so that related documents can still be found.
        """
        plain = [clause for clause in clauses if _is_plain(clause)]
        demands = [clause for clause in clauses if not _is_plain(clause)]
        masks = [self._holds(clause, wanted) for clause in demands]
        exact = not outermost or any(getattr(clause, "prefix", False) for clause in plain)
        if exact and not any(map(_seeks_words, demands)):
            masks.append(_combined(np.logical_or, (self._holds(c, wanted) for c in plain)))
        return _combined(np.logical_and, masks)

    def _having(self, word: Word, space: SpaceName) -> Mask:
        contents = self._contents
        if is_stop_word(word, contents, space):
            return None
        counts = contents.spaces[space].counts
        terms = np.array(terms_of([word], contents, space)[0], np.int64)
        starts = counts.offsets[terms]
        return self._owners(counts.passages[ranges(starts, counts.offsets[terms + 1] - starts)])

    def _spelled(self, words: Sequence[Word], marked: bool) -> Mask:
        corpus, words = self._contents.corpus, as_written(words, self._contents)
        holders = _combined(np.logical_and, (self._having(word, "untagged") for word in words))
        rows = np.arange(len(corpus.documents)) if holders is None else np.flatnonzero(holders)
        positions = find_phrase(words, rows, self._contents)
        if marked:
            self._phrases.append(positions.ravel())
        return self._owners(corpus.token_offsets.searchsorted(positions[:, 0], "right") - 1)

    def _owners(self, passages: np.ndarray) -> np.ndarray:
        corpus = self._contents.corpus
        documents = np.zeros(len(corpus.documents), bool)
        documents[corpus.document_of[passages]] = True
        return documents


def _combined(operator: np.ufunc, masks: Iterable[Mask]) -> Mask:
    present = (mask for mask in masks if mask is not None)
    first = next(present, None)
    return None if first is None else reduce(operator, present, first)


def _is_plain(clause: Clause) -> bool:
    if isinstance(clause, Group):
        return clause.operator == "beside" and all(map(_is_plain, clause.clauses))
    return isinstance(clause, Word)


def _seeks_words(clause: Clause) -> bool:
    if isinstance(clause, Group):
        return clause.operator != "not" and any(map(_seeks_words, clause.clauses))
    return not isinstance(clause, Filter)
