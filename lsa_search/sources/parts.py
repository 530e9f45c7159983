"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from lsa_search.schema import Document
from lsa_search.sources.decoding import Unreadable, describe, open_content
from lsa_search.sources.formats import format_of


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`text_field` and `id_field` each name a field of records, or several with commas."""

    text_field: str | None = None
    id_field: str | None = None
    pretagged: bool = False
    ocr: bool = False


class Header(NamedTuple):
    """The start of a table, which each of its parts needs."""

    delimiter: str
    columns: tuple[str, ...]
    last_line: int


class Fault(NamedTuple):
    """A record that cannot be indexed, or without a number a whole file."""

    reason: str
    number: int = 0
    unit: str = "line"


class Part(NamedTuple):
    """A whole file, or a run of whole records from one that starts at `line`.

    The run is the byte range `span` of the file, or `data` where the file is compressed or was
    recoded. A part with a `fault` stands for a stretch that could not be read. An `attached`
    part is a whole file that exists only as `data`.
    """

    path: str
    name: str
    line: int = 1
    span: tuple[int, int] | None = None
    data: bytes | None = None
    header: Header | None = None
    fault: Fault | None = None
    attached: bool = False

    @property
    def whole(self) -> bool:
        return self.attached or (self.span is None and self.data is None)

    def read_bytes(self) -> bytes:
        if self.data is not None:
            return self.data
        with open_content(self.path) as content:
            if self.span is None:
                if data := content.read_all():
                    return data
                raise Unreadable("is empty")
            start, stop = self.span
            if content.size < stop:
                raise Unreadable("changed while it was being read")
            content.file.seek(start)
            return content.read(stop - start)


class Divider(NamedTuple):
    """How a file of records can be cut.

    `whole_records` gives the length of the whole records at the start of some bytes.
    `separator` begins with the line feed that ends a record.
    """

    whole_records: Callable[[bytes], int]
    separator: bytes = b"\n"
    header: Header | None = None


Findings = Iterator[Document | Fault]


def read_part(part: Part, options: ReadOptions) -> list[Document | Fault]:
    """Run the part's reader in this process. What it found before an error is kept."""
    reader = import_module(f"lsa_search.sources.formats.{format_of(part.name).reader}")
    findings: list[Document | Fault] = []
    try:
        findings.extend(reader.read(part, options))
    except Exception as error:  # A parser can raise anything on a damaged file.
        findings.append(failure(part, describe(error)))
    return findings


def failure(part: Part, reason: str) -> Fault:
    """The fault of a part as a whole."""
    return Fault(reason if part.whole else f"the stretch from line {part.line} {reason}")
