"""A word's vector, from the words around it. It is worked out when it is needed.

A term's row of V S reflects whole documents, so a rare use takes on their subject. Infomap, the
engine of Rishel et al., looks at a window around each occurrence, and so does this.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsa_search.arrays.ragged import offsets_of, row_numbers
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.query.phrases import uses_of
from lsa_search.search.query.syntax import Word
from lsa_search.search.words.contexts import (
    NO_TERM,
    NOTHING,
    Sampled,
    Windows,
    count_rows,
    factor_rows,
    forms_of,
    sample_occurrences,
    term_directions,
    unit_rows,
)
from lsa_search.search.words.uses import suggest

SAMPLE = 200  # occurrences of a word
THIN = 20  # With fewer occurrences than this, a vector is not to be relied on.
_REACH = 10  # tokens on each side
_SMOOTHING = 0.75  # the power of a context's count, which keeps rare ones from dominating
_SHIFT = 3  # A context counts when it is so many times as common as by chance.
_LEAST_INFORMATION = 0.01  # In a tiny collection none may be, and then plain counts decide.
_DOUBT = 2  # A context that was seen so many times counts half.
_OWN_ROW_DOUBT = 50  # And so does the row of V of a word that was seen so many times.
_OWN_ROW_WEIGHT = 3
# The latent block's share of a cosine. A small collection has few windows, and needs it more.
_LATENT_SHARE, _SMALL_SHARE, _SMALL_TOKENS = 0.15, 0.7, 100_000


@dataclass(frozen=True)
class WordVectors:
    """Unit vectors in two blocks. A cosine is a weighted mean of the blocks' cosines.

    The sparse block has the positive pointwise mutual information (PPMI) of a word with each term
    around it. The latent block sums those terms' rows of V, and the word's own.
    """

    offsets: np.ndarray  # (words + 1,): word i has the entries offsets[i]:offsets[i + 1]
    contexts: np.ndarray  # (entries,) rows of the untagged factors
    weights: np.ndarray  # (entries,) float32
    latent: np.ndarray  # (words, factors) float32
    latent_share: float

    @classmethod
    def of(cls, samples: Sequence[Sampled], reader: IndexReader) -> "WordVectors":
        """The vectors of one or more words, each from a sample that is not empty."""
        sizes = np.array([len(sample.positions) for sample in samples])
        owners = row_numbers(offsets_of(sizes))
        expected = reader.derived(_context_shares)
        rows = windows_of(samples, reader).rows
        cells = (owners[:, None] * np.int64(len(expected)) + rows)[rows != NO_TERM]
        cells, counts = np.unique(cells, return_counts=True)
        words, contexts = np.divmod(cells, len(expected))

        observed = counts / np.bincount(words, counts, len(sizes))[words]
        information = np.log(observed / expected[contexts] / _SHIFT)
        weights = np.maximum(information, _LEAST_INFORMATION) * counts / (counts + _DOUBT)
        weights /= np.sqrt(np.bincount(words, weights**2, len(sizes)))[words]
        offsets, weights = words.searchsorted(np.arange(len(sizes) + 1)), weights.astype(np.float32)

        distinct, places = np.unique(contexts, return_inverse=True)
        directions = term_directions(distinct, reader)
        entries = map(slice, offsets[:-1], offsets[1:])
        latent = unit_rows(np.array([weights[e] @ directions[places[e]] for e in entries]))
        latent += _OWN_ROW_WEIGHT * _own_directions(samples, reader)
        smallness = _SMALL_TOKENS / (_SMALL_TOKENS + len(reader.corpus.tokens))
        share = _LATENT_SHARE + _SMALL_SHARE * smallness
        return cls(offsets, contexts, weights, unit_rows(latent), share)

    def cosines(self, others: "WordVectors") -> np.ndarray:
        """(these words, the other words)"""
        size = max(self.contexts.max(initial=0), others.contexts.max(initial=0)) + 1
        owners, sparse = row_numbers(others.offsets), []
        for own in map(slice, self.offsets[:-1], self.offsets[1:]):
            vector = np.zeros(size, np.float32)
            vector[self.contexts[own]] = self.weights[own]
            products = vector[others.contexts] * others.weights
            sparse.append(np.bincount(owners, products, len(others.latent)))
        latent = self.latent @ others.latent.T
        products = (1 - self.latent_share) * np.array(sparse) + self.latent_share * latent
        return products / np.outer(self._lengths, others._lengths)

    @property
    def _lengths(self) -> np.ndarray:
        """Less than 1 where a block is empty, as for a word that always stands alone."""
        sparse, latent = np.diff(self.offsets) > 0, self.latent.any(axis=1)
        return np.sqrt((1 - self.latent_share) * sparse + self.latent_share * latent + 1e-12)


def sample_of(word: Word, reader: IndexReader, documents: np.ndarray | None = None) -> Sampled:
    """The occurrences that a word's vector is made from, within a mask of `documents`."""
    if not word.meaning:
        return sample_occurrences(forms_of(word, reader), reader, SAMPLE, documents)
    from lsa_search.search.words.meanings import meanings_of

    for meaning in meanings_of(word, reader, documents):
        if meaning.number == word.meaning:
            return Sampled(np.sort(meaning.examples[:SAMPLE]), meaning.occurrences)
    return NOTHING


def windows_of(samples: Sequence[Sampled], reader: IndexReader) -> Windows:
    """The contexts of all the samples' occurrences, in order."""
    return Windows.around(np.concatenate([sample.positions for sample in samples]), _REACH, reader)


def thin_evidence(words: Sequence[Word], samples: Sequence[Sampled]) -> list[str]:
    """A note for each word that occurs, but too seldom."""
    return [
        f'"{word}" occurs only {total} time{"s" * (total > 1)}, so the evidence is thin.'
        for word, (_, total) in zip(words, samples, strict=True)
        if 0 < total < THIN
    ]


def why_absent(word: Word, reader: IndexReader) -> str:
    """Why a word has no occurrences, and what to try."""
    plain = word._replace(meaning=0)
    if word.meaning and sample_of(plain, reader).total and not sample_of(word, reader).total:
        return f'"{plain}" has no meaning number {word.meaning} here.'
    if len(uses_of(plain, reader)):
        return f'"{word}" is in none of the chosen documents.'
    others = suggest(plain, reader)
    return f'"{word}" is in no document.' + f" Try: {', '.join(others)}" * bool(others)


def _own_directions(samples: Sequence[Sampled], reader: IndexReader) -> np.ndarray:
    """A stem's row of V speaks for a word as far as the word is common, and is all of the stem."""
    middles = np.array([positions[len(positions) // 2] for positions, _ in samples])
    rows = factor_rows(reader.corpus.uses_at(middles), reader)
    of_stems = reader.space("untagged").projection.totals[count_rows(rows, reader)]
    totals = np.minimum([total for _, total in samples], of_stems)
    shares = (rows != NO_TERM) * totals / (of_stems + _OWN_ROW_DOUBT)
    return term_directions(rows, reader) * shares[:, None].astype(np.float32)


def _context_shares(reader: IndexReader) -> np.ndarray:
    """For each row of the untagged factors, the share of a window that it has by chance."""
    space = reader.space("untagged")
    totals = space.projection.totals[count_rows(np.s_[:], reader)]
    smoothed = totals**_SMOOTHING
    return smoothed / smoothed.sum()
