"""From a path to bytes, within the limits, and from bytes to text."""

import codecs
import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, BinaryIO

from lsa_search.errors import SourceError
from lsa_search.sources import limits
from lsa_search.sources.formats import COMPRESSIONS, split_extensions

NOT_REGULAR = "is not a regular file"

_SAMPLE = 1 << 16
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
# Without O_NONBLOCK, opening a named pipe waits for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Unreadable(SourceError):
    """Why a file or a record is skipped, worded to follow its name: "is empty"."""


class ChangedWhileRead(Unreadable):
    """Another program wrote to the file."""


def is_transient(error: Exception) -> bool:
    """Whether the same bytes may be readable another time."""
    if isinstance(error, OSError):
        # On damage, decompressors raise it without a number, and archives seek before their start.
        return error.errno not in (None, errno.EINVAL)
    return isinstance(error, MemoryError | ChangedWhileRead)


def describe(error: Exception) -> str:
    """The reason to give for an error that came up in reading a file."""
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror.lower()}"
    if isinstance(error, MemoryError):
        return "needs too much memory to read"
    if isinstance(error, RecursionError):
        return "is nested too deeply"
    return f"is damaged: {one_line(str(error))[:200] or type(error).__name__}"


class Content:
    """The decompressed bytes of an open file."""

    def __init__(self, file: BinaryIO, size: int, compression: str):
        self.size = size
        self.compressed = bool(compression)
        self.file = file
        self._stream: Any = compression and import_module(COMPRESSIONS[compression]).open(file)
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
    descriptor = os.open(path, _OPEN_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(NOT_REGULAR)
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            yield Content(file, status.st_size, split_extensions(os.fspath(path))[1])
    finally:
        os.close(descriptor)


def read_text(path: str | os.PathLike[str]) -> str:
    """A text file in any usual encoding, with \\n for every line end."""
    try:
        with open_content(path) as content:
            return decode(content.read_all())
    except Exception as error:  # Each decompressor has its own classes.
        raise SourceError(f'"{path}" {describe(error)}.') from None


def decode(data: bytes, *, declared: str | None = None, html: bool = False) -> str:
    """The text in `data`, with \\n for every line end. Raises Unreadable if it is binary.

    A byte order mark decides. Next comes the charset that is `declared` for it, or that it
    declares itself if it is `html`. Any other text is UTF-8, Windows-1252, or a mix of the two.
    """
    if html and not declared:
        from bs4.dammit import EncodingDetector

        declared = EncodingDetector.find_declared_encoding(data, is_html=True)
        if declared and declared.startswith(("utf-16", "utf-32")):  # It was read as ASCII.
            declared = None
    if data.startswith(codecs.BOM_UTF8):
        declared = None
    encoding = _marked_encoding(data) or (declared and _declared_encoding(declared))
    text = data.decode(encoding, "replace") if encoding else _decode_usual(data)
    if "\0" in text:
        _check_not_binary(text)
        text = text.replace("\0", " ")
    return with_line_feeds(storable(text) if encoding else text)


def _marked_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    return "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None


def _declared_encoding(label: str) -> str | None:
    """Python's codec for a label as browsers read it. None for the two that are often mixed up."""
    import webencodings

    known = webencodings.lookup(label)
    if known and known.name in ("utf-8", "windows-1252"):
        return None
    if known and known.name not in ("replacement", "x-user-defined"):
        return "gb18030" if known.name == "gbk" else known.codec_info.name
    try:  # Mail has charsets that browsers refuse, such as UTF-7.
        b"a".decode(label, "replace")
    except (LookupError, ValueError):
        return None
    return label


def _decode_usual(data: bytes) -> str:
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        _check_not_binary(data[:_SAMPLE].decode("latin-1"))
    return "".join(map(_decode_line, data.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        import ftfy  # It restores the parts of the line that were UTF-8 after all.

        return ftfy.fix_encoding(line.decode("sloppy-windows-1252"))


def _check_not_binary(text: str) -> None:
    sample = text.rstrip("\0")[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 1 + len(sample) // 50:
        raise Unreadable("is binary, or UTF-16 without a byte order mark")


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def storable(text: str) -> str:
    """`text` without the NULs and lone surrogates that escapes in a file can produce."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", " ")


def one_line(text: str) -> str:
    return " ".join(storable(text).split())


def _check_size(size: int) -> None:
    if size > limits.WHOLE_FILE_BYTES:
        raise Unreadable(f"is over the limit of {limits.WHOLE_FILE_BYTES // limits.MB} MB")
