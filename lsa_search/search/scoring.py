"""Scoring: pure functions from arrays to the best passages. docs/ranking.md has the formulas.

A passage's cosine is a weighted mean of its cosines in several blocks. The keyword blocks choose a
pool of candidates, the general-English block adds some, and only those are scored in full.
"""

from typing import Any, NamedTuple

import numpy as np

from lsa_search.arrays.compiling import Compilable, kernel
from lsa_search.arrays.primitives import add_looked_up, equal_bits, row_products, weighted_rows
from lsa_search.search.closeness import MOST_WORDS, Text, Typed, token_cosines, word_of_each_use
from lsa_search.search.keywords import (
    Postings,
    Words,
    find_terms,
    impacts_at,
    merged_postings,
    rarity,
)
from lsa_search.search.selection import POSITIVE, best_in_groups, first_of_each_group, highest
from lsa_search.space.counts import IMPACTS
from lsa_search.space.space import NOISE, UNIT
from lsa_search.space.weighting import bm25_idf

BLOCKS = ("terms", "titles", "closeness", "spelling", "order", "heading", "latent", "english")
TERMS, TITLES, CLOSENESS, SPELLING, ORDER, HEADING, LATENT, ENGLISH = range(len(BLOCKS))

EXTRA = 0.6  # what an extra term is worth beside the word itself
MINOR = 0.4  # what a passage of a minor section keeps of its cosine
POOL = 60  # keyword matches that are always scored in full
NEIGHBOURS = 40  # passages that the general-English block adds to them
COMMON = 8  # A word in more than one of this many passages is no help in choosing the pool.
FEEDBACK_PASSAGES = 10
FEEDBACK_SHARPNESS = 4  # One pulls by this power of its cosine, over its rank.
LATENT_FEEDBACK, ENGLISH_FEEDBACK = 4.0, 1.0  # how hard they pull, beside the query's own hold
# A passage without a query word is listed if it is this near in both vector blocks, or in the
# general-English one alone.
RELATED_LATENT, RELATED_ENGLISH, RELATED_ALONE = 0.5, 0.25, 0.5


class Keywords(NamedTuple):
    body: Postings
    titles: Postings
    extras: Postings
    totals: np.ndarray  # (terms,) how often each term of `body` occurs
    scales: np.ndarray  # (passages,) float32: one over each one's length in the terms block
    title_scales: np.ndarray  # (passages,) float32
    discounts: np.ndarray  # (passages,) float32: 1, or MINOR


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


class Scored(NamedTuple):
    """What scoring reads of one space of an index."""

    keywords: Keywords
    text: Text
    latent: Latent
    english: English


class Asked(NamedTuple):
    words: Words
    typed: Typed
    away: np.ndarray  # (directions, factors) float32, orthonormal: those of the excluded words
    shares: np.ndarray  # (blocks,) float32, adding up to 1


class Found(NamedTuple):
    """A query's words in the postings. Each list has (passages, counts) for each word."""

    body: Any
    titles: Any
    extras: Any
    weights: np.ndarray  # (words,) float32, of length 1; 0 for a word that is in no passage
    document_frequencies: np.ndarray


