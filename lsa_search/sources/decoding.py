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

_READ_AS = {
    "windows-1252": "utf-8",  # "us-ascii" and "iso-8859-1" name it too, and often label UTF-8.
    "gbk": "gb18030",  # The standard gives the two one decoder.
    "replacement": "utf-8",  # These two would give no text at all.
    "x-user-defined": "utf-8",
}
_UTF_16_LABELS = ("utf-16", "unicode", "ucs-2")
_INVALID_BYTES = "lsa_search.invalid_bytes"  # the name of an error handler
_LINE_END = re.compile(rb"[\r\n]")

# A file is binary if its start has a NUL, and more control characters than one in so many.
_SAMPLE_BYTES = 1 << 16
_CHARACTERS_PER_CONTROL = 50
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


def decode(data: bytes, *, declared: str | None = None) -> str:
    """The text in `data`, with \\n for every line end. Raises Unreadable if it is binary.

    As in the WHATWG Encoding Standard, a byte order mark decides, and next the `declared` label.
    Any other text is UTF-8, and Windows-1252 where it is not valid as that.
    """
    import webencodings

    encoding = webencodings.lookup(declared) if declared else None
    name = _READ_AS.get(encoding.name, encoding.name) if encoding else "utf-8"
    if data.find(b"\0", 0, _SAMPLE_BYTES) >= 0:
        _refuse_binary(webencodings.decode(data.rstrip(b"\0")[:_SAMPLE_BYTES], name)[0])
    text, _ = webencodings.decode(data, name, errors=_INVALID_BYTES)
    return with_line_feeds(text.replace("\0", " "))


def decode_html(data: bytes) -> str:
    """As `decode`, with the label that the page declares itself."""
    from bs4.dammit import EncodingDetector

    label = EncodingDetector.find_declared_encoding(data, is_html=True) or ""
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return decode(data, declared="utf-8" if label.startswith(_UTF_16_LABELS) else label)


def _decode_invalid_bytes(error: UnicodeError) -> tuple[str, int]:
    """A codec error handler: bytes that are not UTF-8 are Windows-1252.

    ftfy judges the rest of their line, because Windows-1252 can be valid UTF-8 by chance, as ß“ is
    in „groß“.
    """
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding != "utf-8":
        return "\N{REPLACEMENT CHARACTER}", error.end
    import ftfy

    line_end = _LINE_END.search(error.object, error.start)
    stop = line_end.start() if line_end else len(error.object)
    text = error.object[error.start : stop].decode("sloppy-windows-1252")
    invalid = error.end - error.start
    return text[:invalid] + ftfy.fix_encoding(text[invalid:]), stop


codecs.register_error(_INVALID_BYTES, _decode_invalid_bytes)


def _refuse_binary(sample: str) -> None:
    if len(_CONTROL.findall(sample)) > 1 + len(sample) // _CHARACTERS_PER_CONTROL:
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
