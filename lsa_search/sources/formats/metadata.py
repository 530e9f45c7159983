"""The title, author and date that a file stores, in the terms of Dublin Core."""

from collections.abc import Iterable
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError

from lsa_search.sources.cleaning import one_line
from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.formats.outline import Properties
from lsa_search.sources.formats.package import Package

_PLACEHOLDER_TITLES = {"word document", "powerpoint presentation", "untitled", "unknown"}
# Programs write years such as 0101 and 1601 for "no date".
_EARLIEST_DATE = "1602"


def properties(titles: Iterable[str], authors: Iterable[str], dates: Iterable[str]) -> Properties:
    """The first real one of `titles`, all of `authors`, and the first of `dates` that is one."""
    real = (title for title in map(one_line, titles) if title.lower() not in _PLACEHOLDER_TITLES)
    return Properties(
        next(filter(None, real), ""),
        "; ".join(dict.fromkeys(filter(None, map(one_line, authors)))),
        next((date for date in map(unambiguous_date, dates) if date >= _EARLIEST_DATE), ""),
    )


def texts(root: Element, *tags: str) -> list[str]:
    """The texts of the elements with the first of `tags`, then of those with the second."""
    return [element.text for tag in tags for element in root.iter(tag) if element.text]


def office_properties(package: Package) -> Properties:
    """Those of an Office or OpenDocument file.

    The date is that of the last change: the date of creation is often its template's.
    """
    with suppress(ParseError):  # Damage here need not cost the text.
        root = package.optional_xml("meta.xml" if "meta.xml" in package else "docProps/core.xml")
        return properties(
            texts(root, "title"),
            texts(root, "initial-creator") or texts(root, "creator"),
            texts(root, "modified", "date", "created", "creation-date"),
        )
    return Properties()
