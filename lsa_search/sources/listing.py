"""Finds the files to index, without opening any."""

import os
import stat
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from lsa_search.errors import OptionError, SourceError
from lsa_search.sources.decoding import NOT_REGULAR, describe, read_text
from lsa_search.sources.formats import FORMATS, split_extensions

INDEX_MARKERS = frozenset({"lsa-index.json", "lsa-index.lock"})


class SourceFile(NamedTuple):
    path: str  # Absolute. Bytes that are not UTF-8 appear as surrogates, as in `os`.
    name: str  # Relative to its source folder, unique in its listing, and always valid Unicode.
    size: int
    mtime_ns: int
    ctime_ns: int


class Skipped(NamedTuple):
    path: str
    reason: str


class Listing(NamedTuple):
    files: list[SourceFile]
    skipped: list[Skipped]
    unsupported: dict[str, int]  # {".png": 12}


def list_files(
    sources: Sequence[str],
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    ocr: bool = False,
) -> Listing:
    """The readable files among `sources` and below them, sorted by name.

    `include` and `exclude` are patterns as in .gitignore; they choose among the files of folders.
    """
    walk = _Walk(include, exclude, ocr)
    for source in sources:
        try:
            walk.add_source(source)
        except FileNotFoundError:
            raise SourceError(
                f'There is no file or folder "{source}". '
                "Check its spelling, and that its drive is mounted."
            ) from None
        except OSError as error:
            raise SourceError(f'"{source}" {describe(error)}.') from None
    files = sorted(_with_unique_names(walk.files), key=lambda file: file.name)
    return Listing(files, sorted(walk.skipped), dict(walk.unsupported.most_common()))


def read_file_list(path: str | os.PathLike[str]) -> list[str]:
    """The paths in a file that has one on each line, relative to that file's folder."""
    folder = Path(path).absolute().parent
    lines = (line.strip().strip('"') for line in read_text(path).split("\n"))
    paths = [str(folder / line) for line in lines if line and not line.startswith("#")]
    if not paths:
        raise SourceError(f'The list "{path}" names no files. Put one path on each line.')
    return paths


def source_file(path: str, name: str, status: os.stat_result) -> SourceFile:
    return SourceFile(
        path, _printable(name), status.st_size, status.st_mtime_ns, status.st_ctime_ns
    )


class _Walk:
    def __init__(self, include: Sequence[str], exclude: Sequence[str], ocr: bool):
        self.files: list[SourceFile] = []
        self.skipped: list[Skipped] = []
        self.unsupported: Counter[str] = Counter()
        self._included = _matcher(include)
        self._excluded = _matcher(exclude)
        readable = (name for name, kind in FORMATS.items() if ocr or not kind.needs_ocr)
        self._extensions = {*readable, *(split_extensions(pattern)[0] for pattern in include)}
        self._seen: set[object] = set()

    def add_source(self, source: str) -> None:
        path = Path(source).absolute()
        if ".." in path.parts:
            path = path.resolve()
        status = os.stat(source)  # noqa: PTH116 (Path would take "" for the current folder)
        if not stat.S_ISDIR(status.st_mode):
            self._add_file(str(path), path.name, status)
            return
        root = path.resolve()
        pending = deque(self._enter(str(path), "", root))
        links: deque[tuple[os.DirEntry[str], str]] = deque()
        # Links wait until the end, so that a file that is reached twice keeps its own name.
        while pending or links:
            entry, name = pending.popleft() if pending else links.popleft()
            try:
                if entry.is_symlink() and pending:
                    links.append((entry, name))
                elif not entry.is_dir():
                    if self._wanted(name):
                        self._add_file(entry.path, name, entry.stat())
                elif not (self._excluded and self._excluded(f"{name}/")):
                    pending.extend(self._enter(entry.path, f"{name}/", root))
            except OSError as error:
                self.skipped.append(Skipped(entry.path, describe(error)))

    def _enter(self, folder: str, prefix: str, root: Path) -> list[tuple[os.DirEntry[str], str]]:
        real = Path(os.path.realpath(folder))
        above_root = real != root and root.is_relative_to(real)
        if above_root or real in self._seen:
            return []
        self._seen.add(real)
        with os.scandir(folder) as scan:
            entries = {entry.name: entry for entry in scan}
        if not INDEX_MARKERS.isdisjoint(entries):
            return []
        names = _beir_corpus(entries) or sorted(entries)
        return [(entries[name], prefix + name) for name in names if not _passed_over(name)]

    def _wanted(self, name: str) -> bool:
        if self._excluded and self._excluded(name):
            return False
        if self._included and not self._included(name):
            return False
        extension, compression = split_extensions(name)
        if extension in self._extensions:
            return True
        self.unsupported[compression or extension] += 1
        return False

    def _add_file(self, path: str, name: str, status: os.stat_result) -> None:
        # Windows and some network drives give no inode numbers.
        identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
        if identity in self._seen:
            return
        self._seen.add(identity)
        if stat.S_ISREG(status.st_mode):
            self.files.append(source_file(path, name, status))
        else:
            self.skipped.append(Skipped(path, NOT_REGULAR))


def _passed_over(name: str) -> bool:
    """Hidden names, the lock files of Office and other programs, and editors' backups."""
    return name.startswith((".", "~$")) or name.endswith((".lock", "~", "#"))


def _beir_corpus(entries: dict[str, os.DirEntry[str]]) -> list[str]:
    """The corpus of a judged collection, whose queries and judgements are no documents."""
    if "qrels" not in entries and "queries.jsonl" not in entries:
        return []
    corpora = (name for name in entries if name.startswith("corpus.jsonl"))
    return sorted(name for name in corpora if split_extensions(name)[0] == ".jsonl")[:1]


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
    for group in (group for group in namesakes.values() if len(group) > 1):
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
