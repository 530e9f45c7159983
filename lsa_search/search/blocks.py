"""Lays out an index and a query as the arrays that scoring takes."""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from lsa_search.arrays.ragged import row_numbers
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.kernels import scoring
from lsa_search.search.kernels.closeness import SECTION, Text
from lsa_search.search.kernels.keywords import Keywords, Postings, find_terms
from lsa_search.search.kernels.vectors import English, Latent
from lsa_search.search.query.lookup import Sought, seek
from lsa_search.search.query.syntax import Word
from lsa_search.settings import Ranking, SpaceName
from lsa_search.space.space import NOISE
from lsa_search.text.analyzer import CONTENT, GRAMMATICAL
from lsa_search.text.english import load_english
from lsa_search.text.tags import TERM_TAGS

T = TypeVar("T")

# Each block's share of a hybrid cosine: for a query of several words, and for one of a word or two.
# A short query is often a name, so it matters more how it is spelled and in which order.
LONG_SHARES = scoring.Shares(
    terms=0.37,
    coverage=0.02,
    titles=0.05,
    closeness=0.09,
    spelling=0.09,
    order=0.06,
    heading=0.12,
    latent=0.10,
    english=0.10,
)
SHORT_SHARES = scoring.Shares(
    terms=0.25,
    coverage=0.08,
    titles=0.09,
    closeness=0.03,
    spelling=0.12,
    order=0.23,
    heading=0.10,
    latent=0.04,
    english=0.06,
)
SHORT_QUERY, LONG_QUERY = 2, 6  # words. Between these, the shares go from one set to the other.
_PLAIN_SHARES = {
    "keyword": scoring.Shares(terms=0.75, titles=0.25),
    "latent": scoring.Shares(latent=1.0),
}


@cache
def shares_of(rank: Ranking, words: int) -> scoring.Shares:
    """Each block's share, for a query of so many words."""
    if rank != "hybrid":
        return _PLAIN_SHARES[rank]
    ends = SHORT_QUERY, LONG_QUERY
    pairs = zip(SHORT_SHARES, LONG_SHARES, strict=True)
    return scoring.Shares(*(float(np.interp(words, ends, pair)) for pair in pairs))


def scored_arrays(reader: IndexReader, name: SpaceName) -> scoring.Scored:
    """One space of an index. Call it through `reader.derived`, which keeps the result."""
    space, corpus, stems = reader.space(name), reader.corpus, reader.vocabulary.stems
    tables = [reader.postings[table] for table in (f"{name}.counts", f"{name}.titles", "extras")]
    body, titles, extras = (
        _frozen(Postings, t.keys, t.offsets, t.passages, t.values) for t in tables
    )
    # The terms block has a constant coordinate, whose square is the mean squared length. Without
    # that pivot the shortest passages would win.
    squares = space.counts.squares
    scales = 1 / np.sqrt(squares + max(squares.mean(), np.float32(1)))
    opens_document = np.zeros(reader.passage_count, bool)
    opens_document[corpus.passage_offsets[:-1]] = True
    named = opens_document & (tables[1].squares > 0) & ~reader.opens_with_title
    title_scales = np.where(opens_document, np.float32(1), np.float32(SECTION))
    title_scales /= np.sqrt(np.maximum(tables[1].squares, np.float32(1)))
    minor = corpus.passages.minor
    discounts = np.where(
        minor if minor.any() else minor[:0], np.float32(scoring.MINOR), np.float32(1)
    )
    of_passages = space.projection.totals, scales, title_scales
    lexicon, tag_set = corpus.lexicon, reader.settings.spaces[name]
    factors, english, words = space.factors, reader.english, load_english()
    return scoring.Scored(
        _frozen(Keywords, body, titles, extras, *of_passages),
        _frozen(
            Text,
            *(corpus.tokens, corpus.token_offsets, opens_document, named),
            *(lexicon.keys, lexicon.words, lexicon.stems, lexicon.roles),
            *(stems.keys, stems.offsets, stems.uses),
            *(TERM_TAGS[tag_set], GRAMMATICAL if tag_set == "none" else CONTENT),
        ),
        _frozen(
            Latent,
            *(space.projection.vectors.directions, factors.keys),
            *(factors.terms.directions, factors.terms.lengths),
            *(factors.weights, factors.singular_values),
        ),
        _frozen(
            English,
            *(english.directions, english.scales, english.signs),
            *(words.keys, words.directions, words.lengths),
        ),
        _read_only(discounts),
    )


def _frozen(kind: type[T], *values: object) -> T:
    return kind(*(_read_only(v) if isinstance(v, np.ndarray) else v for v in values))


def _read_only(array: np.ndarray) -> np.ndarray:
    """A stored index has such arrays. With them, one compiled kernel serves one in memory too."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def latent_parts(sought: Sought, reader: IndexReader, name: SpaceName) -> np.ndarray:
    """(words, factors): each word's part of a query's latent vector, as the papers project it."""
    space, arrays = reader.space(name), sought.arrays
    parts = np.zeros((len(sought.words), len(space.factors.singular_values)), np.float32)
    terms, offsets = find_terms(space.counts.keys, arrays)
    if len(words := row_numbers(offsets)):
        weights = space.weighting.local(arrays.times) * arrays.boosts
        np.add.at(parts, words, space.project(terms, weights[words]))
    return parts


def excluded_directions(words: Sequence[Word], reader: IndexReader, name: SpaceName) -> np.ndarray:
    """(directions, factors): an orthonormal basis of the excluded words' latent vectors."""
    if not words:
        return np.zeros((0, len(reader.space(name).factors.singular_values)), np.float32)
    parts = [latent_parts(seek([word], reader, name), reader, name).sum(axis=0) for word in words]
    _, sizes, basis = np.linalg.svd(np.array(parts), full_matrices=False)
    return basis[sizes > NOISE]
