"""`IndexReader`: everything that an index holds, between the stored tables and all that reads."""

import os
from collections.abc import Callable
from datetime import date
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from lsa_search.errors import QueryError
from lsa_search.reader.corpus import NO_FILE, Corpus, Documents, Passages, Sections
from lsa_search.reader.fields import Fields
from lsa_search.reader.files import Faults, Files, title_from_name
from lsa_search.reader.lexicon import Lexicon, StemIndex
from lsa_search.reader.relations import Relations
from lsa_search.reader.texts import Blocks, Texts
from lsa_search.reader.vocabulary import Vocabulary
from lsa_search.settings import Settings, SpaceName
from lsa_search.space.counts import Counts
from lsa_search.space.english import EnglishSpace
from lsa_search.space.space import Factors, Projection, Space
from lsa_search.space.weighting import WEIGHTINGS
from lsa_search.store.reading import Stored
from lsa_search.store.tables import restore
from lsa_search.text.analyzer import Analyzer

T = TypeVar("T")


def count_tables(settings: Settings) -> list[str]:
    """The names of an index's tables of `Counts`."""
    return [f"{space}.{kind}" for space in settings.spaces for kind in ("counts", "titles")] + [
        "extras"
    ]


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
        self.files = restore(Files, tables["files"])
        self.skipped = restore(Faults, tables["skipped"])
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

    @property
    def document_count(self) -> int:
        return len(self.relations)

    @property
    def passage_count(self) -> int:
        return len(self.corpus.passages)

    @cached_property
    def row_of_id(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.corpus.fields["id"].tolist())}

    def field(self, name: str, row: int) -> str:
        """A document's value for one of the schema's fields."""
        return self.corpus.fields[name][row]

    def title(self, row: int) -> str:
        """A document's own title, or else its file's name. A record without a title has ""."""
        title, file = self.field("title", row), self.corpus.documents.files.item(row)
        if title or file == NO_FILE or self.files.names[file] != self.field("id", row):
            return title
        return title_from_name(self.files.names[file])

    def path(self, row: int) -> str | None:
        file = self.corpus.documents.files.item(row)
        return None if file == NO_FILE else self.files.paths[file]

    def file_state(self, row: int) -> str | None:
        """Whether a document's file is "unchanged", "changed" or "gone"; None if it has none."""
        file = self.corpus.documents.files.item(row)
        if file == NO_FILE:
            return None
        try:
            status = os.stat(self.files.paths[file])  # noqa: PTH116 (Path is slow to make)
        except OSError:
            return "gone"
        modified = min(max(status.st_mtime_ns, -(2**63)), 2**63 - 1)
        then = self.files.sizes.item(file), self.files.modified.item(file)
        return "unchanged" if (status.st_size, modified) == then else "changed"

    def date(self, row: int) -> str | None:
        """A document's own date, or else the local day on which its file was last modified."""
        documents = self.corpus.documents
        own, file = documents.dates.item(row), documents.files.item(row)
        if own is None and file == NO_FILE:
            return None
        return str(own or _local_day(self.files.modified.item(file)))

    @cached_property
    def dates(self) -> np.ndarray:
        """The `date` of every document, as datetime64[D]; NaT for none."""
        documents = self.corpus.documents
        days = np.array([*map(_local_day, self.files.modified.tolist()), None], "datetime64[D]")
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


def _local_day(nanoseconds: int) -> date:
    return date.fromtimestamp(max(nanoseconds, 0) / 1e9)
