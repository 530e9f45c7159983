"""Kernels for the two blocks of vectors: the collection's latent factors, and general English."""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.highest import highest
from lsa_search.arrays.hints import prefetch_each, prefetch_rows
from lsa_search.arrays.primitives import add_row, equal_bits, places_of_keys, row_products
from lsa_search.search.kernels.keywords import Words, find_terms
from lsa_search.space.space import NOISE, UNIT
from lsa_search.space.weighting import bm25_idf

FEEDBACK_PASSAGES = 10
FEEDBACK_SHARPNESS = 4  # One pulls by this power of its cosine, over its rank.
LATENT_FEEDBACK, ENGLISH_FEEDBACK = 4.0, 1.0  # how hard they pull, beside the query's own hold
SIGNS_COUNTED, SIGNS_DOUBLED = 96, 40


class Latent(NamedTuple):
    passages: np.ndarray  # (passages, factors) int16
    keys: np.ndarray  # of the terms in the SVD; then their rows of V S, and their global weights
    directions: np.ndarray
    lengths: np.ndarray
    weights: np.ndarray
    singular_values: np.ndarray


class English(NamedTuple):
    passages: np.ndarray  # (passages, dimensions) int8; then the rest of `EnglishSpace`
    scales: np.ndarray
    signs: np.ndarray
    keys: np.ndarray  # and `EnglishVectors`
    directions: np.ndarray
    lengths: np.ndarray


@kernel
def latent_vector(latent: Latent, words: Words, away: np.ndarray) -> np.ndarray:
    """The query's x V at unit length, at right angles to the directions `away`."""
    vector, squares = np.zeros(len(latent.singular_values), np.float32), 0.0
    rows, offsets = find_terms(latent.keys, words)
    prefetch_rows(latent.directions, rows)
    for word in range(len(words.tags)):
        for row in rows[offsets[word] : offsets[word + 1]]:
            weight = np.log1p(words.times[word]) * words.boosts[word] * latent.weights[row]
            add_row(vector, latent.directions, row, weight * latent.lengths[row] / UNIT)
            squares += weight**2
    for factor in range(len(vector) if squares else 0):
        vector[factor] /= latent.singular_values[factor] * squares**0.5
    orthogonalize(vector, away)
    return _unit(vector)


@kernel
def english_vector(english: English, words: Words, document_frequencies: np.ndarray) -> np.ndarray:
    """The query's general-English vector. Words that are in no passage count here too."""
    vector = np.zeros(english.directions.shape[1], np.float32)
    rows = places_of_keys(english.keys, words.english)
    prefetch_rows(english.directions, rows)
    for word, row in enumerate(rows):
        if row < len(english.keys) and english.keys[row] == words.english[word]:
            weight = bm25_idf(document_frequencies[word], len(english.scales))
            weight *= (1 + np.log(words.times[word])) * words.boosts[word]
            add_row(vector, english.directions, row, weight * english.lengths[row])
    return _unit(vector)


@kernel
def feed_back(
    latent: Latent,
    english: English,
    vectors: tuple[np.ndarray, np.ndarray],
    away: np.ndarray,
    passages: np.ndarray,
    cosines: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Rocchio's feedback: the best passages pull both vectors toward them, the first hardest."""
    best = highest(cosines, FEEDBACK_PASSAGES, 0.0)
    pulls, total = np.empty(len(best), np.float64), 0.0
    for rank, number in enumerate(best):
        pulls[rank] = (cosines[number] / cosines[best[0]]) ** FEEDBACK_SHARPNESS / (rank + 1)
        total += pulls[rank]
    in_latent, in_english = vectors[0].copy(), vectors[1].copy()
    for rank, number in enumerate(best):
        passage, pull = passages[number], pulls[rank] / total
        add_row(in_latent, latent.passages, passage, pull * LATENT_FEEDBACK / UNIT)
        add_row(
            in_english, english.passages, passage, pull * ENGLISH_FEEDBACK * english.scales[passage]
        )
    orthogonalize(in_latent, away)
    return _unit(in_latent), _unit(in_english)


@kernel
def vector_cosines(
    latent: Latent, english: English, vectors: tuple[np.ndarray, np.ndarray], passages: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A vector that points away from the query's counts as 0, so that it cannot hide a match."""
    prefetch_each(english.scales, passages)
    in_latent = row_products(latent.passages, passages, vectors[0])
    in_english = row_products(english.passages, passages, vectors[1])
    for number, passage in enumerate(passages):
        in_latent[number] = max(in_latent[number] / UNIT, 0)
        in_english[number] = max(in_english[number] * english.scales[passage], 0)
    return in_latent, in_english


@kernel
def near_by_signs(
    english: English, vector: np.ndarray, allowed: np.ndarray, count: int
) -> np.ndarray:
    """The passages whose general-English vectors share most signs with this one (Charikar, 2002).

    Its small coordinates do not count, and its large ones count twice.
    """
    bits, once, twice = np.zeros((3, len(english.signs)), np.uint64)
    for rank, dimension in enumerate(highest(np.abs(vector), SIGNS_COUNTED, 0.0)):
        plane, bit = dimension // 64, np.uint64(1) << np.uint64(dimension % 64)
        once[plane] |= bit
        if rank < SIGNS_DOUBLED:
            twice[plane] |= bit
        if vector[dimension] > 0:
            bits[plane] |= bit
    agreement = equal_bits(english.signs, bits, once, twice)
    if len(allowed):
        agreement *= allowed
    return highest(agreement, count, 0.0)


@kernel
def orthogonalize(vector: np.ndarray, away: np.ndarray) -> None:
    """Leave of a vector what is at right angles to some orthonormal ones (Widdows, 2003)."""
    for row in range(len(away)):
        along = 0.0
        for factor in range(len(vector)):
            along += away[row, factor] * vector[factor]
        add_row(vector, away, row, -along)


@kernel
def _unit(vector: np.ndarray) -> np.ndarray:
    """The same vector at length 1; or at 0, if it is only rounding noise."""
    squares = 0.0
    for value in vector:
        squares += value * value
    for place in range(len(vector)):
        vector[place] *= squares**-0.5 if squares > NOISE**2 else 0.0
    return vector
