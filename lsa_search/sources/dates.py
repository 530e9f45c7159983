"""A document's own date, where it can be read in only one way."""

import re
from datetime import date

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAME = r"(?P<month>[a-z]{3})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_WEEKDAY = r"(?:[a-z]+,? +)?"
_SPELLINGS = [
    re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"),
    re.compile(r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?!\d)"),
    re.compile(rf"{_WEEKDAY}{_DAY}[ -]+{_NAME},?[ -]+{_YEAR}"),
    re.compile(rf"{_WEEKDAY}{_NAME} +{_DAY},? +{_YEAR}"),
    re.compile(rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.]{_YEAR}"),
    re.compile(rf"(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.]{_YEAR}"),
]


def unambiguous_date(text: str) -> str:
    """The date that `text` starts with as YYYY-MM-DD, or "" if it has none or two (01/02/2024)."""
    if not text:
        return ""
    start = text.strip()[:40].lower()
    readings = {_reading(found) for spelling in _SPELLINGS if (found := spelling.match(start))}
    readings.discard("")
    return readings.pop() if len(readings) == 1 else ""


def _reading(found: re.Match[str]) -> str:
    try:
        month = (
            int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"]) + 1
        )
        return date(int(found["year"]), month, int(found["day"])).isoformat()
    except ValueError:
        return ""
