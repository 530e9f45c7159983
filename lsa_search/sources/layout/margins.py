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
_BAND_POINTS = 4

_NUMBER = r"(\d{1,5}|(?=[ivxl])l?x{0,3}(?:i[xv]|v?i{0,3}))"
_PAGE = r"(?:(?:page|p\.|seite|slide) ?)"
_ONLY_NUMBER = re.compile(rf"\W*{_PAGE}?{_NUMBER}(?: ?(?:of|von|/) ?\d+)?\W*")
_NUMBER_IN_LINE = re.compile(
    rf"(?:^|\b{_PAGE}){_NUMBER}(?!\S)|(?<!\S){_NUMBER}(?: ?(?:of|/) ?\d+)?$"
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_FOOTNOTE = re.compile(r"(?:\d{1,3}|[*∗†‡§¶])(?: ?[^\W\d]|$)")


class EdgeLine(NamedTuple):
    line: int
    text: str
    baseline: float
    size: float
    apart: bool  # White space parts it, or its block, from the body.


def edge_lines(lines: Lines) -> list[list[EdgeLine]]:
    """The lines at the top and at the bottom of a page, each from the edge inwards.

    Programs draw a header and a footer before or after the body, so only those lines are measured.
    """
    count = len(lines.texts)
    ends = {*range(min(count, _DEPTH + 1)), *range(max(count - _DEPTH - 1, 0), count)}
    falling = sorted(((lines.baseline(n), n) for n in ends if lines.texts[n]), reverse=True)
    return [_outermost(lines, falling), _outermost(lines, falling[::-1])]


def _outermost(lines: Lines, inwards: list[tuple[float, int]]) -> list[EdgeLine]:
    edge: list[EdgeLine] = []
    for (baseline, line), (following, _) in pairwise(inwards[: _DEPTH + 1]):
        if len(lines.texts[line]) > _LONGEST:
            break
        size = lines.size(line)
        edge.append(EdgeLine(line, lines.texts[line], baseline, size, False))
        if abs(baseline - following) > BLOCK_GAP * size:
            edge = [outer._replace(apart=True) for outer in edge]
    if len(inwards) == 1:
        ((baseline, line),) = inwards
        return [EdgeLine(line, lines.texts[line], baseline, lines.size(line), True)]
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
    signs = [[_signs(line, page) for line in edge] for page, edge in enumerate(edges)]
    pages_with = defaultdict(set)
    for page, lines in enumerate(signs):
        for sign in set().union(*lines):
            pages_with[sign].add(page)

    def recurs(page: int, line: EdgeLine, own: set[Hashable]) -> bool:
        if _ONLY_NUMBER.fullmatch(line.text.lower()):
            if line.apart and 0 in own:
                return True
        elif not _looks_marginal(line, body_size):
            return any(len(pages_with[sign]) > max(2, len(edges) / 2) for sign in own - {0})
        return any(page + step in pages_with[sign] for sign in own for step in _NEIGHBOURS)

    recurring = [
        [recurs(page, *pair) for pair in zip(edge, signs[page], strict=True)]
        for page, edge in enumerate(edges)
    ]
    at_height: Counter[int] = Counter()
    recurring_at_height: Counter[int] = Counter()
    for edge, flags in zip(edges, recurring, strict=True):
        for line, flag in zip(edge, flags, strict=True):
            at_height[_band(line)] += 1
            recurring_at_height[_band(line)] += flag

    for edge, flags in zip(edges, recurring, strict=True):
        found = []
        for line, flag in zip(edge, flags, strict=True):
            peers = recurring_at_height[_band(line)]
            # A header that names the current section may occur only once.
            likely = flag or (peers > 3 and _looks_marginal(line, body_size))
            if not likely or 4 * peers < at_height[_band(line)]:
                break
            found.append(line.line)
        yield found


def _looks_marginal(line: EdgeLine, body_size: float) -> bool:
    return line.apart and line.size < LARGER * body_size


def _band(line: EdgeLine) -> int:
    return round(line.baseline / _BAND_POINTS)


def _signs(line: EdgeLine, page: int) -> set[Hashable]:
    """What a line shares with its like on other pages: its text, or how it numbers the pages."""
    text = line.text.lower()
    if only := _ONLY_NUMBER.fullmatch(text):
        return {_value(only[1]) - page - 1}
    signs: set[Hashable] = {text}
    if line.apart and not text.endswith("."):  # A footnote begins with a number too.
        for first, last in _NUMBER_IN_LINE.findall(text):
            signs.add(_value(first or last) - page - 1)
    return signs


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    digits = [_ROMAN[letter] for letter in number]
    following = [*digits[1:], 0]
    return sum(-a if a < b else a for a, b in zip(digits, following, strict=False))


def without_page_number(text: str) -> str:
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
