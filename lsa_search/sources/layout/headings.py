"""Finds the headings of a page: those that an outline names, and those that look like one."""

import re
from itertools import product
from typing import NamedTuple

from lsa_search.sources.layout.lines import LARGER, SHORT_LINE, SMALLER, Lines, full_length
from lsa_search.sources.layout.minor import LEADER, MINOR_ENDINGS, MINOR_HEADING

_MOST_LINES = 4
_SPACE_ABOVE = 1.45  # in sizes of the body's type, from baseline to baseline
_PROSE = 65  # A line of more characters than this is seldom a heading.
_NUMBER = r"(?:\d{1,2}|[A-Z](?=\.)|[IVX]{1,4}(?=\.))(?:\.\d{1,2})*\.?"
_CHAPTER = r"(?:chapter|part|appendix|section|annex) ?(?:\d+|[ivx]+|[a-z])\b"
_NUMBERED = re.compile(rf"(?:{_NUMBER}|[A-Z]|(?i:{_CHAPTER})[.:]?) +(?=\S)")
_SUBHEADING = re.compile(rf"{_NUMBER} +[A-Z]")
_CHAPTER_LINE = re.compile(rf"{_CHAPTER}|\d{{1,2}}(\.\d+)*\.?", re.I)
_LIKE_HEADING = re.compile(rf"{_NUMBER} +[^\W\d].{{2,90}}|[A-Z].{{2,70}}")
# A sentence, an entry in a list of contents, a formula or a caption.
_UNLIKE_HEADING = re.compile(r"[.,;]$|[=<>{}|…]|^(Figure|Fig\.|Table) \d|\d,? \d|[a-z]{4}\. [A-Z]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class Heading(NamedTuple):
    """The lines that print a heading. If there are none, it has its `label` from the outline."""

    lines: range
    label: str = ""
    level: int = 0
    size: float = 0
    bold: bool = False
    numbered: bool = False


class Bookmark(NamedTuple):
    """An entry of the outline. `top` is how high on its page it points."""

    title: str
    level: int
    top: float


def find_bookmark(lines: Lines, bookmark: Bookmark) -> Heading | None:
    """The lines that print a bookmark's title: the first at or below the place it points to."""
    texts, wanted = lines.texts, _spellings(bookmark.title)
    opening = _NOT_ALPHANUMERIC.sub(" ", _without_number(bookmark.title)).strip()[:4]
    prefix = opening.partition(" ")[0].lower()
    likely = (line for line, text in enumerate(texts) if prefix in text[:30].lower())
    matches = [found for line in likely if (found := _lines_with_title(texts, line, wanted))]
    if not matches:
        return None

    def distance(found: range) -> float:
        # Some programs point at the baseline or just below it, and most well above it.
        below = bookmark.top - lines.baseline(found.start)
        return below if below >= 0 else -4 * below

    found = min(matches, key=distance) if len(matches) > 1 else matches[0]
    runs_on = wanted.isdisjoint(_spellings(" ".join(texts[found.start : found.stop])))
    if runs_on and len(texts[found[-1]]) > max(_PROSE, SHORT_LINE * full_length(texts)):
        return Heading(range(found.start, found.start), bookmark.title, bookmark.level)
    return Heading(_with_chapter_line(lines, found), bookmark.title, bookmark.level)


def place_bookmark(lines: Lines, bookmark: Bookmark) -> Heading:
    """Where a bookmark points whose title the page does not print."""
    count = len(lines.texts) if any(lines.texts) else 0
    below = (n for n in range(count) if lines.texts[n] and lines.baseline(n) <= bookmark.top)
    line = max(below, key=lines.baseline, default=count)
    return Heading(range(line, line), bookmark.title, bookmark.level)


def _lines_with_title(texts: list[str], start: int, titles: set[str]) -> range | None:
    """The lines from `start` that begin with one of the titles, if they do."""
    for printed, wanted in product(_spellings(texts[start]), titles):
        stop = start + 1
        while wanted.startswith(printed) and printed != wanted:
            if stop == min(len(texts), start + _MOST_LINES):
                break
            printed, stop = printed + _letters(texts[stop]), stop + 1
        if printed.startswith(wanted):
            return range(start, stop)
    return None


def _spellings(text: str) -> set[str]:
    """An outline and a page may differ in punctuation, in case, and in numbering a heading."""
    return {_letters(text), _letters(_without_number(text))} - {""}


def _without_number(text: str) -> str:
    return text[number.end() :] if (number := _NUMBERED.match(text)) else text


def _letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).lower()


