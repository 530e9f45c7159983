"""Relevance judgements, in BEIR's or TREC's columns."""

from collections.abc import Collection, Container
from contextlib import suppress

from lsa_search.errors import SourceError
from lsa_search.export.delimited import Header, LineError, Row, find_header, read_rows
from lsa_search.export.escaping import unescape
from lsa_search.export.queries import QUERY_ID
from lsa_search.settings import Location
from lsa_search.sources.decoding import read_text
from lsa_search.sources.delimiters import DELIMITERS

Qrels = dict[str, dict[str, int]]  # query id -> document id -> grade

_COLUMNS = (
    (QUERY_ID, "q|query|topic|question"),
    ("(d|p|doc|document|corpus|passage)(id|no|number)", "d|p|doc|document|corpus|passage"),
    ("score|rel|relevance|relevant|relevancy|grade|label|judge?ment|rating",),
)


def read_qrels(path: Location) -> Qrels:
    """Lines of `query document grade` or `query 0 document grade`, with or without a header."""
    qrels: Qrels = {}
    try:
        rows, _ = read_rows(read_text(path), DELIMITERS + " ")
        if not rows or not (header := find_header(rows, _COLUMNS) or _usual_columns(rows)).rows:
            raise SourceError(f"{path} holds no judgements. Each line is: query document grade")
        for row in header.rows:
            query, document, grade = _judgement(row, header)
            if (earlier := qrels.setdefault(query, {}).setdefault(document, grade)) != grade:
                raise LineError(
                    row.line,
                    f'"{document}" already has the grade {earlier} for the query "{query}". '
                    "Keep one of the two lines",
                )
    except LineError as error:
        hint = "" if qrels else " A header, if there is one, names query-id, corpus-id and score."
        raise SourceError(f"{path}, {error}.{hint}") from None
    return qrels


def as_known(names: Collection[str], known: Container[str]) -> dict[str, str]:
    """The id that each of the judgements' `names` means.

    Names may be plain, or escaped as in a run. They are all read in the way that makes more of
    them `known`.
    """
    readings = {name: name for name in names}, {name: unescape(name) for name in names}
    return max(readings, key=lambda reading: sum(name in known for name in reading.values()))


def _words(cells: list[str]) -> list[str]:
    """Columns that are lined up with both tabs and spaces are split at both."""
    return " ".join(cells).split()


def _usual_columns(rows: list[Row]) -> Header:
    line, cells = rows[0]
    words = _words(cells)
    lined_up = len(cells) < 3 or (len(words) == 4 and words[1] in ("0", "Q0"))
    if (width := len(words if lined_up else cells)) not in (3, 4):
        raise LineError(line, 'expected "query document grade" or "query 0 document grade"')
    return Header([0, width - 2, width - 1], width, rows)


def _judgement(row: Row, header: Header) -> tuple[str, str, int]:
    line, cells = row
    if len(cells) != header.width and len(_words(cells)) == header.width:
        cells = _words(cells)
    if not max(header.places) < len(cells) <= header.width:
        raise LineError(line, f"expected {header.width} columns, but there are {len(cells)}")
    query, document, grade = (cells[place] for place in header.places)
    if not (query and document):
        raise LineError(line, "the id of the query or of the document is missing")
    with suppress(ValueError):  # Spreadsheets write 2 as 2.0 or 2,0.
        if (value := float(grade.replace(",", "."))).is_integer() and abs(value) < 1e9:
            return query, document, int(value)
    raise LineError(line, f'the grade "{grade[:40]}" is not a whole number')
