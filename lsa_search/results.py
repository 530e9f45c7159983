"""What `Index` returns for a query."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from lsa_search.query.ranking import Ranker
from lsa_search.query.search import Search
from lsa_search.query.snippets import Snippet
from lsa_search.query.vocabulary import Term, suggest
from lsa_search.settings import SpaceName

T = TypeVar("T", bound="Hit | Term")

_SUGGESTED_WORDS = 5


class Hit(Mapping[str, Any]):
    """A document that was found. Its fields are read from the index when they are first used.

    It is also a mapping of those fields, so `dict(hit)` and `pandas.DataFrame(results)` work.
    """

    _fields = ("id", "title", "path", "page", "line", "cosine", "snippet", "related", "copies")

    def __init__(self, search: Search, ranker: Ranker, passage: int, cosine: float) -> None:
        self._search, self._ranker, self._passage, self.cosine = search, ranker, passage, cosine

    @property
    def _row(self) -> int:
        return self._search.contents.corpus.document_of.item(self._passage)

    @cached_property
    def _snippet(self) -> Snippet:
        return self._search.snippet(self._passage)

    @property
    def id(self) -> str:
        return self._search.contents.corpus.documents.ids[self._row]

    @property
    def title(self) -> str:
        return self._search.contents.corpus.documents.titles[self._row]

    @property
    def path(self) -> str | None:
        return self._search.contents.path(self._row)

    @property
    def passage(self) -> int:
        """The best passage's place in `Index.passages(hit.id)`."""
        return self._passage - self._search.contents.corpus.passage_offsets.item(self._row)

    @property
    def page(self) -> int | None:
        return self._snippet.page

    @property
    def line(self) -> int | None:
        return self._snippet.line

    @property
    def snippet(self) -> str:
        return self._snippet.text

    @property
    def highlights(self) -> list[tuple[int, int]]:
        """The start and end, in `snippet`, of each word that matches."""
        return self._snippet.highlights

    @property
    def related(self) -> bool:
        """Whether the passage has no word of the query, and was found by its meaning alone."""
        return self.cosine > 0 and not any(self._search.vector.exact_shares(self._passage))

    @property
    def copies(self) -> list[dict[str, str | None]]:
        """The id and path of each other document with the same text."""
        contents, own = self._search.contents, self._row
        documents = contents.corpus.documents
        rows = np.flatnonzero(documents.fingerprints == documents.fingerprints[own]).tolist()
        return [{"id": documents.ids[n], "path": contents.path(n)} for n in rows if n != own]

    def explain(self) -> dict[str, float]:
        """Each query word's share of the cosine, and what feedback from the best results adds."""
        words = (str(match.word) for match in self._search.vector.matches)
        shares = dict(zip(words, self._ranker.shares(self._passage), strict=True))
        if self._ranker.latent is not None and self._ranker.share < 1:
            shares["(feedback)"] = self.cosine - sum(shares.values())
        return shares

    def __getitem__(self, name: str) -> Any:
        if name not in self._fields:
            raise KeyError(name)
        return getattr(self, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, title={self.title!r}, cosine={self.cosine:.4f})"


class Spread(NamedTuple):
    """The statistics of a list of cosines that Rishel et al. compare. All are 0 for no list."""

    returned: int
    minimum: float
    maximum: float
    range: float
    average: float

    @classmethod
    def of(cls, cosines: Sequence[float]) -> "Spread":
        low, high = min(cosines, default=0.0), max(cosines, default=0.0)
        return cls(len(cosines), low, high, high - low, sum(cosines) / max(len(cosines), 1))


class Results(list[T], Generic[T]):
    """A list of hits or of terms, best first, which also knows how its query was read."""

    def __init__(self, search: Search, items: list[T]) -> None:
        super().__init__(items)
        self._search = search

    @property
    def query(self) -> str:
        return self._search.query.text

    @property
    def space(self) -> SpaceName:
        return self._search.space

    @property
    def unknown(self) -> list[str]:
        """The query's words that are in no document."""
        return list(map(str, self._search.unknown))

    @cached_property
    def suggestions(self) -> dict[str, list[str]]:
        """For the first few unknown words, their other tags or near spellings."""
        words = self._search.unknown[:_SUGGESTED_WORDS]
        return {str(word): suggest(word, self._search.contents) for word in words}

    @property
    def notes(self) -> list[str]:
        """What a person should know about how the query was read."""
        search = self._search
        notes = [
            f'"{word}" is in no document.' + (f" Try: {', '.join(others)}" if others else "")
            for word, others in self.suggestions.items()
        ]
        if more := self.unknown[_SUGGESTED_WORDS:]:
            notes.append(f"Nor are: {', '.join(more[:20])}{', …' * (len(more) > 20)}")
        if not (self or search.unknown or search.vector.matches or search.query.condition):
            notes.append('The query has only stop words. Quote them to find a phrase: "to be"')
        if not self and search.vector.matches and search.vector.latent()[0] is None:
            notes.append("The factors hold nothing of this query. Try: search --rank hybrid")
        return notes

    @property
    def spread(self) -> Spread:
        return Spread.of([item.cosine for item in self])

    def ranking(self) -> dict[str, float]:
        """Each document's id, or each term, with its cosine."""
        return {item.id if isinstance(item, Hit) else item.term: item.cosine for item in self}

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        rows = [
            {**item, "highlights": item.highlights, "passage": item.passage}
            if isinstance(item, Hit)
            else item._asdict()
            for item in self
        ]
        facts = ("query", "space", "unknown", "suggestions", "notes")
        return {name: getattr(self, name) for name in facts} | {"results": rows}

    def __repr__(self) -> str:
        lines = [f"{len(self)} results for {self.query!r} in the {self.space} space"]
        return "\n  ".join(lines + list(map(repr, self)))

    def _repr_html_(self) -> str:
        from lsa_search.notebook import results_table

        return results_table(self)


class Side(NamedTuple):
    """One space's answer to a query, by latent cosine."""

    documents: Results[Hit]
    terms: Results[Term]


class Comparison(NamedTuple):
    tagged: Side
    untagged: Side

    def to_dict(self) -> dict[str, Any]:
        """The object that `compare --json` prints."""
        return {
            name: {
                kind: results.to_dict() | results.spread._asdict()
                for kind, results in side._asdict().items()
            }
            for name, side in self._asdict().items()
        }
