"""Keeps an index current while its sources change.

It lists the sources again and again, which works on every file system, network drives included.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from threading import Event
from typing import Protocol

from lsa_search.building.comparing import list_present
from lsa_search.building.updates import Changes
from lsa_search.errors import LsaSearchError, SourceError
from lsa_search.progress import Progress, quiet
from lsa_search.reader.index_reader import IndexReader
from lsa_search.store.reading import read_manifest

SHORTEST_PAUSE, LONGEST_PAUSE = 1.0, 60.0  # seconds
_BUSY_SHARE = 0.03  # of one core, for looking


class Updatable(Protocol):
    """What is needed of an `Index`."""

    reader: IndexReader

    def update(self, *, model: str | None, workers: int | None, progress: Progress) -> Changes: ...


def watch(
    index: Updatable,
    *,
    stop: Event | None = None,
    model: str | None = None,
    workers: int | None = None,
) -> Iterator[Changes | LsaSearchError]:
    """Update `index` now, and whenever its sources change, until `stop` is set.

    It yields the changes of each update that made some, or that found other faults. An error, such
    as a locked index or an unmounted drive, is yielded once, and the update is tried until it
    works. `model` and `workers` are as in `Index.update`.
    """
    if not index.reader.sources:
        raise SourceError("This index was built from Python objects, so it has no files to watch.")
    stop, indexed, last_error = stop or Event(), None, ""
    while not stop.is_set():
        started = time.monotonic()
        try:
            if (folder := index.reader.stored.folder) and _was_rebuilt(index.reader, folder):
                indexed = None  # Its sources may be others now.
            listing = list_present(index.reader.sources, index.reader.settings)
            busy = time.monotonic() - started
            if (state := (listing.files, listing.skipped, listing.unreachable)) != indexed:
                faults = index.reader.skipped.tolist()
                changes = index.update(model=model, workers=workers, progress=quiet)
                indexed = state
                if any(changes) or last_error or faults != index.reader.skipped.tolist():
                    yield changes
            last_error = ""
        except LsaSearchError as error:
            busy = time.monotonic() - started
            if str(error) != last_error:
                yield error
            last_error = str(error)
        stop.wait(min(max(busy / _BUSY_SHARE, SHORTEST_PAUSE), LONGEST_PAUSE))


def _was_rebuilt(reader: IndexReader, folder: Path) -> bool:
    return read_manifest(folder)["about"]["built"] != reader.stored.about["built"]
