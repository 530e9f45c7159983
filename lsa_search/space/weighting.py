"""Weighting schemes: a cell is a local weight of its count times its term's global weight."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.ragged import row_sums
from lsa_search.space.counts import Counts

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class WeighedTerms(NamedTuple):
    keys: np.ndarray  # a copy, so that the counts need not stay in memory
    weights: np.ndarray  # each term's global weight
    totals: np.ndarray  # how often it occurs


class Weighting(NamedTuple):
    local: Callable[[np.ndarray], np.ndarray]  # of float32 counts
    of_terms: Callable[[Counts, np.ndarray], np.ndarray]  # of the counts and each term's total
    norm: int  # Passages are scaled to length 1 in this norm.

    def weigh_terms(self, counts: Counts) -> WeighedTerms:
        totals = counts.sum_by_term(counts.values, np.uint32)
        weights = self.of_terms(counts, totals).astype(np.float32)
        return WeighedTerms(counts.keys.copy(), weights, totals)

    def weigh_cells(
        self, counts: np.ndarray, weights: np.ndarray, offsets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Cells from their counts and global weights, and the norm that each row was divided by."""
        cells, sizes = self.local(counts.astype(np.float32)) * weights, np.diff(offsets)
        norms = row_sums(cells**self.norm, offsets, np.float32) ** (1 / self.norm)
        norms[sizes == 0] = 1
        cells /= np.repeat(norms, sizes)
        return cells, norms

    def apply(self, counts: "csr_array", weights: np.ndarray) -> tuple["csr_array", np.ndarray]:
        """The weighted, scaled (passages, terms) matrix, and its rows' norms before scaling."""
        cells, norms = self.weigh_cells(counts.data, weights[counts.indices], counts.indptr)
        return type(counts)((cells, counts.indices, counts.indptr), counts.shape), norms


# Both global weights count one passage more than there is, so a term that is spread evenly over
# all of them keeps a little weight, and a collection of identical documents can be searched.
def _entropy(counts: Counts, totals: np.ndarray) -> np.ndarray:
    possible = np.arange(int(counts.values.max(initial=0)) + 1)
    terms = (possible * np.log(np.maximum(possible, 1))).astype(np.float32)
    entropy = np.log(totals) - counts.sum_by_term(terms[counts.values], np.float32) / totals
    return np.maximum(1 - entropy / np.log(counts.passage_count + 1), 1e-6)


def _idf(counts: Counts, totals: np.ndarray) -> np.ndarray:
    return np.log((counts.passage_count + 1) / counts.document_frequencies)


WEIGHTINGS = {
    "log-entropy": Weighting(np.log1p, _entropy, norm=2),
    "tfidf": Weighting(np.positive, _idf, norm=2),
    "scaled-frequency": Weighting(np.positive, lambda _, totals: np.ones(len(totals)), norm=1),
}


@kernel
def bm25_idf(document_frequencies: Any, passage_count: int) -> Any:
    """The inverse document frequency that ranking uses, whatever weights the matrix has."""
    return np.log(1 + (passage_count - document_frequencies + 0.5) / (document_frequencies + 0.5))
