"""`IndexReader`: everything that an index holds, between the stored tables and all that reads."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, TypeVar, cast

import numpy as np
from xxhash import xxh3_64_hexdigest

from lsa_search.arrays.columns import Strings
from lsa_search.errors import QueryError
from lsa_search.reader.corpus import NO_FILE, Corpus, Documents, Passages, Sections
from lsa_search.reader.fields import Fields
from lsa_search.reader.files import Faults, Files, Omissions, title_from_name
from lsa_search.reader.lexicon import Lexicon, StemIndex
from lsa_search.reader.moves import Moves
from lsa_search.reader.relations import Relations
from lsa_search.reader.texts import Blocks, Texts
from lsa_search.reader.vocabulary import Vocabulary
from lsa_search.settings import Settings, SpaceName
from lsa_search.space.counts import Counts
from lsa_search.space.english import EnglishSpace
from lsa_search.space.space import Factors, Projection, Space
from lsa_search.space.weighting import WEIGHTINGS
from lsa_search.store.reading import FORMAT, Stored
from lsa_search.store.tables import restore
from lsa_search.text.analyzer import Analyzer
from lsa_search.text.english import load_english

T = TypeVar("T")


def count_tables(settings: Settings) -> list[str]:
    """The names of an index's tables of `Counts`."""
    return [f"{space}.{kind}" for space in settings.spaces for kind in ("counts", "titles")] + [
        "extras"
    ]


@cache
def english_edition() -> str:
    """Tells this release's general-English vectors from those of any other."""
    return xxh3_64_hexdigest(load_english().lengths.data)


def is_current(stored: Stored) -> bool:
    """Whether an index can be read without a migration."""
    return stored.format == FORMAT and stored.about.get("english") == english_edition()


