"""Queries that show what an index holds, for the page before anything is typed."""

from typing import NamedTuple

import numpy as np

from lsa_search.analysis.homographs import find_homographs
from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.vocabulary import Use
from lsa_search.search.words.completion import uses_by_class
from lsa_search.text.tags import CLASS_OF
from lsa_search.text.words import find_keys

HOMOGRAPHS = 4
SUBJECTS = 8
_CLASSES = ("noun", "propn", "verb")  # As an adjective or an adverb, a word seldom changes sense.
_ENOUGH_OCCURRENCES = 30  # A use that occurs more often is no better an example.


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
    class_of = {tag: name for tag, name in CLASS_OF.items() if name in _CLASSES}
    words, uses, counts = find_homographs(reader, class_of=class_of)
    factors, lexicon = reader.space("tagged").factors, reader.corpus.lexicon
    first, second = (
        find_keys(factors.keys, lexicon.terms(reader.settings.tags, u)) for u in uses.T
    )
    known = np.flatnonzero((first >= 0) & (second >= 0))
    units = (factors.terms.units(rows[known]) for rows in (first, second))
    contrasts = np.log1p(counts[known, 1].clip(max=_ENOUGH_OCCURRENCES)) * (
        1 - np.einsum("ij,ij->i", *units)
    )
    by_stem: dict[int, str] = {}
    for row in known[(-contrasts).argsort(kind="stable")].tolist():
        if _is_word(words[row]):
            by_stem.setdefault(lexicon.stems.item(uses[row, 0]), words[row])
    return list(by_stem.values())[:HOMOGRAPHS]


def _subjects(reader: IndexReader) -> list[str]:
    """The word with the largest loading in each leading factor."""
    space = reader.space("untagged")
    keys, vectors = space.factors.keys, space.factors.terms
    loadings = abs(vectors.directions[:, : 3 * SUBJECTS] * vectors.lengths[:, None])
    best = [column.argmax() for column in loadings.T if column.any()]
    names = reader.vocabulary.name_terms(keys[best], "untagged")
    return list(dict.fromkeys(filter(_is_word, names)))[:SUBJECTS]


def _is_word(name: str) -> bool:
    return name.isalpha() and len(name) > 2
