"""A PDF's outline, which viewers show as bookmarks, and its entries' places in the text."""

import re
from collections import defaultdict

import pypdfium2
import pypdfium2.raw as pdfium

from lsa_search.sources.cleaning import one_line
from lsa_search.sources.layout.headings import Bookmark, Heading, find_bookmark, place_bookmark
from lsa_search.sources.layout.lines import Lines

# Scanners and slide programs make a bookmark for each page, and mergers one for each file.
_GENERATED_TITLE = re.compile(
    r"^(page|slide|folie|scan)( number)? ?\d+(: |$)|^.*\.(pdf|tiff?|jpe?g)$", re.I
)
_LINES_BELOW_LAST_ANCHOR = 3
_TOP_OF_PAGE = 1e6


class Outline:
    """Finds the bookmarks' headings in pages that it is given in order."""

    def __init__(self, pdf: pypdfium2.PdfDocument) -> None:
        self.bookmarks: dict[int, list[Bookmark]] = defaultdict(list)  # by page
        for entry in pdf.get_toc():
            destination, title = (
                entry.get_dest(),
                _GENERATED_TITLE.sub("", one_line(entry.get_title())),
            )
            if title and destination and (page := destination.get_index()) is not None:
                self.bookmarks[page].append(Bookmark(title, entry.level, _top(destination)))
        if sum(map(len, self.bookmarks.values())) == 1:  # It only repeats the title.
            self.bookmarks.clear()
        self._deferred: list[Bookmark] = []

    def locate(self, lines: Lines, page: int) -> list[Heading]:
        """The headings that bookmarks point to on this page.

        TeX may leave an anchor at the foot of one page, and move its heading to the next.
        """
        deferred, self._deferred = self._deferred, []
        headings = [find_bookmark(lines, each) or place_bookmark(lines, each) for each in deferred]
        foot = max(len(lines.texts) - _LINES_BELOW_LAST_ANCHOR, _LINES_BELOW_LAST_ANCHOR)
        for bookmark in self.bookmarks.get(page, ()):
            heading = find_bookmark(lines, bookmark) or place_bookmark(lines, bookmark)
            if not heading.lines and heading.lines.start > foot:
                self._deferred.append(bookmark._replace(top=_TOP_OF_PAGE))
            else:
                headings.append(heading)
        return headings


def _top(destination: pypdfium2.PdfDest) -> float:
    mode, view = destination.get_view()
    positions = {pdfium.PDFDEST_VIEW_XYZ: 1, pdfium.PDFDEST_VIEW_FITH: 0}
    positions |= {pdfium.PDFDEST_VIEW_FITBH: 0, pdfium.PDFDEST_VIEW_FITR: 3}
    position = positions.get(mode, len(view))
    return (view[position] if position < len(view) else 0) or _TOP_OF_PAGE
