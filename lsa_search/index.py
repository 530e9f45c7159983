"""`Index`: the one object that the command line, the web page and Python users call."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np

from lsa_search.errors import OptionError, QueryError, check_choice, check_range
from lsa_search.progress import Progress, quiet
from lsa_search.reader.index_reader import IndexReader, is_current
from lsa_search.reader.vocabulary import Use
from lsa_search.results import Comparison, Hit, Results, Side
from lsa_search.schema import Document
from lsa_search.search.display.page import Page
from lsa_search.search.query.lookup import as_written
from lsa_search.search.query.parsing import parse, parse_limits
from lsa_search.search.query.syntax import Query, read_tokens, read_words
from lsa_search.search.ranking import answer, answer_from
from lsa_search.search.search import Search
from lsa_search.search.words.neighbours import Term, WordRanking, as_asked, latent_neighbours
from lsa_search.settings import Location, Options, Order, Ranking, Settings, SpaceChoice
from lsa_search.store import reading
from lsa_search.store.damage import reports_damage

if TYPE_CHECKING:  # A search must not wait for the code that builds.
    from lsa_search.building.builds import Source
    from lsa_search.building.updates import Changes
    from lsa_search.reader.info import Info
    from lsa_search.search.words.similarity import Item, Similarities


@reports_damage(lambda index: index.folder)
class Index:
    """A tagged and an untagged latent semantic space over some documents.

    An open index is a snapshot, which threads may share and which later writes do not disturb.
    """

    def __init__(self, stored: reading.Stored, folder: Path | None = None) -> None:
        self.reader = IndexReader(stored)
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
        progress: Progress = quiet,
        **options: Unpack[Options],
    ) -> "Index":
        """Read, tag and index documents.

        Args:
            source: A file or folder, several of them, or an iterable of `Document`.
            path: The folder to store the index in. Without it, the index stays in memory.
            replace: Allow overwriting an index that was built from other sources.
            workers: How many processes read and tag. The default is one for each core.
            scheduler: The address of a Dask scheduler to build on.
            progress: Is called with a step's name, how much is done, and of how much.
            options: What shapes the index, such as `factors` and `tags`; see docs/indexes.md.
        """
        from lsa_search.building.builds import build

        folder = None if path is None else Path(path)
        stored = build(
            source,
            folder,
            Settings(**options),
            replace=replace,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
        return cls(stored, folder)

    @classmethod
    def from_texts(cls, texts: Iterable[str], **options: Unpack[Options]) -> "Index":
        """Index `texts` in memory, with the ids "0", "1" and so on. `options` are as in `build`."""
        if isinstance(texts, str):
            raise OptionError("from_texts takes a list of strings, not one string.")
        return cls.build((Document(str(n), text) for n, text in enumerate(texts)), **options)

    @classmethod
    def open(cls, path: Location) -> "Index":
        """Open the index in the folder `path`. One of an earlier format is migrated first."""
        folder = Path(path)
        stored = reading.open_stored(folder)
        if not is_current(stored):
            from lsa_search.building.migration import migrate

            stored = migrate(stored, folder)
        return cls(stored, folder)

    def search(
        self,
        query: str,
        *,
        top: int = 20,
        rank: Ranking = "hybrid",
        space: SpaceChoice = "auto",
        literal: bool = False,
        sort: Order = "cosine",
        offset: int = 0,
        passages: int = 1,
        document: str | None = None,
    ) -> Results[Hit]:
        """The documents that best match a query.

        Args:
            query: Words, with or without tags, and any phrases, operators and filters.
            top: How many results to return at most.
            rank: "hybrid", "latent" for plain LSA, or "keyword"; see docs/ranking.md.
            space: "tagged", "untagged", or "auto", which is tagged if a word has a tag.
            literal: Read the query as plain words, without operators or quotes.
            sort: "cosine", or by date "newest" or "oldest".
            offset: How many results to pass over first.
            passages: How many of each document's matching passages its hit lists.
            document: Search only within the document with this id.
        """
        _check(top, rank, space, sort, offset, passages)
        parsed = parse(query, self.reader, literal=literal)
        if "#" in query and not literal:
            from lsa_search.search.words.meanings import with_naming_terms

            parsed = with_naming_terms(parsed, self.reader)
        search = Search(self.reader, parsed, space, rank)
        if document is not None:
            search.narrow(np.arange(len(self)) == self._row(document))
        return Results.of(Page(answer_from(search, offset, top, sort), top, passages))

    def search_many(
        self,
        queries: Iterable[str],
        *,
        top: int = 20,
        rank: Ranking = "hybrid",
        space: SpaceChoice = "auto",
        everything: bool = False,
    ) -> Iterator[Results[Hit]]:
        """The results of each of many literal `queries`, in order, worked out on all cores.

        `top`, `rank` and `space` are as in `search`. With `everything`, as for a TREC run, copies,
        the mails of a thread and weakly related documents are each listed too.
        """
        from lsa_search.search.batches import answer_many

        if isinstance(queries, str):
            raise OptionError("search_many takes a list of strings, not one string.")
        _check(top, rank, space)
        reader = self.reader

        def results(text: str) -> Results[Hit]:
            search = Search(reader, Query(text, read_tokens(text)), space, rank)
            return Results.of(Page(answer(search, top, everything=everything), top))

        return answer_many(results, queries, reader.passage_count)

    def like(
        self,
        id: str,
        *,
        top: int = 20,
        rank: Ranking = "hybrid",
        space: SpaceChoice = "auto",
        filters: str = "",
        sort: Order = "cosine",
        offset: int = 0,
        passages: int = 1,
    ) -> Results[Hit]:
        """The documents that are most like the one with this `id`, without it and its copies.

        `filters` is a query whose operators and filters they must pass, such as "type:pdf". The
        other options are as in `search`.
        """
        from lsa_search.search.words.uses import words_of

        _check(top, rank, space, sort, offset, passages)
        reader, row = self.reader, self._row(id)
        search = Search(
            reader, Query(id, words_of(row, reader, tagged=space == "tagged")), space, rank
        )
        search.narrow(reader.relations.originals != reader.relations.originals[row])
        limits = Search(reader, parse_limits(filters, reader)) if filters.strip() else None
        if limits and limits.documents is not None:
            search.narrow(limits.documents)
        return Results.of(Page(answer_from(search, offset, top, sort), top, passages))

    def terms(
        self,
        query: str,
        *,
        top: int = 20,
        rank: WordRanking = "context",
        space: SpaceChoice = "auto",
    ) -> Results[Term]:
        """The terms that lie nearest to a query, with the query's own among them.

        Args:
            query: Words, with or without tags. Filters and exclusions choose the documents
                that the contexts are taken from.
            top: How many terms to return at most.
            rank: "context" compares the words around each term, and "latent" the terms' rows
                in the SVD, as the papers do.
            space: As in `search`. The tagged space lists terms with tags.
        """
        from lsa_search.search.words.context_neighbours import context_neighbours

        _check(top, "latent", space)
        check_choice("rank", rank, WordRanking)
        parsed = parse(query, self.reader)
        if rank == "latent":
            search = Search(self.reader, parsed, space, "latent")
            return Results(search, latent_neighbours(search, top))
        search, terms, notes = context_neighbours(parsed, space, top, self.reader)
        return Results(search, terms, notes=notes)

    def similarity(
        self,
        a: "Item",
        b: "Item",
        *,
        rank: WordRanking | None = None,
        space: SpaceChoice = "auto",
        filters: str = "",
    ) -> float:
        """The cosine of two words, texts, files or documents. The options are `similarities`'s."""
        return self.similarities([a, b], rank=rank, space=space, filters=filters).matrix[0][1]

    def similarities(
        self,
        items: Iterable["Item"],
        *,
        rank: WordRanking | None = None,
        space: SpaceChoice = "auto",
        filters: str = "",
    ) -> "Similarities":
        """The cosine of every two among some words, texts, files or documents.

        Args:
            items: A string is the id of a document if the index has that, and otherwise a word
                or a text, with or without tags. A `Path` is a file; a `Document` is its text.
            rank: "context" compares single words by the words around them, as `terms` does, and
                is the default for them. "latent" compares vectors in the latent space.
            space: For "latent", as in `search`.
            filters: For "context", which documents the contexts come from, such as "type:pdf".
        """
        from lsa_search.search.words.similarity import similarities

        check_choice("space", space, SpaceChoice)
        check_choice("rank", rank or "context", WordRanking)
        return similarities(items, self.reader, rank, space, filters)

    def compare(self, query: str, *, top: int = 20) -> Comparison:
        """The `top` documents and terms for a `query` in both spaces, by latent cosine.

        In the tagged space a bare word takes its commonest tag. Operators and filters hold in both.
        """
        from lsa_search.search.words.uses import with_commonest_tag

        _check(top, "latent", "auto")
        reader = self.reader
        reader.require_tags()
        parsed = parse(query, reader)

        def side(tokens: list, space: SpaceChoice) -> Side:
            words = [str(token) for token in tokens if token.spelling]
            text = " ".join([*words, *(f"-{clause}" for clause in parsed.excluded)])
            search = Search(reader, parsed._replace(text=text, tokens=tokens), space, "latent")
            documents = Results.of(Page(answer(search, top), top))
            return Side(documents, Results(search, latent_neighbours(search, top)))

        written = as_written(parsed.tokens, reader)
        tagged = [with_commonest_tag(token, reader) for token in written]
        bare = [token._replace(suffix="") for token in written]
        return Comparison(side(tagged, "tagged"), side(bare, "untagged"))

    def uses(self, word: str) -> list[Use]:
        """Each tag that a `word`'s stem has in the index, with its count, the commonest first."""
        from lsa_search.search.words.uses import uses_of

        words = read_words(word)
        found = uses_of(words[-1].spelling, self.reader) if words else []
        return [u._replace(term=as_asked(u.term, words[-1], self.reader, "tagged")) for u in found]

    def document(self, id: str) -> Document:
        """The document with this `id`, as it was indexed."""
        return self.reader.corpus.document(self._row(id))

    def passages(self, id: str) -> list[str]:
        """The passages that the document with this `id` was cut into. Its title opens the first."""
        return self.reader.corpus.passage_texts(self._row(id))

    def update(
        self, *, model: str | None = None, workers: int | None = None, progress: Progress = quiet
    ) -> "Changes":
        """Read the new and changed files of the sources, and drop the deleted ones.

        `model` names the flair model again, if the index was tagged with one of your choice.
        `workers` and `progress` are as in `build`.
        """
        from lsa_search.building.updates import update

        stored, changes = update(
            self.reader, self.folder, model=model, workers=workers, progress=progress
        )
        self.reader = IndexReader(stored)
        return changes

    def variant(self, *, progress: Progress = quiet, **options: Unpack[Options]) -> "Index":
        """An index in memory with other `tags`, `factors`, `weighting` or `resolve_pronouns`.

        It is made from the stored tokens, so nothing is read or tagged again. `progress` is as in
        `build`.
        """
        from lsa_search.building.builds import recount

        return Index(recount(self.reader, options, progress))

    def warm_up(self) -> None:
        """Compile the kernels now. Otherwise they compile themselves after some use.

        Other threads can search meanwhile. Compiled code is cached, so only the first time after
        installing takes more than a second.
        """
        from lsa_search.search.warming import warm_up

        warm_up(self.reader)

    def verify(self) -> None:
        """Raise StoreError unless every stored file matches its checksum."""
        if self.folder:
            reading.verify(self.folder)

    def info(self) -> "Info":
        """The index's size, settings and sources, and what it skipped."""
        from lsa_search.reader.info import Info

        return Info.of(self.reader, self.folder)

    @property
    def settings(self) -> Settings:
        """The options that it was built with."""
        return self.reader.settings

    def __len__(self) -> int:
        return self.reader.document_count

    def __contains__(self, id: object) -> bool:
        return id in self.reader.row_of_id

    def __repr__(self) -> str:
        place = os.fspath(self.folder) if self.folder else "in memory"
        return f"<Index {place}: {len(self):,} documents, {self.settings.tags} tags>"

    def _row(self, id: str) -> int:
        if id not in self:
            raise QueryError(f'The index has no document with the id "{id}".')
        return self.reader.row_of_id[id]


def _check(
    top: int,
    rank: Ranking,
    space: SpaceChoice,
    sort: Order = "cosine",
    offset: int = 0,
    passages: int = 1,
) -> None:
    check_range(1, top=top, passages=passages)
    check_range(0, offset=offset)
    check_choice("rank", rank, Ranking)
    check_choice("space", space, SpaceChoice)
    check_choice("sort", sort, Order)