class IndexReader:
    """A snapshot of an index. A document is known by its row, and a passage by its number.

    - `corpus`: documents, their `fields`, passages, sections, text, tokens and the lexicon.
    - `spaces`: each space's counts, factors and passage vectors.
    - `postings`: those counts again, the counts of titles and headings, and the extra terms.
    - `english`: the passages as general-English vectors.
    - `vocabulary`: from words to their uses, and from terms back to words.
    """

    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.settings = Settings(**stored.about["settings"])
        self.analyzer = Analyzer(self.settings)
        tables = stored.tables
        self._files = restore(Files, tables["files"])
        self.relations = restore(Relations, tables["relations"])
        self.corpus = Corpus(
            documents=restore(Documents, tables["documents"]),
            fields=Fields.restore(tables["fields"], len(self.relations)),
            passages=restore(Passages, tables["passages"]),
            sections=restore(Sections, tables["sections"]),
            texts=Texts(tables["text"]["data"], restore(Blocks, tables["blocks"])),
            lexicon=restore(Lexicon, tables["lexicon"]),
            tokens=tables["tokens"]["data"],
        )
        stems = restore(StemIndex, tables["stems"])
        self.vocabulary = Vocabulary(self.corpus.lexicon, stems, self.analyzer, self.settings)
        self.postings = {
            name: restore(Counts, tables[name]) for name in count_tables(self.settings)
        }
        self.english = restore(EnglishSpace, tables["english"])
        self.spaces = {
            name: Space(
                counts=self.postings[f"{name}.counts"],
                factors=restore(Factors, tables[f"{name}.factors"]),
                projection=restore(Projection, tables[f"{name}.projection"]),
                weighting=WEIGHTINGS[self.settings.weighting],
            )
            for name in self.settings.spaces
        }
        self._derived: dict[tuple[Any, ...], Any] = {}

    def __reduce__(self) -> tuple[type, tuple[Stored]]:
        return IndexReader, (self.stored,)

    def derived(self, make: Callable[..., T], *arguments: Any) -> T:
        """`make(self, *arguments)`, which is worked out once and kept as long as the reader."""
        key = (make, *arguments)
        if key not in self._derived:
            self._derived[key] = make(self, *arguments)
        return self._derived[key]

    def space(self, name: SpaceName) -> Space:
        """Raises QueryError for the tagged space of an index without tags."""
        if name not in self.spaces:
            raise QueryError("This index has no tags. Build it again with fine or coarse tags.")
        return self.spaces[name]

    def require_tags(self) -> None:
        """Raise QueryError if the index has no tagged space."""
        self.space("tagged")

    @property
    def document_count(self) -> int:
        return len(self.relations)

    @property
    def passage_count(self) -> int:
        return len(self.corpus.passages)

    @cached_property
    def row_of_id(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.corpus.fields["id"].tolist())}

    @cached_property
    def moves(self) -> Moves:
        """The sources that were moved or copied with the index. All paths here follow them."""
        return Moves.of(self.stored)

    @property
    def sources(self) -> list[str]:
        return list(map(self.moves.follow, self.stored.about["sources"]))

    @cached_property
    def files(self) -> Files:
        return self._at_present_paths(self._files)

    @cached_property
    def skipped(self) -> Faults:
        return self._at_present_paths(restore(Faults, self.stored.tables["skipped"]))

    @cached_property
    def passed_over(self) -> Omissions:
        return self._at_present_paths(restore(Omissions, self.stored.tables["omissions"]))

    def _at_present_paths(self, table: Any) -> Any:
        return replace(table, paths=self.moves.follow_all(table.paths))

    def field(self, name: str, row: int) -> str:
        """A document's value for one of the schema's fields."""
        return self.corpus.fields[name][row]

    def title(self, row: int) -> str:
        """A document's own title, or else its file's name. A record without a title has ""."""
        title, file = self.field("title", row), self.corpus.documents.files.item(row)
        if title or file == NO_FILE or self._files.names[file] != self.field("id", row):
            return title
        return title_from_name(self._files.names[file])

    @cached_property
    def opens_with_title(self) -> np.ndarray:
        """A mask of the first passages of the documents that have a title of their own."""
        mask = np.zeros(self.passage_count, bool)
        mask[self.corpus.passage_offsets[:-1]] = (
            cast(Strings, self.corpus.fields["title"]).sizes > 0
        )
        return mask

    def path(self, row: int) -> str | None:
        file = self.corpus.documents.files.item(row)
        return None if file == NO_FILE else self.moves.follow(self._files.paths[file])

    def file_state(self, row: int) -> str | None:
        """Whether a document's file is "unchanged", "changed" or "gone".

        None if it has no file, or if that cannot be looked at, as in a forbidden folder.
        """
        if (path := self.path(row)) is None:
            return None
        try:
            status = os.stat(path)  # noqa: PTH116 (Path is slow to make)
        except (FileNotFoundError, NotADirectoryError):
            return "gone"
        except OSError:
            return None
        file = self.corpus.documents.files.item(row)
        same = self._files.is_as_indexed(file, status.st_size, status.st_mtime_ns)
        return "unchanged" if same else "changed"

    def date(self, row: int) -> str | None:
        """A document's own date, or else the local day on which its file was last modified."""
        documents = self.corpus.documents
        day, file = documents.dates.item(row), documents.files.item(row)
        if day is None and file != NO_FILE:
            day = self._files.day(file)
        return None if day is None else str(day)

    @cached_property
    def dates(self) -> np.ndarray:
        """The `date` of every document, as datetime64[D]; NaT for none."""
        documents, files = self.corpus.documents, self._files
        days = np.array([*map(files.day, range(len(files))), None], "datetime64[D]")
        return np.where(np.isnat(documents.dates), days[documents.files], documents.dates)

    def copies(self, row: int) -> list[int]:
        """The other documents with the same text."""
        return _others(self.relations.originals, self._copy_counts, row)

    def thread(self, row: int) -> list[int]:
        """The other documents of its thread, without its own copies."""
        copies = set(self.copies(row))
        others = _others(self.relations.threads, self._thread_sizes, row)
        return [other for other in others if other not in copies]

    @cached_property
    def _copy_counts(self) -> np.ndarray:
        return np.bincount(self.relations.originals)

    @cached_property
    def _thread_sizes(self) -> np.ndarray:
        return np.bincount(self.relations.threads)


def _others(groups: np.ndarray, sizes: np.ndarray, row: int) -> list[int]:
    if sizes[groups[row]] == 1:
        return []
    return [other for other in np.flatnonzero(groups == groups[row]).tolist() if other != row]
