"""The raw term-by-passage matrix, stored term by term so that it also serves as postings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lsa_search.arrays.ragged import first_of_each, offsets_of, ranges
from lsa_search.text.words import NO_WORD

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SATURATION = 2.0  # BM25's k1

# A value's weight in the exact-terms block: it saturates, and the title counts once more.
_TIMES = (np.arange(4096, dtype=np.float32) + 1) // 2
_IMPACTS = (SATURATION + 1) * _TIMES / (_TIMES + SATURATION)


def impacts(values: np.ndarray) -> np.ndarray:
    return _IMPACTS.take(values, mode="clip")


@dataclass(frozen=True)
class Counts:
    keys: np.ndarray  # (terms,) uint64, sorted
    offsets: np.ndarray  # (terms + 1,) int64: term i has the entries offsets[i]:offsets[i + 1]
    passages: np.ndarray  # (entries,) int32, ascending within a term
    values: np.ndarray  # (entries,) unsigned: twice the count, plus 1 if the term is in the title
    squares: np.ndarray  # (passages,) float32: the sum of each passage's squared impacts
    title_terms: np.ndarray  # (passages,) int32: how many terms each passage's title has

    @classmethod
    def of(
        cls, terms: np.ndarray, uses: np.ndarray, sizes: np.ndarray, titles: np.ndarray
    ) -> "Counts":
        """Count tokens. `terms` is the key of each use, and `uses` is the use of each token.

        Passage i is the next sizes[i] tokens, of which the first titles[i] are its title.
        """
        keys, rows = np.unique(np.append(terms, NO_WORD), return_inverse=True)
        # One sort of (term, passage, not in the title), packed into a number, does all the work.
        shift = len(sizes).bit_length()
        kind = np.uint32 if len(keys).bit_length() + shift < 32 else np.uint64
        cells = (rows << shift + 1).astype(kind)[uses]
        cells |= np.repeat(np.arange(len(sizes), dtype=kind) * 2 + 1, sizes)
        cells[ranges(offsets_of(sizes)[:-1], titles)] -= 1
        cells.sort()
        cells = cells[cells.searchsorted(kind(1 << shift + 1)) :]
        firsts = first_of_each(cells >> 1)
        cells, counts = cells[firsts], np.diff(firsts, append=len(cells))
        titled = cells & 1 == 0
        values = counts * 2 + titled
        passages = (cells >> 1 & (1 << shift) - 1).astype(np.int32)
        cells >>= shift + 1
        starts = first_of_each(cells)
        return cls(
            keys=keys[cells[starts]],
            offsets=np.append(starts, len(cells)),
            passages=passages,
            values=values.astype(np.min_scalar_type(values.max(initial=0))),
            squares=np.bincount(passages, impacts(values) ** 2, len(sizes)).astype(np.float32),
            title_terms=np.bincount(passages[titled], minlength=len(sizes)).astype(np.int32),
        )

    @classmethod
    def join(cls, parts: Sequence["Counts"]) -> "Counts":
        """One matrix with the passages of all the parts, in order."""
        if len(parts) == 1:
            return parts[0]
        keys = np.sort(np.concatenate([part.keys for part in parts]))
        keys = keys[first_of_each(keys)]
        rows = [keys.searchsorted(part.keys).astype(np.int32) for part in parts]
        sizes = np.zeros(len(keys), np.int64)
        for part, terms in zip(parts, rows, strict=True):
            sizes[terms] += part.spread
        offsets = offsets_of(sizes)
        passages = np.empty(offsets[-1], np.int32)
        values = np.empty(offsets[-1], np.result_type(*{part.values.dtype for part in parts}))
        filled, earlier = offsets[:-1].copy(), 0
        for part, terms in zip(parts, rows, strict=True):
            places = ranges(filled[terms], part.spread)
            passages[places] = part.passages + earlier
            values[places] = part.values
            filled[terms] += part.spread
            earlier += len(part.squares)
        squares = np.concatenate([part.squares for part in parts])
        title_terms = np.concatenate([part.title_terms for part in parts])
        return cls(keys, offsets, passages, values, squares, title_terms)

    @property
    def spread(self) -> np.ndarray:
        """The number of passages that each term is in."""
        return np.diff(self.offsets)

    def select(self, keep: np.ndarray) -> "Counts":
        """Only the passages in the mask, and the terms that they hold."""
        if keep.all():
            return self
        passages = np.where(keep, np.cumsum(keep) - 1, -1).astype(np.int32)[self.passages]
        kept = passages >= 0
        sizes = self.sum_by_term(kept, np.int32)
        keys, offsets = self.keys[sizes > 0], offsets_of(sizes[sizes > 0])
        of_passages = self.squares[keep], self.title_terms[keep]
        return Counts(keys, offsets, passages[kept], self.values[kept], *of_passages)

    def sum_by_term(self, entries: np.ndarray, kind: type) -> np.ndarray:
        return np.add.reduceat(entries, self.offsets[:-1], dtype=kind)

    def by_passage(self) -> "csr_array":
        """The counts as a (passages, terms) matrix."""
        from scipy.sparse import csc_array

        offsets = self.offsets.astype(np.int32) if self.offsets[-1] < 2**31 else self.offsets
        shape = len(self.squares), len(self.keys)
        return csc_array((self.values >> 1, self.passages, offsets), shape).tocsr()
