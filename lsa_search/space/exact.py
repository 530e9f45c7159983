"""The passages' exact-terms block, read term by term from the counts."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import first_of_each
from lsa_search.space.counts import Counts, impacts

_COMMON = 16  # A term in more than one of this many passages is quicker to add as a whole row.
_ROW_BYTES = 64 << 20  # Such rows are kept, up to this size.
_FEW = 12  # With under one entry for this many passages, the others are not worth a look.


class Postings(NamedTuple):
    passages: np.ndarray
    values: np.ndarray


class ExactBlock:
    def __init__(self, counts: Counts) -> None:
        self._counts, self._size = counts, len(counts.squares)
        self._rows: dict[tuple[int, ...], np.ndarray] = {}

    @cached_property
    def scales(self) -> np.ndarray:
        """One over the length of each passage's block.

        The block has a constant coordinate, whose square is the mean squared length. Without
        that pivot the shortest passages would win.
        """
        squares = self._counts.squares
        return 1 / np.sqrt(squares + max(squares.mean(), np.float32(1)))

    @cached_property
    def _everywhere(self) -> np.ndarray:
        return np.arange(self._size, dtype=np.int32)

    def postings(self, terms: Sequence[int]) -> Postings:
        """The passages that hold any of these terms, and their values as if the terms were one."""
        counts = self._counts
        spans = [slice(counts.offsets.item(term), counts.offsets.item(term + 1)) for term in terms]
        if len(spans) == 1:
            return Postings(counts.passages[spans[0]], counts.values[spans[0]])
        passages = np.concatenate([counts.passages[span] for span in spans])
        values = np.concatenate([counts.values[span] for span in spans])
        order = passages.argsort(kind="stable")
        passages, values = passages.take(order), values.take(order)
        firsts = first_of_each(passages)
        totals = np.add.reduceat(values >> 1, firsts, dtype=np.int32)
        return Postings(passages.take(firsts), 2 * totals + np.maximum.reduceat(values & 1, firsts))

    def entitled(self, words: Sequence[Postings]) -> np.ndarray:
        """The passages whose title has these words and no others."""
        if not words:
            return self._everywhere[:0]
        rarest, *others = sorted(words, key=lambda postings: len(postings.passages))
        found = rarest.passages[rarest.values & 1 == 1]
        found = found[self._counts.title_terms.take(found) == len(words)]
        for passages, values in others:
            if not len(found):
                break
            places = np.minimum(passages.searchsorted(found), len(passages) - 1)
            found = found[(passages.take(places) == found) & (values.take(places) & 1 == 1)]
        return found

    def cosines(
        self, words: Sequence[tuple[tuple[int, ...], Postings, float]]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Ascending passages, and their cosines with some words (terms, postings, weight).

        A passage with none of the words is either left out or has the cosine 0.
        """
        if len(words) == 1:
            _, (passages, values), weight = words[0]
            return passages, impacts(values) * self.scales.take(passages) * weight
        sums, spare = np.zeros(self._size, np.float32), np.empty(self._size, np.float32)
        for terms, postings, weight in words:
            if (row := self._row(terms, postings)) is None:
                np.add.at(sums, postings.passages, impacts(postings.values) * weight)
            else:
                sums += np.multiply(row, weight, out=spare)
        lists = [postings.passages for _, postings, _ in words]
        if sum(map(len, lists)) * _FEW > self._size:
            return self._everywhere, np.multiply(sums, self.scales, out=sums)
        passages = np.sort(np.concatenate([self._everywhere[:0], *lists]))
        passages = passages.take(first_of_each(passages))
        return passages, sums.take(passages) * self.scales.take(passages)

    def _row(self, terms: tuple[int, ...], postings: Postings) -> np.ndarray | None:
        """A common term's impact in every passage."""
        if len(postings.passages) * _COMMON <= self._size:
            return None
        if terms not in self._rows and len(self._rows) * self._size * 4 < _ROW_BYTES:
            row = np.zeros(self._size, np.float32)
            row[postings.passages] = impacts(postings.values)
            self._rows[terms] = row
        return self._rows.get(terms)
