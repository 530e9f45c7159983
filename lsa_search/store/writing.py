"""Writes an index so that a reader always finds the old one or the new one, whole.

A writer takes the lock, writes files under new names, syncs them, swaps the manifest in one
rename, and only then removes the files that the manifest no longer names. It may also add
to the end of a stream, such as the text: readers go only as far as their manifest says.
"""

import json
import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from xxhash import xxh3_64

from lsa_search.errors import StoreError
from lsa_search.store.reading import (
    FORMAT,
    LOCK,
    MANIFEST,
    Stored,
    map_table,
    open_stored,
    read_manifest,
    seal,
)
from lsa_search.store.tables import Arrays

ALIGNMENT = 64
_SYNCED_EARLY = 1 << 20  # bytes; a larger table goes to the disk while the next is worked out
_OURS = re.compile(r"[0-9a-f]{12}\.[a-z.]+\.lsa")
_LITTER = {".DS_Store", "Thumbs.db"}


class Draft(Protocol):
    """An index that is being made, on disk or in memory."""

    def put(self, name: str, arrays: Arrays) -> None:
        """Add a whole table."""

    def append(self, name: str, array: np.ndarray) -> None:
        """Lengthen a table that has one flat array, "data"."""

    def carry(self, name: str, stored: Stored) -> None:
        """Keep a table of the present index as it is."""

    def build_on(self, stored: Stored) -> None:
        """Name the present index. A stream that begins with all of its own need not be copied."""

    def get(self, name: str) -> Arrays: ...

    def commit(self, about: dict[str, Any]) -> Stored: ...


class MemoryDraft:
    def __init__(self) -> None:
        self._tables: dict[str, Arrays] = {}
        self._streams: dict[str, list[np.ndarray]] = defaultdict(list)

    def put(self, name: str, arrays: Arrays) -> None:
        self._tables[name] = arrays

    def append(self, name: str, array: np.ndarray) -> None:
        self._streams[name].append(array)

    def carry(self, name: str, stored: Stored) -> None:
        self.put(name, stored.tables[name])

    def build_on(self, stored: Stored) -> None:
        pass

    def get(self, name: str) -> Arrays:
        return self._tables.get(name) or {"data": np.concatenate(self._streams[name])}

    def commit(self, about: dict[str, Any]) -> Stored:
        return Stored(about, {name: self.get(name) for name in self._tables | self._streams}, {})


class _NewFile:
    """A file that only its owner can read, with its entry for the manifest."""

    def __init__(self, path: Path, beginning: np.ndarray | None = None) -> None:
        """With a `beginning`, the file exists, and starts with that array."""
        mode = "xb" if beginning is None else "r+b"
        self.handle = open(path, mode, opener=open_private)  # noqa: SIM115 (the draft closes it)
        self.entry: dict[str, Any] = {"name": path.name, "size": 0, "arrays": {}}
        self._checksum = xxh3_64()
        if beginning is not None:
            self.handle.seek(beginning.nbytes)
            self._checksum.update(beginning.view(np.uint8).data)

    def write(self, data: bytes | np.ndarray) -> None:
        view = data.ravel().view(np.uint8).data if isinstance(data, np.ndarray) else data
        self.handle.write(view)
        self.handle.flush()
        self._checksum.update(view)
        self.entry |= {"size": self.handle.tell(), "checksum": self._checksum.hexdigest()}


def open_private(path: str, flags: int) -> int:
    """An opener for a file that only its owner can read."""
    return os.open(path, flags, 0o600)


