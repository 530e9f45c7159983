"""Whole documents as counts and as vectors. The index itself keeps passages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lsa_search.arrays.ragged import offsets_of, row_numbers, stretches
from lsa_search.reader.corpus import NO_FILE, Corpus
from lsa_search.schema import Document
from lsa_search.settings import Settings, TagSet
from lsa_search.space.counts import Counts
from lsa_search.space.space import Factors, Space
from lsa_search.space.weighting import Weighting
from lsa_search.text.words import find_keys

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_CHARACTERS_AT_ONCE = 2 << 20


def count_stored(corpus: Corpus, rows: np.ndarray, tag_set: TagSet) -> Counts:
    """The counts of these documents alone, each as one passage."""
    positions, sizes = corpus.document_tokens(rows)
    uses = corpus.uses_at(positions)
    del positions
    owners = row_numbers(offsets_of(sizes))
    return Counts.of(corpus.lexicon.terms(tag_set), uses, owners, len(rows))


def count_new(documents: Sequence[Document], settings: Settings) -> Counts:
    """The counts of one or more documents, each as one passage, by the first steps of a build."""
    from lsa_search.building.analysing import analyse
    from lsa_search.building.counting import count_spaces

    settings, parts = replace(settings, passage_words=0), []
    table = "untagged.counts" if settings.tags == "none" else "tagged.counts"
    sizes = np.array([len(document.text) + 1 for document in documents])
    for some in stretches(sizes, _CHARACTERS_AT_ONCE):
        corpus = analyse(documents[some], [NO_FILE] * len(sizes[some]), settings)
        parts.append(count_spaces(corpus, settings)[table])
    return Counts.join(parts)


def known_terms(counts: Counts, keys: np.ndarray) -> "csr_array":
    """The counts as a (passages, keys) matrix. Terms that the sorted `keys` lack are dropped."""
    columns = find_keys(keys, counts.keys)
    matrix = counts.by_passage()[:, columns >= 0]
    parts = matrix.data, columns[columns >= 0][matrix.indices], matrix.indptr
    return type(matrix)(parts, (matrix.shape[0], len(keys)))


def project(counts: Counts, factors: Factors, weighting: Weighting) -> np.ndarray:
    """X V, (passages, factors), of any counts, under the term weights of the factors' own."""
    terms = np.flatnonzero(find_keys(counts.keys, factors.keys) >= 0)
    weighted, _ = weighting.apply(known_terms(counts, factors.keys[terms]), factors.weights[terms])
    return (weighted @ (factors.terms.rows(terms) / factors.singular_values)).astype(np.float32)


def weighted_matrix(space: Space) -> "csr_array":
    """X, (passages, terms): the matrix that a space's SVD approximates."""
    return space.weighting.apply(space.counts.by_passage(), space.projection.weights)[0]


def passage_shares(corpus: Corpus) -> "csr_array":
    """(documents, passages): each passage's share of its document's tokens.

    Minor passages, such as quoted mail, and tables of numbers have no share.
    """
    from scipy.sparse import csr_array

    tokens = np.maximum(corpus.passages.tokens, 1) * corpus.passages.prose
    owners = corpus.document_of
    shares = tokens / np.maximum(np.bincount(owners, tokens), 1)[owners]
    return csr_array((shares.astype(np.float32), (owners, np.arange(len(owners)))))


def document_vectors(corpus: Corpus, space: Space) -> np.ndarray:
    """(documents, factors): the mean of each document's passages, weighted by their length."""
    return passage_shares(corpus) @ space.projection.vectors.rows()


def membership(groups: np.ndarray, count: int) -> "csr_array":
    """(groups, members), with a 1 for each member's group. A product with it sums by group."""
    from scipy.sparse import csr_array

    places = groups, np.arange(len(groups))
    return csr_array((np.ones(len(groups), np.float32), places), (count, len(groups)))


def sample_mask(total: int, size: int, seed: int) -> np.ndarray:
    """A mask of `size` random places among `total`, or of all if there are fewer."""
    return np.random.default_rng(seed).permutation(total) < size
