"""Filters on a document's path, type and date, and on the fields of the schema."""

import fnmatch
import os
import re
import unicodedata
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from lsa_search.arrays.columns import Categories, Strings
from lsa_search.errors import QueryError
from lsa_search.reader.index_reader import IndexReader
from lsa_search.schema import FIELDS, Field
from lsa_search.search.query.syntax import Filter
from lsa_search.sources.formats import COMPRESSIONS, formats_called

_FIELD_OF_FILTER = {name: field for field in FIELDS for name in field.filters}
_ACCENTS = re.compile("[\u0300-\u036f]")
_DAY = r"\d{4}(?:-\d\d){0,2}"
_DATES = re.compile(rf"(?P<sign>[<>]=?|)(?P<day>{_DAY})|(?P<first>{_DAY})?\.\.(?P<last>{_DAY})?")


class _Folded(NamedTuple):
    """A column as one text without case or accents, so that one search covers all its rows."""

    text: str  # Each row has a zero character before and after it.
    ends: np.ndarray
    codes: np.ndarray | None  # for each document, its row; None where the rows are the documents

    def having(self, pattern: str) -> np.ndarray:
        """A mask of the documents whose row has a match of a regular expression."""
        places = [match.end() for match in re.finditer(pattern, self.text)]
        rows = np.zeros(len(self.ends), bool)
        rows[self.ends.searchsorted(places)] = True
        return rows if self.codes is None else rows[self.codes]


def _fold(reader: IndexReader, name: str) -> _Folded:
    """`name` is a field, or "names" or "paths" for the documents' files."""
    column: Strings | Categories
    if name not in ("names", "paths"):
        column = reader.corpus.fields[name]
    elif len(reader.files):
        column = Categories(getattr(reader.files, name), reader.corpus.documents.files)
    else:
        column = reader.corpus.fields["id"]
    values, codes = (column, None) if isinstance(column, Strings) else (column.values, column.codes)
    text = "\0" + _plain(str(values.data.data, "utf-8", "surrogatepass"))
    characters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return _Folded(text, np.flatnonzero(characters == 0)[1:], codes)


def _plain(text: str) -> str:
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return text.casefold().replace("\\", "/")


def passing(condition: Filter, reader: IndexReader) -> np.ndarray:
    """A mask of the documents that pass."""
    value = _plain(condition.value).replace("\0", "").strip()
    if not value:
        return np.zeros(reader.document_count, bool)
    if condition.field == "date":
        first, end = _days(value)
        return (first <= reader.dates) & (reader.dates < end)
    if condition.field == "type":
        return _of_type(value.lstrip("*."), reader)
    if condition.field == "path":
        return _in_path(value, PurePath(condition.value).is_absolute(), reader)
    return _in_field(_FIELD_OF_FILTER[condition.field], value, reader)


def _whole(text: str) -> str:
    return rf"\0{re.escape(text)}(?=\0)"


def _starting(word: str) -> str:
    """Looking behind after the word, and not before it, keeps the search for it fast."""
    return rf"{re.escape(word)}(?<![^\W_]{'.' * len(word)})"


def _in_field(field: Field, value: str, reader: IndexReader) -> np.ndarray:
    column = reader.derived(_fold, field.name)
    if field.match == "whole":
        return column.having(_whole(value))
    masks = []
    for word in value.split():
        ending = r"(?![^\W_])" if field.match == "words" else ""
        found = column.having(_starting(word) + ending)
        masks.append(found if found.any() else column.having(re.escape(word)))
    return np.logical_and.reduce(masks)


def _in_path(value: str, absolute: bool, reader: IndexReader) -> np.ndarray:
    """A folder or a file of that name if there is one, and otherwise any path with that text."""
    column = reader.derived(_fold, "paths" if absolute else "names")
    from_top = absolute or value.startswith("./")
    value = value.removeprefix("./")
    if value in ("", "."):
        return np.ones(reader.document_count, bool)
    start = r"\0" if from_top else r"[\0/]"
    if "*" in value or "?" in value:
        matches = re.compile(rf"{'' if from_top else '(?s:.*/)?'}{fnmatch.translate(value)}").match
        rows = np.array([bool(matches(name)) for name in column.text.split("\0")[1:-1]])
        return rows if column.codes is None else rows[column.codes]
    ending = "(?=/)" if value.endswith("/") else r"(?=[\0/])"
    named = column.having(start + re.escape(value.rstrip("/")) + ending)
    if not named.any() and from_top and not absolute:  # It may be relative to the working folder.
        return _in_path(_plain(str(PurePath(os.path.abspath(value)))), True, reader)  # noqa: PTH100
    if named.any() or from_top or value.endswith("/"):
        return named
    return column.having(re.escape(value))


def _of_type(value: str, reader: IndexReader) -> np.ndarray:
    """By the registry's names for formats, or by the extension of the file or the attachment."""
    compression = "|".join(map(re.escape, COMPRESSIONS))
    extension = rf"\.{re.escape(value)}(?:{compression})?(?=\0)"
    masks = [reader.derived(_fold, name).having(extension) for name in ("names", "attachment")]
    formats = reader.derived(_fold, "format")
    return np.logical_or.reduce(
        [*masks, *(formats.having(_whole(n)) for n in formats_called(value))]
    )


def _next(period: np.datetime64) -> np.datetime64:
    """The following year, month or day."""
    unit: Any = np.datetime_data(period.dtype)
    return period + np.timedelta64(1, unit)


def _days(value: str) -> tuple[np.datetime64, np.datetime64]:
    """The first day that passes, and the day after the last. A year or a month counts whole."""
    earliest, latest = np.datetime64("0001"), np.datetime64("9999")
    try:
        if not (match := _DATES.fullmatch(value)):
            raise ValueError(value)
        if not match["day"]:
            first, last = match["first"] or earliest, match["last"] or latest
            return np.datetime64(first), _next(np.datetime64(last))
        day = np.datetime64(match["day"])
    except ValueError:
        raise QueryError(
            f'"{value}" is no date. Write date:2024, date:2024-03-05, date:>=2024-03 or '
            "date:2023..2024."
        ) from None
    return {
        "": (day, _next(day)),
        ">": (_next(day), latest),
        ">=": (day, latest),
        "<": (earliest, day),
        "<=": (earliest, _next(day)),
    }[match["sign"]]
