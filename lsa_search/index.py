"""`Index`: the one object that the command line, the web page and Python users call."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from lsa_search.contents import Contents
from lsa_search.errors import OptionError, QueryError
from lsa_search.query import vocabulary
from lsa_search.query.search import Search, check_options, run_searches
from lsa_search.query.syntax import Query, parse, read_words
from lsa_search.query.vocabulary import Term, Use
from lsa_search.results import Comparison, Hit, Results, Side
from lsa_search.schema import Document
from lsa_search.settings import Location, Options, Ranking, Settings, SpaceChoice
from lsa_search.store import reading

if TYPE_CHECKING:  # A search must not wait for the code that builds.
    from lsa_search.building.builds import Source
    from lsa_search.building.pipeline import Progress
    from lsa_search.building.updates import Changes
    from lsa_search.info import Info


def _quiet(step: str, done: float, total: float) -> None:
    pass


class Index:
    """A tagged and an untagged latent semantic space over some documents.

    An open index is a snapshot, which threads may share and which later writes do not disturb.
    """

    def __init__(self, stored: reading.Stored, folder: Path | None = None) -> None:
        self.contents = Contents(stored)
        self.folder = folder

    @classmethod
    def build(
        cls,
        source: "Source",
        path: Location | None = None,
        *,
        replace: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: "Progress" = _quiet,
        **options: Unpack[Options],
    ) -> "Index":
        """Index files and folders, or an iterable of `Document`, into the folder `path`.

        Without `path` the index stays in memory. `replace` allows overwriting an index that was
        built from other sources.
        """
        from lsa_search.building.builds import build

        folder = None if path is None else Path(path)
        run: dict[str, Any] = {"workers": workers, "scheduler": scheduler, "progress": progress}
        return cls(build(source, folder, Settings(**options), replace=replace, **run), folder)

    @classmethod
    def from_texts(cls, texts: Iterable[str], **options: Unpack[Options]) -> "Index":
        """Index strings in memory. Their ids are "0", "1" and so on."""
        if isinstance(texts, str):
            raise OptionError("from_texts takes a list of strings, not one string.")
        return cls.build((Document(str(n), text) for n, text in enumerate(texts)), **options)

    @classmethod
    def open(cls, path: Location) -> "Index":
        return cls(reading.open_stored(Path(path)), Path(path))

    def search(
        self,
        query: str,
        *,
        top: int = 20,
        rank: Ranking = "hybrid",
        space: SpaceChoice = "auto",
        literal: bool = False,
    ) -> Results[Hit]:
        """The best documents for a query. With `literal`, it has no operators or quotes."""
        return next(self._search([parse(query, literal=literal)], top, rank, space))

    def search_many(
        self,
        queries: Iterable[str],
        *,
        top: int = 20,
        rank: Ranking = "hybrid",
        space: SpaceChoice = "auto",
        everything: bool = False,
    ) -> Iterator[Results[Hit]]:
        """The results of each of many literal queries, sooner than one by one.

        With `everything`, as for a TREC run, copies and weakly related documents are listed too.
        """
        parsed = (Query(text, read_words(text)) for text in queries)
        return self._search(parsed, top, rank, space, everything=everything)

    def like(
        self, id: str, *, top: int = 20, rank: Ranking = "hybrid", space: SpaceChoice = "auto"
    ) -> Results[Hit]:
        """The documents that are most like the one with this id."""
        row = self._row(id)
        query = Query(id, vocabulary.words_of(row, self.contents, tagged=space == "tagged"))
        return next(self._search([query], top, rank, space, without=row))

    def terms(self, query: str, *, top: int = 20, space: SpaceChoice = "auto") -> Results[Term]:
        """The terms that lie nearest to a query, by latent cosine."""
        return self._terms(parse(query), top, space)

    def compare(self, query: str, *, top: int = 20) -> Comparison:
        """A query in both spaces, by latent cosine. A bare word takes its commonest tag."""
        self.contents.space("tagged")
        words = parse(query, literal=True).words
        tagged = [vocabulary.with_commonest_tag(word, self.contents) for word in words]
        bare = [word._replace(suffix="") for word in words]

        def side(words: list[Any], space: SpaceChoice) -> Side:
            query = Query(" ".join(map(str, words)), words)
            return Side(
                next(self._search([query], top, "latent", space)), self._terms(query, top, space)
            )

        return Comparison(side(tagged, "tagged"), side(bare, "untagged"))

    def uses(self, word: str) -> list[Use]:
        """Each tag that a word has in the index, with its count, the commonest first."""
        words = read_words(word)
        return vocabulary.uses_of(words[-1].spelling, self.contents) if words else []

    def document(self, id: str) -> Document:
        """A document as it was indexed."""
        return self.contents.corpus.document(self._row(id))

    def passages(self, id: str) -> list[str]:
        """The passages that a document was cut into. The first begins with its title."""
        return self.contents.corpus.passage_texts(self._row(id))

    def update(
        self, *, model: str | None = None, workers: int | None = None, progress: "Progress" = _quiet
    ) -> "Changes":
        """Read the new and changed files of the sources, and drop the deleted ones."""
        from lsa_search.building.updates import update

        stored, changes = update(
            self.contents, self.folder, model=model, workers=workers, progress=progress
        )
        self.contents = Contents(stored)
        return changes

    def variant(self, *, progress: "Progress" = _quiet, **options: Unpack[Options]) -> "Index":
        """An index in memory with other `tags`, `factors`, `weighting` or `resolve_pronouns`.

        It is made from the stored tokens, so nothing is read or tagged again.
        """
        from lsa_search.building.builds import recount

        return Index(recount(self.contents, options, progress))

    def verify(self) -> None:
        """Raise StoreError unless every stored file matches its checksum."""
        if self.folder:
            reading.verify(self.folder, self.contents.stored.files)

    def info(self) -> "Info":
        from lsa_search.info import Info

        return Info.of(self.contents, self.folder)

    @property
    def settings(self) -> Settings:
        return self.contents.settings

    def __len__(self) -> int:
        return len(self.contents.corpus.documents)

    def __contains__(self, id: object) -> bool:
        return id in self.contents.corpus.row_of_id

    def __repr__(self) -> str:
        place = os.fspath(self.folder) if self.folder else "in memory"
        return f"<Index {place}: {len(self):,} documents, {self.settings.tags} tags>"

    def _row(self, id: str) -> int:
        if id not in self:
            raise QueryError(f'The index has no document with the id "{id}".')
        return self.contents.corpus.row_of_id[id]

    def _search(
        self, queries: Iterable[Query], top: int, rank: Ranking, space: SpaceChoice, **how: Any
    ) -> Iterator[Results[Hit]]:
        for search, ranker in run_searches(self.contents, queries, top, rank, space, **how):
            found = zip(ranker.passages, ranker.cosines, strict=True)
            yield Results(search, [Hit(search, ranker, *hit) for hit in found])

    def _terms(self, query: Query, top: int, space: SpaceChoice) -> Results[Term]:
        check_options(top, space)
        search = Search(self.contents, query, space)
        keys, cosines = vocabulary.nearest_terms(search.vector, top)
        names = vocabulary.name_terms(keys, self.contents, search.space)
        return Results(search, list(map(Term, names, cosines)))
