"""From a table's rows of strings to documents: finds the header, and makes each row a record."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from lsa_search.sources.formats.fields import is_usual_name
from lsa_search.sources.formats.records import Record, holds_prose, read_records
from lsa_search.sources.parts import Fault, Findings, Header, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable

_ROWS_TO_FIND_HEADER = 30
_LONGEST_NAME = 200
_WORDS_IN_A_NAME = 4
_NUMBER = re.compile(r"(?!\s*(?:19|20)\d\d\s*$)\W{0,3}\d[-+\d\s.,:/%TZ]*")  # A year may be a name.


class Row(NamedTuple):
    first: int  # its line or row number, from 1
    last: int  # the same, unless a cell has several lines
    cells: list[str] | None  # None where its quotation marks do not pair up


def find_header(rows: Iterable[Row], options: ReadOptions) -> Header:
    """The row that names the columns, among the first `rows`. Without one, they are numbered."""
    filled = ((row, row.cells) for row in rows if row.cells and count_filled(row.cells))
    sample = list(islice(filled, _ROWS_TO_FIND_HEADER))
    if not sample:
        raise Unreadable("has no header row")
    widths = Counter(_width(cells) for _, cells in sample)
    usual_width = max(widths, key=lambda width: (widths[width], width))
    # The header is the candidate with the most usual names, such as "id" and "text". A full row is
    # one of the usual width: a title above the table is not.
    best, most_known, rows_above = None, -1, 0
    full_rows = previous_line = 0
    for row, cells in sample:
        known = sum(
            is_usual_name(cell, options) for cell in set(cells) if len(cell) < _LONGEST_NAME
        )
        width = _width(cells)
        full = width >= usual_width and (count_filled(cells) > 1 or usual_width == 1)
        after_gap = row.first > previous_line + 1
        previous_line = row.last
        if not full_rows:
            fits = (full or known > 1) and _may_be_names(cells, known)
        else:
            # A row of data can say "comment" and "title" too, so this one has to be a clear case.
            clear = 2 * known > count_filled(cells) > 1 and not any(map(_is_long, cells))
            may_start_table = after_gap or (most_known <= 0 and full_rows <= 3)
            fits = clear and may_start_table and _may_be_names(cells, 0)
        if fits and known > most_known:
            best, most_known, rows_above = Header(tuple(cells), row.last), known, full_rows
        full_rows += full
    if best is None:
        widest = max(len(cells) for _, cells in sample)
        return Header(tuple(f"column {number + 1}" for number in range(widest)), 0)
    if rows_above > 1 or not most_known:
        above = ", and nothing above it is indexed" if rows_above else ""
        return best._replace(doubt=f"is taken for the names of the columns{above}")
    return best


def read_rows(
    rows: Iterable[Row], header: Header, part: Part, options: ReadOptions, *, unit: str = "line"
) -> Findings:
    """A document for each of the `rows` of `part` below `header`. `unit` is what they count."""
    findings = read_records(records_of(rows, header, unit), part, options, unit=unit)
    doubts = [Fault(header.doubt, header.last_line, unit, note=True)] if header.doubt else []
    return chain(findings, doubts)


def records_of(rows: Iterable[Row], header: Header, unit: str = "line") -> Iterator[Record | Fault]:
    """The `rows` below `header`, without empty ones and repeats of the header."""
    columns, width, repeat = header.columns, len(header.columns), list(header.columns)
    for first, _, cells in rows:
        if first <= header.last_line or cells == repeat:
            continue
        if cells is None:
            yield Fault("has a quotation mark that is not closed before its cell ends", first, unit)
        elif len(cells) > width and count_filled(cells[width:]):
            yield Fault(f"has more cells than the header's {width}; quote its text", first, unit)
        elif any(map(str.strip, cells)):
            yield first, columns, cells + [""] * (width - len(cells))


def count_filled(cells: Sequence[str]) -> int:
    """How many of `cells` hold more than white space."""
    return sum(1 for cell in cells if cell and not cell.isspace())


def _width(cells: list[str]) -> int:
    """How far a row's last filled cell reaches."""
    return max(number for number, cell in enumerate(cells, 1) if cell.strip())


def _may_be_names(cells: list[str], known: int) -> bool:
    """Whether `cells`, of which `known` are usual names, could name columns."""
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells if len(cell) < _LONGEST_NAME)
    if numbers:
        return known > 1 or (known == 1 and numbers > 1 and is_usual_name(cells[0], ReadOptions()))
    # A form's columns are named by its questions.
    return bool(known) or not any(_is_long(cell) and cell.strip()[-1] != "?" for cell in cells)


def _is_long(cell: str) -> bool:
    """Whether `cell` is a sentence, or has too many words for a name."""
    words = cell.split(maxsplit=_WORDS_IN_A_NAME)
    return len(words) > _WORDS_IN_A_NAME or (
        cell.rstrip().endswith(".") and len(words) > 2 and holds_prose(cell)
    )
