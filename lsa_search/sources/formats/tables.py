"""CSV and TSV, as spreadsheets and scripts save them. A row is a record."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from itertools import islice

from lsa_search.sources import limits
from lsa_search.sources.decoding import decode
from lsa_search.sources.delimiters import DECLARED_DELIMITER, sniff_delimiter
from lsa_search.sources.dividing import HEAD_BYTES, whole_lines
from lsa_search.sources.formats.fields import is_text_name, is_usual_name
from lsa_search.sources.formats.records import check_for_prose, date_orders
from lsa_search.sources.formats.rows import Row, find_header, read_rows, records_of
from lsa_search.sources.parts import Divider, Findings, Header, Part, ReadOptions

_NO_DELIMITER = "\x1f"  # for a table of one column
_ROWS_TO_LOOK_AHEAD = 20


def find_divider(head: bytes, name: str, options: ReadOptions) -> Divider:
    text = decode(head[: whole_lines(head) or None])
    header = _checked_header(text, options)
    rows = _rows(_lines(text), header.delimiter, len(header.columns))
    header = header._replace(date_orders=date_orders(records_of(rows, header)))
    quote = b"" if header.delimiter == "\t" and '"' not in text else b'"'
    return Divider(partial(_whole_rows, header), header=header, quote=quote)


def read(part: Part, options: ReadOptions) -> Findings:
    text = decode(part.read_bytes())
    if text.strip():
        header = part.header or _checked_header(text[:HEAD_BYTES], options)
        rows = _rows(_lines(text), header.delimiter, len(header.columns), part.line)
        yield from read_rows(rows, header, part, options)


def _checked_header(text: str, options: ReadOptions) -> Header:
    """The header in the start of a table. Raises Unreadable if the table has nothing to index."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    lines, delimiter = _lines(text), sniff_delimiter(text)
    if declared := DECLARED_DELIMITER.match(text):
        lines[0] = "\n"
    header = find_header(_rows(lines, delimiter), options)._replace(delimiter=delimiter)
    if not any(is_usual_name(name, options) for name in header.columns) or len(header.columns) == 1:
        # In a single column of prose, commas are no delimiters.
        single = find_header(_rows(lines, _NO_DELIMITER), options)
        above = single.last_line <= (header.last_line or single.last_line)
        next_line = "".join(lines[single.last_line : single.last_line + 1])
        if len(header.columns) == 1 or (
            above and is_text_name(single.columns[0], options) and next_line.strip()
        ):
            header = single._replace(delimiter=_NO_DELIMITER)
    header = header._replace(last_line=max(header.last_line, bool(declared)))
    rows = _rows(lines, header.delimiter, len(header.columns))
    check_for_prose(
        header.columns, (row.cells for row in rows if row.first > header.last_line), options
    )
    return header


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _rows(
    lines: list[str], delimiter: str, width: int = 0, first: int = 1, *, open_ended: bool = False
) -> Iterator[Row]:
    """The rows in `lines`, numbered from `first`, of a table of `width` columns if that is known.

    If `open_ended`, a last row that may go on is left out.
    """
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))

    def unquoted_row(line: int) -> Row:
        return Row(first + line, first + line, _unquoted_cells(lines[line], delimiter))

    # After a quoting error, a new reader starts on the next line. `furthest` is how far any failed
    # reader has come.
    start = furthest = 0
    while start < len(lines):
        offset = start
        remaining = map(lines.__getitem__, range(offset, len(lines)))
        reader = csv.reader(remaining, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                stop = offset + reader.line_num
                joined = stop > start + 1 or len(cells) < width
                if joined and delimiter == "\t" and _are_unquoted_rows(lines, start, stop, width):
                    yield from map(unquoted_row, range(start, stop))
                else:
                    yield Row(first + start, first + stop - 1, cells)
                start = stop
        except csv.Error:
            reached = offset + reader.line_num
            may_go_on = open_ended and reached == len(lines)
            if may_go_on and not (
                delimiter == "\t"
                and reached > start + 1
                and _are_unquoted_rows(lines, start, reached, width)
            ):
                return
            yield unquoted_row(start)
            # The lines that a stray quote swallowed are read again, but no line a third time.
            if start < furthest:
                yield from map(unquoted_row, range(start + 1, min(furthest, reached)))
                start = max(start, min(furthest, reached) - 1)
            start, furthest = start + 1, max(furthest, reached)


def _are_unquoted_rows(lines: list[str], start: int, stop: int, width: int) -> bool:
    """Whether lines that quotation marks would join are whole tab-separated rows by themselves."""

    def is_whole(line: str) -> bool:
        return line.count("\t") == width - 1 > 0

    following = islice(map(lines.__getitem__, range(start + 1, stop)), _ROWS_TO_LOOK_AHEAD)
    second = next(filter(str.strip, following), lines[start])
    return is_whole(lines[start]) and (
        stop == start + 1
        or is_whole(lines[stop - 1])
        or (second is not lines[start] and is_whole(second))
    )


def _unquoted_cells(line: str, delimiter: str) -> list[str] | None:
    """The cells of `line` with quotes as plain characters, or None if they cannot be that.

    Programs that write tab-separated text or one column often give quotes no meaning.
    """
    return line.rstrip("\r\n").split(delimiter) if delimiter in ("\t", _NO_DELIMITER) else None


def _whole_rows(header: Header, data: bytes) -> int:
    """The length of the whole rows at the start of `data`."""
    # Latin-1 keeps one character for each byte, and quotes and delimiters are ASCII.
    data = data[: whole_lines(data)]
    if b'"' not in data:
        return len(data)
    lines = _lines(data.decode("latin-1"))
    rows = _rows(lines, header.delimiter, len(header.columns), open_ended=True)
    return sum(map(len, lines[: max((row.last for row in rows), default=0)]))
