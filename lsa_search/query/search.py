"""One search, from the parsed query to what each result needs to describe itself."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from lsa_search.contents import Contents
from lsa_search.errors import OptionError
from lsa_search.query.lookup import as_written, look_up
from lsa_search.query.ranking import Ranker, finish
from lsa_search.query.snippets import Snippet, make_snippet
from lsa_search.query.syntax import Query
from lsa_search.query.vector import QueryVector
from lsa_search.settings import Ranking, SpaceChoice, SpaceName, check_choice
from lsa_search.text.words import find_keys

# Queries wait to share a scan of the latent vectors, until there are this many of them, or the
# scan would give this many cosines.
_HELD_QUERIES, _SCANNED_CELLS = 500, 1 << 23
_FAINT = 0.1  # A word with less than this share of the top weight is not worth a highlight.


class Search:
    """A query, looked up in one space of an index."""

    def __init__(self, contents: Contents, query: Query, space: SpaceChoice) -> None:
        self.contents, self.query = contents, query
        self.words, excluded = query.words, list(query.excluded)
        if tagged := "_" in query.text:
            self.words, excluded = as_written(self.words, contents), as_written(excluded, contents)
            tagged = any(word.suffix for word in self.words + excluded)
        if space == "auto":
            space = "tagged" if tagged else "untagged"
        self.space: SpaceName = space
        matches, self.unknown = look_up(self.words, contents, space)
        against = look_up(excluded, contents, space)[0] if excluded else ()
        self.vector = QueryVector(contents.space(space), matches, against)
        self.phrase_tokens = np.zeros(0, np.int64)

    def start(self, rank: Ranking, top: int, everything: bool, without: int | None) -> Ranker:
        corpus, allowed = self.contents.corpus, None
        if self.query.condition is not None:
            from lsa_search.query.candidates import Candidates

            candidates = Candidates(self.query.condition, self.contents, self.space)
            allowed, self.phrase_tokens = candidates.passages, candidates.phrase_tokens
        if without is not None:
            allowed = corpus.fingerprint_of != corpus.documents.fingerprints[without]
        groups = corpus.document_of if everything else corpus.fingerprint_of
        ranker = Ranker(self.vector, rank, top, groups, allowed, everything)
        if allowed is not None and len(self.phrase_tokens) and not self.vector.matches:
            ranker.list_unranked(np.flatnonzero(allowed))  # "to be or not to be"
        return ranker

    @cached_property
    def _marks(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted keys of the terms to highlight, and a distinct weight for each word."""
        matches, weights = self.vector.matches, self.vector.weights
        floor = _FAINT * max(weights, default=0)
        weight_of = {
            term: weight + 1e-9 * place
            for place, (match, weight) in enumerate(zip(matches, weights, strict=True))
            if weight >= floor
            for term in match.terms
        }
        terms = sorted(weight_of)
        return self.vector.space.counts.keys[terms], np.array([*map(weight_of.get, terms), 0.0])

    def token_weights(self, passage: int) -> np.ndarray:
        """For each token of a passage, the weight of the query word that it matches, or 0."""
        corpus, (keys, weights) = self.contents.corpus, self._marks
        start, stop = corpus.token_offsets[passage : passage + 2]
        tag_set = self.contents.settings.spaces[self.space]
        terms = corpus.lexicon.terms(tag_set, corpus.tokens[start:stop] >> 1)
        marks = weights[find_keys(keys, terms)]
        first, last = self.phrase_tokens.searchsorted([start, stop])
        marks[self.phrase_tokens[first:last] - start] += 10
        return marks

    def snippet(self, passage: int) -> Snippet:
        return make_snippet(self.contents.corpus, passage, self.token_weights(passage))


def run_searches(
    contents: Contents,
    queries: Iterable[Query],
    top: int,
    rank: Ranking,
    space: SpaceChoice,
    *,
    everything: bool = False,
    without: int | None = None,
) -> Iterator[tuple[Search, Ranker]]:
    """Rank each query. `without` is a document to leave out, with its copies."""
    check_options(top, space)
    check_choice("rank", rank, Ranking)
    held: list[tuple[Search, Ranker]] = []
    cells = 0
    for query in queries:
        search = Search(contents, query, space)
        held.append((search, ranker := search.start(rank, top, everything, without)))
        cells += 0 if ranker.finished else len(contents.corpus.passages)
        if len(held) >= _HELD_QUERIES or cells >= _SCANNED_CELLS:
            yield from _finished(held)
            held, cells = [], 0
    yield from _finished(held)


def _finished(held: list[tuple[Search, Ranker]]) -> list[tuple[Search, Ranker]]:
    for name in {search.space for search, _ in held}:
        finish([ranker for search, ranker in held if search.space == name])
    return held


def check_options(top: int, space: SpaceChoice) -> None:
    check_choice("space", space, SpaceChoice)
    if top < 1:
        raise OptionError(f"top is 1 or more, not {top}.")
