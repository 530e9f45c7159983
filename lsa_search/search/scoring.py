"""Scoring: pure functions from arrays to the best passages. docs/ranking.md has the formulas.

A passage's cosine is a weighted mean of its cosines in several blocks. The postings choose a pool
of candidates, the general-English block may add some, and only those are scored in full.
"""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.compiling import Compilable, kernel
from lsa_search.arrays.primitives import highest
from lsa_search.search.closeness import MOST_WORDS, Text, Typed, token_cosines, word_of_each_use
from lsa_search.search.keywords import (
    Found,
    Keywords,
    Words,
    find_words,
    keyword_scores,
    skipped_scores,
)
from lsa_search.search.selection import best_in_groups, ranks_in_groups
from lsa_search.search.vectors import (
    English,
    Latent,
    english_neighbours,
    english_vector,
    feed_back,
    latent_vector,
    vector_cosines,
)

# The parts of a cosine. "words" is the terms block and the titles block together.
BLOCKS = ("words", "closeness", "spelling", "order", "heading", "latent", "english")
WORDS, CLOSENESS, SPELLING, ORDER, HEADING, LATENT, ENGLISH = range(len(BLOCKS))

MINOR = 0.4  # what a passage of a minor section keeps of its cosine
POOL = 60  # keyword matches that are always scored in full
PASSAGES_EACH = 3  # of one result, beyond those
NEIGHBOURS = 40  # passages that the general-English block adds to them
COMMON = 8  # A word in more than one of this many passages is no help in choosing the pool.
# A passage without a query word is listed if the matches do not fill the pool, and it is this near
# in both vector blocks, or in the general-English one alone.
RELATED_LATENT, RELATED_ENGLISH, RELATED_ALONE = 0.5, 0.3, 0.55


class Shares(NamedTuple):
    """What each block counts. They add up to 1."""

    terms: float = 0.0
    titles: float = 0.0
    closeness: float = 0.0
    spelling: float = 0.0
    order: float = 0.0
    heading: float = 0.0
    latent: float = 0.0
    english: float = 0.0


class Scored(NamedTuple):
    """What scoring reads of one space of an index."""

    keywords: Keywords
    text: Text
    latent: Latent
    english: English
    discounts: np.ndarray  # (passages,) float32: 1, or MINOR. The scales of `keywords` include it.


class Asked(NamedTuple):
    words: Words
    typed: Typed
    away: np.ndarray  # (directions, factors) float32, orthonormal: those of the excluded words
    shares: Shares


class Matches(NamedTuple):
    """What is known of a query before any passage is scored in full."""

    found: Found
    skipped: np.ndarray  # (words,) bool
    scores: np.ndarray  # (passages,) float32: `keyword_scores`
    marks: np.ndarray  # `word_of_each_use`, or empty if the blocks that need it do not count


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
    shares = asked.shares
    matches, pool = _keyword_pool(index, asked, allowed, groups, wanted)
    parts = _word_parts(index, asked, matches, pool)
    vectors = np.zeros(0, np.float32), np.zeros(0, np.float32)
    if shares.latent > 0 and len(pool):
        own = (
            latent_vector(index.latent, asked.words, asked.away),
            english_vector(index.english, asked.words, matches.found.document_frequencies),
        )
        _add_vector_parts(index, shares, own, pool, parts)
        vectors = feed_back(index.latent, index.english, own, asked.away, pool, _sums(parts[:POOL]))
        _add_vector_parts(index, shares, vectors, pool, parts)
        best, cosines = _best_of_each_group(pool, _sums(parts), groups)
        if len(best) >= wanted and cosines[wanted - 1] > shares.latent + shares.english:
            return best, cosines, vectors[0], vectors[1]  # Vectors alone cannot reach these.

        count = max(NEIGHBOURS, wanted) if everything else NEIGHBOURS
        others = english_neighbours(index.english, vectors[1], allowed, pool, count)
        more = _word_parts(index, asked, matches, others)
        _add_vector_parts(index, shares, vectors, others, more)
        # Feedback draws in whatever is like the first match, so the query itself is the judge.
        latent, english = vector_cosines(index.latent, index.english, (vectors[0], own[1]), others)
        for number in range(0 if everything else len(others)):
            near = latent[number] >= RELATED_LATENT and english[number] >= RELATED_ENGLISH
            related = len(pool) < POOL and (near or english[number] >= RELATED_ALONE)
            if not (related or more[number, WORDS]):
                more[number, LATENT] = more[number, ENGLISH] = 0
        pool, totals = np.concatenate((pool, others)), np.concatenate((_sums(parts), _sums(more)))
    else:
        totals = _sums(parts)
    best, cosines = _best_of_each_group(pool, totals, groups)
    return best, cosines, vectors[0], vectors[1]


