"""From a path to its decompressed bytes, within the limits."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, BinaryIO

from lsa_search.sources import limits
from lsa_search.sources.formats import COMPRESSIONS, split_extensions
from lsa_search.sources.reasons import NOT_REGULAR, Unreadable

# Without O_NONBLOCK, opening a named pipe waits for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Content:
    """The decompressed bytes of an open file."""

    def __init__(self, file: BinaryIO, size: int, compression: str):
        self.size = size
        self.compressed = bool(compression)
        self.file = file
        self._stream: Any = file
        if compression:
            self._stream = import_module(COMPRESSIONS[compression]).open(file)
        self._limit = max(limits.EXPANSION_ALLOWANCE, limits.EXPANSION_RATIO * self.size)

    def read(self, count: int) -> bytes:
        """Up to `count` bytes; none only at the end. What precedes any damage is still given."""
        if not self.compressed:
            return self.file.read(count)
        data = self._stream.read1(min(count, limits.MB))
        if self._stream.tell() > self._limit:
            raise Unreadable(f"expands to over {limits.EXPANSION_RATIO} times its size")
        return data

    def read_all(self) -> bytes:
        if not self.compressed:
            _check_size(self.size)
            return self.file.read()
        blocks = []
        while block := self.read(limits.MB):
            _check_size(self._stream.tell())
            blocks.append(block)
        return b"".join(blocks)


@contextmanager
def open_content(path: str | os.PathLike[str]) -> Iterator[Content]:
    """Open a regular file. Its extension tells its compression."""
    descriptor = os.open(path, _OPEN_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(NOT_REGULAR)
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            yield Content(file, status.st_size, split_extensions(os.fspath(path))[1])
    finally:
        os.close(descriptor)


def _check_size(size: int) -> None:
    if size > limits.WHOLE_FILE_BYTES:
        raise Unreadable(f"is over the limit of {limits.WHOLE_FILE_BYTES // limits.MB} MB")
