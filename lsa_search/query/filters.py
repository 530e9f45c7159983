"""Filters on a document's path, type, date and label."""

import re
import unicodedata
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import Any

import numpy as np

from lsa_search.contents import Contents
from lsa_search.corpus.columns import Strings
from lsa_search.errors import QueryError
from lsa_search.query.syntax import Filter

_SAME_TYPE = (
    {"mail", "email"},
    {"md", "markdown"},
    {"html", "htm"},
    {"txt", "text"},
    {"docx", "word"},
    {"jsonl", "ndjson"},
)
_DAY = r"\d{4}(?:-\d\d){0,2}"
_DATES = re.compile(rf"(?P<sign>[<>]=?|)(?P<day>{_DAY})|(?P<first>{_DAY})?\.\.(?P<last>{_DAY})?")


def passing(condition: Filter, contents: Contents) -> np.ndarray:
    """A mask of the documents that pass."""
    value, documents, files = _plain(condition.value), contents.corpus.documents, contents.files
    if condition.field == "date":
        first, end = _days(condition.value)
        return (first <= contents.dates) & (contents.dates < end)
    if condition.field == "label":
        return _where(documents.labels, value.__eq__)
    test = _type_test(value) if condition.field == "type" else _path_test(value)
    if not len(files):
        return _where(documents.ids, test)
    names = files.paths if PurePath(condition.value).is_absolute() else files.names
    return _where(names, test)[documents.files]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\\", "/")


def _where(column: Strings, test: Callable[[str], bool]) -> np.ndarray:
    return np.fromiter(map(test, map(_plain, column.tolist())), bool, len(column))


def _path_test(value: str) -> Callable[[str], bool]:
    if "*" in value or "?" in value:
        return lambda name: fnmatchcase(name, value) or fnmatchcase(name, f"*/{value}")
    return lambda name: value in name


def _type_test(value: str) -> Callable[[str], bool]:
    value = value.lstrip("*.")
    types = next((same for same in _SAME_TYPE if value in same), {value})
    endings = tuple(f".{name}" for name in ({"eml", "mbox"} if "mail" in types else types))
    return lambda name: name.endswith(endings) or name.removesuffix(".gz").endswith(endings)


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
