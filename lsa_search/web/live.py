"""Follows an index's folder through rebuilds and updates."""

from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Lock

from lsa_search.errors import LsaSearchError
from lsa_search.index import Index
from lsa_search.store.reading import MANIFEST

Stamp = list[tuple[int, ...]]


class LiveIndex:
    """The newest undamaged snapshot of a stored index. `loaded` is called with each new one."""

    def __init__(self, folder: Path, loaded: Callable[[Index], None] = lambda index: None) -> None:
        self.folder = folder
        self.fault: str | None = None  # Why the snapshot is older than the folder, if it is.
        self._loaded, self._lock = loaded, Lock()
        self._stamp = self._read_stamp()  # Read first, so that a swap in between is seen later.
        self._index = self._load()

    def current(self) -> Index:
        with self._lock:
            if (stamp := self._read_stamp()) != self._stamp:
                manifest = _stamp([self.folder / MANIFEST])
                try:
                    self._index, self._stamp, self.fault = self._load(), manifest, None
                except LsaSearchError as error:
                    self._stamp, self.fault = stamp, str(error)
            return self._index

    def _load(self) -> Index:
        index = Index.open(self.folder)
        index.verify()
        self._loaded(index)
        return index

    def _read_stamp(self) -> Stamp:
        # After a fault every file is watched: a copy can finish without the manifest changing.
        return _stamp(sorted(self.folder.glob("*")) if self.fault else [self.folder / MANIFEST])


def _stamp(paths: Iterable[Path]) -> Stamp:
    try:
        return [(s.st_ino, s.st_mtime_ns, s.st_ctime_ns, s.st_size) for s in map(Path.stat, paths)]
    except OSError:
        return []
