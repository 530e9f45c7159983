"""Queries that show what an index holds, for the page before anything is typed."""

from typing import Any

import numpy as np

from lsa_search.index import Index
from lsa_search.search.vocabulary import name_terms
from lsa_search.text.tags import CLASS_OF, TAGS
from lsa_search.text.words import WORD_MASK, find_keys, tags_of
from lsa_search.web.completion import uses_by_class

HOMOGRAPHS = 4
SUBJECTS = 8
_TELLING = ("noun", "propn", "verb")  # As an adjective or an adverb, a word seldom changes sense.
_PAIRS_CONSIDERED = 200
_FREQUENT = 30  # A use that occurs more often than this makes no better an example.


def example_queries(index: Index) -> dict[str, Any]:
    words = _homographs(index) if index.settings.tags != "none" else []
    return {
        "homographs": [{"word": word, "uses": uses_by_class(word, index)[:2]} for word in words],
        "subjects": _subjects(index),
    }


def _homographs(index: Index) -> list[str]:
    """Words with two frequent uses, of different classes, that lie far apart."""
    space = index.reader.space("tagged")
    keys, vectors = space.factors.keys, space.factors.terms
    terms = find_keys(space.counts.keys, keys)  # An update may have removed some.
    classes = np.array([CLASS_OF.get(tag, "") for tag in TAGS])[tags_of(keys)]
    rows = np.flatnonzero((terms >= 0) & np.isin(classes, _TELLING))
    totals = space.projection.totals[terms[rows]].astype(np.int64)
    order = np.lexsort((-totals, keys[rows] & WORD_MASK))
    rows, totals = rows[order], totals[order]
    stems = keys[rows] & WORD_MASK
    commonest = rows[stems.searchsorted(stems)]
    other = classes[rows] != classes[commonest]
    rows, commonest, totals = rows[other], commonest[other], totals[other]
    cosines = np.einsum("ij,ij->i", vectors.units(rows), vectors.units(commonest))
    best = (np.log1p(totals.clip(max=_FREQUENT)) * (cosines - 1)).argsort(kind="stable")[
        :_PAIRS_CONSIDERED
    ]
    pairs = np.column_stack([keys[commonest[best]], keys[rows[best]]]).ravel()
    names = [name.rpartition("_")[0] for name in name_terms(pairs, index.reader, "tagged")]
    alike = (a for a, b in zip(names[::2], names[1::2], strict=True) if a == b and _is_word(a))
    return list(dict.fromkeys(alike))[:HOMOGRAPHS]


def _subjects(index: Index) -> list[str]:
    """The weightiest word of each leading factor."""
    space = index.reader.space("untagged")
    keys, vectors = space.factors.keys, space.factors.terms
    weights = vectors.lengths * (find_keys(space.counts.keys, keys) >= 0)
    loadings = abs(vectors.directions[:, : 3 * SUBJECTS] * weights[:, None])
    best = [column.argmax() for column in loadings.T if column.any()]
    names = name_terms(keys[best], index.reader, "untagged")
    return list(dict.fromkeys(filter(_is_word, names)))[:SUBJECTS]


def _is_word(name: str) -> bool:
    return name.isalpha() and len(name) > 2
