"""Passages as general-English vectors, which know what the collection alone cannot show.

A text's vector is the sum of the vectors of its distinct stems, each times its idf.
"""

from dataclasses import dataclass, replace

import numpy as np

from lsa_search.space.counts import Counts
from lsa_search.space.folding import weighted_sums
from lsa_search.space.weighting import bm25_idf
from lsa_search.text.english import EnglishVectors


@dataclass(frozen=True)
class EnglishSpace:
    """A passage's vector is its direction times its scale. That has length 1, or is 0."""

    directions: np.ndarray  # (passages, dimensions) int8
    scales: np.ndarray  # (passages,) float32
    signs: np.ndarray  # (planes, passages) uint64: a bit for each dimension that is positive

    @classmethod
    def of(
        cls, counts: Counts, rows: np.ndarray, english: EnglishVectors, workers: int
    ) -> "EnglishSpace":
        """`rows` is each term's row in `english`, or -1."""
        from lsa_search.space.products import map_product

        known = rows >= 0
        vectors = english.directions[rows[known]] * _weights(counts, rows, english)[known, None]
        present = replace(counts, values=np.ones_like(counts.values))
        matrix = present.select_terms(known).by_passage()
        parts = map_product(_quantised, [matrix], vectors, workers)
        directions, scales = map(np.concatenate, zip(*parts, strict=True))
        return cls(directions, scales, _sign_bits(directions))

    def updated(
        self, counts: Counts, rows: np.ndarray, english: EnglishVectors, kept: np.ndarray
    ) -> "EnglishSpace":
        """`counts` has the passages in the mask `kept`, and then new ones."""
        terms, _, offsets = counts.passages_from(int(kept.sum()))
        weights = _weights(counts, rows, english)[terms]
        sums = weighted_sums(weights, rows[terms], offsets, english.directions)
        directions, scales = _quantised(sums)
        return EnglishSpace(
            np.concatenate([self.directions if kept.all() else self.directions[kept], directions]),
            np.append(self.scales[kept], scales),
            np.hstack([self.signs[:, kept], _sign_bits(directions)]),
        )


def _weights(counts: Counts, rows: np.ndarray, english: EnglishVectors) -> np.ndarray:
    """What each term's direction is multiplied by."""
    idf = bm25_idf(counts.document_frequencies, counts.passage_count)
    return (idf * english.lengths[rows]).astype(np.float32)


def _quantised(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Takes over `sums`. Gives their directions in int8, and the scales that make those units."""
    sums *= (np.float32(127) / np.maximum(np.abs(sums).max(axis=1), np.float32(1e-9)))[:, None]
    np.rint(sums, out=sums)
    lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums))
    scales = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    return sums.astype(np.int8), scales


def _sign_bits(directions: np.ndarray) -> np.ndarray:
    """(planes, passages) uint64. Bit i of plane j is set where dimension 64 j + i is positive."""
    bits = np.packbits(directions > 0, axis=1, bitorder="little")
    return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view("<u8").T.copy()