@Compilable
def top_passages(
    index: Scored,
    asked: Asked,
    allowed: np.ndarray,
    groups: np.ndarray,
    wanted: int,
    everything: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The best passage of at least the `wanted` best groups, with its cosine, best first.

    Also the query's latent and general-English vectors after feedback. `allowed` is a mask of
    passages, or empty for all. With `everything`, weakly related passages are listed too.
    """
    found, shares = _find(index.keywords, asked.words), asked.shares
    hybrid = shares[LATENT] > 0
    pool = _keyword_pool(index.keywords, found, shares, allowed, groups, wanted)
    marks = _marks(index.text, asked)
    blocks = _lexical_blocks(index, asked, found, marks, pool)
    latent, english = np.zeros(0, np.float32), np.zeros(0, np.float32)
    if hybrid and len(pool):
        own_latent = _latent_vector(index.latent, asked)
        own_english = _english_vector(index.english, asked.words, found)
        _add_vector_blocks(index, blocks, pool, own_latent, own_english)
        cosines = _mean(index, blocks, pool, shares)[:POOL]
        best = highest(cosines, FEEDBACK_PASSAGES, POSITIVE)
        latent, english = _feed_back(
            index, asked, own_latent, own_english, pool[best], cosines[best]
        )

        count = max(NEIGHBOURS, wanted) if everything else NEIGHBOURS
        others = _neighbours(index.english, english, allowed, pool, count)
        more = _lexical_blocks(index, asked, found, marks, others)
        _add_vector_blocks(index, more, others, latent, own_english)
        related = (more[:, LATENT] >= RELATED_LATENT) & (more[:, ENGLISH] >= RELATED_ENGLISH)
        related |= more[:, ENGLISH] >= RELATED_ALONE
        listed = related | (more[:, TERMS] + more[:, TITLES] > 0) | everything
        pool, blocks = np.concatenate((pool, others[listed])), np.vstack((blocks, more[listed]))
        _add_vector_blocks(index, blocks, pool, latent, english)
    cosines = _mean(index, blocks, pool, shares)
    order = np.argsort(pool)
    order = order[highest(cosines[order], len(pool), POSITIVE)]
    order = order[first_of_each_group(groups[pool[order]], 1)]
    return pool[order], cosines[order], latent, english


@Compilable
def score_passages(
    index: Scored, asked: Asked, passages: np.ndarray, latent: np.ndarray, english: np.ndarray
) -> np.ndarray:
    """(passages, blocks): each block's part of their cosines, given the query's two vectors."""
    found = _find(index.keywords, asked.words)
    blocks = _lexical_blocks(index, asked, found, _marks(index.text, asked), passages)
    if len(latent) or len(english):
        _add_vector_blocks(index, blocks, passages, latent, english)
    return blocks * asked.shares * index.keywords.discounts[passages].reshape(-1, 1)


def word_weights(index: Scored, asked: Asked) -> np.ndarray:
    """Each word's weight in the keyword blocks; 0 for one that is in no passage."""
    return _find(index.keywords, asked.words).weights


def word_parts(index: Scored, asked: Asked, passage: int) -> list[float]:
    """Each word's part of a passage's cosine, through the terms and titles blocks."""
    found, one = _find(index.keywords, asked.words), np.array([passage])
    parts = (_word_cosines(index.keywords, found, word, one) for word in range(len(found.weights)))
    shares = asked.shares * index.keywords.discounts[passage]
    return [(terms * shares[TERMS] + titles * shares[TITLES]).item() for terms, titles in parts]


@kernel
def _find(keywords: Keywords, words: Words) -> Found:
    size, count = len(keywords.scales), len(words.tags)
    body, titles, extras = [], [], []
    weights, frequencies = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for word in range(count):
        stems, tags = words.stems[words.offsets[word] : words.offsets[word + 1]], words.tags[word]
        terms = find_terms(keywords.body.keys, stems, tags)
        body.append(merged_postings(keywords.body, terms, size))
        titles.append(
            merged_postings(keywords.titles, find_terms(keywords.titles.keys, stems, tags), size)
        )
        # Extra terms have no tag, so only a word without one finds them.
        extras.append(
            merged_postings(keywords.extras, find_terms(keywords.extras.keys, stems, tags), size)
        )
        total = 0.0
        for term in terms:
            total += keywords.totals[term]
        frequency = max(len(body[word][0]), len(titles[word][0]), len(extras[word][0]))
        if frequency:
            frequencies[word] = frequency
            weights[word] = words.times[word] * words.boosts[word] * rarity(frequency, total, size)
    return Found(body, titles, extras, _unit(weights), frequencies)


@kernel
def _keyword_pool(
    keywords: Keywords,
    found: Found,
    shares: np.ndarray,
    allowed: np.ndarray,
    groups: np.ndarray,
    wanted: int,
) -> np.ndarray:
    """The keyword matches to score in full. The commonest words are left out if that can fill it."""
    frequencies, weights = found.document_frequencies, found.weights
    common = (frequencies * COMMON > len(groups)) & (weights < weights.max() / 3)
    common &= frequencies[~common].max() >= 8 * POOL
    always, each = (POOL, 3) if shares[LATENT] > 0 else (0, 2)
    while True:
        scores = _keyword_scores(keywords, found, shares, ~common)
        if len(allowed):
            scores *= allowed
        pool = best_in_groups(scores, groups, 2 * wanted, each, always, POSITIVE)
        if not common.any() or len(first_of_each_group(groups[pool], 1)) >= 2 * wanted:
            return pool
        common[:] = False


@kernel
def _keyword_scores(
    keywords: Keywords, found: Found, shares: np.ndarray, counted: np.ndarray
) -> np.ndarray:
    """Every passage's score in the terms and titles blocks, by the words in the mask `counted`."""
    scores = np.zeros(len(keywords.scales), np.float32)
    for word in np.flatnonzero(counted):
        weight = found.weights[word] * shares[TERMS]
        add_looked_up(scores, found.body[word][0], IMPACTS, found.body[word][1], weight)
        extra = weight * np.float32(EXTRA)
        add_looked_up(scores, found.extras[word][0], IMPACTS, found.extras[word][1], extra)
    scores *= keywords.scales
    for word in np.flatnonzero(counted):
        passages = found.titles[word][0]
        weight = found.weights[word]
        weight *= shares[TITLES] + shares[HEADING] * weight**2  # A heading may be the query.
        scores[passages] += weight * keywords.title_scales[passages]
    scores *= keywords.discounts
    return scores


@kernel
def _word_cosines(
    keywords: Keywords, found: Found, word: int, passages: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One word's part of some passages' cosines in the terms block, and in the titles block."""
    weight = found.weights[word]
    terms = impacts_at(found.body[word], passages)
    terms += np.float32(EXTRA) * impacts_at(found.extras[word], passages)
    titles = np.minimum(impacts_at(found.titles[word], passages), np.float32(1))
    return weight * terms * keywords.scales[passages], weight * titles * keywords.title_scales[
        passages
    ]


@kernel
def _marks(text: Text, asked: Asked) -> np.ndarray:
    """`word_of_each_use`, or nothing if the blocks that need it do not count."""
    if asked.shares[CLOSENESS] > 0 and len(asked.words.tags) <= MOST_WORDS:
        return word_of_each_use(text, asked.words, asked.typed)
    return np.zeros(0, np.uint8)


@kernel
def _lexical_blocks(
    index: Scored, asked: Asked, found: Found, marks: np.ndarray, passages: np.ndarray
) -> np.ndarray:
    """(passages, blocks): their cosines in the blocks that come from the query's own words."""
    blocks = np.zeros((len(passages), len(BLOCKS)), np.float32)
    for word in np.flatnonzero(found.weights):
        terms, titles = _word_cosines(index.keywords, found, word, passages)
        blocks[:, TERMS] += terms
        blocks[:, TITLES] += titles
    if len(marks):
        text, weights = index.text, found.weights
        blocks[:, CLOSENESS:LATENT] = token_cosines(
            text, asked.words, asked.typed, marks, weights, passages
        )
        blocks[:, SPELLING] *= index.keywords.scales[passages]
    return blocks


@kernel
def _add_vector_blocks(
    index: Scored, blocks: np.ndarray, passages: np.ndarray, latent: np.ndarray, english: np.ndarray
) -> None:
    """A vector that points away from the query counts as 0, so that it cannot hide a match."""
    blocks[:, LATENT] = np.maximum(row_products(index.latent.passages, passages, latent), 0) / UNIT
    products = row_products(index.english.passages, passages, english)
    blocks[:, ENGLISH] = np.maximum(products, 0) * index.english.scales[passages]


@kernel
def _mean(
    index: Scored, blocks: np.ndarray, passages: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    return row_products(blocks, np.arange(len(blocks)), shares) * index.keywords.discounts[passages]


@kernel
def _latent_vector(latent: Latent, asked: Asked) -> np.ndarray:
    words = asked.words
    rows, weights = [], []
    for word in range(len(words.tags)):
        stems = words.stems[words.offsets[word] : words.offsets[word + 1]]
        for row in find_terms(latent.keys, stems, words.tags[word]):
            rows.append(row)
            weights.append(np.log1p(words.times[word]) * words.boosts[word] * latent.weights[row])
    places = np.array(rows, np.int64)
    scaled = _unit(np.array(weights, np.float32)) * latent.lengths[places] / UNIT
    vector = weighted_rows(latent.directions, places, scaled) / latent.singular_values
    return _unit(orthogonalize(vector, asked.away))


@kernel
def _english_vector(english: English, words: Words, found: Found) -> np.ndarray:
    """Words that are in no passage count here too."""
    rows = np.minimum(np.searchsorted(english.keys, words.english), len(english.keys) - 1)
    weights = bm25_idf(found.document_frequencies, len(english.scales)) * (1 + np.log(words.times))
    weights *= words.boosts * english.lengths[rows] * (english.keys[rows] == words.english)
    return _unit(weighted_rows(english.directions, rows, weights))


@kernel
def _feed_back(
    index: Scored,
    asked: Asked,
    latent: np.ndarray,
    english: np.ndarray,
    best: np.ndarray,
    cosines: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Rocchio's feedback: the best results pull both vectors toward them, the first the hardest."""
    pulls = (cosines / cosines[:1]) ** FEEDBACK_SHARPNESS / np.arange(1, len(best) + 1)
    pulls /= pulls.sum()
    toward = weighted_rows(index.latent.passages, best, pulls * (LATENT_FEEDBACK / UNIT))
    latent = _unit(latent + orthogonalize(toward, asked.away))
    pulls = pulls * index.english.scales[best] * ENGLISH_FEEDBACK
    return latent, _unit(english + weighted_rows(index.english.passages, best, pulls))


@kernel
def _neighbours(
    english: English, vector: np.ndarray, allowed: np.ndarray, pool: np.ndarray, count: int
) -> np.ndarray:
    """The passages outside the pool that lie nearest to a vector. Their signs narrow the search."""
    bits = np.zeros(len(english.signs), np.uint64)
    for dimension in np.flatnonzero(vector > 0):
        bits[dimension // 64] |= np.uint64(1) << np.uint64(dimension % 64)
    agreement = equal_bits(english.signs, bits)
    if len(allowed):
        agreement *= allowed
    agreement[pool] = 0
    near = highest(agreement, 8 * count, 1)
    cosines = row_products(english.passages, near, vector) * english.scales[near]
    return near[highest(cosines, count, POSITIVE)]


@kernel
def orthogonalize(vector: np.ndarray, away: np.ndarray) -> np.ndarray:
    """What is left of a vector at right angles to some directions (Widdows, 2003)."""
    rows = np.arange(len(away))
    return vector - weighted_rows(away, rows, row_products(away, rows, vector))


@kernel
def _unit(vector: np.ndarray) -> np.ndarray:
    """At length 1, as float32; or 0 if it is only rounding noise."""
    length = np.sqrt((vector * vector).sum())
    return (vector * (1 / length if length > NOISE else 0.0)).astype(np.float32)
