"""Finds the files to index, without opening any."""

import os
import re
import stat
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lsa_search.errors import OptionError, SourceError
from lsa_search.sources.credentials import CREDENTIAL_FILE, is_credential_file
from lsa_search.sources.decoding import read_text
from lsa_search.sources.formats import FORMATS, split_extensions
from lsa_search.sources.mailboxes import is_maildir_mail
from lsa_search.sources.passing_over import rules_against
from lsa_search.sources.reasons import NOT_REGULAR, describe

INDEX_MARKERS = frozenset({"lsa-index.json", "lsa-index.lock"})
OTHER_TYPES = "other"

_TYPES_TO_NAME = 10
_USUAL_EXTENSION = re.compile(r"\.(?!\d+$)\w{1,10}")
_REACHED_AGAIN = "a second way to the same place"
_LATEST_NS = 2**63 - 1  # Times are stored as int64, which reaches from 1677 to 2262.


class SourceFile(NamedTuple):
    path: str  # Absolute. Bytes that are not UTF-8 appear as surrogates, as in `os`.
    name: str  # Relative to its source folder, unique in its listing, and always valid Unicode.
    size: int
    mtime_ns: int
    ctime_ns: int


class NamedFile(SourceFile):
    """A file that is a source itself. It is read even if it holds credentials."""

    __slots__ = ()


class Skipped(NamedTuple):
    path: str
    reason: str
    transient: bool = False  # The cause may pass, so an update tries the file again.
    note: bool = False  # No document is lost, only something in one, such as a field.


class PassedOver(NamedTuple):
    """A file, or a folder with all that is in it, that a rule leaves out."""

    path: str
    rule: str  # "hidden", "a backup", "excluded", ...


class Listing(NamedTuple):
    files: list[SourceFile]
    skipped: list[Skipped]
    unsupported: dict[str, int]  # the commonest types: {".png": 12, "other": 3}
    passed_over: tuple[PassedOver, ...] = ()
    # Folders that cannot be listed, and files or links that cannot be followed: what was found
    # at or below these paths earlier may still exist.
    unreachable: tuple[str, ...] = ()


def list_files(
    sources: Sequence[str],
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    ocr: bool = False,
) -> Listing:
    """The readable files among `sources` and below them, sorted by name.

    `include` and `exclude` are patterns as in .gitignore; they choose among the files of folders.
    With `ocr`, images are readable too.
    """
    walk = _Walk(include, exclude, ocr)
    walk.add_sources(sources)
    return Listing(
        sorted(_with_unique_names(walk.files), key=lambda file: file.name),
        sorted(walk.skipped),
        _commonest_types(walk.unsupported),
        tuple(sorted(walk.passed_over)),
        tuple(sorted(walk.unreachable)),
    )


def read_file_list(path: str | os.PathLike[str]) -> list[str]:
    """The paths in a file that has one on each line, relative to that file's folder."""
    folder = Path(path).absolute().parent
    lines = (line.strip().strip('"') for line in read_text(path).split("\n"))
    paths = [str(folder / line) for line in lines if line and not line.startswith("#")]
    if not paths:
        raise SourceError(f'The list "{path}" names no files. Put one path on each line.')
    return paths


def source_file(path: str, name: str, status: os.stat_result) -> SourceFile:
    """The file at the absolute `path`, called `name`, with the size and times in `status`."""
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    if abs(modified) > _LATEST_NS or abs(changed) > _LATEST_NS:
        modified, changed = (max(-_LATEST_NS, min(ns, _LATEST_NS)) for ns in (modified, changed))
    return SourceFile(path, _printable(name), status.st_size, modified, changed)


class _Entry(NamedTuple):
    found: os.DirEntry[str]
    name: str  # relative to the source folder


