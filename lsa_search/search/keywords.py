"""Kernels for the blocks that come from postings: terms, titles and extra terms."""

from typing import Any, NamedTuple

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.primitives import add_looked_up, at_least
from lsa_search.space.counts import IMPACTS
from lsa_search.space.weighting import bm25_idf
from lsa_search.text.words import WORD_MASK

BURSTINESS = 0.3
_ONE = np.uint64(1)
_COUNTS = np.arange(256, dtype=np.float32)


class Postings(NamedTuple):
    """A table of `Counts`."""

    keys: np.ndarray
    offsets: np.ndarray
    passages: np.ndarray
    values: np.ndarray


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


@kernel
def find_terms(keys: np.ndarray, stems: np.ndarray, tags: Any) -> list[int]:
    """The rows, among sorted keys, of the terms that have one of some stems and one of `tags`."""
    terms = []
    for stem in stems:
        term = np.searchsorted(keys, stem)
        while term < len(keys) and keys[term] & WORD_MASK == stem:
            if tags >> (keys[term] & ~WORD_MASK) & _ONE:
                terms.append(int(term))
            term += 1
    return terms


@kernel
def merged_postings(table: Postings, terms: list[int], size: int) -> tuple[np.ndarray, np.ndarray]:
    """The passages, of `size`, that hold any of some terms, and counts as if the terms were one."""
    if len(terms) < 2:
        start, stop = (table.offsets[terms[0]], table.offsets[terms[0] + 1]) if terms else (0, 0)
        return table.passages[start:stop], table.values[start:stop]
    counts = np.zeros(size, np.float32)
    for term in terms:
        start, stop = table.offsets[term], table.offsets[term + 1]
        passages, values = table.passages[start:stop], table.values[start:stop]
        add_looked_up(counts, passages, _COUNTS, values, np.float32(1))
    holders = at_least(counts, np.float32(1))
    return holders.astype(np.int32), np.minimum(counts[holders], 255).astype(table.values.dtype)


@kernel
def rarity(document_frequency: float, total: float, passage_count: int) -> float:
    """A query word's weight.

    It is BM25's inverse document frequency, raised for a word that comes in bursts: one that
    is repeated wherever it occurs names a topic, and one that is not is only passing through.
    """
    burstiness = max(total / document_frequency, 1.0) ** BURSTINESS
    return bm25_idf(document_frequency, passage_count) * burstiness


@kernel
def impacts_at(postings: tuple[np.ndarray, np.ndarray], passages: np.ndarray) -> np.ndarray:
    """What a word is worth in each of some passages: 0 where it does not occur."""
    holders, counts = postings
    if not len(holders):
        return np.zeros(len(passages), np.float32)
    places = np.minimum(np.searchsorted(holders, passages), len(holders) - 1)
    rows = np.minimum(counts[places].astype(np.int64), len(IMPACTS) - 1)
    return IMPACTS[rows * (holders[places] == passages)]
