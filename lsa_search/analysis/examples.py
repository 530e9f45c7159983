"""Queries that show what an index holds, for the page before anything is typed."""

from typing import NamedTuple

import numpy as np

from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.vocabulary import Use
from lsa_search.search.completion import uses_by_class
from lsa_search.text.tags import CLASS_OF, TAGS
from lsa_search.text.words import WORD_MASK, find_keys, tags_of

HOMOGRAPHS = 4
SUBJECTS = 8
_TELLING = ("noun", "propn", "verb")  # As an adjective or an adverb, a word seldom changes sense.
_PAIRS_CONSIDERED = 200
_FREQUENT = 30  # A use that occurs more often than this makes no better an example.


class Examples(NamedTuple):
    homographs: dict[str, list[Use]]  # each with its two commonest uses
    subjects: list[str]


def example_queries(index: Index) -> Examples:
    """Words of an `index` whose uses lie far apart, and words for its main subjects."""
    return index.reader.derived(_examples)


def _examples(reader: IndexReader) -> Examples:
    words = _homographs(reader) if reader.settings.tags != "none" else []
    return Examples({word: uses_by_class(word, reader)[:2] for word in words}, _subjects(reader))


def _homographs(reader: IndexReader) -> list[str]:
    """Words with two frequent uses, of different classes, that lie far apart."""
    space = reader.space("tagged")
    keys, vectors = space.factors.keys, space.factors.terms
    terms = find_keys(space.counts.keys, keys)
    classes = np.array([CLASS_OF.get(tag, "") for tag in TAGS])[tags_of(keys)]
    rows = np.flatnonzero(np.isin(classes, _TELLING))
    totals = space.projection.totals[terms[rows]].astype(np.int64)
    order = np.lexsort((-totals, keys[rows] & WORD_MASK))
    rows, totals = rows[order], totals[order]
    stems = keys[rows] & WORD_MASK
    commonest = rows[stems.searchsorted(stems)]
    other = classes[rows] != classes[commonest]
    rows, commonest, totals = rows[other], commonest[other], totals[other]
    cosines = np.einsum("ij,ij->i", vectors.units(rows), vectors.units(commonest))
    contrasts = np.log1p(totals.clip(max=_FREQUENT)) * (1 - cosines)
    best = (-contrasts).argsort(kind="stable")[:_PAIRS_CONSIDERED]
    pairs = np.column_stack([keys[commonest[best]], keys[rows[best]]]).ravel()
    names = [name.rpartition("_")[0] for name in reader.vocabulary.name_terms(pairs, "tagged")]
    alike = (a for a, b in zip(names[::2], names[1::2], strict=True) if a == b and _is_word(a))
    return list(dict.fromkeys(alike))[:HOMOGRAPHS]


def _subjects(reader: IndexReader) -> list[str]:
    """The weightiest word of each leading factor."""
    space = reader.space("untagged")
    keys, vectors = space.factors.keys, space.factors.terms
    loadings = abs(vectors.directions[:, : 3 * SUBJECTS] * vectors.lengths[:, None])
    best = [column.argmax() for column in loadings.T if column.any()]
    names = reader.vocabulary.name_terms(keys[best], "untagged")
    return list(dict.fromkeys(filter(_is_word, names)))[:SUBJECTS]


def _is_word(name: str) -> bool:
    return name.isalpha() and len(name) > 2