class _Walk:
    def __init__(self, include: Sequence[str], exclude: Sequence[str], ocr: bool):
        self.files: list[SourceFile] = []
        self.skipped: list[Skipped] = []
        self.unsupported: Counter[str] = Counter()
        self.passed_over: list[PassedOver] = []
        self.unreachable: list[str] = []
        self._included = _matcher(include)
        self._excluded = _matcher(exclude)
        readable = (name for name, kind in FORMATS.items() if ocr or not kind.needs_ocr)
        self._extensions = {*readable, *(split_extensions(pattern)[0] for pattern in include)}
        self._seen: set[object] = set()
        self._above_source: set[object] = set()
        self._named: set[object] = set()

    def add_sources(self, sources: Sequence[str]) -> None:
        statuses = []
        for source in sources:
            with _as_source_error(source):
                statuses.append(os.stat(source))  # noqa: PTH116 (Path would take "" for ".")
        self._named = set(map(_identity, sources, statuses))
        for source, status in zip(sources, statuses, strict=True):
            path = Path(source).absolute()
            with _as_source_error(source):
                path = path.resolve() if ".." in path.parts else path
                if stat.S_ISDIR(status.st_mode):
                    self._add_folder(path)
                else:
                    self._add_file(str(path), path.name, status)

    def _add_folder(self, root: Path) -> None:
        self._above_source = set()
        for parent in root.resolve().parents:
            with suppress(OSError):
                self._above_source.add(_identity(str(parent), parent.stat()))
        pending = deque(self._enter(str(root), ""))
        links: deque[_Entry] = deque()
        # Links wait until the end, so that a file that is reached twice keeps its own name.
        while pending or links:
            found, name = entry = pending.popleft() if pending else links.popleft()
            try:
                if found.is_symlink() and pending:
                    links.append(entry)
                elif not found.is_dir():
                    self._consider_file(found, name)
                elif self._excluded and self._excluded(f"{name}/"):
                    self.passed_over.append(PassedOver(found.path, "excluded"))
                else:
                    pending.extend(self._enter(found.path, f"{name}/"))
            except OSError as error:
                self.skipped.append(Skipped(found.path, describe(error), transient=True))
                self.unreachable.append(found.path)

    def _enter(self, folder: str, prefix: str) -> list[_Entry]:
        identity = _identity(folder, os.stat(folder))  # noqa: PTH116 (Path parses every level)
        if identity in self._above_source or identity in self._seen:
            self.passed_over.append(PassedOver(folder, _REACHED_AGAIN))
            return []
        self._seen.add(identity)
        with os.scandir(folder) as scan:
            entries = {entry.name: entry for entry in scan}
        if not INDEX_MARKERS.isdisjoint(entries):
            self.passed_over.append(PassedOver(folder, "an index"))
            return []
        rules = rules_against(entries)
        self.passed_over += (PassedOver(entries[name].path, rule) for name, rule in rules.items())
        names = sorted(entries.keys() - rules.keys())
        return [_Entry(entries[name], prefix + name) for name in names]

    def _consider_file(self, found: os.DirEntry[str], name: str) -> None:
        extension, compression = split_extensions(name)
        if self._excluded and self._excluded(name):
            self.passed_over.append(PassedOver(found.path, "excluded"))
            return
        if self._included and not self._included(name):
            self.passed_over.append(PassedOver(found.path, "not included"))
        elif extension in self._extensions or is_maildir_mail(found.path):
            self._add_file(found.path, name, found.stat())
            return
        elif _USUAL_EXTENSION.fullmatch(extension):
            self.unsupported[compression or extension] += 1
        else:
            self.unsupported[OTHER_TYPES] += 1
        if found.is_symlink() and not os.path.exists(found.path):  # noqa: PTH110 (never raises)
            self.unreachable.append(found.path)  # It may have led to a folder.

    def _add_file(self, path: str, name: str, status: os.stat_result) -> None:
        identity = _identity(path, status)
        if identity in self._seen:
            self.passed_over.append(PassedOver(path, _REACHED_AGAIN))
            return
        self._seen.add(identity)
        if not stat.S_ISREG(status.st_mode):
            self.skipped.append(Skipped(path, NOT_REGULAR))
        elif identity in self._named:
            self.files.append(NamedFile(*source_file(path, name, status)))
        elif is_credential_file(name):
            self.skipped.append(Skipped(path, CREDENTIAL_FILE))
        else:
            self.files.append(source_file(path, name, status))


@contextmanager
def _as_source_error(source: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise SourceError(
            f'There is no file or folder "{source}". '
            "Check its spelling, and that its drive is mounted."
        ) from None
    except OSError as error:
        raise SourceError(f'"{source}" {describe(error)}.') from None


def _identity(path: str, status: os.stat_result) -> object:
    # Windows and some network drives give no inode numbers.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def _commonest_types(counts: Counter[str]) -> dict[str, int]:
    named = [pair for pair in counts.most_common() if pair[0] != OTHER_TYPES][:_TYPES_TO_NAME]
    others = counts.total() - sum(count for _, count in named)
    return dict([*named, (OTHER_TYPES, others)] if others else named)


def _matcher(patterns: Sequence[str]) -> Callable[[str], bool] | None:
    if not patterns:
        return None
    from pathspec import GitIgnoreSpec

    anchored = [pattern[1:] if pattern.startswith("./") else pattern for pattern in patterns]
    try:
        spec = GitIgnoreSpec.from_lines(pattern.lower() for pattern in anchored)
    except Exception as error:  # pathspec lets the errors of `re` through beside its own.
        raise OptionError(f"One of the patterns {list(patterns)} is not valid: {error}") from None
    return lambda name: spec.match_file(name.lower())


def _with_unique_names(files: list[SourceFile]) -> list[SourceFile]:
    """Files that share a name are named from the nearest folder that holds them all."""
    if len({file.name for file in files}) == len(files):
        return files
    namesakes = defaultdict(list)
    for file in files:
        namesakes[file.name].append(file)
    taken = {name for name, group in namesakes.items() if len(group) == 1}
    renamed = [group[0] for group in namesakes.values() if len(group) == 1]
    for group in namesakes.values():
        if len(group) == 1:
            continue
        paths = [Path(file.path).parts for file in group]
        shared = next(
            at for at, names in enumerate(zip(*paths, strict=False)) if len(set(names)) > 1
        )
        for file, path in zip(group, paths, strict=True):
            name = _printable(Path(*path[shared:]).as_posix())
            if name in taken:
                name = _printable(Path(*path).as_posix())
            taken.add(name)
            renamed.append(file._replace(name=name))
    return renamed


def _printable(name: str) -> str:
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "backslashreplace")
