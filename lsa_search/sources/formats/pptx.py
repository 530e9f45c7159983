"""PowerPoint presentations. A slide is a page, with its notes and comments."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lsa_search.sources.formats import ooxml
from lsa_search.sources.formats.metadata import office_properties, texts
from lsa_search.sources.formats.outline import tidy
from lsa_search.sources.formats.package import DAMAGE, Package, attribute
from lsa_search.sources.formats.slides import Slide, slides_document
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions

_TITLES = ("title", "ctrTitle")
_MARGINS = ("hdr", "ftr")
_AUTOMATIC = ("sldNum", "dt")


def read(part: Part, options: ReadOptions) -> Findings:
    package = Package(part.read_bytes(), "a PowerPoint presentation")
    main = ooxml.main_member(package, "ppt/presentation.xml")
    related = ooxml.relationships(package, main)
    slides = []
    for number, entry in enumerate(package.xml(main).iterfind("sldIdLst/sldId"), 1):
        try:
            slides.append(_slide(package, related[ooxml.relationship_id(entry)].member))
        except DAMAGE:
            slides.append(Slide("", [], []))
            yield Fault("is damaged", number, "slide")
    yield from slides_document(part.name, slides, office_properties(package))


def _slide(package: Package, member: str) -> Slide:
    related = ooxml.relationships(package, member)
    root = package.xml(member)
    title = " ".join(_take_placeholders(root, _TITLES))
    margins = _take_placeholders(root, _MARGINS)
    _take_placeholders(root, _AUTOMATIC)
    paragraphs = [*ooxml.drawn_paragraphs(root), *ooxml.figure_paragraphs(package, related)]
    for notes in map(package.optional_xml, ooxml.members(related, "notesSlide")):
        _take_placeholders(notes, _MARGINS + _AUTOMATIC)
        paragraphs += ooxml.drawn_paragraphs(notes)
    for comments in map(package.optional_xml, ooxml.members(related, "comments")):
        paragraphs += _comments(comments)
    return Slide(title, paragraphs, margins)


def _take_placeholders(root: Element, kinds: tuple[str, ...]) -> list[str]:
    """Empty the shapes that are placeholders of these `kinds`, and give their paragraphs."""
    paragraphs: list[str] = []
    for shape in list(root.iter("sp")):
        if attribute(shape.find("*/nvPr/ph"), "type") in kinds:
            paragraphs += ooxml.drawn_paragraphs(shape)
            shape.clear()
    return list(dict.fromkeys(paragraphs))


def _comments(root: Element) -> Iterator[str]:
    """Older comments are plain text, and newer ones are paragraphs."""
    yield from map(tidy, texts(root, "text"))
    yield from ooxml.drawn_paragraphs(root)
