"""What `Index` returns for a query."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from lsa_search.search.display.page import Page, Passage
from lsa_search.search.kernels import scoring
from lsa_search.search.search import Search
from lsa_search.search.words.neighbours import Term
from lsa_search.settings import SpaceName
from lsa_search.store.damage import reports_damage

if TYPE_CHECKING:
    from lsa_search.search.display.facets import Choice

T = TypeVar("T", bound="Hit | Term")


class _Lazy:
    """Its cached properties are read from an index on first use. A pickle has only their values."""

    def __getstate__(self) -> dict[str, Any]:
        lazy = (
            name for name, kind in vars(type(self)).items() if isinstance(kind, cached_property)
        )
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return public | {name: getattr(self, name) for name in lazy}


@reports_damage(lambda hit: hit._page.reader.stored.folder)
class Hit(_Lazy, Mapping[str, Any]):
    """A document that was found, at its best passage. Its fields are read when they are first used.

    It is also a mapping of the main ones, so `dict(hit)` and `pandas.DataFrame(results)` work.
    """

    _fields = (
        *("id", "title", "path", "page", "line", "cosine", "snippet", "related", "copies"),
        *("date", "author", "section"),
    )

    def __init__(self, page: Page, row: int, id: str, passage: int, cosine: float) -> None:
        self._page, self._row, self._passage = page, row, passage
        self.id, self.cosine = id, cosine

    @cached_property
    def title(self) -> str:
        """The document's own title, or else its file's name; "" for a record without one."""
        return self._page.reader.title(self._row)

    @cached_property
    def path(self) -> str | None:
        return self._page.reader.path(self._row)

    @cached_property
    def file_state(self) -> str | None:
        """Whether its file is "unchanged", "changed" or "gone"; None if it has no file."""
        return self._page.reader.file_state(self._row)

    @cached_property
    def date(self) -> str | None:
        """The document's own date, or else its file's, as YYYY-MM-DD."""
        return self._page.reader.date(self._row)

    @cached_property
    def author(self) -> str:
        """Its author, or a mail's sender."""
        return self._page.reader.field("author", self._row)

    @cached_property
    def attachment(self) -> str:
        """Its own file name, if it is attached to a mail."""
        return self._page.reader.field("attachment", self._row)

    @cached_property
    def passages(self) -> list[Passage]:
        """As many of its matching passages as were asked for, best first."""
        return self._page.passages(self._row, self._passage, self.cosine)

    @cached_property
    def more(self) -> int:
        """How many other passages match."""
        return self._page.count_others(self._row, self.passages)

    @property
    def passage(self) -> int:
        """The best passage's place in `Index.passages(hit.id)`."""
        return self.passages[0].number

    @property
    def page(self) -> int | None:
        return self.passages[0].page

    @property
    def line(self) -> int | None:
        return self.passages[0].line

    @property
    def section(self) -> str:
        """The heading that the snippet lies under."""
        return self.passages[0].section

    @property
    def anchor(self) -> str:
        """What follows "#" in a link to that section."""
        return self.passages[0].anchor

    @property
    def snippet(self) -> str:
        return self.passages[0].snippet

    @property
    def highlights(self) -> list[tuple[int, int]]:
        """The start and end, in `snippet`, of each word that matches."""
        return self.passages[0].highlights

    @cached_property
    def related(self) -> bool:
        """Whether it has no word of the query, and was found by its meaning alone."""
        search = self._page.search
        return self.cosine > 0 and not search.having_words[self._row]

    @cached_property
    def copies(self) -> list[dict[str, str | None]]:
        """The id and path of each other document that has the same text and passes the filters."""
        reader, allowed = self._page.reader, self._page.search.documents
        rows = [row for row in reader.copies(self._row) if allowed is None or allowed[row]]
        return [{"id": reader.field("id", row), "path": reader.path(row)} for row in rows]

    @cached_property
    def thread(self) -> list["Hit"]:
        """The other mails of its thread that match, best first."""
        page, reader = self._page, self._page.reader
        others = page.thread(self._row, self._passage)
        hits = [
            Hit(page, row, reader.field("id", row), best, cosine) for row, best, cosine in others
        ]
        for hit in hits:
            hit.thread = []
        return hits

    @cached_property
    def shares(self) -> dict[str, float]:
        """What `explain` returns."""
        answer, search = self._page.answer, self._page.search
        parts = answer.parts(np.array([self._passage]))[0].tolist()
        blocks = {
            f"({block})": part for block, part in zip(scoring.BLOCKS, parts, strict=True) if part
        }
        if not search.sought.words:
            return blocks
        if search.rank == "latent":
            vectors = search.reader.space(search.space).projection.vectors
            of_words = (search.latent_parts @ vectors.units(np.array([self._passage]))[0]).tolist()
        else:
            of_words = scoring.word_parts(search.index, search.asked, self._passage)
        blocks.pop("(latent)" if search.rank == "latent" else "(words)", None)
        known = zip(search.sought.words, of_words, search.weights, strict=True)
        return {str(word): part for word, part, weight in known if weight} | blocks

    def explain(self) -> dict[str, float]:
        """The parts that add up to the cosine: each query word's, then each other block's."""
        return dict(self.shares)

    def to_dict(self) -> dict[str, Any]:
        """Its entry among the `results` of `Results.to_dict`."""
        names = ("highlights", "passage", "anchor", "attachment", "file_state", "more")
        return {name: getattr(self, name) for name in (*self._fields, *names)} | {
            "passages": [passage.to_dict() for passage in self.passages],
            "thread": [hit.to_dict() for hit in self.thread],
        }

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


