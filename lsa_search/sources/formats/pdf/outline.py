"""A PDF's outline, which viewers show as bookmarks, and its entries' places in the text."""

import re
from collections import defaultdict
from collections.abc import Sequence

import pypdfium2
import pypdfium2.raw as pdfium

from lsa_search.sources.decoding import one_line
from lsa_search.sources.layout.headings import Bookmark, Heading, find_bookmark, place_bookmark
from lsa_search.sources.layout.lines import Lines

# Scanners and slide programs make a bookmark for each page, and mergers one for each file.
_MADE_UP = re.compile(
    r"^(page|slide|folie|scan)( number)? ?\d+(: |$)|^.*\.(pdf|tiff?|jpe?g)$", re.I
)
_LINES_BELOW_LAST_ANCHOR = 3
_TOP_OF_PAGE = 1e6


def read_outline(pdf: pypdfium2.PdfDocument) -> dict[int, list[Bookmark]]:
    """The bookmarks of each page that has some. An outline of one entry only repeats the title."""
    outline = defaultdict(list)
    for entry in pdf.get_toc():
        destination, title = entry.get_dest(), _MADE_UP.sub("", one_line(entry.get_title()))
        if title and destination and (page := destination.get_index()) is not None:
            outline[page].append(Bookmark(title, entry.level, _top(destination)))
    return outline if sum(map(len, outline.values())) > 1 else {}


def _top(destination: pypdfium2.PdfDest) -> float:
    mode, view = destination.get_view()
    positions = {pdfium.PDFDEST_VIEW_XYZ: 1, pdfium.PDFDEST_VIEW_FITH: 0}
    positions |= {pdfium.PDFDEST_VIEW_FITBH: 0, pdfium.PDFDEST_VIEW_FITR: 3}
    position = positions.get(mode, len(view))
    return (view[position] if position < len(view) else 0) or _TOP_OF_PAGE


def locate(
    lines: Lines, bookmarks: Sequence[Bookmark], overdue: Sequence[Bookmark]
) -> tuple[list[Heading], list[Bookmark]]:
    """The headings of a page, and the bookmarks that are overdue on the next.

    TeX may leave an anchor at the foot of one page and move its heading to the next.
    """
    headings, late = [], []
    for bookmark in overdue:
        at_top = bookmark._replace(top=_TOP_OF_PAGE)
        headings.append(find_bookmark(lines, at_top) or place_bookmark(lines, at_top))
    for bookmark in bookmarks:
        if heading := find_bookmark(lines, bookmark):
            headings.append(heading)
            continue
        heading = place_bookmark(lines, bookmark)
        at_foot = heading.lines.start > max(len(lines.texts) - _LINES_BELOW_LAST_ANCHOR, 3)
        if at_foot:
            late.append(bookmark)
        else:
            headings.append(heading)
    return headings, late
