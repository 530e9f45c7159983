"""Passages as general-English vectors, which know what the collection alone cannot show."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.space.counts import Counts
from lsa_search.space.folding import weighted_sums
from lsa_search.text.english import EnglishVectors

# What a collection's passages have in common says nothing of any one. This much of their mean is
# taken out, less in a small collection, whose mean is mostly the passages themselves.
CENTRING, _SMALL_COLLECTION = 1.0, 20
_BLOCK_ENTRIES = 1 << 18
_CENTRE_SAMPLE = 5000


@kernel
def english_weight(counts: Any, document_frequencies: Any, passage_count: int) -> Any:
    """How much a word's vector counts in a text."""
    rarity = np.log(1 + (passage_count - document_frequencies + 0.5) / (document_frequencies + 0.5))
    return (1 + np.log(counts)) * np.sqrt(rarity)


@dataclass(frozen=True)
class EnglishSpace:
    """A passage's vector is its direction times its scale. That has length 1, or is 0."""

    directions: np.ndarray  # (passages, dimensions) int8
    scales: np.ndarray  # (passages,) float32
    signs: np.ndarray  # (planes, passages) uint64: a bit for each dimension that is positive
    centre: np.ndarray  # (dimensions,) float32: it was subtracted from each, at unit length

    @classmethod
    def of(
        cls, counts: Counts, rows: np.ndarray, english: EnglishVectors, workers: int
    ) -> "EnglishSpace":
        """`rows` is each term's row in `english`, or -1."""
        from lsa_search.space.products import row_blocks

        known = np.flatnonzero(rows >= 0)
        weights = english_weight(1, counts.document_frequencies[known], counts.passage_count)
        scales = (weights * english.lengths[rows[known]]).astype(np.float32)
        vectors = english.directions[rows[known]] * scales[:, None]
        matrix = counts.select_terms(rows >= 0).by_passage()

        def sums(block: Any) -> np.ndarray:
            cells = 1 + np.log(block.data, dtype=np.float32)
            return type(block)((cells, block.indices, block.indptr), block.shape) @ vectors

        size = counts.passage_count
        sample = _unit(sums(matrix[:: size // _CENTRE_SAMPLE + 1]))
        centre = sample.mean(axis=0) * np.float32(CENTRING * size / (size + _SMALL_COLLECTION))
        blocks = row_blocks(matrix, matrix.nnz // _BLOCK_ENTRIES + 1)
        with ThreadPoolExecutor(workers) as pool:
            parts = list(pool.map(lambda block: _quantised(sums(block), centre), blocks))
        directions, scales = map(np.concatenate, zip(*parts, strict=True))
        return cls(directions, scales, sign_bits(directions), centre)

    def updated(
        self, counts: Counts, rows: np.ndarray, english: EnglishVectors, kept: np.ndarray
    ) -> "EnglishSpace":
        """`counts` has the passages in the mask `kept`, and then new ones."""
        terms, values, offsets = counts.passages_from(int(kept.sum()))
        frequencies = counts.document_frequencies[terms]
        cells = english_weight(values.astype(np.float32), frequencies, counts.passage_count)
        cells *= english.lengths[rows[terms]]
        sums = weighted_sums(cells, rows[terms], offsets, english.directions)
        directions, scales = _quantised(sums, self.centre)
        return EnglishSpace(
            np.concatenate([self.directions[kept], directions]),
            np.append(self.scales[kept], scales),
            np.hstack([self.signs[:, kept], sign_bits(directions)]),
            self.centre,
        )


def sign_bits(directions: np.ndarray) -> np.ndarray:
    """(planes, passages) uint64. Bit i of plane j is set where dimension 64 j + i is positive."""
    bits = np.packbits(directions > 0, axis=1, bitorder="little")
    return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view("<u8").T.copy()


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors /= np.where(lengths > 0, lengths, 1)[:, None]
    return vectors


def _quantised(sums: np.ndarray, centre: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    present = sums.any(axis=1)
    centred = _unit(sums)
    centred -= centre
    peaks = np.maximum(np.abs(centred).max(axis=1, initial=0), 1e-9)
    centred *= (present * np.float32(127) / peaks)[:, None]
    directions = np.rint(centred, out=centred)
    lengths = np.sqrt(np.einsum("ij,ij->i", directions, directions))
    scales = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    return directions.astype(np.int8), scales
