"""Cuts a large file of records into parts that can be read independently."""

import codecs
import re
from collections.abc import Iterator

from lsa_search.sources import limits
from lsa_search.sources.opening import Content, open_content
from lsa_search.sources.parts import Divider, Fault, Part, ReadOptions
from lsa_search.sources.reasons import describe, is_transient

HEAD_BYTES = limits.MB


def divide(whole: Part, options: ReadOptions, size: int) -> Iterator[tuple[Part, int]]:
    """Parts of about `size` bytes, each with how far into the file on disk it reaches.

    The last part stands for all the rest of the file, whatever its reach.
    """
    reader = whole.reader
    try:
        with open_content(whole.path) as content:
            window = _Window(content)
            window.fill(HEAD_BYTES)
            divider = reader.find_divider(window.data[:HEAD_BYTES], whole.name, options)
            if divider is None:
                yield whole, 0
            else:
                yield from _parts(whole._replace(header=divider.header), window, divider, size)
    except Exception as error:
        yield whole._replace(fault=Fault(describe(error), transient=is_transient(error))), 0


def whole_lines(data: bytes) -> int:
    # A carriage return at the very end may be half of a CRLF.
    return data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1


def _count_lines(data: bytes, stop: int) -> int:
    # `replace` finds a rare byte several times faster than `count` does.
    count = len(data) - len(data.replace(b"\n", b"")) - data.count(b"\n", stop)
    if data.find(b"\r", 0, stop) >= 0:
        count += data.count(b"\r", 0, stop) - data.count(b"\r\n", 0, stop)
    return count


class _Window:
    """The bytes of a file that have been read and not yet handed out.

    UTF-16 is recoded to UTF-8, because it cannot be cut at the byte of a line feed.
    """

    def __init__(self, content: Content):
        self.data = b""
        self.offset = 0
        self.line = 1
        self.ended = False
        self.error: Exception | None = None
        self._content = content
        self._blocks = self._read_blocks()
        self._recoded = False

    @property
    def verbatim(self) -> bool:
        """Whether offsets here are offsets in the file."""
        return not (self._content.compressed or self._recoded)

    @property
    def reach(self) -> int:
        return self.offset if self.verbatim else self._content.file.tell()

    def fill(self, size: int) -> None:
        blocks, length = [self.data], len(self.data)
        while length < size and not self.ended:
            try:
                blocks.append(next(self._blocks))
                length += len(blocks[-1])
            except StopIteration:
                self.ended = True
            except Exception as error:
                self.ended, self.error = True, error
        self.data = b"".join(blocks)

    def advance(self, length: int) -> None:
        self.line += _count_lines(self.data, length)
        self.offset += length
        self.data = self.data[length:]

    def skip_record(self, separator: bytes) -> None:
        while (end := self.data.find(separator)) < 0 and not self.ended:
            self.advance(max(0, len(self.data) - len(separator)))
            self.fill(limits.MB)
        self.advance(end + 1 if end >= 0 else len(self.data))

    def skip_quoted_record(self, quote: bytes) -> None:
        """Skip to the first line end that stands outside a pair of `quote`s."""
        quoted = False
        while self.data:
            for mark in re.finditer(rb"[\n%s]" % quote, self.data):
                if mark[0] == quote:
                    quoted = not quoted
                elif not quoted:
                    self.advance(mark.end())
                    return
            self.advance(len(self.data))
            self.fill(limits.MB)

    def _read_blocks(self) -> Iterator[bytes]:
        block = self._content.read(limits.MB // 4)
        self._recoded = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        decoder = codecs.getincrementaldecoder("utf-16")("replace")
        while block:
            yield decoder.decode(block).encode() if self._recoded else block
            block = self._content.read(limits.MB // 4)


def _parts(whole: Part, window: _Window, divider: Divider, size: int) -> Iterator[tuple[Part, int]]:
    wanted = size = min(size, limits.RECORD_BYTES)
    while True:
        window.fill(wanted + 1)
        part = whole._replace(line=window.line)
        if window.ended and not window.error and len(window.data) <= wanted:
            length = len(window.data)
        else:
            length = divider.whole_records(window.data[:wanted])
        if length:
            data = None if window.verbatim else window.data[:length]
            part = part._replace(span=(window.offset, window.offset + length), data=data)
            window.advance(length)
        elif len(window.data) <= wanted:
            break
        elif wanted < limits.RECORD_BYTES:
            wanted = min(2 * wanted, limits.RECORD_BYTES)  # Doubling keeps the search linear.
            continue
        else:
            reason = f"is over the limit of {limits.RECORD_BYTES // limits.MB} MB for a record"
            if divider.quote:
                window.skip_quoted_record(divider.quote)
                if window.line > part.line + 1:
                    reason += (
                        f", or leaves a quotation open; nothing before line {window.line} is read"
                    )
            else:
                window.skip_record(divider.separator)
            part = part._replace(fault=Fault(reason, part.line))
        yield part, window.reach
        wanted = size
    if window.error:
        unread = f"; nothing from line {window.line} on was read" if window.offset else ""
        fault = Fault(describe(window.error) + unread, transient=is_transient(window.error))
        yield whole._replace(fault=fault), window.reach
    elif not window.offset:
        yield whole, window.reach
