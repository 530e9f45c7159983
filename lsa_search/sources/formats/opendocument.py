"""OpenDocument text and slides, as LibreOffice shows them with all tracked changes accepted."""

from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

from lsa_search.sources.formats.manuscript import Manuscript, Style
from lsa_search.sources.formats.metadata import office_properties
from lsa_search.sources.formats.outline import tidy
from lsa_search.sources.formats.package import PROTECTED, Package, attribute, parse_xml
from lsa_search.sources.formats.slides import Slide, slides_document
from lsa_search.sources.parts import Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable

_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_UNSEEN = frozenset(["tracked-changes", "note-citation", "hidden-paragraph", "script", "forms"])
_LISTINGS = frozenset(
    ["table-of-content", "alphabetical-index", "bibliography", "illustration-index", "table-index"]
)
_SHAPES = frozenset(
    {"frame", "custom-shape", "g", "rect", "ellipse", "circle", "line", "connector", "caption"}
    | {"polygon", "polyline", "path"}
)

_Paragraphs = Iterator[tuple[str, Style]]


def read(part: Part, options: ReadOptions) -> Findings:
    package = Package(part.read_bytes(), "an OpenDocument file")
    refuse_encrypted(package)
    content, styles = package.xml("content.xml"), package.optional_xml("styles.xml")
    reader = _Reader([styles, content])
    if pages := content.findall("body/*/page"):
        yield from slides_document(
            part.name, [*map(reader.slide, pages)], office_properties(package)
        )
        return
    manuscript = reader.manuscript
    for text, style in reader.paragraphs(content):
        manuscript.add(text, style)
    for margin in styles.iterfind("master-styles/master-page/*"):
        manuscript.margins += reader.texts(margin)
    yield from manuscript.document(part.name, office_properties(package))


def refuse_encrypted(package: Package) -> None:
    if package.optional_xml("META-INF/manifest.xml").find("*/encryption-data") is not None:
        raise Unreadable(PROTECTED)


def comments(package: Package) -> list[str]:
    """The paragraphs of all the comments in a workbook, whose cells another parser reads."""
    content = package.read("content.xml")
    if b"annotation" not in content:
        return []
    reader = _Reader([])
    return [text for note in parse_xml(content).iter("annotation") for text in reader.texts(note)]


class _Reader:
    """Reads paragraphs, and puts the notes and comments that it meets into `manuscript`."""

    def __init__(self, roots: list[Element]) -> None:
        self.styles = {
            attribute(style, "name"): style for root in roots for style in root.iterfind("*/style")
        }
        self.style = cache(self._style)
        self.manuscript = Manuscript()

    def slide(self, page: Element) -> Slide:
        titles, paragraphs, margins = [], [], []
        for shape in page:
            kind = attribute(shape, "class")
            if kind == "title":
                titles += self.texts(shape)
            elif kind in ("header", "footer"):
                margins += self.texts(shape)
            elif kind not in ("page-number", "date-time"):
                paragraphs += self.texts(shape)
        return Slide(" ".join(titles), paragraphs, margins)

    def texts(self, element: Element) -> list[str]:
        return [text for text, _ in self.paragraphs(element) if text]

    def paragraphs(self, element: Element) -> _Paragraphs:
        for child in element:
            if child.tag in ("p", "h"):
                yield from self.paragraph(child)
            elif child.tag in _LISTINGS:
                yield from ((text, Style(listing=True)) for text in self.texts(child))
            elif child.tag not in _UNSEEN and attribute(child, "display") not in ("none", "false"):
                yield from self.paragraphs(child)

    def paragraph(self, element: Element) -> _Paragraphs:
        """A paragraph, then its text boxes and its ruby text (phonetic guides)."""
        style = self.style(attribute(element, "style-name"))
        if style.hidden or attribute(element.find("hidden-paragraph"), "is-hidden") == "true":
            return
        if element.tag == "h":
            level = attribute(element, "outline-level")
            style = style._replace(level=int(level) if level.isdecimal() else 1)
        pieces: list[str] = []
        floating: list[tuple[str, Style]] = []
        self.gather(element, pieces, floating)
        yield tidy("".join(pieces)), style
        yield from floating

    def gather(
        self, element: Element, pieces: list[str], floating: list[tuple[str, Style]]
    ) -> None:
        """Add the text in `element` to `pieces`. A line end in the markup is only a space."""
        pieces.append((element.text or "").replace("\n", " "))
        for child in element:
            if child.tag in _CHARACTERS:
                pieces.append(_CHARACTERS[child.tag])
            elif child.tag == "note":
                self.manuscript.notes += self.texts(child)
            elif child.tag == "annotation":
                self.manuscript.comments += self.texts(child)
            elif child.tag == "ruby-text":
                floating += self.paragraph(child)
            elif child.tag in _SHAPES:
                floating += self.paragraphs(child)
            elif not self.is_hidden(child):
                self.gather(child, pieces, floating)
            pieces.append((child.tail or "").replace("\n", " "))

    def is_hidden(self, span: Element) -> bool:
        if span.tag == "span":
            return self.style(attribute(span, "style-name")).hidden
        return (
            span.tag in _UNSEEN
            or span.tag == "page-number"
            or attribute(span, "is-hidden") == "true"
        )

    def _style(self, name: str) -> Style:
        lineage: dict[str, Element | None] = {}
        while name and name not in lineage:
            lineage[name] = self.styles.get(name)
            name = attribute(lineage[name], "parent-style-name")
        style = Style()
        for name, element in reversed(lineage.items()):
            style = style.named(name.replace("_20_", " "))
            if element is not None and (
                shown := attribute(element.find("text-properties"), "display")
            ):
                style = style._replace(hidden=shown == "none")
        return style
