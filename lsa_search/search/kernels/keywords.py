"""Kernels for the part of a cosine that comes from postings: terms, titles and extra terms."""

from typing import Any, NamedTuple

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.primitives import (
    add_products,
    count_in,
    nonzero_entries,
    place_of,
    place_of_key,
)
from lsa_search.space.counts import IMPACTS
from lsa_search.space.weighting import bm25_idf
from lsa_search.text.words import WORD_MASK

BURSTINESS = 0.3
EXTRA = 0.6  # what an extra term is worth beside the word itself
_ONE = np.uint64(1)
_PRESENCE = np.array([0, 1], np.float32)  # In a title, a word counts once.


class Postings(NamedTuple):
    """A table of `Counts`."""

    keys: np.ndarray
    offsets: np.ndarray
    passages: np.ndarray
    values: np.ndarray


class Keywords(NamedTuple):
    body: Postings
    titles: Postings
    extras: Postings
    totals: np.ndarray  # (terms,) how often each term of `body` occurs
    scales: np.ndarray  # (passages,) float32: one over each one's length in the terms block
    title_scales: np.ndarray  # (passages,) float32: the same in the titles block


class Words(NamedTuple):
    """A query's distinct words. A word stands for one stem, or for several if it is a prefix."""

    stems: np.ndarray  # (stems,) uint64 keys
    offsets: np.ndarray  # (words + 1,) int64: word i has the stems offsets[i]:offsets[i + 1]
    spellings: np.ndarray  # (words,) uint64 keys
    other_numbers: np.ndarray  # (words,) uint64: the key of its plural, or of its singular
    english: np.ndarray  # (words,) uint64: the key of its general-English vector
    tags: np.ndarray  # (words,) uint64: a bit for each tag that its terms may have
    capitals: np.ndarray  # (words,) bool: it is a stop word in capitals
    times: np.ndarray  # (words,) float32: how often the query has it
    boosts: np.ndarray  # (words,) float32


class Found(NamedTuple):
    """A query's words in the postings. Each list has (passages, counts) for each word."""

    body: Any
    titles: Any
    extras: Any
    weights: np.ndarray  # (words,) float32, of length 1; 0 for a word that is in no passage
    document_frequencies: np.ndarray


@kernel
def find_terms(keys: np.ndarray, stems: np.ndarray, tags: Any) -> list[int]:
    """The rows, among sorted keys, of the terms that have one of some stems and one of `tags`."""
    terms = []
    for stem in stems:
        term = place_of_key(keys, stem)
        while term < len(keys) and keys[term] & WORD_MASK == stem:
            if tags >> (keys[term] & ~WORD_MASK) & _ONE:
                terms.append(term)
            term += 1
    return terms


@kernel
def _postings(table: Postings, terms: list[int], size: int) -> tuple[np.ndarray, np.ndarray]:
    """The passages, of `size`, that hold any of some terms, and counts as if the terms were one."""
    start = stop = 0
    counts = np.zeros(size if len(terms) > 1 else 0, table.values.dtype)
    for term in terms:
        start, stop = table.offsets[term], table.offsets[term + 1]
        if len(terms) > 1:
            count_in(counts, table.passages[start:stop], table.values[start:stop])
    if len(terms) > 1:
        return nonzero_entries(counts)
    return table.passages[start:stop], table.values[start:stop]


@kernel
def find_words(keywords: Keywords, words: Words) -> Found:
    """A word's weight is BM25's inverse document frequency, raised if it comes in bursts.

    One that is repeated wherever it occurs names a topic, and one that is not is passing through.
    """
    size, count = len(keywords.scales), len(words.tags)
    body, titles, extras = [], [], []
    weights, frequencies = np.zeros(count, np.float32), np.zeros(count, np.float32)
    squares = 0.0
    for word in range(count):
        stems, tags = words.stems[words.offsets[word] : words.offsets[word + 1]], words.tags[word]
        terms = find_terms(keywords.body.keys, stems, tags)
        body.append(_postings(keywords.body, terms, size))
        titles.append(
            _postings(keywords.titles, find_terms(keywords.titles.keys, stems, tags), size)
        )
        # Extra terms have no tag, so only a word without one finds them.
        extras.append(
            _postings(keywords.extras, find_terms(keywords.extras.keys, stems, tags), size)
        )
        total = 0.0
        for term in terms:
            total += keywords.totals[term]
        frequency = max(len(body[word][0]), len(titles[word][0]), len(extras[word][0]))
        if frequency:
            rarity = bm25_idf(frequency, size) * max(total / frequency, 1.0) ** BURSTINESS
            weights[word] = words.times[word] * words.boosts[word] * rarity
            frequencies[word] = frequency
            squares += weights[word] ** 2
    for word in range(count if squares else 0):
        weights[word] /= squares**0.5
    return Found(body, titles, extras, weights, frequencies)


@kernel
def keyword_scores(
    keywords: Keywords, found: Found, shares: tuple[float, float, float], skipped: np.ndarray
) -> np.ndarray:
    """What the terms, coverage and titles blocks, with these shares, add to every passage's cosine.

    The body's postings of the words in the mask `skipped` are left out.
    """
    terms, coverage, titles = shares
    scores, scales = np.zeros(len(keywords.scales), np.float32), keywords.scales
    for word, weight in enumerate(found.weights):
        passages, counts = found.body[word]
        if not skipped[word]:
            add_products(
                scores, passages, scales, IMPACTS, counts, terms * weight, coverage * weight**2
            )
        passages, counts = found.extras[word]
        add_products(scores, passages, scales, IMPACTS, counts, terms * weight * EXTRA, 0.0)
        passages, counts = found.titles[word]
        add_products(
            scores, passages, keywords.title_scales, _PRESENCE, counts, titles * weight, 0.0
        )
    return scores


@kernel
def skipped_scores(
    scales: np.ndarray,
    found: Found,
    shares: tuple[float, float, float],
    skipped: np.ndarray,
    passages: np.ndarray,
) -> np.ndarray:
    """What `keyword_scores` left out, for just these passages."""
    terms, coverage, _ = shares
    scores = np.zeros(len(passages), np.float32)
    for word, weight in enumerate(found.weights):
        holders, counts = found.body[word]
        for number in range(len(passages) if skipped[word] else 0):
            passage = passages[number]
            entry = place_of(holders, passage)
            if entry < len(holders) and holders[entry] == passage:
                impact = IMPACTS[min(int(counts[entry]), len(IMPACTS) - 1)]
                scores[number] += terms * weight * impact * scales[passage] + coverage * weight**2
    return scores


@kernel
def name_cosines(
    title_scales: np.ndarray, found: Found, passage: int
) -> tuple[float, float, float]:
    """The spelling, order and heading blocks of a file's name, which is a title without tokens."""
    spelled, held, matched = 0.0, 0.0, 0
    for word, weight in enumerate(found.weights):
        holders = found.titles[word][0]
        entry = place_of(holders, passage)
        if entry < len(holders) and holders[entry] == passage:
            spelled, held, matched = spelled + weight, held + weight**2, matched + 1
    return spelled, held, held**2 * min(matched**0.5 * title_scales[passage], 1.0)
