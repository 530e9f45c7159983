"""The raw term-by-passage matrix, stored term by term so that it also serves as postings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from lsa_search.arrays.ragged import distinct, first_of_each, offsets_of, ranges, stretches
from lsa_search.text.words import NO_WORD

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SUMMED_AT_ONCE = 1 << 18  # entries; NumPy first copies them all to the type of the sums

SATURATION = 2.0  # BM25's k1

# What each count is worth to keyword ranking: it saturates.
_TIMES = np.arange(2048, dtype=np.float32)
IMPACTS = (SATURATION + 1) * _TIMES / (_TIMES + SATURATION)


@dataclass(frozen=True)
class Counts:
    keys: np.ndarray  # (terms,) uint64, sorted
    offsets: np.ndarray  # (terms + 1,) int64: term i has the entries offsets[i]:offsets[i + 1]
    passages: np.ndarray  # (entries,) int32, ascending within a term
    values: np.ndarray  # (entries,) unsigned: how often the passage has the term
    squares: np.ndarray  # (passages,) float32: the sum of each passage's squared impacts

    @classmethod
    def of(
        cls, terms: np.ndarray, uses: np.ndarray, passages: np.ndarray, passage_count: int
    ) -> "Counts":
        """Count tokens. Token i is the term terms[uses[i]], and lies in passage passages[i].

        Tokens whose term is NO_WORD are left out.
        """
        keys, rows = np.unique(np.append(terms, NO_WORD), return_inverse=True)
        # One sort of (term, passage), packed into a number, does all the work.
        shift = passage_count.bit_length()
        kind = np.uint32 if len(keys).bit_length() + shift <= 32 else np.uint64
        cells = (rows << shift).astype(kind)[uses]
        cells |= passages.astype(kind)
        cells.sort()
        cells = cells[cells.searchsorted(kind(1 << shift)) :]
        firsts = first_of_each(cells)
        cells, values = cells[firsts], np.diff(firsts, append=len(cells))
        passages = (cells & (1 << shift) - 1).astype(np.int32)
        cells >>= shift
        starts = first_of_each(cells)
        squares = np.bincount(passages, IMPACTS.take(values, mode="clip") ** 2, passage_count)
        return cls(
            keys=keys[cells[starts]],
            offsets=np.append(starts, len(cells)),
            passages=passages,
            values=values.astype(np.min_scalar_type(values.max(initial=0))),
            squares=squares.astype(np.float32),
        )

    @classmethod
    def join(cls, parts: Sequence["Counts"]) -> "Counts":
        """One matrix with the passages of all the parts, in order."""
        if len(parts) == 1:
            return parts[0]._with_types(np.int64, np.int32)
        keys = distinct(np.concatenate([part.keys for part in parts]))
        rows = [keys.searchsorted(part.keys).astype(np.int32) for part in parts]
        sizes = np.zeros(len(keys), np.int64)
        for part, terms in zip(parts, rows, strict=True):
            sizes[terms] += part.document_frequencies
        offsets = offsets_of(sizes)
        passages = np.empty(offsets[-1], np.int32)
        values = np.empty(offsets[-1], np.result_type(*{part.values.dtype for part in parts}))
        filled, earlier = offsets[:-1].copy(), parts[0].passage_count
        filled[rows[0]] += parts[0].document_frequencies
        free = np.ones(len(passages), bool)
        for part, terms in zip(parts[1:], rows[1:], strict=True):
            places = ranges(filled[terms], part.document_frequencies)
            passages[places], values[places] = part.passages + np.int32(earlier), part.values
            free[places] = False
            filled[terms] += part.document_frequencies
            earlier += part.passage_count
        # In an update the first part is nearly everything, and a mask copies it fastest.
        passages[free], values[free] = parts[0].passages, parts[0].values
        squares = np.concatenate([part.squares for part in parts])
        return cls(keys, offsets, passages, values, squares)

    @property
    def document_frequencies(self) -> np.ndarray:
        """The number of passages that each term is in."""
        return np.diff(self.offsets)

    @property
    def passage_count(self) -> int:
        return len(self.squares)

    def postings(self, term: int) -> tuple[np.ndarray, np.ndarray]:
        """The passages that have the term in this row, and how often each has it."""
        entries = slice(self.offsets.item(term), self.offsets.item(term + 1))
        return self.passages[entries], self.values[entries]

    def holders(self, terms: np.ndarray) -> np.ndarray:
        """The passages of each of the terms in these rows, end to end."""
        spans = zip(self.offsets[terms].tolist(), self.offsets[terms + 1].tolist(), strict=True)
        return np.concatenate([self.passages[:0], *(self.passages[a:b] for a, b in spans)])

    def select(self, keep: np.ndarray) -> "Counts":
        """Only the passages in the mask, and the terms that they hold."""
        if keep.all():
            return self
        passages = np.where(keep, np.cumsum(keep) - 1, -1).astype(np.int32)[self.passages]
        kept = passages >= 0
        sizes = self.sum_by_term(kept, np.int32)
        keys, offsets = self.keys[sizes > 0], offsets_of(sizes[sizes > 0])
        return Counts(keys, offsets, passages[kept], self.values[kept], self.squares[keep])

    def select_terms(self, keep: np.ndarray) -> "Counts":
        """Only the terms in the mask."""
        sizes = self.document_frequencies
        entries = np.repeat(keep, sizes)
        passages, values = self.passages[entries], self.values[entries]
        return Counts(self.keys[keep], offsets_of(sizes[keep]), passages, values, self.squares)

    def clipped(self) -> "Counts":
        """With values of one byte."""
        return replace(self, values=self.values.clip(0, 255).astype(np.uint8))

    def compact(self) -> "Counts":
        """With the smallest types that will do, for a part that waits for `join`."""
        offsets = np.int32 if len(self.passages) < 2**31 else np.int64
        return self._with_types(offsets, np.uint16 if self.passage_count < 2**16 else np.int32)

    def _with_types(self, offsets: type, passages: type) -> "Counts":
        return replace(
            self,
            offsets=self.offsets.astype(offsets, copy=False),
            passages=self.passages.astype(passages, copy=False),
        )

    def sum_by_term(self, entries: np.ndarray, kind: type) -> np.ndarray:
        sums: np.ndarray = np.empty(len(self.keys), kind)
        for terms in stretches(self.document_frequencies, _SUMMED_AT_ONCE):
            first, last = self.offsets[terms.start], self.offsets[terms.stop]
            sums[terms] = np.add.reduceat(
                entries[first:last], self.offsets[terms] - first, dtype=kind
            )
        return sums

    def by_passage(self) -> "csr_array":
        """The counts as a (passages, terms) matrix."""
        from scipy.sparse import csc_array

        offsets = self.offsets.astype(np.int32) if self.offsets[-1] < 2**31 else self.offsets
        shape = self.passage_count, len(self.keys)
        return csc_array((self.values, self.passages, offsets), shape).tocsr()

    def passages_from(self, first: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The last passages, one after another: their terms' rows, their counts, and offsets."""
        entries = np.flatnonzero(self.passages >= first)
        entries = entries[np.argsort(self.passages[entries], kind="stable")]
        offsets = self.passages[entries].searchsorted(np.arange(first, self.passage_count + 1))
        return self.offsets.searchsorted(entries, "right") - 1, self.values[entries], offsets
