"""Merges the lexicons of stretches of text, one after another."""

from dataclasses import replace

import numpy as np

from lsa_search.reader.lexicon import Lexicon
from lsa_search.reader.tokens import renumber
from lsa_search.text.words import find_keys


class GrowingLexicon:
    """Rows never move, so tokens that were numbered once need not be kept."""

    def __init__(self) -> None:
        self._parts: list[Lexicon] = []  # the uses that each lexicon was the first to have
        self._keys = np.zeros(0, np.uint64)  # of all uses so far, sorted
        self._rows = np.zeros(0, np.int32)  # the row of each of `_keys`
        self._totals = np.zeros(0, np.int64)  # the tokens of each row

    def add(self, lexicon: Lexicon, tokens: np.ndarray) -> np.ndarray:
        """Take in a lexicon, and return its tokens as they are numbered in the whole one."""
        if not len(self._keys):
            self._rows = np.argsort(lexicon.keys).astype(np.int32)
            self._keys, self._totals = lexicon.keys[self._rows], lexicon.counts.copy()
            self._parts = [lexicon]
            return tokens
        places = find_keys(self._keys, lexicon.keys)
        new = places < 0
        rows = np.cumsum(new, dtype=np.int32) + np.int32(len(self._keys) - 1)
        rows[~new] = self._rows[places[~new]]
        order = np.flatnonzero(new)[np.argsort(lexicon.keys[new])]
        slots = self._keys.searchsorted(lexicon.keys[order])
        self._keys = np.insert(self._keys, slots, lexicon.keys[order])
        self._rows = np.insert(self._rows, slots, rows[order])
        self._totals = np.append(self._totals, np.zeros(len(order), np.int64))
        self._totals[rows] += lexicon.counts
        self._parts.append(lexicon.select(new))
        return renumber(tokens, rows)

    def whole(self) -> Lexicon:
        return replace(Lexicon.join(self._parts), counts=self._totals)
