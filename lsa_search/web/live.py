"""Follows an index's folder through rebuilds and updates."""

from pathlib import Path
from threading import Lock

from lsa_search.errors import LsaSearchError
from lsa_search.index import Index
from lsa_search.store.reading import MANIFEST


class LiveIndex:
    """The newest snapshot of a stored index that could be opened."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.fault: str | None = None  # Why the snapshot is older than the folder, if it is.
        self._lock = Lock()
        self._stamp = self._read_stamp()  # Read first, so that a swap in between is seen later.
        self._index = Index.open(folder)

    def current(self) -> Index:
        with self._lock:
            stamp = self._read_stamp()
            # A folder that is being copied gets whole without its manifest changing again.
            if stamp != self._stamp or self.fault:
                try:
                    self._index, self._stamp, self.fault = Index.open(self.folder), stamp, None
                except LsaSearchError as error:
                    self.fault = str(error)
            return self._index

    def _read_stamp(self) -> tuple[int, ...]:
        try:
            status = (self.folder / MANIFEST).stat()
        except OSError:
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size
