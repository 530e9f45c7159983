"""What an index knows of its source files."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from lsa_search.arrays.columns import Strings, Table
from lsa_search.sources.formats import split_extensions

# Ends the reason for a file or folder that the last update could not read.
KEPT = "; what was indexed of it before is kept"

_LATEST = 2**63 - 1  # Later times are stored as this one, and those before 1677 as its negative.


@dataclass(frozen=True)
class Files(Table):
    """The files that were read, as they were then."""

    paths: Strings  # absolute
    names: Strings  # relative to their source folder
    sizes: np.ndarray  # int64
    modified: np.ndarray  # int64 nanoseconds
    changed: np.ndarray  # int64 nanoseconds: the status change time, which no program can set
    digests: np.ndarray  # uint64: the content's hash if it may have needed OCR, or else 0
    outdated: np.ndarray  # bool: an earlier release read it, and took less from it

    def is_as_indexed(self, row: int, size: int, modified: int) -> bool:
        """Whether a file of this size and modification time is the one in `row`, unchanged."""
        then = self.sizes.item(row), self.modified.item(row)
        return (size, max(-_LATEST, min(modified, _LATEST))) == then

    def day(self, row: int) -> date | None:
        """The local day on which a file was modified; None before 1970 and after 2262.

        Such a time stands for an unknown one, as 1601 does on Windows.
        """
        modified = self.modified.item(row)
        return date.fromtimestamp(modified / 1e9) if 0 <= modified < _LATEST else None


@dataclass(frozen=True)
class Faults(Table):
    """What was skipped."""

    paths: Strings
    reasons: Strings
    transient: np.ndarray  # bool: the cause may pass, so an update tries the file again
    notes: np.ndarray  # bool: no document was lost, only something in one

    def tolist(self) -> list[tuple[str, str]]:
        return list(zip(self.paths.tolist(), self.reasons.tolist(), strict=True))


@dataclass(frozen=True)
class Omissions(Table):
    """The files and folders that a rule passed over."""

    paths: Strings
    rules: Strings


@dataclass(frozen=True)
class Folders(Table):
    """The sources' folders that hold files at any depth."""

    paths: Strings
    inodes: np.ndarray  # uint64
    mounted: np.ndarray  # bool: it is the top of a drive


def title_from_name(name: str) -> str:
    """notes/Sourdough starter.md -> Sourdough starter"""
    base = name.rpartition("/")[2]
    ending = "".join(split_extensions(base))
    return base[: -len(ending)] if ending and base.lower().endswith(ending) else base
