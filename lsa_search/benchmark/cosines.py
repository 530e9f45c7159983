"""The experiment of Rishel et al.: the cosines that a query gets with its tag and without."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from lsa_search.analysis.homographs import find_homographs
from lsa_search.analysis.report import study
from lsa_search.errors import OptionError, QueryError, check_range
from lsa_search.index import Index
from lsa_search.results import CosineStatistics, Results
from lsa_search.search.query.lookup import terms_of
from lsa_search.search.query.syntax import read_words
from lsa_search.search.words.neighbours import Term
from lsa_search.settings import TagSet
from lsa_search.text.tags import CLASS_OF

SIDES = ("tagged", "untagged")
KINDS = ("documents", "terms")
STATISTICS = ("returned", "minimum", "maximum", "maximum_without_query", "range", "average")

# Adjectives and adverbs count as one: "more" and "first" mean the same as either.
_CLASS_OF = {tag: "adj" if name == "adv" else name for tag, name in CLASS_OF.items()}
_SHORTEST_WORD = 3


@dataclass(frozen=True)
class Listed:
    """The documents or the terms that one space lists for a query."""

    query: str
    results: dict[str, float]  # each one's cosine, best first
    own: frozenset[str] = frozenset()  # the query's own terms

    def statistics(self) -> dict[str, float]:
        """The STATISTICS. As in the paper, only one of them leaves out the query's own terms."""
        others = (cosine for name, cosine in self.results.items() if name not in self.own)
        found = CosineStatistics.of(list(self.results.values()))._asdict()
        found["maximum_without_query"] = max(others, default=0.0)
        return {name: found[name] for name in STATISTICS}


class Pair(NamedTuple):
    tagged: Listed
    untagged: Listed


@dataclass(frozen=True)
class CosineResult:
    index: str
    queries: tuple[str, ...]
    documents: tuple[Pair, ...]  # one for each query
    terms: tuple[Pair, ...]
    notes: tuple[str, ...] = ()
    tags: TagSet = "fine"
    given: bool = True  # False: the queries are the index's `ambiguous_words`

    def answered(self, kind: str) -> list[Pair]:
        """The pairs of lists of one of the KINDS that have results on both sides."""
        return [pair for pair in getattr(self, kind) if all(side.results for side in pair)]

    def overall(self, kind: str, side: str) -> dict[str, float]:
        """The mean of each statistic over the answered queries."""
        rows = [getattr(pair, side).statistics() for pair in self.answered(kind)]
        return {name: fmean([row[name] for row in rows] or [0]) for name in STATISTICS}

    def narrower(self, kind: str) -> int:
        """How many queries have a smaller range with their tags, as in the paper."""
        ranges = ([side.statistics()["range"] for side in pair] for pair in self.answered(kind))
        return sum(tagged < untagged for tagged, untagged in ranges)

    def to_dict(self) -> dict[str, Any]:
        """The object that the command line prints as JSON."""

        def listed(row: int, side: str, kind: str) -> dict[str, Any]:
            each = getattr(getattr(self, kind)[row], side)
            return {"query": each.query, **each.statistics(), "results": each.results}

        return {
            "index": self.index,
            "queries": [
                {"query": query} | {s: {k: listed(row, s, k) for k in KINDS} for s in SIDES}
                for row, query in enumerate(self.queries)
            ],
            "overall": {side: {kind: self.overall(kind, side) for kind in KINDS} for side in SIDES},
            "narrower_with_tags": {kind: self.narrower(kind) for kind in KINDS},
            "notes": list(self.notes),
        }


@study
def ambiguous_words(index: Index, count: int = 10) -> list[str]:
    """The `count` words of an `index` whose second word class occurs most often, one per stem."""
    check_range(1, count=count)
    reader = index.reader
    found = find_homographs(reader, minimum=0, class_of=_CLASS_OF)
    stems = reader.corpus.lexicon.stems[found.uses[:, 0]].tolist()
    by_stem: dict[int, str] = {}
    for stem, word in zip(stems, found.spellings, strict=True):
        if len(word) >= _SHORTEST_WORD:
            by_stem.setdefault(stem, word)
    return list(by_stem.values())[:count]


@study
def measure_cosines(
    index: Index, queries: Sequence[str] | None = None, *, top: int = 20, name: str | None = None
) -> CosineResult:
    """Run `Index.compare` for each query, and take the statistics of the cosines.

    Args:
        index: An index with tags.
        queries: The default is its `ambiguous_words`.
        top: The length of each list.
        name: What the tables call the index. The default is its folder's name.
    """
    given = queries is not None
    if isinstance(queries, str):
        raise OptionError("queries is a list of strings, not one string.")
    if queries is None:
        queries = ambiguous_words(index)
    elif not queries:
        raise QueryError("There are no queries. Give one, or leave the choice to the benchmark.")
    documents, terms, notes = [], [], []
    for query in queries:
        sides = index.compare(query, top=top)
        documents.append(Pair(*(Listed(s.documents.query, s.documents.ranking()) for s in sides)))
        terms.append(Pair(*(_listed_terms(index, side.terms) for side in sides)))
        notes += [note for side in sides for note in side.documents.notes]
    name = name or (index.folder.name if index.folder else "memory")
    if (tags := index.settings.tags) == "coarse":
        notes.append("This index has coarse tags: _nn and _nnp are one, as are all verb tags.")
    return CosineResult(
        index=name,
        queries=tuple(queries),
        documents=tuple(documents),
        terms=tuple(terms),
        notes=tuple(dict.fromkeys(notes)),
        tags=tags,
        given=given,
    )


def _listed_terms(index: Index, terms: Results[Term]) -> Listed:
    reader, space = index.reader, terms.space

    def terms_in(text: str) -> set[int]:
        return {term for word in read_words(text) for term in terms_of(word, reader, space)}

    asked = terms_in(" ".join(word for word in terms.query.split() if not word.startswith("-")))
    own = frozenset(name for name, _ in terms if asked & terms_in(name))
    return Listed(terms.query, terms.ranking(), own)
