"""Everything that an index holds, as typed views of its stored tables."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from lsa_search.corpus.columns import Strings, Table
from lsa_search.corpus.corpus import NO_FILE, Corpus, Documents, Passages
from lsa_search.corpus.lexicon import Lexicon
from lsa_search.corpus.texts import Blocks, Texts
from lsa_search.errors import QueryError
from lsa_search.settings import Settings, SpaceName
from lsa_search.space.counts import Counts
from lsa_search.space.space import Factors, Projection, Space
from lsa_search.space.weighting import WEIGHTINGS
from lsa_search.store.reading import Stored
from lsa_search.store.tables import restore


@dataclass(frozen=True)
class Files(Table):
    """The files that were read, as they were then."""

    paths: Strings  # absolute
    names: Strings  # relative to their source folder
    sizes: np.ndarray  # int64
    modified: np.ndarray  # int64 nanoseconds
    changed: np.ndarray  # int64 nanoseconds: the status change time, which no program can set


@dataclass(frozen=True)
class Faults(Table):
    """What was skipped."""

    paths: Strings
    reasons: Strings

    def tolist(self) -> list[tuple[str, str]]:
        return list(zip(self.paths.tolist(), self.reasons.tolist(), strict=True))


class Contents:
    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.settings = Settings(**stored.about["settings"])
        tables = stored.tables
        self.files = restore(Files, tables["files"])
        self.skipped = restore(Faults, tables["skipped"])
        self.corpus = Corpus(
            documents=restore(Documents, tables["documents"]),
            passages=restore(Passages, tables["passages"]),
            texts=Texts(tables["text"]["data"], restore(Blocks, tables["blocks"])),
            lexicon=restore(Lexicon, tables["lexicon"]),
            tokens=tables["tokens"]["data"],
        )
        self.spaces = {
            name: Space(
                counts=restore(Counts, tables[f"{name}.counts"]),
                factors=restore(Factors, tables[f"{name}.factors"]),
                projection=restore(Projection, tables[f"{name}.projection"]),
                weighting=WEIGHTINGS[self.settings.weighting],
            )
            for name in self.settings.spaces
        }

    def __reduce__(self) -> tuple[type, tuple[Stored]]:
        return Contents, (self.stored,)

    def space(self, name: SpaceName) -> Space:
        if name not in self.spaces:
            raise QueryError("This index has no tags. Build it again without --tags none.")
        return self.spaces[name]

    def path(self, document: int) -> str | None:
        file = self.corpus.documents.files.item(document)
        return None if file == NO_FILE else self.files.paths[file]

    @cached_property
    def dates(self) -> np.ndarray:
        """Each document's own date, or else the local day on which its file was last modified."""
        documents = self.corpus.documents
        seconds = self.files.modified.clip(0) / 1e9
        days = np.array([*map(date.fromtimestamp, seconds.tolist()), None], "datetime64[D]")
        return np.where(np.isnat(documents.dates), days[documents.files], documents.dates)
