"""CSV and TSV, as spreadsheets and scripts save them. A row is a record."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from lsa_search.sources import limits
from lsa_search.sources.decoding import Unreadable, decode
from lsa_search.sources.dividing import HEAD_BYTES, whole_lines
from lsa_search.sources.formats.records import choose_fields, is_usual_name, record_document
from lsa_search.sources.parts import Divider, Fault, Findings, Header, Part, ReadOptions

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.I)
_ROWS_TO_FIND_HEADER = 30


class _Row(NamedTuple):
    """Lines are counted from 0. A row whose quotes do not pair up has no cells."""

    start: int
    stop: int
    cells: list[str] | None


def find_divider(head: bytes, name: str, options: ReadOptions) -> Divider:
    header = _find_header(decode(head[: whole_lines(head) or None]), options)
    choose_fields(header.columns, options.text_field, options.id_field)  # To refuse only once.
    return Divider(partial(_whole_rows, header.delimiter), header=header)


def read(part: Part, options: ReadOptions) -> Findings:
    text = decode(part.read_bytes())
    if not text.strip():
        return
    header = part.header or _find_header(text[:HEAD_BYTES], options)
    fields = choose_fields(header.columns, options.text_field, options.id_field)
    width = len(header.columns)
    first_line = max(part.line, header.last_line + 1)
    for row in _rows(_lines(text)[first_line - part.line :], header.delimiter):
        line, cells = first_line + row.start, row.cells
        try:
            if cells is None:
                raise Unreadable("has a quotation mark that is not closed before its cell ends")
            if not _filled(cells) or tuple(cells) == header.columns:
                continue
            if width == 1:
                cells = [header.delimiter.join(cells)]
            if _filled(cells[width:]):
                raise Unreadable(f"has more cells than the header's {width}; quote its text")
            cells += [""] * (width - len(cells))
            yield record_document(cells, fields, part.name, line, format="table")
        except Unreadable as error:
            yield Fault(str(error), line)


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _rows(lines: list[str], delimiter: str, *, open_ended: bool = False) -> Iterator[_Row]:
    """The rows in `lines`. If `open_ended`, a last row that may go on is left out."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    start = furthest = 0
    while start < len(lines):
        offset = start
        remaining = map(lines.__getitem__, range(offset, len(lines)))
        reader = csv.reader(remaining, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield _Row(start, offset + reader.line_num, cells)
                start = offset + reader.line_num
        except csv.Error:
            reached = offset + reader.line_num
            if open_ended and reached == len(lines):
                return
            yield _Row(start, start + 1, _unquoted_cells(lines[start], delimiter))
            # The lines that a stray quote swallowed are read again, but no line a third time.
            if start < furthest:
                for lost in range(start + 1, min(furthest, reached)):
                    yield _Row(lost, lost + 1, _unquoted_cells(lines[lost], delimiter))
                start = max(start, min(furthest, reached) - 1)
            start, furthest = start + 1, max(furthest, reached)


def _unquoted_cells(line: str, delimiter: str) -> list[str] | None:
    """Programs that write tab-separated text often give quotation marks no meaning."""
    return line.rstrip("\r\n").split("\t") if delimiter == "\t" else None


def _whole_rows(delimiter: str, data: bytes) -> int:
    # Latin-1 keeps one character for each byte, and quotes and delimiters are ASCII.
    lines = _lines(data[: whole_lines(data)].decode("latin-1"))
    stop = max((row.stop for row in _rows(lines, delimiter, open_ended=True)), default=0)
    return sum(map(len, lines[:stop]))


def _find_header(text: str, options: ReadOptions) -> Header:
    """The row and delimiter that give the most known names; failing that, the first full row."""
    declared = _DECLARED_DELIMITER.match(text)
    lines = _lines(text)
    if declared:
        lines[0] = "\n"
    candidates = [
        candidate
        for delimiter in (declared[1] if declared else _DELIMITERS)
        for candidate in _possible_headers(lines, delimiter, options)
    ]
    if not candidates:
        raise Unreadable("has no header row")
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _possible_headers(
    lines: list[str], delimiter: str, options: ReadOptions
) -> Iterator[tuple[tuple[int, int], Header]]:
    filled = (
        (row, row.cells) for row in _rows(lines, delimiter) if row.cells and _filled(row.cells)
    )
    rows = list(islice(filled, _ROWS_TO_FIND_HEADER))
    widths = Counter(_filled(cells) for _, cells in rows)
    usual_width = max(widths, key=lambda width: (widths[width], width), default=0)
    in_table = False
    for row, cells in rows:
        known = sum(is_usual_name(cell, options) for cell in set(cells) if len(cell) < 200)
        full = _filled(cells) >= usual_width
        # Below the first full row, one cell that says "comment" is data, not a name.
        if known > 1 or (not in_table and (known or full)):
            yield (known, _filled(cells) * full), Header(delimiter, tuple(cells), row.stop)
        in_table |= full


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell and not cell.isspace())
