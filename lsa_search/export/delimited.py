"""The small tables of an experiment, such as its queries, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from lsa_search.sources.delimiters import DECLARED_DELIMITER, sniff_delimiter

_TITLE_ROWS = 10  # A header may stand this far down.
COMMENT = re.compile(r'^"?# .*', re.M)


class Row(NamedTuple):
    line: int
    cells: list[str]  # without white space around them, and without empty ones at the end


class LineError(Exception):
    """A fault in a file. Whoever knows the file's name turns it into a SourceError."""

    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line}: {fault}")


def read_rows(text: str, delimiters: str) -> tuple[list[Row], str]:
    """The rows that are neither empty nor `# comments`, and which of `delimiters` is in use."""
    text = COMMENT.sub("", text)
    delimiter = sniff_delimiter(text, delimiters)
    if declared := DECLARED_DELIMITER.match(text):
        text = "\n" + text[declared.end() :]
    rows = []
    for line, cells in _records(text, delimiter):
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, cells))
    return rows, delimiter


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of one line. Quotation marks that do not enclose a cell are just text."""
    try:
        return next(_reader([line], delimiter))
    except csv.Error:
        return line.split(delimiter)


def _reader(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter.isspace():  # Such files are seldom quoted, so a quotation mark joins no lines.
        yield from enumerate((split_line(line, delimiter) for line in text.split("\n")), 1)
        return
    records, number = _reader(io.StringIO(text), delimiter), 1
    try:
        for cells in records:
            yield number, cells
            number = records.line_num + 1
    except csv.Error as error:
        raise LineError(number, f"its quotation marks do not pair up ({error})") from None


def find_columns(names: Sequence[str], wanted: Sequence[Sequence[str]]) -> list[int] | None:
    """The place among `names` of each `wanted` column, or None if one is missing.

    A wanted column is a list of regular expressions for its name, the preferred one first.
    Case and punctuation do not count: `Query ID` and `query_id` both match `queryid`.
    """
    plain = [re.sub(r"[\W_]", "", name.lower()) for name in names]
    places: list[int] = []
    for patterns in wanted:
        found = [n for p in patterns for n, name in enumerate(plain) if re.fullmatch(p, name)]
        if not (found := [place for place in found if place not in places]):
            return None
        places.append(found[0])
    return places


class Header(NamedTuple):
    places: list[int]  # of the wanted columns
    width: int
    rows: list[Row]  # those below it, without its repeats


def find_header(rows: list[Row], wanted: Sequence[Sequence[str]]) -> Header | None:
    """The row that names the `wanted` columns, in any order and among any others."""
    for number, (_, cells) in enumerate(rows[:_TITLE_ROWS], 1):
        if places := find_columns(cells, wanted):
            return Header(places, len(cells), [row for row in rows[number:] if row.cells != cells])
    return None
