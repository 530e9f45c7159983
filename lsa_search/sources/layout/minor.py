"""Tells contents pages, indexes and bibliographies from the text that they point to."""

import re

LEADER = "…"  # stands for a row of dots that leads to a page number

_LISTING = (
    r"(table of )?contents|list of (figures|tables|examples)|(\w+ ){0,4}ind(ex|ices)( of .*)?"
)
_BIBLIOGRAPHY = r"references?( cited)?|bibliography|(works|literature) cited|literature"
_NUMBER = r"((appendix|chapter) )?(\d+|[a-z]|[ivx]+)[.:]? +"
MINOR_HEADING = re.compile(
    rf"({_NUMBER})?(?:(?P<listing>{_LISTING})|(?P<bibliography>{_BIBLIOGRAPHY})):?", re.I
)
# A quick test, for every line: how the usual ones of those headings end.
MINOR_ENDINGS = ("ontents", "ONTENTS", "ndex", "NDEX", "ences", "ENCES", "graphy", "GRAPHY", "ited")
_CITATION = re.compile(r"(?:(?:19|20)\d\d\b|https?:).*")
_ENTRY = re.compile(r"(?:\d|\b[ivx]+)$", re.M)
_LED_ENTRY = re.compile(rf"{LEADER} ?(?:\d+|[ivx]+)$", re.M)
# The most characters between two citations, and between two entries of a list.
_CITATION_SPAN, _ENTRY_SPAN = 800, 300


def minor_length(heading: str, text: str) -> int:
    """How much of a section's text, from its start, is a list that points elsewhere.

    The heading alone is not enough: a manual may have chapters on indexes and on references.
    """
    named = MINOR_HEADING.fullmatch(heading)
    if not named:
        return _end_of_entries(_LED_ENTRY, text, _ENTRY_SPAN, fewest=5) if not heading else 0
    if named["bibliography"]:
        return _end_of_entries(_CITATION, text, _CITATION_SPAN, fewest=3)
    return _end_of_entries(_ENTRY, text, _ENTRY_SPAN, fewest=3)


def _end_of_entries(entry: re.Pattern[str], text: str, span: int, fewest: int) -> int:
    """The end of the first run of close entries. Under `fewest` count only if they fill `text`."""
    end = count = 0
    for found in entry.finditer(text):
        if found.start() - end > (span if count < 10 else 4 * span):
            break
        end, count = found.end(), count + 1
    if count and len(text) - end < span / 2:
        return len(text)
    return len(text) - len(text[end:].lstrip()) if count >= fewest else 0
