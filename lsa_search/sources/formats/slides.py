"""A presentation, be it PowerPoint or OpenDocument: each slide is a page and a section."""

from collections.abc import Iterator
from typing import NamedTuple

from lsa_search.schema import Document
from lsa_search.sources.formats.outline import LONGEST_HEADING, Outline, Properties


class Slide(NamedTuple):
    title: str
    paragraphs: list[str]  # with its notes and comments
    margins: list[str]  # its header and footer


def slides_document(name: str, slides: list[Slide], stored: Properties) -> Iterator[Document]:
    """The first slide's title goes before the `stored` one, which is often the template's."""
    outline = Outline()
    seen_margins: set[str] = set()
    for slide in slides:
        outline.start_page()
        outline.add_heading(slide.title)
        new_margins = [margin for margin in slide.margins if margin not in seen_margins]
        seen_margins.update(new_margins)
        for paragraph in slide.paragraphs + new_margins:
            outline.add(paragraph)
    title = " ".join(slides[0].title.split()) if slides else ""
    printed = 0 < len(title) <= LONGEST_HEADING
    return outline.document(name, stored._replace(title=title) if printed else stored)