@Compilable
def score_passages(
    index: Scored, asked: Asked, passages: np.ndarray, latent: np.ndarray, english: np.ndarray
) -> np.ndarray:
    """(passages, blocks): each block's part of their cosines, given the query's two vectors."""
    found = find_words(index.keywords, asked.words)
    matches = _matches(index, asked, found, np.zeros(len(found.weights), np.bool_))
    parts = _word_parts(index, asked, matches, passages)
    if len(english):
        _add_vector_parts(index, asked.shares, (latent, english), passages, parts)
    return parts


@Compilable
def word_weights(keywords: Keywords, words: Words) -> np.ndarray:
    """Each word's weight in the keyword blocks; 0 for one that is in no passage."""
    return find_words(keywords, words).weights


def word_parts(index: Scored, asked: Asked, passage: int) -> list[float]:
    """Each word's part of a passage's cosine, through the terms and titles blocks."""
    found, parts = find_words(index.keywords, asked.words), []
    for word in range(len(found.weights)):
        alone = Found(*(column[word : word + 1] for column in found))
        scores = keyword_scores(index.keywords, alone, *asked.shares[:2], np.zeros(1, bool))
        parts.append(scores.item(passage))
    return parts


@kernel
def _keyword_pool(
    index: Scored, asked: Asked, allowed: np.ndarray, groups: np.ndarray, wanted: int
) -> tuple[Matches, np.ndarray]:
    """The keyword matches to score in full. The commonest words are skipped if the rest fill it."""
    found = find_words(index.keywords, asked.words)
    skipped, heaviest = np.zeros(len(found.weights), np.bool_), found.weights.argmax()
    for word, frequency in enumerate(found.document_frequencies):
        light = found.weights[word] < found.weights[heaviest] / 3
        skipped[word] = light and frequency * COMMON > len(groups) and frequency > 8 * POOL
    always = POOL if asked.shares.latent > 0 else 0
    while True:
        matches = _matches(index, asked, found, skipped)
        scores = matches.scores
        if len(allowed):
            scores *= allowed
        pool = best_in_groups(scores, groups, 2 * wanted, PASSAGES_EACH, always, 0.0)
        results = 0
        for rank in ranks_in_groups(pool, groups):
            results += rank == 0
        if (results >= 2 * wanted and len(pool) >= always) or not skipped.any():
            return matches, pool
        skipped = np.zeros(len(skipped), np.bool_)


@kernel
def _matches(index: Scored, asked: Asked, found: Found, skipped: np.ndarray) -> Matches:
    shares = asked.shares
    scores = keyword_scores(index.keywords, found, shares.terms, shares.titles, skipped)
    if shares.closeness > 0 and len(skipped) <= MOST_WORDS:
        return Matches(
            found, skipped, scores, word_of_each_use(index.text, asked.words, asked.typed)
        )
    return Matches(found, skipped, scores, np.zeros(0, np.uint8))


@kernel
def _word_parts(index: Scored, asked: Asked, matches: Matches, passages: np.ndarray) -> np.ndarray:
    """(passages, blocks): the parts of their cosines that come from the query's own words."""
    shares, scales, found = asked.shares, index.keywords.scales, matches.found
    parts = np.zeros((len(passages), len(BLOCKS)), np.float32)
    rest = skipped_scores(scales, found, shares.terms, matches.skipped, passages)
    for number, passage in enumerate(passages):
        parts[number, WORDS] = matches.scores[passage] + rest[number]
    if len(matches.marks):
        cosines = token_cosines(
            index.text, asked.words, asked.typed, matches.marks, found.weights, passages
        )
        for number, passage in enumerate(passages):
            discount = index.discounts[passage]
            parts[number, CLOSENESS] = shares.closeness * cosines[number, 0] * discount
            parts[number, SPELLING] = shares.spelling * cosines[number, 1] * scales[passage]
            parts[number, ORDER] = shares.order * cosines[number, 2] * discount
            parts[number, HEADING] = shares.heading * cosines[number, 3] * discount
    return parts


@kernel
def _add_vector_parts(
    index: Scored,
    shares: Shares,
    vectors: tuple[np.ndarray, np.ndarray],
    passages: np.ndarray,
    parts: np.ndarray,
) -> None:
    latent, english = vector_cosines(index.latent, index.english, vectors, passages)
    for number, passage in enumerate(passages):
        parts[number, LATENT] = shares.latent * latent[number] * index.discounts[passage]
        parts[number, ENGLISH] = shares.english * english[number] * index.discounts[passage]


@kernel
def _sums(parts: np.ndarray) -> np.ndarray:
    cosines = np.zeros(len(parts), np.float32)
    for number in range(len(parts)):
        cosines[number] = min(parts[number].sum(), 1)
    return cosines


@kernel
def _best_of_each_group(
    passages: np.ndarray, cosines: np.ndarray, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    order = highest(cosines, len(cosines), 0.0)
    ranks, kept = ranks_in_groups(passages[order], groups), 0
    for number, rank in enumerate(ranks):
        order[kept] = order[number]
        kept += rank == 0
    return passages[order[:kept]], cosines[order[:kept]]
