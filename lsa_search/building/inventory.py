"""What an index knows of its sources: the files that it read, and those that it left out."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64

from lsa_search.arrays.columns import Strings
from lsa_search.reader.files import Faults, Files, Folders, Omissions
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.moves import parents
from lsa_search.settings import Settings
from lsa_search.sources.formats import format_of
from lsa_search.sources.listing import Listing, PassedOver, Skipped, SourceFile, list_files
from lsa_search.store.tables import Arrays, flatten, restore


class Folder(NamedTuple):
    """What tells a folder whose drive is unmounted from one whose files were deleted."""

    inode: int
    mounted: bool  # It is the top of a drive.


@dataclass(frozen=True)
class Inventory:
    """All paths are absolute. An index of Python objects has an empty inventory."""

    home: str | None = None  # the index's own folder
    sources: list[str] = field(default_factory=list)
    files: list[SourceFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unsupported: dict[str, int] = field(default_factory=dict)
    passed_over: list[PassedOver] = field(default_factory=list)
    folders: dict[str, Folder] = field(default_factory=dict)  # those with files at any depth
    digests: dict[str, int] = field(default_factory=dict)  # of the files that may need OCR
    outdated: frozenset[str] = frozenset()  # the files that an earlier release read

    @classmethod
    def listed(cls, listing: Listing, sources: list[str], folder: Path | None) -> "Inventory":
        """The inventory of a fresh `listing` of `sources`, for the index in `folder`."""
        home = os.path.abspath(folder) if folder else None  # noqa: PTH100 (keeps links as they are)
        return cls(
            home,
            sources,
            listing.files,
            listing.skipped,
            listing.unsupported,
            [each for each in listing.passed_over if each.path != home],
            _survey_folders(listing.files, sources),
        )

    @classmethod
    def of(cls, reader: IndexReader) -> "Inventory":
        """The inventory that an index has stored, at the place where its sources are now."""
        files, faults, stored = reader.files, reader.skipped, reader.stored
        paths, omissions = files.paths.tolist(), reader.passed_over
        folders = restore(Folders, stored.tables["folders"])
        return cls(
            str(stored.folder) if stored.folder else None,
            reader.sources,
            _rows(SourceFile, files.paths, files.names, files.sizes, files.modified, files.changed),
            _rows(Skipped, faults.paths, faults.reasons, faults.transient, faults.notes),
            stored.about["unsupported"],
            _rows(PassedOver, omissions.paths, omissions.rules),
            dict(
                zip(
                    reader.moves.follow_all(folders.paths).tolist(),
                    _rows(Folder, folders.inodes, folders.mounted),
                    strict=True,
                )
            ),
            {paths[row]: files.digests.item(row) for row in np.flatnonzero(files.digests)},
            frozenset(compress(paths, files.outdated.tolist())),
        )

    def with_skipped(self, more: Iterable[Skipped]) -> "Inventory":
        return replace(self, skipped=sorted({*self.skipped, *more}))

    @property
    def facts(self) -> dict[str, Any]:
        """Its part of the manifest."""
        return {"home": self.home, "sources": self.sources, "unsupported": self.unsupported}

    def tables(self) -> dict[str, Arrays]:
        paths = [file.path for file in self.files]
        files = Files(
            *_columns(self.files, str, str, np.int64, np.int64, np.int64),
            *_columns(
                [(self.digests.get(p, 0), p in self.outdated) for p in paths], np.uint64, bool
            ),
        )
        folders = [(path, *folder) for path, folder in sorted(self.folders.items())]
        return {
            "files": flatten(files),
            "skipped": flatten(Faults(*_columns(self.skipped, str, str, bool, bool))),
            "omissions": flatten(Omissions(*_columns(self.passed_over, str, str))),
            "folders": flatten(Folders(*_columns(folders, str, np.uint64, bool))),
        }


def list_sources(sources: Sequence[str], settings: Settings) -> Listing:
    return list_files(sources, include=settings.include, exclude=settings.exclude, ocr=settings.ocr)


def digest_scans(files: Iterable[SourceFile], settings: Settings) -> dict[str, int]:
    """The hash of each file that may need OCR. It spares that work when only a date has changed."""
    digests = {}
    for file in files if settings.ocr else ():
        if format_of(file.name).name in ("pdf", "image"):
            with suppress(OSError), Path(file.path).open("rb") as content:  # Its reader reports it.
                digest = hashlib.file_digest(content, xxh3_64).digest()
                digests[file.path] = int.from_bytes(digest)
    return digests


def look_at_folder(path: str) -> Folder | None:
    """None if it is gone."""
    try:
        parent = os.stat(os.path.dirname(path))  # noqa: PTH116, PTH120 (Path parses every level)
        inode = os.stat(path).st_ino  # noqa: PTH116
        return Folder(inode % 2**64, os.lstat(path).st_dev != parent.st_dev)
    except OSError:
        return None


def _survey_folders(files: list[SourceFile], sources: list[str]) -> dict[str, Folder]:
    tops, paths = set(sources), set[str]()
    for path in {file.path.rpartition(os.sep)[0] for file in files if file.path not in tops}:
        above = parents(path)
        while path not in paths:
            paths.add(path)
            path = path if path in tops else next(above, path)
    return {path: folder for path in paths if (folder := look_at_folder(path))}


def _rows(kind: type, *columns: Any) -> list[Any]:
    return list(map(kind, *(column.tolist() for column in columns)))


def _columns(rows: Sequence[tuple[Any, ...]], *kinds: type) -> list[Any]:
    columns = list(zip(*rows, strict=True)) or [()] * len(kinds)
    return [
        Strings.of(column) if kind is str else np.array(column, kind)
        for column, kind in zip(columns, kinds, strict=True)
    ]
