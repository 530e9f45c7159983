"""A word processor's document, be it Word, OpenDocument or RTF: styled paragraphs and notes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsa_search.schema import Document
from lsa_search.sources.formats.outline import LONGEST_HEADING, Outline, Properties

# Word and LibreOffice store the English names of their own styles in every language.
_HEADING_STYLE = re.compile(r"heading ?([1-9])")
_LISTING_STYLE = re.compile(r"(toc|contents|index) ?(\d+|heading)|table of figures|bibliography")


class Style(NamedTuple):
    level: int = 0  # of a heading
    title: bool = False
    listing: bool = False  # an entry in the contents, the index or the bibliography
    hidden: bool = False

    def named(self, name: str) -> "Style":
        """This style, with what its `name` adds to what it inherits."""
        name = name.strip().lower()
        if heading := _HEADING_STYLE.fullmatch(name):
            return Style(int(heading[1]), hidden=self.hidden)
        if _LISTING_STYLE.fullmatch(name):
            return Style(listing=True, hidden=self.hidden)
        if name in ("title", "subtitle"):
            return Style(title=name == "title", hidden=self.hidden)
        return self

    def at_outline_level(self, level: int) -> "Style":
        """Word counts outline levels from 0, and calls body text 9."""
        return self._replace(level=level + 1 if 0 <= level < 9 else 0)


class Manuscript:
    """Collects a document's body in `outline`, and what stands beside the body in lists."""

    def __init__(self) -> None:
        self.outline = Outline()
        self.notes: list[str] = []
        self.comments: list[str] = []
        self.margins: list[str] = []  # page headers and footers
        self._title = ""

    def add(self, text: str, style: Style) -> None:
        """Add a paragraph of the body."""
        if style.listing:
            self.outline.set_aside(text)
        elif style.title or style.level:
            self.outline.add_heading(text, level=style.level or 1)
        else:
            self.outline.add(text)
        if style.title and not self._title and len(text) <= LONGEST_HEADING:
            self._title = " ".join(text.split())

    def document(self, name: str, stored: Properties) -> Iterator[Document]:
        """The finished document. A title that it prints goes before the `stored` one."""
        self.outline.add_section("Notes", self.notes)
        self.outline.add_section("Comments", self.comments)
        for margin in self.margins:
            if not margin.isdigit():  # a page number
                self.outline.set_aside(margin)
        return self.outline.document(name, stored._replace(title=self._title or stored.title))