class FolderDraft:
    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self._folder, self._cleanup = folder, cleanup
        self._generation = os.urandom(6).hex()
        self._files: dict[str, _NewFile] = {}
        self._entries: dict[str, Any] = {}
        self._present: Stored | None = None
        self._syncer = cleanup.enter_context(ThreadPoolExecutor(1))
        self._syncs: list[Future[None]] = []

    def _create(self, name: str, beginning: np.ndarray | None = None) -> _NewFile:
        file_name = f"{self._generation}.{name}.lsa"
        if beginning is not None and self._present:
            file_name = Path(self._present.files[name]["name"]).name
        file = self._files[name] = _NewFile(self._folder / file_name, beginning)
        self._cleanup.enter_context(file.handle)
        return file

    def put(self, name: str, arrays: Arrays) -> None:
        file = self._create(name)
        self._entries[name] = file.entry
        for column, array in arrays.items():
            file.write(bytes(-file.entry["size"] % ALIGNMENT))
            file.entry["arrays"][column] = [array.dtype.str, array.shape, file.entry["size"]]
            file.write(array)
        if file.entry["size"] > _SYNCED_EARLY:
            self._syncs.append(self._syncer.submit(os.fsync, file.handle.fileno()))
            self._cleanup.callback(wait, self._syncs)  # before the file is closed

    def append(self, name: str, array: np.ndarray) -> None:
        if name not in self._files:
            there = self._can_lengthen(name, array)
            self._entries[name] = self._create(name, array if there else None).entry
            array = array[:0] if there else array
        file = self._files[name]
        file.write(array)
        shape = [file.entry["size"] // array.itemsize]
        file.entry |= {"arrays": {"data": [array.dtype.str, shape, 0]}, "stream": True}

    def _can_lengthen(self, name: str, array: np.ndarray) -> bool:
        """Whether `array` is the present index's stream, in a file that may grow."""
        entry = self._present.files.get(name, {}) if self._present else {}
        return bool(
            self._present
            and entry.get("stream")
            and array is self._present.tables[name]["data"]
            and _may_change(self._folder / Path(entry["name"]).name)
        )

    def build_on(self, stored: Stored) -> None:
        self._present = stored

    def carry(self, name: str, stored: Stored) -> None:
        if name in stored.files:
            self._entries[name] = stored.files[name]
        else:
            self.put(name, stored.tables[name])

    def get(self, name: str) -> Arrays:
        return map_table(self._folder, self._entries[name])

    def commit(self, about: dict[str, Any]) -> Stored:
        manifest = {"format": FORMAT, "about": about, "files": self._entries}
        file = self._create("manifest")
        file.write(json.dumps(manifest | {"checksum": seal(manifest)}).encode())
        for sync in self._syncs:
            sync.result()
        for written in self._files.values():
            os.fsync(written.handle.fileno())
            written.handle.close()
        _sync_folder(self._folder)
        (self._folder / file.entry["name"]).replace(self._folder / MANIFEST)
        _sync_folder(self._folder)
        return open_stored(self._folder)


@contextmanager
def writing(folder: Path | None) -> Iterator[Draft]:
    """Be the one writer of the index in `folder`; with None, make an index in memory."""
    if folder is None:
        yield MemoryDraft()
        return
    try:
        with ExitStack() as cleanup:
            created = _claim(folder)
            lock = cleanup.enter_context(_lock(folder))
            if created:
                cleanup.callback(_remove_if_unused, folder, lock)
            _sweep(folder)
            cleanup.callback(_sweep, folder)
            yield FolderDraft(folder, cleanup)
    except OSError as error:
        if error.filename and not _on_the_way(Path(error.filename), folder):
            raise  # It came from the caller's own iterable of documents.
        raise StoreError(
            f"The index {folder} cannot be written: {error.strerror or error}. "
            "An index that was there can still be searched."
        ) from error


def _on_the_way(path: Path, folder: Path) -> bool:
    return path.is_relative_to(folder) or folder.is_relative_to(path)


def _claim(folder: Path) -> bool:
    """Make sure that `folder` is an index's, and say whether it had to be made."""
    if not folder.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return True
    names = {path.name for path in folder.iterdir()} - _LITTER
    if names and not names & {MANIFEST, LOCK} and not all(map(_OURS.fullmatch, names)):
        raise StoreError(
            f"{folder} holds other files, such as {min(names)}, and is no index. "
            "Choose a new or empty folder with the option index."
        )
    return False


@contextmanager
def _lock(folder: Path) -> Iterator[sqlite3.Connection]:
    """SQLite's file lock works on every system, between threads too, and dies with its holder."""
    if not (folder / LOCK).exists():  # Closing a file would drop this process's lock on it.
        (folder / LOCK).touch(mode=0o600)
    with ExitStack() as held:
        try:
            lock = held.enter_context(closing(sqlite3.connect(folder / LOCK, timeout=0.2)))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise OSError(f"{LOCK}: {error}") from error
            raise StoreError(
                f"The index {folder} is locked: another build or update is writing it. "
                "Try again when that has ended."
            ) from None
        yield lock


def _sweep(folder: Path) -> None:
    """Remove replaced files, and whatever writers left that failed or were killed."""
    # Behind a manifest that cannot be read, any file may be needed. Windows keeps mapped files.
    with suppress(StoreError):
        entries = read_manifest(folder)["files"] if (folder / MANIFEST).exists() else {}
        needed = {entry["name"]: entry for entry in entries.values()}
        for path in folder.iterdir():
            with suppress(OSError):
                if entry := needed.get(path.name):
                    unfinished = entry.get("stream") and path.stat().st_size > entry["size"]
                    if unfinished and _may_change(path):
                        os.truncate(path, entry["size"])
                elif _OURS.fullmatch(path.name):
                    path.unlink()


def _may_change(path: Path) -> bool:
    """A file that is linked is another index's too, as in a backup that was made with links."""
    return not path.is_symlink() and path.stat().st_nlink == 1 and os.access(path, os.W_OK)


def _remove_if_unused(folder: Path, lock: sqlite3.Connection) -> None:
    if not (folder / MANIFEST).exists():
        lock.close()
        with suppress(OSError):
            (folder / LOCK).unlink()
            folder.rmdir()


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
