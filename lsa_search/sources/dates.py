"""A document's own date, where it can be read in only one way."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache

Orders = frozenset[str]
ANY_ORDER: Orders = frozenset({"dmy", "mdy", "ymd"})  # of day, month and year

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAME = r"(?P<month>[a-z]{3})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)(?![\d:])"
_WEEKDAY = r"(?:[a-z]+,? +)?"
_PLAIN_SPELLINGS = [
    re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"),
    re.compile(r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?!\d)"),
    re.compile(rf"{_WEEKDAY}{_DAY}[ -]+{_NAME},?[ -]+{_YEAR}"),
    re.compile(rf"{_WEEKDAY}{_NAME} +{_DAY},? +(?:\d\d:[\d:]+ +(?:[-+\w]+ +)?)?{_YEAR}"),
]
_SPELLINGS_BY_ORDER = {
    "dmy": re.compile(rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.]{_YEAR}"),
    "mdy": re.compile(rf"(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.]{_YEAR}"),
    "ymd": re.compile(r"(?P<year>\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"),
}
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?!\d)")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")  # seconds or milliseconds, 2001 to 2033
_FIRST_SHORT_YEAR = 1969  # as in POSIX


def unambiguous_date(text: str, orders: Orders = ANY_ORDER) -> str:
    """The date that `text` starts with as YYYY-MM-DD, or "" if it has none or two (01/02/2024).

    Of two readings, only those in one of `orders` count.
    """
    readings = _readings_of(text)
    dates = set(readings.values())
    if len(dates) > 1:
        dates = {readings[order] for order in orders & readings.keys()}
    return dates.pop() if len(dates) == 1 else ""


def orders_that_fit(column: Iterable[str]) -> Orders:
    """The orders in which every date of a `column` can be read."""
    return ANY_ORDER.intersection(*filter(None, map(_readings_of, set(column))))


def why_undated(text: str) -> str:
    """The note to give where `text` should have been a date, worded to follow a file's name."""
    cause = "can be read in two ways" if _readings_of(text) else "cannot be read"
    return f"has a date that {cause}, so the file's time stands in; write it as YYYY-MM-DD"


def _readings_of(text: str) -> dict[str, str]:
    """The date that `text` starts with as YYYY-MM-DD, for each order in which it is one."""
    start = text.strip()[:40].lower()
    day = _ISO_DAY.match(start)  # Without its time, it is far more often in the cache.
    return _readings(day[0] if day else start)


@lru_cache(maxsize=1 << 14)
def _readings(start: str) -> dict[str, str]:
    if found := _UNIX_TIME.fullmatch(start):
        return dict.fromkeys(
            ANY_ORDER, datetime.fromtimestamp(int(found[1]), UTC).date().isoformat()
        )
    for spelling in _PLAIN_SPELLINGS:
        if reading := _reading(spelling.match(start)):
            return dict.fromkeys(ANY_ORDER, reading)
    readings = {order: _reading(each.match(start)) for order, each in _SPELLINGS_BY_ORDER.items()}
    return {order: reading for order, reading in readings.items() if reading}


def _reading(found: re.Match[str] | None) -> str:
    if found:
        with suppress(ValueError):
            year, month = int(found["year"]), found["month"]
            if len(found["year"]) == 2:
                year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
            number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
            return date(year, number, int(found["day"])).isoformat()
    return ""