def _with_chapter_line(lines: Lines, heading: range) -> range:
    """Extend a heading to a line such as "Chapter 3" above it."""
    above = heading.start - 1
    if above < 0 or not _CHAPTER_LINE.fullmatch(lines.texts[above]):
        return heading
    is_page_number = lines.texts[above].isdigit() and lines.size(above) < lines.size(heading.start)
    return heading if is_page_number else range(above, heading.stop)


def printed_headings(lines: Lines, body_size: float, *, only_minor: bool) -> list[Heading]:
    """The lines that may be headings. `stands_out` decides, once all the pages are known."""
    texts = lines.texts
    if only_minor:  # Outlines often leave out the contents and the references.
        likely = [n for n, text in enumerate(texts) if text.endswith(MINOR_ENDINGS)]
        likely = [n for n in likely if MINOR_HEADING.fullmatch(texts[n])]
    else:
        likely = [n for n, text in enumerate(texts) if _LIKE_HEADING.fullmatch(text)]
        likely = [n for n in likely if not _UNLIKE_HEADING.search(texts[n])]
        if likely and ("Contents" in texts or LEADER in "".join(texts)):
            likely = [n for n in likely if not texts[n][-1].isdigit()]
    headings: list[Heading] = []
    for start in likely:
        is_free = not headings or start >= headings[-1].lines.stop
        if is_free and (heading := _heading_at(lines, start, body_size)):
            headings.append(heading)
    return headings


def _heading_at(lines: Lines, start: int, body_size: float) -> Heading | None:
    """A heading has white space above it, and text below it."""
    texts, stop = lines.texts, start + 1
    if stop == len(texts):
        return None
    if start and abs(lines.baseline(start - 1) - lines.baseline(start)) < _SPACE_ABOVE * body_size:
        return None
    size, bold = lines.size(start), lines.is_bold(start)
    if size < SMALLER * body_size:
        return None
    while stop < len(texts) - 1 and _continues(lines, stop, size, bold):
        if (stop := stop + 1) - start == _MOST_LINES:
            return None
    numbered = bool(_NUMBERED.match(texts[start]) or _CHAPTER_LINE.fullmatch(texts[start]))
    if (
        numbered
        or start < 2
        or MINOR_HEADING.fullmatch(texts[start])
        or _is_text_below_heading(lines, stop, size)
    ):
        return Heading(range(start, stop), size=size, bold=bold, numbered=numbered)
    return None


def _is_text_below_heading(lines: Lines, line: int, size: float) -> bool:
    """Whether `line` is prose or a subheading close below the line before. A label is not."""
    text = lines.texts[line]
    if not _SUBHEADING.match(text) and len(text) < max(40, 0.6 * full_length(lines.texts)):
        return False
    return 0 < lines.baseline(line - 1) - lines.baseline(line) < 4 * size


def _continues(lines: Lines, line: int, size: float, bold: bool) -> bool:
    if _CHAPTER_LINE.fullmatch(lines.texts[line - 1]):
        return lines.size(line) >= SMALLER * size
    return (
        abs(lines.size(line) - size) < 0.04 * size
        and lines.is_bold(line) == bold
        and 0 <= lines.baseline(line - 1) - lines.baseline(line) < 1.5 * size
    )


def stands_out(heading: Heading, body_size: float, *, outlined: bool) -> bool:
    """Whether a line is large or bold enough. If the PDF has an outline, bold is not enough."""
    if heading.size >= LARGER * body_size:
        return True
    return heading.bold and heading.size >= SMALLER * body_size and not outlined
