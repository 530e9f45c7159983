"""The terms that lie nearest to a query."""

from typing import NamedTuple

import numpy as np

from lsa_search.search.lookup import terms_of
from lsa_search.search.ranking import LATENT_FLOOR
from lsa_search.search.search import Search
from lsa_search.text.words import find_keys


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
    own = [term for word in search.sought.words for term in terms_of(word, reader, search.space)]
    asked = space.counts.keys[own]
    if len(asked) == 1 and find_keys(keys, asked)[0] < 0:  # a rare term, outside the SVD
        keys, cosines = np.append(keys, asked), np.append(cosines, np.float32(1))
    cosines = np.minimum(cosines.astype(float).round(4), 1)
    floor = np.partition(cosines, -top)[-top] if top < len(cosines) else 0
    rows = np.flatnonzero(cosines >= max(floor, LATENT_FLOOR))
    totals = space.projection.totals[find_keys(space.counts.keys, keys[rows])]
    # Words of one passage all have one direction: the query's own goes first, then the commonest.
    rows = rows[np.lexsort((totals, np.isin(keys[rows], asked), cosines[rows]))[::-1][:top]]
    names = reader.vocabulary.name_terms(keys[rows], search.space)
    return list(map(Term, names, cosines[rows].tolist()))
