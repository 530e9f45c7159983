"""Follows the sources of an index that was moved or copied together with them."""

import os
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from lsa_search.arrays.columns import Strings
from lsa_search.store.reading import Stored
from lsa_search.store.tables import restore

_SAMPLE = 16  # files that are looked for at a source's new place


class Moves(dict[str, str]):
    """The new path of each source that has moved."""

    @classmethod
    def of(cls, stored: Stored) -> "Moves":
        """A source has moved if its files lie beside the index now as they lay beside it then."""
        moves, home = cls(), stored.about.get("home")
        if not home or not stored.folder or str(stored.folder) == home:
            return moves
        for source in stored.about["sources"]:
            with suppress(OSError, ValueError):  # On Windows, no relative path joins two drives.
                place = Path(os.path.normpath(stored.folder / os.path.relpath(source, home)))
                if _is_elsewhere(place, source) and _has_files_of(place, source, stored):
                    moves[source] = str(place)
        return moves

    def follow(self, path: str) -> str:
        """Where the file or folder that was at `path` is now."""
        source = enclosing(path, self)
        return self[source] + path[len(source) :] if source else path

    def follow_all(self, paths: Strings) -> Strings:
        return Strings.of(list(map(self.follow, paths.tolist()))) if self else paths


def parents(path: str) -> Iterator[str]:
    """The folders above an absolute path, the nearest first."""
    while (parent := os.path.dirname(path)) != path:  # noqa: PTH120 (Path parses every level)
        yield (path := parent)


def enclosing(path: str, places: Container[str]) -> str | None:
    """The nearest of `places` that is `path` or a folder above it."""
    if not places:
        return None
    return path if path in places else next((p for p in parents(path) if p in places), None)


def _is_elsewhere(place: Path, source: str) -> bool:
    return place.exists() and not (Path(source).exists() and place.samefile(source))


def _has_files_of(place: Path, source: str, stored: Stored) -> bool:
    """A folder that only has the source's name must not be taken for it."""
    if place.is_file():
        return True
    files = stored.tables["files"]
    paths = restore(Strings, files, "paths.")
    prefix = (source + os.sep).encode(errors="surrogatepass")
    starts = [
        found.start() for found in islice(re.finditer(re.escape(prefix), paths.data.data), _SAMPLE)
    ]
    rows = (paths.offsets.searchsorted(starts, "right") - 1).tolist()
    sample = {place / paths[row][len(source) + 1 :]: files["sizes"][row] for row in rows}
    present = [path for path in sample if path.is_file()]
    return 2 * len(present) > len(sample) or any(p.stat().st_size == sample[p] for p in present)
