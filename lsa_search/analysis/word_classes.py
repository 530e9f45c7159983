"""Shah and Bhattacharyya's vectors: TF-IDF over the stems of the four classes of content words."""

from typing import TYPE_CHECKING

import numpy as np

from lsa_search.analysis.vectors import known_terms
from lsa_search.space.counts import Counts
from lsa_search.text.tags import CLASSES, COARSE, CODES
from lsa_search.text.words import tags_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WORD_CLASSES = ("noun", "verb", "adj", "adv")


def in_class(name: str, keys: np.ndarray) -> np.ndarray:
    """A mask of a class's terms. Their tags are coarse, so nouns include proper nouns."""
    return tags_of(keys) == COARSE[CODES[CLASSES[name][0]]]


def idf(counts: Counts) -> np.ndarray:
    """Equation 11. Unlike the weighting of an index, it is 0 for a term that is everywhere."""
    return np.log(counts.passage_count / counts.document_frequencies)


def tfidf(counts: Counts, keys: np.ndarray, weights: np.ndarray) -> "csr_array":
    """The (documents, keys) counts times each term's weight. Rows keep their lengths."""
    matrix = known_terms(counts, keys)
    matrix.data = matrix.data * weights[matrix.indices]
    matrix.eliminate_zeros()
    return matrix
