"""`Answer`: a search's results in order, and the cosine of any passage in it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lsa_search.arrays.highest import highest
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.tokens import in_heading
from lsa_search.search.kernels import scoring
from lsa_search.search.kernels.top import FEW_MATCHES, NEIGHBOURS, top_passages
from lsa_search.search.search import Search
from lsa_search.settings import Order
from lsa_search.space.counts import IMPACTS

LATENT_FLOOR = 2e-4  # Smaller latent cosines are within rounding of zero.

_EVERY_PASSAGE = np.zeros(0, bool)
_NO_PASSAGES, _NO_VECTOR = np.zeros(0, np.int64), np.zeros(0, np.float32)


def document_groups(reader: IndexReader, everything: bool) -> np.ndarray:
    """For each document, a number that it shares with those that it makes one result with."""
    return (
        np.arange(reader.document_count, dtype=np.int32) if everything else reader.relations.threads
    )


def first_of_each_group(groups: np.ndarray) -> np.ndarray:
    """The ascending places of each group's first member."""
    return np.sort(np.unique(groups, return_index=True)[1])


def _passage_groups(reader: IndexReader, everything: bool) -> np.ndarray:
    return document_groups(reader, everything)[reader.corpus.document_of]


@dataclass(frozen=True)
class Answer:
    search: Search
    everything: bool  # Copies, threads and weakly related documents are listed one by one.
    passages: np.ndarray  # each result's best, in order
    cosines: np.ndarray
    latent: np.ndarray  # the query's vectors after feedback
    english: np.ndarray

    def parts(self, passages: np.ndarray) -> np.ndarray:
        """(passages, blocks): each block's part of their cosines."""
        search = self.search
        parts = np.zeros((len(passages), len(scoring.BLOCKS)), np.float32)
        if search.rank == "latent":
            vectors = search.reader.space(search.space).projection.vectors
            parts[:, scoring.LATENT] = vectors.cosines(self.latent, passages)
        elif search.sought.words:
            passages = passages.astype(np.int64)
            return scoring.score_passages(
                search.index, search.asked, passages, self.latent, self.english
            )
        elif len(search.marked):
            parts[:, scoring.WORDS] = _phrase_cosines(search)[passages]
        return parts

    def best_passages(self, document: int) -> tuple[np.ndarray, np.ndarray]:
        """A document's matching passages with their cosines, best first; one at the least."""
        passages = self.matching_passages(document)
        cosines = self.parts(passages).sum(axis=1)
        order = np.argsort(-cosines, kind="stable")
        return passages[order], cosines[order]

    def matching_passages(self, document: int) -> np.ndarray:
        """Those with a phrase that was asked for, or else with a word, or else the first."""
        search = self.search
        first, last = search.reader.corpus.passage_offsets[document : document + 2].tolist()
        if last - first > 1:
            marked = search.marked_passages
            if len(marked := marked[slice(*marked.searchsorted([first, last]))]):
                return np.unique(marked)
            if (mask := search.passages_showing_words[first:last]).any():
                return first + np.flatnonzero(mask)
            if (mask := search.passages_with_words[first:last]).any():
                return first + np.flatnonzero(mask)
        return np.array([first])

    @cached_property
    def documents(self) -> np.ndarray:
        """A mask of the documents of all the results, however many were asked for."""
        search, corpus = self.search, self.search.reader.corpus
        if search.rank == "latent" and search.sought.words:
            return corpus.documents_with(_latent_cosines(search, self.latent) >= LATENT_FLOOR)
        documents: np.ndarray = search.matching | corpus.documents_with(self.passages)
        if search.rank == "hybrid" and 0 < np.count_nonzero(documents) < FEW_MATCHES:
            # Related ones are not looked for while matches fill the page.
            related = _by_cosine(search, FEW_MATCHES + NEIGHBOURS, self.everything)
            documents |= corpus.documents_with(related.passages)
        return documents

    @property
    def total(self) -> int:
        groups = document_groups(self.search.reader, self.everything)
        return int(np.count_nonzero(np.bincount(groups[self.documents], minlength=1)))


def answer(
    search: Search, wanted: int, order: Order = "cosine", everything: bool = False
) -> Answer:
    """At least the first `wanted` results of a search, if it has that many."""
    found = _by_cosine(search, wanted, everything)
    if order != "cosine" or not search.query.has_words:
        rows = _by_date(search, found.documents, everything, newest=order != "oldest")[:wanted]
        return _listing(found, rows, keep=0)
    if len(found.passages) < wanted and search.needs_no_word and search.rank != "latent":
        groups, owners = (
            document_groups(search.reader, everything),
            search.reader.corpus.document_of,
        )
        rows = np.flatnonzero(search.matching)
        rows = rows[~np.isin(groups[rows], groups[owners[found.passages]], kind="sort")]
        rows = rows[first_of_each_group(groups[rows])][: wanted - len(found.passages)]
        return _listing(found, rows, keep=len(found.passages)) if len(rows) else found
    return found


