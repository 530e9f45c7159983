"""What Word, PowerPoint and Excel files share (Office Open XML, ECMA-376)."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lsa_search.sources.formats.metadata import texts
from lsa_search.sources.formats.outline import tidy
from lsa_search.sources.formats.package import Package, attribute, resolve


class Relationship(NamedTuple):
    kind: str  # the last word of its type: "notesSlide"
    member: str


def relationships(package: Package, member: str = "") -> dict[str, Relationship]:
    """The members that `member` refers to, by id. Without `member`, those of the package."""
    folder, name = posixpath.split(member)
    return {
        item.get("Id", ""): Relationship(
            item.get("Type", "").rpartition("/")[2], resolve(member, item.get("Target", ""))
        )
        for item in package.optional_xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        if item.get("TargetMode") != "External"
    }


def members(related: dict[str, Relationship], *kinds: str) -> list[str]:
    return [item.member for item in related.values() if item.kind in kinds]


def main_member(package: Package, usual: str) -> str:
    return next(iter(members(relationships(package), "officeDocument")), usual)


def relationship_id(element: Element) -> str:
    """The value of `r:id`, which may stand beside a plain `id`."""
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def shown_alternative(alternate_content: Element) -> Element:
    """One of the forms in which a shape is stored, for newer and for older programs."""
    with_text = (form for form in alternate_content if form.find(".//t") is not None)
    return next(with_text, Element("absent"))


def drawn_paragraphs(element: Element) -> Iterator[str]:
    """The text of the shapes and tables in `element` (DrawingML)."""
    if element.tag == "p":
        pieces = (
            part.text or "" if part.tag == "t" else "\n" for part in _breaks_and_text(element)
        )
        if text := tidy("".join(pieces)):
            yield text
    elif element.tag == "AlternateContent":
        yield from drawn_paragraphs(shown_alternative(element))
    elif attribute(element.find("*/cNvPr"), "hidden") not in ("1", "true"):
        for child in element:
            yield from drawn_paragraphs(child)


def figure_paragraphs(package: Package, related: dict[str, Relationship]) -> Iterator[str]:
    """The words in diagrams and charts, which are members of their own."""
    for member in members(related, "diagramData", "chart"):
        figure = package.optional_xml(member)
        yield from drawn_paragraphs(figure)
        labels = (label for cache in figure.iter("strCache") for label in texts(cache, "v"))
        yield tidy("\n".join(dict.fromkeys(labels)))


def _breaks_and_text(paragraph: Element) -> Iterator[Element]:
    for child in paragraph:
        shown = shown_alternative(child) if child.tag == "AlternateContent" else child
        yield from (part for part in shown.iter() if part.tag in ("t", "br"))
