"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from lsa_search.schema import Document
from lsa_search.sources import credentials
from lsa_search.sources.dates import ANY_ORDER, Orders
from lsa_search.sources.formats import FORMATS_BY_NAME, Format, format_of
from lsa_search.sources.opening import open_content
from lsa_search.sources.reasons import ChangedWhileRead, Unreadable, describe, is_transient


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`text_field` and `id_field` each name a field of records, or several with commas."""

    text_field: str | None = None
    id_field: str | None = None
    pretagged: bool = False
    ocr: bool = False


class Header(NamedTuple):
    """What the start of a file of records tells, which each of its parts needs."""

    columns: tuple[str, ...]
    last_line: int  # of the columns' names; 0 if the table has none
    delimiter: str = ""
    date_orders: Orders = ANY_ORDER  # those that fit the first records
    doubt: str = ""  # a note on its line, if that may be data


class Fault(NamedTuple):
    """A record that cannot be indexed, or without a number a whole file.

    A `transient` fault may be gone at the next try. A `note` costs no document: it tells of
    something in one, such as a field, that was left out.
    """

    reason: str
    number: int = 0
    unit: str = "line"
    transient: bool = False
    note: bool = False


class Part(NamedTuple):
    """A whole file, or a run of whole records from one that starts at `line`.

    The run is the byte range `span`. A part brings its bytes as `data` where the file is
    compressed, was recoded, or has been read already. A part with a `fault` stands for a stretch
    that could not be read. An `attached` part is a whole file that exists only as `data`.
    """

    path: str
    name: str
    line: int = 1
    span: tuple[int, int] | None = None
    data: bytes | None = None
    header: Header | None = None
    fault: Fault | None = None
    attached: bool = False
    format: str = ""  # its name in the registry, where the file's name does not tell it
    named: bool = False  # The user named this very file as a source.
    scans: dict[int, Any] | None = None  # the pages that OCR has read already; see scans.py

    @property
    def kind(self) -> Format:
        return FORMATS_BY_NAME[self.format] if self.format else format_of(self.name)

    @property
    def reader(self) -> ModuleType:
        return import_module(f"lsa_search.sources.formats.{self.kind.reader}")

    @property
    def whole(self) -> bool:
        return self.span is None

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
                raise ChangedWhileRead("changed while it was being read")
            content.file.seek(start)
            return content.read(stop - start)


class Divider(NamedTuple):
    """How a file of records can be cut.

    `whole_records` gives the length of the whole records at the start of some bytes.
    `separator` begins with the line feed that ends a record, unless it stands between two of
    `quote`.
    """

    whole_records: Callable[[bytes], int]
    separator: bytes = b"\n"
    header: Header | None = None
    quote: bytes = b""


Findings = Iterator[Document | Fault]


def read_part(part: Part, options: ReadOptions) -> list[Document | Fault]:
    """Run the part's reader in this process. What it found before an error is kept."""
    if part.attached and credentials.is_credential_file(part.name):
        return [Fault(credentials.CREDENTIAL_FILE)]
    reader, name = part.reader, part.kind.name
    findings: list[Document | Fault] = []
    try:
        findings.extend(reader.read(part, options))
    except Exception as error:  # A parser can raise anything on a damaged file.
        findings.append(failure(part, describe(error), transient=is_transient(error)))
    # Naming a mailbox or a table as a source says nothing about a key in one of its records.
    keeps_keys = part.named and not part.kind.divisible
    checked: list[Document | Fault] = []
    for found in findings:
        if isinstance(found, Document):
            if not found.format:
                found = replace(found, format=name)
            if credentials.mentions_private_key(found.text) and not keeps_keys:
                checked += _without_keys(found)
                continue
        checked.append(found)
    return checked


def _without_keys(document: Document) -> Findings:
    text = credentials.without_private_keys(document.text)
    line = document.line if document.layout == "flow" else 0
    if text == document.text:
        yield document
    elif text.strip() or document.title:
        yield replace(document, text=text)
        yield Fault(credentials.PRIVATE_KEY_INSIDE, line, note=True)
    else:
        yield Fault(credentials.PRIVATE_KEY_FILE, line)


def failure(part: Part, reason: str, *, transient: bool = False) -> Fault:
    """The fault of a part as a whole."""
    where = "" if part.whole else f"the stretch from line {part.line} "
    return Fault(where + reason, transient=transient)