def answer_from(search: Search, offset: int, top: int, order: Order) -> Answer:
    """The results from `offset` on: all that the list of the first `offset` does not have.

    A longer list looks further, and may find one that a shorter list missed. It is not passed over.
    """
    found = answer(search, offset + top, order)
    if not offset:
        return found
    groups = search.reader.derived(_passage_groups, False)
    later = ~np.isin(
        groups[found.passages], groups[answer(search, offset, order).passages[:offset]]
    )
    return _with_results(found, found.passages[later], found.cosines[later])


def _with_results(found: Answer, passages: np.ndarray, cosines: np.ndarray) -> Answer:
    listed = replace(found, passages=passages, cosines=cosines)
    vars(listed)["documents"] = found.documents  # Only `found` knows all the related ones.
    return listed


def _by_cosine(search: Search, wanted: int, everything: bool) -> Answer:
    reader = search.reader
    groups = reader.derived(_passage_groups, everything)
    wanted, latent = min(wanted, len(groups)), _NO_VECTOR
    if search.rank == "latent":
        latent = search.latent_parts.sum(axis=0)
        cosines = _latent_cosines(search, latent)
    elif search.sought.words:
        allowed = _EVERY_PASSAGE if search.documents is None else _allowed(search)
        ranked = top_passages(search.index, search.asked, allowed, groups, wanted, everything)
        return Answer(search, everything, *ranked)
    elif len(search.marked):
        cosines = _phrase_cosines(search) * _allowed(search)
    else:
        return Answer(search, everything, _NO_PASSAGES, _NO_VECTOR, latent, _NO_VECTOR)
    best = _best_of_groups(cosines, groups, wanted)
    return Answer(search, everything, best, np.minimum(cosines[best], 1), latent, _NO_VECTOR)


def _best_of_groups(cosines: np.ndarray, groups: np.ndarray, wanted: int) -> np.ndarray:
    depth = 2 * wanted
    while True:
        best = highest(cosines, depth, LATENT_FLOOR)
        firsts = first_of_each_group(groups[best])
        if len(firsts) >= wanted or len(best) < depth:
            return best[firsts]
        depth *= 4


def _allowed(search: Search) -> np.ndarray:
    assert search.documents is not None
    return search.reader.corpus.passages_of(search.documents)


def _latent_cosines(search: Search, vector: np.ndarray) -> np.ndarray:
    cosines = search.reader.space(search.space).projection.vectors.cosines(vector)
    return cosines if search.documents is None else cosines * _allowed(search)


def _phrase_cosines(search: Search) -> np.ndarray:
    """Every passage's cosine with a phrase of stop words, as one term. A heading counts thrice."""
    reader, keywords = search.reader, search.index.keywords
    times = 1 + 2 * in_heading(reader.corpus.tokens[search.marked])
    counts = np.bincount(search.marked_passages, times, reader.passage_count)
    counts = np.ceil(counts / len(search.query.words)).astype(np.int64)
    return np.minimum(IMPACTS.take(counts, mode="clip") * keywords.scales, 1)


def _by_date(search: Search, documents: np.ndarray, everything: bool, newest: bool) -> np.ndarray:
    """One document for each result. Those without a date come last."""
    rows = np.flatnonzero(documents)
    dates = search.reader.dates[rows]
    days = dates.astype(np.int64)
    rows = rows[np.lexsort((-days if newest else days, np.isnat(dates)))]
    return rows[first_of_each_group(document_groups(search.reader, everything)[rows])]


def _listing(found: Answer, documents: np.ndarray, keep: int) -> Answer:
    """The first `keep` results of `found`, and then these documents, each at its best passage."""
    each = [found.matching_passages(document) for document in documents.tolist()]
    passages = np.concatenate([_NO_PASSAGES, *each])
    cosines = found.parts(passages).sum(axis=1)
    places = np.repeat(np.arange(len(each)), list(map(len, each)))
    order = np.lexsort((-cosines, places))
    best = order[first_of_each_group(places[order])]
    return _with_results(
        found,
        np.append(found.passages[:keep], passages[best]),
        np.append(found.cosines[:keep], cosines[best].clip(0, 1)),
    )
