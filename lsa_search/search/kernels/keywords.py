"""Kernels for the part of a cosine that comes from postings: terms, titles and extra terms."""

from typing import Any, NamedTuple

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.hints import prefetch, prefetch_each
from lsa_search.arrays.primitives import (
    add_products,
    count_in,
    nonzero_entries,
    places_of,
    places_of_keys,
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
def find_terms(keys: np.ndarray, words: Words) -> tuple[np.ndarray, np.ndarray]:
    """The rows, among sorted keys, of the terms that have a stem and a tag of each word.

    The second array has offsets: word i has the terms from offsets[i] up to offsets[i + 1].
    """
    firsts, offsets = places_of_keys(keys, words.stems), np.zeros(len(words.offsets), np.int64)
    terms = []
    for word, tags in enumerate(words.tags):
        for stem in range(words.offsets[word], words.offsets[word + 1]):
            term = firsts[stem]
            while term < len(keys) and keys[term] & WORD_MASK == words.stems[stem]:
                if tags >> (keys[term] & ~WORD_MASK) & _ONE:
                    terms.append(term)
                term += 1
        offsets[word + 1] = len(terms)
    return np.array(terms, np.int64), offsets


@kernel
def _entries(holders: np.ndarray, passages: np.ndarray) -> np.ndarray:
    """Each passage's place among the ascending `holders` of a word, or -1."""
    entries = places_of(holders, passages)
    for number, entry in enumerate(entries):
        if entry == len(holders) or holders[entry] != passages[number]:
            entries[number] = -1
    return entries


@kernel
def _postings(table: Postings, terms: np.ndarray, offsets: np.ndarray, size: int) -> Any:
    """For each word, the passages (of `size`) with any of its terms, and their counts together."""
    prefetch_each(table.offsets, terms)
    for term in terms:
        prefetch(table.passages, table.offsets[term])
        prefetch(table.values, table.offsets[term])
    postings = []
    for word in range(len(offsets) - 1):
        start = stop = 0
        several = offsets[word + 1] - offsets[word] > 1
        counts = np.zeros(size if several else 0, table.values.dtype)
        for term in terms[offsets[word] : offsets[word + 1]]:
            start, stop = table.offsets[term], table.offsets[term + 1]
            if several:
                count_in(counts, table.passages[start:stop], table.values[start:stop])
        if several:
            postings.append(nonzero_entries(counts))
        else:
            postings.append((table.passages[start:stop], table.values[start:stop]))
    return postings


@kernel
def find_words(keywords: Keywords, words: Words) -> Found:
    """A word's weight is BM25's inverse document frequency, raised if it comes in bursts.

    One that is repeated wherever it occurs names a topic, and one that is not is passing through.
    """
    size, count = len(keywords.scales), len(words.tags)
    terms, offsets = find_terms(keywords.body.keys, words)
    prefetch_each(keywords.totals, terms)
    body = _postings(keywords.body, terms, offsets, size)
    in_titles = find_terms(keywords.titles.keys, words)
    titles = _postings(keywords.titles, in_titles[0], in_titles[1], size)
    # Extra terms have no tag, so only a word without one finds them.
    in_extras = find_terms(keywords.extras.keys, words)
    extras = _postings(keywords.extras, in_extras[0], in_extras[1], size)
    weights, frequencies = np.zeros(count, np.float32), np.zeros(count, np.float32)
    squares = 0.0
    for word in range(count):
        total = 0.0
        for term in terms[offsets[word] : offsets[word + 1]]:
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
        if not skipped[word]:
            continue
        for number, entry in enumerate(_entries(holders, passages)):
            if entry >= 0:
                impact = IMPACTS[min(int(counts[entry]), len(IMPACTS) - 1)]
                scores[number] += terms * weight * impact * scales[passages[number]]
                scores[number] += coverage * weight**2
    return scores


@kernel
def name_cosines(
    title_scales: np.ndarray, found: Found, passage: int
) -> tuple[float, float, float]:
    """The spelling, order and heading blocks of a file's name, which is a title without tokens."""
    spelled, held, matched = 0.0, 0.0, 0
    for word, weight in enumerate(found.weights):
        if _entries(found.titles[word][0], np.array([passage]))[0] >= 0:
            spelled, held, matched = spelled + weight, held + weight**2, matched + 1
    return spelled, held, held**2 * min(matched**0.5 * title_scales[passage], 1.0)
