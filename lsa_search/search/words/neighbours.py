"""The terms that lie nearest to a query in the latent space, as the papers find them."""

from typing import Literal, NamedTuple

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.query.lookup import terms_of
from lsa_search.search.query.phrases import uses_of
from lsa_search.search.query.syntax import Word
from lsa_search.search.ranking import LATENT_FLOOR
from lsa_search.search.search import Search
from lsa_search.settings import SpaceName
from lsa_search.text.words import find_keys

WordRanking = Literal["context", "latent"]


class Term(NamedTuple):
    term: str
    cosine: float


def latent_neighbours(search: Search, top: int) -> list[Term]:
    """The papers' method: the terms whose rows of V S lie nearest to the query's."""
    reader, space = search.reader, search.reader.space(search.space)
    vector = search.latent_parts.sum(axis=0) * space.factors.singular_values
    if not vector.any():
        return []
    keys = space.factors.keys
    cosines = space.factors.terms.cosines(vector / np.linalg.norm(vector))
    own = {t: word for word in search.sought.words for t in terms_of(word, reader, search.space)}
    asked = space.counts.keys[list(own)]
    if len(asked) == 1 and find_keys(keys, asked)[0] < 0:  # a rare term, outside the SVD
        keys, cosines = np.append(keys, asked), np.append(cosines, np.float32(1))
    cosines = np.minimum(cosines.astype(float).round(4), 1)
    floor = np.partition(cosines, -top)[-top] if top < len(cosines) else 0
    rows = np.flatnonzero(cosines >= max(floor, LATENT_FLOOR))
    totals = space.projection.totals[find_keys(space.counts.keys, keys[rows])]
    # Words of one passage all have one direction: the query's own goes first, then the commonest.
    rows = rows[np.lexsort((totals, np.isin(keys[rows], asked), cosines[rows]))[::-1][:top]]
    names = reader.vocabulary.name_terms(keys[rows], search.space)
    word_of_key = dict(zip(asked.tolist(), own.values(), strict=True))
    for place, key in enumerate(keys[rows].tolist()):
        if key in word_of_key:
            names[place] = as_asked(names[place], word_of_key[key], reader, search.space)
    return list(map(Term, names, cosines[rows].tolist()))


def as_asked(term: str, word: Word, reader: IndexReader, space: SpaceName) -> str:
    """A term of a word's stem, in the word's own spelling if the documents have that."""
    spelled = Word(word.spelling, term.rpartition("_")[2] if space == "tagged" else "")
    return str(spelled) if len(uses_of(spelled, reader)) else term
