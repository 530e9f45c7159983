"""The importance of a word class: what its words tell of a document's content.

Shah and Bhattacharyya's mutual information between documents and concepts (equations 6 to 10).
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from lsa_search.analysis.report import Report, study
from lsa_search.analysis.vectors import count_stored, sample_mask
from lsa_search.analysis.word_classes import WORD_CLASSES, idf, in_class, tfidf
from lsa_search.errors import OptionError, check_choice, check_range
from lsa_search.index import Index
from lsa_search.space.counts import Counts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Formula = Literal["squared", "printed"]

SAMPLE = 300  # documents, as in the paper
MAX_SAMPLE = 3000  # All eigenvectors are needed, which takes time in the cube of this.
_RANK_FLOOR = 1e-12  # An eigenvalue below this share of the largest is rounding noise.


@dataclass(frozen=True)
class WordClass:
    entropy: float  # H(C)
    conditional_entropy: float  # H(C|D)
    terms: int  # the paper's vector size
    token_share: float  # of the documents' words, stop words aside
    document_share: float  # of the documents: those with a word of the class

    @property
    def information(self) -> float:
        return self.entropy - self.conditional_entropy


@dataclass(frozen=True)
class Importance(Report):
    importance: dict[str, float]  # I(C, D) in nats, for noun, verb, adj and adv
    classes: dict[str, WordClass]
    formula: Formula
    documents: int  # in the index
    sample: int  # of them were measured
    sampled: bool
    seed: int


@study
def importance(
    index: Index, *, formula: Formula = "squared", sample: int = SAMPLE, seed: int = 0
) -> Importance:
    """The mutual information of nouns, verbs, adjectives and adverbs, on `sample` documents.

    A document holds a concept in proportion to its `squared` projection on it, or to the
    absolute projection, which is equation 10 as `printed`.
    """
    check_choice("formula", formula, Formula)
    check_range(2, sample=sample)
    check_range(0, seed=seed)
    if min(sample, len(index)) > MAX_SAMPLE:
        raise OptionError(f"sample is at most {MAX_SAMPLE:,}, not {sample:,}.")
    index.reader.require_tags()
    rows = np.flatnonzero(sample_mask(len(index), sample, seed))
    classes = measure_classes(count_stored(index.reader.corpus, rows, "coarse"), formula)
    values = {name: measured.information for name, measured in classes.items()}
    return Importance(values, classes, formula, len(index), len(rows), len(rows) < len(index), seed)


def measure_classes(counts: Counts, formula: Formula) -> dict[str, WordClass]:
    """`counts` has whole documents and coarse tags."""
    raw, weights, classes = counts.by_passage().astype(np.int64), idf(counts), {}
    for name in WORD_CLASSES:
        terms = in_class(name, counts.keys)
        tokens = raw @ terms
        classes[name] = WordClass(
            *_entropies(tfidf(counts, counts.keys[terms], weights[terms]), formula),
            terms=int(terms.sum()),
            token_share=float(tokens.sum() / max(raw.sum(), 1)),
            document_share=float((tokens > 0).mean()),
        )
    return classes


def _entropies(matrix: "csr_array", formula: Formula) -> tuple[float, float]:
    """H(C) and H(C|D) of a (documents, terms) matrix, without its empty rows."""
    matrix = matrix[np.diff(matrix.indptr) > 0]
    if not matrix.shape[0]:
        return 0.0, 0.0
    values, vectors = np.linalg.eigh((matrix @ matrix.T).toarray())
    concepts = values > _RANK_FLOOR * values[-1]
    values, vectors = values[concepts], vectors[:, concepts]
    squares = vectors**2 * values  # (documents, concepts): the projections are U S
    shares = squares if formula == "squared" else np.sqrt(squares)
    return float(_entropy(values)), float(_entropy(shares).mean())


def _entropy(weights: np.ndarray) -> np.ndarray:
    """Of each row, taken as proportional to probabilities."""
    shares = weights / np.maximum(weights.sum(axis=-1, keepdims=True), np.finfo(float).tiny)
    return abs((shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=-1))
