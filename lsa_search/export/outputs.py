"""Every file that is written for a user appears whole or not at all, and for its owner only."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, NamedTuple

from lsa_search.errors import OptionError, StoreError
from lsa_search.index import Index
from lsa_search.settings import Location
from lsa_search.store.writing import open_private

_OPENING_BYTES = 1 << 16


class Kind(NamedTuple):
    """A kind of output file. A new one may overwrite only a file of the same kind."""

    name: str
    opening: re.Pattern[bytes]  # matches the start of such a file


def check_replaceable(path: Location, kind: Kind, index: Index | None = None) -> None:
    """Refuse a `path` that holds a file of another `kind`, or a source of the `index`."""
    path = Path(path)
    if path.is_dir():
        raise OptionError(f"{path} is a folder. Name a file for the {kind.name}.")
    if not path.is_file():
        return
    if index is not None and _is_source(path, index):
        raise OptionError(f"{path} is in the index, so it is not overwritten. Name another file.")
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if opening and not kind.opening.match(opening):
        raise OptionError(f"{path} is no {kind.name}, so it is not overwritten. Name another file.")


@contextmanager
def new_file(path: Location, kind: Kind, index: Index | None = None) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` at the end, if `check_replaceable` allows that."""
    with _writing(path):
        check_replaceable(path, kind, index)
        if Path(path).exists() and not Path(path).is_file():  # a pipe, or /dev/stdout
            with Path(path).open("wb") as file:
                yield file
            return
        target = Path(path).resolve()  # A link stays a link.
        with _drafts_in(target.parent) as folder:
            draft = Path(folder, target.name)
            with open(draft, "wb", opener=open_private) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)


@contextmanager
def new_folder(path: Location) -> Iterator[Path]:
    """A draft folder, whose files move to the new or empty folder `path` at the end."""
    with _writing(path):
        target = Path(path).resolve()
        exists = target.exists()
        if exists and not (target.is_dir() and next(target.iterdir(), None) is None):
            raise StoreError(
                f"{path} is not empty, and this overwrites nothing. Name a new folder."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        # A folder that exists is kept: it may be the top of a drive, or the current folder.
        with _drafts_in(target if exists else target.parent) as folder:
            draft = Path(folder, "draft")
            draft.mkdir()
            yield draft
            for each in [draft, *draft.rglob("*")]:
                each.chmod(0o700 if each.is_dir() else 0o600)
            for each in list(draft.iterdir()) if exists else [draft]:
                each.rename(target / each.relative_to(draft))


def _drafts_in(folder: Path) -> TemporaryDirectory[str]:
    """A temporary folder. It is hidden, so a build or an update passes over it."""
    return TemporaryDirectory(prefix=".lsa-search-", dir=folder)


@contextmanager
def _writing(path: Location) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StoreError(f"{path} cannot be written: {error.strerror or error}.") from error


def _is_source(file: Path, index: Index) -> bool:
    """Whether the index read this file, under any name, such as that of a link."""
    paths = index.reader.files.paths.tolist()
    return any(os.path.exists(path) and file.samefile(path) for path in paths)  # noqa: PTH110