class CosineStatistics(NamedTuple):
    """The statistics of a list of cosines that Rishel et al. compare. All are 0 for no list."""

    returned: int
    minimum: float
    maximum: float
    range: float
    average: float

    @classmethod
    def of(cls, cosines: Sequence[float]) -> "CosineStatistics":
        low, high = min(cosines, default=0.0), max(cosines, default=0.0)
        return cls(len(cosines), low, high, high - low, sum(cosines) / max(len(cosines), 1))


@reports_damage(lambda results: results._search.reader.stored.folder)
class Results(_Lazy, list[T], Generic[T]):
    """A list of hits or of terms, best first, which also knows how its query was read."""

    def __init__(
        self, search: Search, items: list[T], page: Page | None = None, notes: Sequence[str] = ()
    ) -> None:
        super().__init__(items)
        self._search, self._page, self._notes = search, page, notes
        self.query = search.query.text
        self.space: SpaceName = search.space

    @classmethod
    def of(cls, page: Page) -> "Results[Hit]":
        """The hits on one page of an answer."""
        return Results(page.search, [Hit(page, *result) for result in page.results()], page)

    @cached_property
    def total(self) -> int:
        """How many results there are in all, whatever `top` and `offset` were."""
        return self._page.answer.total if self._page else len(self)

    @cached_property
    def matching(self) -> int:
        """How many of the `total` match. The hybrid ranking adds the others as related."""
        from lsa_search.search.display.facets import count_matching

        return count_matching(self._page.answer) if self._page else len(self)

    @cached_property
    def facets(self) -> "dict[str, list[Choice]]":
        """By "folder", "type", "date", "author" and "label": filters that would narrow the hits.

        Each has a `name`, the `filter` to add to the query, and how many `results` would match.
        """
        from lsa_search.search.display.facets import facets_of

        return facets_of(self._page.answer) if self._page else {}

    @cached_property
    def filters(self) -> list[str]:
        """The query's filters, which another query can take over."""
        from lsa_search.search.display.facets import filters_of

        return filters_of(self._search.query.condition)

    @cached_property
    def unknown(self) -> list[str]:
        """The query's words that are in no document."""
        return list(map(str, self._search.unknown))

    @cached_property
    def suggestions(self) -> dict[str, list[str]]:
        """For the first few unknown words, their other tags, or near meanings and spellings."""
        from lsa_search.search.query.notes import SUGGESTED_WORDS
        from lsa_search.search.words.uses import suggest

        words = self._search.unknown[:SUGGESTED_WORDS]
        return {str(word): suggest(word, self._search.reader) for word in words}

    @cached_property
    def notes(self) -> list[str]:
        """What a person should know about how the query was read."""
        from lsa_search.search.query.notes import reading_notes

        search = self._search
        notes = [*reading_notes(search, self.suggestions), *self._notes]
        if (
            not self
            and search.rank == "latent"
            and search.weights.any()
            and not search.latent_parts.any()
        ):
            notes.append("The factors hold nothing of this query. The hybrid ranking can find it.")
        return notes

    @cached_property
    def identities(self) -> list[str]:
        """What each result is in any space: a document's id, or a term's stem without its tag."""
        names = list(map(_name, self))
        if self._page:
            return names
        words = (
            [name.rpartition("_")[0] or name for name in names] if self.space == "tagged" else names
        )
        return self._search.reader.analyzer.analyze(words).stems

    @property
    def spread(self) -> CosineStatistics:
        """The range and the average of the cosines."""
        return CosineStatistics.of([item.cosine for item in self])

    def ranking(self) -> dict[str, float]:
        """Each document's id, or each term, with its cosine."""
        return {_name(item): item.cosine for item in self}

    def to_dict(self) -> dict[str, Any]:
        """The object that the command line and the page give as JSON."""
        rows = [_as_dict(item) for item in self]
        facts = ("query", "space", "total", "unknown", "suggestions", "notes")
        return {name: getattr(self, name) for name in facts} | {"results": rows}

    def __repr__(self) -> str:
        lines = [f"{len(self)} results for {self.query!r} in the {self.space} space"]
        return "\n  ".join(lines + list(map(repr, self)))

    def _repr_html_(self) -> str:
        from lsa_search.text.markup import Marked, html_table

        caption = " ".join([f"{self.query} ({self.space} space)", *self.notes])
        if hits := [item for item in self if isinstance(item, Hit)]:
            rows = ((h.cosine, h.id, h.title, Marked(h.snippet, h.highlights)) for h in hits)
            return html_table(caption, ("cosine", "id", "title", "snippet"), rows)
        return html_table(
            caption, ("cosine", "term"), (pair[::-1] for pair in self.ranking().items())
        )


def _name(item: "Hit | Term") -> str:
    return item.id if isinstance(item, Hit) else item.term


def _as_dict(item: "Hit | Term") -> dict[str, Any]:
    return item.to_dict() if isinstance(item, Hit) else item._asdict()


class Side(NamedTuple):
    """One space's answer to a query, by latent cosine."""

    documents: Results[Hit]
    terms: Results[Term]


class Comparison(NamedTuple):
    tagged: Side
    untagged: Side

    def to_dict(self) -> dict[str, Any]:
        """The object that `compare` gives as JSON."""
        report: dict[str, Any] = {"tagged": {}, "untagged": {}}
        for kind in Side._fields:
            lists = [getattr(side, kind) for side in self]
            for name, own, other in zip(report, lists, lists[::-1], strict=True):
                report[name][kind] = own.to_dict() | own.spread._asdict()
                elsewhere = set(other.identities)
                for row, identity in zip(
                    report[name][kind]["results"], own.identities, strict=True
                ):
                    row["shared"] = identity in elsewhere
        return report
