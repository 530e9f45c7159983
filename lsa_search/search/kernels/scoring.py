"""Scoring: pure functions from arrays to cosines. docs/ranking.md has the formulas.

A passage's cosine is a weighted mean of its cosines in several blocks.
"""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.compiling import Compilable, kernel
from lsa_search.search.kernels.closeness import (
    MOST_WORDS,
    Text,
    Typed,
    token_cosines,
    word_of_each_use,
)
from lsa_search.search.kernels.keywords import (
    Found,
    Keywords,
    Words,
    find_words,
    keyword_scores,
    name_cosines,
    skipped_scores,
)
from lsa_search.search.kernels.vectors import English, Latent, vector_cosines

# The parts of a cosine. "words" is the terms, coverage and titles blocks together.
BLOCKS = ("words", "closeness", "spelling", "order", "heading", "latent", "english")
WORDS, CLOSENESS, SPELLING, ORDER, HEADING, LATENT, ENGLISH = range(len(BLOCKS))

MINOR = 0.4  # what a passage of a minor section keeps of its cosine
# A word is common if it is in more than one of this many passages, and it is light if it has less
# than this share of the top weight. A word that is both is no help in choosing passages.
COMMON, LIGHT = 8, 1 / 3


class Shares(NamedTuple):
    """What each block counts. They add up to 1."""

    terms: float = 0.0
    coverage: float = 0.0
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
    discounts: np.ndarray  # (passages,) float32: 1, or MINOR; empty if no passage is minor


class Asked(NamedTuple):
    words: Words
    typed: Typed
    away: np.ndarray  # (directions, factors) float32, orthonormal: those of the excluded words
    shares: Shares
    tagged: bool


class Matches(NamedTuple):
    """What is known of a query before any passage is scored in full."""

    found: Found
    skipped: np.ndarray  # (words,) bool
    scores: np.ndarray  # (passages,) float32: `keyword_scores`
    marks: np.ndarray  # `word_of_each_use`, or empty if the blocks that need it do not count


@kernel
def keyword_shares(shares: Shares) -> tuple[float, float, float]:
    return shares.terms, shares.coverage, shares.titles


@kernel
def _discount(discounts: np.ndarray, passage: int) -> float:
    return discounts[passage] if len(discounts) else 1.0


@kernel
def find_matches(index: Scored, asked: Asked, allowed: np.ndarray, skip_common: bool) -> Matches:
    """`allowed` is a mask of the passages that get a score, or empty for all."""
    found = find_words(index.keywords, asked.words)
    skipped, top_weight = np.zeros(len(found.weights), np.bool_), found.weights.max()
    for word in range(len(skipped) if skip_common else 0):
        common = found.document_frequencies[word] * COMMON > len(index.keywords.scales)
        skipped[word] = common and found.weights[word] < LIGHT * top_weight
    scores = keyword_scores(index.keywords, found, keyword_shares(asked.shares), skipped)
    if len(index.discounts):
        scores *= index.discounts
    if len(allowed):
        scores *= allowed
    if asked.shares.closeness > 0 and len(skipped) <= MOST_WORDS:
        return Matches(
            found, skipped, scores, word_of_each_use(index.text, asked.words, asked.typed)
        )
    return Matches(found, skipped, scores, np.zeros(0, np.uint8))


@kernel
def word_cosines(index: Scored, asked: Asked, matches: Matches, passages: np.ndarray) -> np.ndarray:
    """What the blocks that come from the query's own words add to some passages' cosines."""
    parts, cosines = (
        _word_parts(index, asked, matches, passages),
        np.zeros(len(passages), np.float32),
    )
    for number in range(len(passages)):
        for block in range(LATENT):
            cosines[number] += parts[number, block]
    return cosines


@kernel
def vector_parts(
    index: Scored, shares: Shares, vectors: tuple[np.ndarray, np.ndarray], passages: np.ndarray
) -> np.ndarray:
    """What the two blocks of vectors add to some passages' cosines."""
    if not len(vectors[1]):
        return np.zeros(len(passages), np.float32)
    parts, english = vector_cosines(index.latent, index.english, vectors, passages)
    for number, passage in enumerate(passages):
        parts[number] = shares.latent * parts[number] + shares.english * english[number]
        parts[number] *= _discount(index.discounts, passage)
    return parts


@kernel
def _word_parts(index: Scored, asked: Asked, matches: Matches, passages: np.ndarray) -> np.ndarray:
    """(passages, blocks), with 0 for the blocks of vectors."""
    shares, scales, found = asked.shares, index.keywords.scales, matches.found
    parts = np.zeros((len(passages), len(BLOCKS)), np.float32)
    rest = skipped_scores(scales, found, keyword_shares(shares), matches.skipped, passages)
    cosines = token_cosines(
        index.text, asked.words, asked.typed, matches.marks, found.weights, passages
    )
    for number, passage in enumerate(passages):
        discount = _discount(index.discounts, passage)
        if len(matches.marks) and index.text.named[passage]:
            spelling, order, heading = name_cosines(index.keywords.title_scales, found, passage)
            cosines[number, 1] += spelling
            cosines[number, 2] = max(cosines[number, 2], order)
            cosines[number, 3] = max(cosines[number, 3], heading)
        parts[number, WORDS] = matches.scores[passage] + rest[number] * discount
        parts[number, CLOSENESS] = shares.closeness * cosines[number, 0] * discount
        parts[number, SPELLING] = shares.spelling * cosines[number, 1] * discount * scales[passage]
        parts[number, ORDER] = shares.order * cosines[number, 2] * discount
        parts[number, HEADING] = shares.heading * cosines[number, 3] * discount
    return parts


@Compilable
def score_passages(
    index: Scored, asked: Asked, passages: np.ndarray, latent: np.ndarray, english: np.ndarray
) -> np.ndarray:
    """(passages, blocks): each block's part of their cosines, given the query's two vectors."""
    matches = find_matches(index, asked, np.zeros(0, np.bool_), False)
    parts = _word_parts(index, asked, matches, passages)
    if len(english):
        in_latent, in_english = vector_cosines(
            index.latent, index.english, (latent, english), passages
        )
        for number, passage in enumerate(passages):
            discount = _discount(index.discounts, passage)
            parts[number, LATENT] = asked.shares.latent * in_latent[number] * discount
            parts[number, ENGLISH] = asked.shares.english * in_english[number] * discount
    return parts


@Compilable
def word_weights(keywords: Keywords, words: Words) -> np.ndarray:
    """Each word's weight in the keyword blocks; 0 for one that is in no passage."""
    return find_words(keywords, words).weights


def word_parts(index: Scored, asked: Asked, passage: int) -> list[float]:
    """Each word's share of the part "words" of a passage's cosine."""
    found, parts = find_words(index.keywords, asked.words), []
    discount = float(_discount(index.discounts, passage))
    for word in range(len(found.weights)):
        alone = Found(*(column[word : word + 1] for column in found))
        scores = keyword_scores(
            index.keywords, alone, keyword_shares(asked.shares), np.zeros(1, bool)
        )
        parts.append(scores.item(passage) * discount)
    return parts
