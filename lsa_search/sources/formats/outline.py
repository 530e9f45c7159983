"""Puts a document's text and sections together, for the formats that mark their headings."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsa_search.schema import Document, Section

LONGEST_HEADING = 300  # characters; anything longer is a paragraph that is styled as a heading

_NUMBERING = r"(?:(?:appendix|chapter) \w+\W+|[\d.]+ |[a-z]\. )?"
_INDEX = r"((alphabetical|author|concept|general|keyword|name|subject) )?index( \W .{1,12})?"
_LISTING = re.compile(rf"{_NUMBERING}((table of )?contents|{_INDEX})", re.I)
_BIBLIOGRAPHY = re.compile(_NUMBERING + r"(references|bibliography|(works|literature) cited)", re.I)
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
_LONGEST_MEAN_ENTRY = 60  # characters in a line of a contents list or an index
_LONGEST_MEAN_CITATION = 400  # characters for each year that a bibliography names


class Properties(NamedTuple):
    """What a file's metadata says of it."""

    title: str = ""
    author: str = ""
    date: str = ""


def tidy(paragraph: str) -> str:
    """`paragraph` with single spaces, and without empty lines."""
    return "\n".join(filter(None, (" ".join(line.split()) for line in paragraph.split("\n"))))


class Outline:
    """Collects paragraphs, and notes where each section starts."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._sections: list[Section] = []
        self._levels: list[int] = []
        self._pending: tuple[Section, int] | None = None
        self._aside: list[str] = []
        self._pages = 0

    def start_section(
        self, heading: str = "", anchor: str = "", *, level: int = 1, minor: bool = False
    ) -> None:
        """Start a section at the next paragraph. `level` is 1 for a chapter, and 2 below it."""
        self._pending = Section(0, heading, anchor, minor), level

    def start_page(self) -> None:
        """Start a page, the first one too. No section runs on into it."""
        if self._pages:
            self._append("\f")
        self._pages += 1
        self.start_section()

    def add(self, text: str) -> None:
        """Add a paragraph, or several with blank lines between them."""
        if not text:
            return
        if self._pieces and self._pieces[-1] != "\f":
            self._append("\n\n")
        if self._pending:
            section, level = self._pending
            self._sections.append(section._replace(start=self._length))
            self._levels.append(level)
            self._pending = None
        self._append(text)

    def add_heading(self, text: str, anchor: str = "", *, level: int = 1) -> None:
        """Add a paragraph that starts a section and names it."""
        if 0 < len(text) <= LONGEST_HEADING:
            text = " ".join(text.split())
            self.start_section(text, anchor, level=level)
        self.add(text)

    def add_section(self, heading: str, paragraphs: Iterable[str], *, minor: bool = False) -> None:
        """Add a whole section whose `heading` is no part of the text, such as "Comments"."""
        self.start_section(heading, minor=minor)
        for paragraph in paragraphs:
            self.add(paragraph)

    def set_aside(self, text: str) -> None:
        """Keep minor text for the end, where it cannot split a heading from what follows it."""
        if any(map(str.isalnum, text)):
            self._aside.append(text)

    def document(self, name: str, properties: Properties) -> Iterator[Document]:
        """The finished document, unless it has no text."""
        self.add_section("", list(dict.fromkeys(self._aside)), minor=True)
        text = "".join(self._pieces)
        if text.strip():
            yield Document(
                name,
                text,
                properties.title,
                date=properties.date,
                layout="pages" if self._pages else "flow",
                author=properties.author,
                sections=_with_listings_minor(self._sections, self._levels, text),
            )

    def _append(self, piece: str) -> None:
        self._pieces.append(piece)
        self._length += len(piece)


def _with_listings_minor(
    sections: list[Section], levels: list[int], text: str
) -> tuple[Section, ...]:
    """Mark contents, indexes and bibliographies as minor, with their subsections.

    The heading is not enough, since a chapter "References" may be about pointers.
    """
    stops = [*(section.start for section in sections), len(text)][1:]
    marked = []
    listing, listing_level = "", 0  # the heading of the one that is running, and its level
    for section, level, stop in zip(sections, levels, stops, strict=True):
        if not listing or level <= listing_level:
            listing, listing_level = section.heading, level
        if not _is_listing(listing, text[section.start : stop]):
            listing = ""
        marked.append(section._replace(minor=True) if listing else section)
    return tuple(marked)


def _is_listing(heading: str, text: str) -> bool:
    if _LISTING.fullmatch(heading):
        return len(text) < _LONGEST_MEAN_ENTRY * sum(map(bool, text.split("\n")))
    if _BIBLIOGRAPHY.fullmatch(heading):
        return len(text) < _LONGEST_MEAN_CITATION * (len(_YEAR.findall(text)) + 0.5)
    return False
