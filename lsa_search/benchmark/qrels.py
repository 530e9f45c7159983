"""Relevance judgements, in BEIR's or TREC's columns."""

import csv
import os
import re
from contextlib import suppress
from typing import NamedTuple

from lsa_search.errors import SourceError
from lsa_search.export.trec import run_id
from lsa_search.sources.decoding import read_text

Qrels = dict[str, dict[str, int]]  # query id -> document id -> grade; ids as a run has them

_QUERY_NAME = re.compile(r"(q|query|topic|question)(id|no|number)?")
_DOCUMENT_NAME = re.compile(r"(d|p|doc|document|corpus|passage)(id|no|number)?")
_GRADE_NAME = re.compile(r"score|rel|relevance|relevant|relevancy|grade|label|judge?ment|rating")
_SEPARATORS = "\t;,| "
_TITLE_LINES = 10  # A header may stand this far down.


class _Layout(NamedTuple):
    separator: str
    width: int
    query: int
    document: int
    grade: int


def read_qrels(path: str | os.PathLike[str]) -> Qrels:
    """Lines of `query document grade` or `query 0 document grade`, with or without a header."""
    lines = [
        (number, line)
        for number, line in enumerate(read_text(path).split("\n"), 1)
        if line.strip(_SEPARATORS + '"\xa0') and not line.startswith(("# ", "sep="))
    ]
    qrels: Qrels = {}
    number = 0
    try:
        layout = None
        for place, (number, line) in enumerate(lines[:_TITLE_LINES], 1):  # noqa: B007
            if layout := _named_layout(line):
                lines = [each for each in lines[place:] if each[1] != line]
                break
        for number, line in lines:  # noqa: B007 (the error below names the line)
            layout = layout or _usual_layout(line)
            query, document, grade = _judgement(line, layout)
            if (earlier := qrels.setdefault(query, {}).setdefault(document, grade)) != grade:
                raise ValueError(
                    f'"{document}" already has the grade {earlier} for the query "{query}". '
                    "Keep one of the two lines"
                )
    except (ValueError, csv.Error) as error:
        hint = "" if qrels else " A header, if there is one, names query-id, corpus-id and score."
        raise SourceError(f"{path}, line {number}: {error}.{hint}") from None
    if not qrels:
        raise SourceError(f"{path} holds no judgements. Each line is: query document grade")
    return qrels


def _fields(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    while fields and not fields[-1].strip():
        fields.pop()
    return [field.strip() for field in fields]


def _named_layout(line: str) -> _Layout | None:
    """The columns that a header names, in any order and among any others."""
    for separator in _SEPARATORS:
        names = [re.sub(r"[\W_]", "", name.lower()) for name in _fields(line, separator)]
        places = [
            next((place for place, name in enumerate(names) if pattern.fullmatch(name)), -1)
            for pattern in (_QUERY_NAME, _DOCUMENT_NAME, _GRADE_NAME)
        ]
        if -1 not in places:
            return _Layout(separator, len(names), *places)
    return None


def _usual_layout(line: str) -> _Layout:
    for separator in _SEPARATORS:
        fields = _fields(line, separator)
        if (width := len(fields)) in (3, 4):
            # Columns that are lined up with tabs and spaces are split at both.
            lined_up = separator == "\t" and width == 3 and fields[0].split()[1:] in (["0"], ["Q0"])
            if not lined_up and all(fields):
                return _Layout(separator, width, 0, width - 2, width - 1)
    raise ValueError('expected "query document grade" or "query 0 document grade"')


def _judgement(line: str, layout: _Layout) -> tuple[str, str, int]:
    fields = _fields(line, layout.separator)
    if len(fields) != layout.width and len(line.split()) == layout.width:
        fields = line.split()
    if not max(layout[2:]) < len(fields) <= layout.width:
        raise ValueError(f"expected {layout.width} columns, but there are {len(fields)}")
    query, document, grade = fields[layout.query], fields[layout.document], fields[layout.grade]
    if not (query and document):
        raise ValueError("the id of the query or of the document is missing")
    return run_id(query), run_id(document), _whole_number(grade)


def _whole_number(grade: str) -> int:
    with suppress(ValueError):  # Spreadsheets write 2 as 2.0 or 2,0.
        if (value := float(grade.replace(",", "."))).is_integer() and abs(value) < 1e9:
            return int(value)
    raise ValueError(f'the grade "{grade[:40]}" is not a whole number')
