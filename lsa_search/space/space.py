"""A latent semantic space. The tagged and the untagged one are two values of this type."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from lsa_search.arrays.compiling import Compilable
from lsa_search.arrays.primitives import row_products
from lsa_search.space.counts import Counts
from lsa_search.space.weighting import Weighting
from lsa_search.text.words import find_keys

NOISE = 1e-5  # A projection of a unit vector that is shorter than this has no direction.
UNIT = np.iinfo(np.int16).max


@dataclass(frozen=True)
class Vectors:
    """Rows as a direction and a length. Directions in int16 keep cosines right to 1e-4."""

    directions: np.ndarray  # (rows, factors) int16, of length UNIT or 0
    lengths: np.ndarray  # (rows,) float32

    @classmethod
    def of(cls, rows: np.ndarray, floor: float | np.ndarray = NOISE) -> "Vectors":
        """Takes over `rows`. Those shorter than `floor` become zero."""
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        lengths[lengths < floor] = 0
        rows *= np.divide(UNIT, lengths, out=np.zeros_like(lengths), where=lengths > 0)[:, None]
        return cls(np.rint(rows, out=rows).astype(np.int16), lengths)

    @classmethod
    def join(cls, parts: "list[Vectors]") -> "Vectors":
        directions = np.concatenate([part.directions for part in parts])
        return cls(directions, np.concatenate([part.lengths for part in parts]))

    def select(self, keep: np.ndarray) -> "Vectors":
        return Vectors(self.directions[keep], self.lengths[keep])

    def rows(self, rows: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        """The vectors themselves, as float32."""
        return self.directions[rows] * (self.lengths[rows, None] / UNIT)

    def units(self, rows: np.ndarray) -> np.ndarray:
        """These vectors at unit length, as float32."""
        return self.directions.take(rows, 0) * np.float32(1 / UNIT)

    def cosines(self, unit: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """The cosines of a unit vector with these rows, or with all."""
        rows = np.arange(len(self.lengths)) if rows is None else rows
        return _products(self.directions, rows, (unit / UNIT).astype(np.float32))


@Compilable
def _products(directions: np.ndarray, rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
    return row_products(directions, rows, vector)


@dataclass(frozen=True)
class Factors:
    """The SVD X = U S V' of the weighted (passages, terms) matrix. It outlives small updates,
    which only take out the terms that are gone.
    """

    keys: np.ndarray  # (terms in the SVD,) uint64, sorted
    weights: np.ndarray  # (terms in the SVD,) float32: their global weights at that time
    singular_values: np.ndarray  # (factors,) float32, descending
    terms: Vectors  # V S, whose rows are compared by `terms`

    def select(self, keep: np.ndarray) -> "Factors":
        """Only the terms in the mask."""
        terms = self.terms.select(keep)
        return Factors(self.keys[keep], self.weights[keep], self.singular_values, terms)


@dataclass(frozen=True)
class Projection:
    """Where the passages lie in a space."""

    vectors: Vectors  # X V
    norms: np.ndarray  # (passages,) float32: what each row of X was divided by
    weights: np.ndarray  # (terms,) float32: global weights, in the order of `Counts.keys`
    totals: np.ndarray  # (terms,) uint32: how often each term occurs


@dataclass(frozen=True)
class Space:
    counts: Counts
    factors: Factors
    projection: Projection
    weighting: Weighting

    def project(self, terms: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Each term's part, (terms, factors), of a text's latent vector. `times` are local weights.

        The parts add up to x V for the unit-length x, whose length is what the factors hold of x.
        """
        factors, weights = self.factors, times * self.projection.weights[terms]
        rows = find_keys(factors.keys, self.counts.keys[terms])
        weights /= sqrt(weights @ weights)
        if rows.max() < 0:
            parts = np.array([self._fold_in(term) for term in terms.tolist()])
        else:  # As in a passage, terms outside the SVD add nothing.
            parts, weights = factors.terms.rows(rows), weights * (rows >= 0)
        return parts * weights[:, None] / factors.singular_values

    def _fold_in(self, term: int) -> np.ndarray:
        """The row of V S = X' (X V) / S for a term that was too rare or too new for the SVD."""
        passages, values = self.counts.postings(term)
        cells = self.weighting.local(values.astype(np.float32))
        cells *= self.projection.weights[term] / self.projection.norms[passages]
        return cells @ self.projection.vectors.rows(passages) / self.factors.singular_values
