"""What interrupts the text between two pages: running headers, page numbers and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from lsa_search.sources.layout.lines import BLOCK_GAP, LARGER, SMALLER, Lines

_DEPTH = 3  # A header or a footer has at most this many lines.
_LONGEST = 160
_NEIGHBOURS = (-2, -1, 1, 2)  # Left and right pages may have different headers.
_MANY_PAGES = 6
_BAND_POINTS = 4  # Baselines this close are at the same height.

_NUMBER = r"(\d{1,5}|(?=[ivxl])l?x{0,3}(?:i[xv]|v?i{0,3}))"
_PAGE = r"(?:(?:page|p\.|seite|slide) ?)"
_ONLY_NUMBER = re.compile(rf"\W*{_PAGE}?{_NUMBER}(?: ?(?:of|von|/) ?\d+)?\W*")
_NUMBER_IN_LINE = re.compile(
    rf"(?:^|\b{_PAGE}){_NUMBER}(?!\S)|(?<!\S){_NUMBER}(?: ?(?:of|/) ?\d+)?$"
)
# Footnotes and serial numbers may go up with the pages too.
_OTHER_NUMBER = re.compile(r"\.$|(?:invoice|order|receipt|number|no\.|\bid|[:#]) ?\d+$")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_FOOTNOTE = re.compile(r"(?:\d{1,3}|[*∗†‡§¶])(?: ?[^\W\d]|$)")


class EdgeLine(NamedTuple):
    line: int
    text: str
    baseline: float
    size: float
    apart: bool  # White space separates it, or its block, from the body.


def edge_lines(lines: Lines, body_size: float) -> list[list[EdgeLine]]:
    """The lines at the top and at the bottom of a page, each from the edge inwards.

    Programs draw a header and a footer before or after the body, so only those lines are measured.
    """
    count = len(lines.texts)
    ends = {*range(min(count, _DEPTH + 1)), *range(max(count - _DEPTH - 1, 0), count)}
    rising = sorted([(lines.baseline(line), line) for line in ends if lines.texts[line]])
    return [_outermost(lines, inwards, BLOCK_GAP * body_size) for inwards in (rising[::-1], rising)]


def _outermost(lines: Lines, inwards: list[tuple[float, int]], gap: float) -> list[EdgeLine]:
    """The lines outside the innermost gap, or if there is none, the first line."""
    heights = [baseline for baseline, _ in inwards[: _DEPTH + 1]]
    apart = 1 if len(heights) == 1 else 0  # how many lines are outside the gap
    for count, (outer, inner) in enumerate(pairwise(heights), 1):
        if abs(outer - inner) > gap:
            apart = count
    edge = []
    for baseline, line in inwards[: apart or 1]:
        if len(text := lines.texts[line]) > _LONGEST:
            break
        edge.append(EdgeLine(line, text, baseline, lines.size(line), apart > 0))
    return edge


def running_lines(pages: Sequence[list[list[EdgeLine]]], body_size: float) -> list[set[int]]:
    """Which lines of each page are running headers, footers or page numbers.

    Such a line repeats one on a nearby page, or has a number that goes up with the pages. It
    stands at a height where many lines do so.
    """
    running: list[set[int]] = [set() for _ in pages]
    for side in (0, 1):
        edges = [page[side] if page else [] for page in pages]
        for lines, found in zip(running, _running_at_edge(edges, body_size), strict=True):
            lines.update(found)
    return running


def _running_at_edge(edges: list[list[EdgeLine]], body_size: float) -> Iterator[list[int]]:
    recurring = _recurring(edges, body_size)
    at_height = Counter(_band(line) for edge in edges for line in edge)
    recurring_at_height = Counter(_band(line) for _, line in recurring)
    many = len(edges) / 3
    for page, edge in enumerate(edges):
        found: list[int] = []
        for line in edge:
            peers, recurs = recurring_at_height[_band(line)], (page, line) in recurring
            if found:  # The body begins about here, and may repeat itself too.
                is_running = recurs and peers >= many
            elif peers >= _MANY_PAGES:  # A header that names the section may occur only once.
                is_running = recurs or _looks_marginal(line, body_size)
            else:
                is_running = recurs and (peers >= many or not without_page_number(line.text))
            if not is_running or 4 * peers < at_height[_band(line)]:
                break
            found.append(line.line)
        yield found


def _recurring(edges: list[list[EdgeLine]], body_size: float) -> set[tuple[int, EdgeLine]]:
    """The lines that match one on another page, each with its page."""
    keys = {
        (page, line): _match_keys(line, page, outermost=line is edge[0])
        for page, edge in enumerate(edges)
        for line in edge
    }
    pages_with = defaultdict(set)
    for (page, _), own in keys.items():
        for key in own:
            pages_with[key].add(page)

    def recurs(page: int, line: EdgeLine) -> bool:
        own, only_number = keys[page, line], not without_page_number(line.text)
        if only_number and line.apart and 0 in own:  # It is the page's own number.
            return True
        if only_number or _looks_marginal(line, body_size):
            return any(page + step in pages_with[key] for key in own for step in _NEIGHBOURS)
        return len(pages_with[line.text.lower()]) > max(2, len(edges) / 2)

    return {place for place in keys if recurs(*place)}


def _looks_marginal(line: EdgeLine, body_size: float) -> bool:
    return line.apart and line.size < LARGER * body_size


def _band(line: EdgeLine) -> int:
    return round(line.baseline / _BAND_POINTS)


def _match_keys(line: EdgeLine, page: int, *, outermost: bool) -> set[Hashable]:
    """What matching lines share: their text, or their number's offset from their page's."""
    text = line.text.lower()
    if only := _ONLY_NUMBER.fullmatch(text):
        return {_value(only[1]) - page - 1}
    keys: set[Hashable] = {text}
    if line.apart and (outermost or "page" in text) and not _OTHER_NUMBER.search(text):
        for first, last in _NUMBER_IN_LINE.findall(text):
            keys.add(_value(first or last) - page - 1)
    return keys


def _value(number: str) -> int:
    """The value of an Arabic or a Roman numeral."""
    if number.isdigit():
        return int(number)
    digits = [_ROMAN[letter] for letter in number]
    following = [*digits[1:], 0]
    return sum(-a if a < b else a for a, b in zip(digits, following, strict=False))


def without_page_number(text: str) -> str:
    """`text`, or "" if it is only a page number."""
    return "" if _ONLY_NUMBER.fullmatch(text.lower()) else text


def footnotes(lines: Lines, body_size: float, edges: list[list[EdgeLine]]) -> range:
    """The last lines of a page from a footnote's mark on, if they are all in small type."""
    below = [edge.line for edge in edges[1] if edge.apart]
    start = stop = len(lines.texts)
    for line in range(stop - 1, stop // 2, -1):
        if lines.size(line) >= SMALLER * body_size:
            if start < stop or line not in below:
                break
            start = stop = line  # a footer in larger type
        elif _FOOTNOTE.match(lines.texts[line]):
            start = line
    return range(start, stop)
