"""What an index knows of its source files."""

from dataclasses import dataclass

import numpy as np

from lsa_search.arrays.columns import Strings, Table
from lsa_search.sources.formats import split_extensions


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


def title_from_name(name: str) -> str:
    """notes/Sourdough starter.md -> Sourdough starter"""
    base = name.rpartition("/")[2]
    ending = "".join(split_extensions(base))
    return base[: -len(ending)] if ending and base.lower().endswith(ending) else base
