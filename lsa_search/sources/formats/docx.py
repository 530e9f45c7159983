"""Word documents, as Word shows them with all tracked changes accepted."""

import re
from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

from lsa_search.schema import Document
from lsa_search.sources.formats import ooxml
from lsa_search.sources.formats.manuscript import Manuscript, Style
from lsa_search.sources.formats.metadata import office_properties
from lsa_search.sources.formats.outline import tidy
from lsa_search.sources.formats.package import ZIP_FILE, Package, attribute
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions, read_part
from lsa_search.sources.reasons import Unreadable

_KIND = "a Word document"
_REMOVED = frozenset(["del", "moveFrom"])
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_MATHS_OPERANDS = frozenset(["e", "num", "den", "sub", "sup"])
_OFF = ("0", "false", "off")
_DEEPEST_INSERTION = 3

_Paragraphs = Iterator[tuple[str, Style]]


def read(part: Part, options: ReadOptions) -> Findings:
    package = Package(part.read_bytes(), _KIND)
    manuscript = Manuscript()
    file = _WordFile(package)
    file.add_to(manuscript)
    yield from manuscript.document(part.name, office_properties(package))
    yield from file.faults


class _WordFile:
    """`depth` counts the Word files that this one is inserted in."""

    def __init__(self, package: Package, depth: int = 0) -> None:
        self.package = package
        self.depth = depth
        self.faults: list[Fault] = []
        self.main = ooxml.main_member(package, "word/document.xml")
        self.related = ooxml.relationships(package, self.main)
        self.styles = {
            attribute(style, "styleId"): style
            for root in self.roots("styles")
            for style in root.iter("style")
        }
        self.style = cache(self._style)

    def add_to(self, manuscript: Manuscript) -> None:
        for text, style in self.paragraphs(self.package.xml(self.main)):
            manuscript.add(text, style)
        manuscript.outline.add_section("", ooxml.figure_paragraphs(self.package, self.related))
        manuscript.notes += self.texts("footnotes", "endnotes")
        manuscript.comments += self.texts("comments")
        manuscript.margins += self.texts("header", "footer")

    def roots(self, kind: str) -> Iterator[Element]:
        """The members of one kind, by their relationships or else by their usual names."""
        usual = (name for name in self.package.names if re.fullmatch(rf"word/{kind}\d*\.xml", name))
        return map(self.package.optional_xml, ooxml.members(self.related, kind) or usual)

    def texts(self, *kinds: str) -> list[str]:
        roots = (root for kind in kinds for root in self.roots(kind))
        return [text for root in roots for text, _ in self.paragraphs(root)]

    def paragraphs(self, element: Element) -> _Paragraphs:
        for child in element:
            if child.tag == "p":
                yield from self.paragraph(child)
            elif child.tag == "altChunk":
                yield from self.inserted_file(self.related[ooxml.relationship_id(child)].member)
            elif child.tag == "AlternateContent":
                yield from self.paragraphs(ooxml.shown_alternative(child))
            elif child.tag not in _REMOVED and not child.tag.endswith("Pr"):
                yield from self.paragraphs(child)

    def paragraph(self, element: Element) -> _Paragraphs:
        """A paragraph, then its text boxes and its ruby text (phonetic guides)."""
        style = Style()
        if (settings := element.find("pPr")) is not None:
            style = _with_level(self.style(attribute(settings.find("pStyle"), "val")), settings)
        runs = _Runs(self, style.hidden)
        runs.walk(element)
        yield tidy("".join(runs.pieces)), style
        yield from runs.floating

    def inserted_file(self, member: str) -> _Paragraphs:
        """Report generators leave HTML, RTF, text or Word files for Word to convert on opening."""
        data = self.package.read(member)
        if data.startswith(ZIP_FILE):
            if self.depth == _DEEPEST_INSERTION:
                raise Unreadable("is nested too deeply")
            inserted = _WordFile(self.package.nested(data, _KIND), self.depth + 1)
            yield from inserted.paragraphs(inserted.package.xml(inserted.main))
            yield from ((note, Style()) for note in inserted.texts("footnotes", "endnotes"))
            self.faults += inserted.faults
            return
        part = Part(member, member, data=data, attached=True, format=_inserted_format(data))
        for finding in read_part(part, ReadOptions()):
            if isinstance(finding, Document):
                yield finding.text, Style()
            else:
                self.faults.append(Fault(f"has an inserted file that {finding.reason}", note=True))

    def is_hidden(self, settings: Element, inherited: bool) -> bool:
        """Whether a run with these `settings` is hidden text."""
        if (vanish := settings.find("vanish")) is not None:
            return attribute(vanish, "val") not in _OFF
        name = settings.find("rStyle")
        return inherited or (name is not None and self.style(attribute(name, "val")).hidden)

    def _style(self, identifier: str) -> Style:
        lineage: dict[str, Element] = {}
        while identifier in self.styles and identifier not in lineage:
            lineage[identifier] = self.styles[identifier]
            identifier = attribute(lineage[identifier].find("basedOn"), "val")
        # A style that the file does not define is one of Word's own.
        style = Style().named(identifier)
        for element in reversed(lineage.values()):
            style = style.named(attribute(element.find("name"), "val"))
            style = _with_level(style, element.find("pPr"))
            if (vanish := element.find("rPr/vanish")) is not None:
                style = style._replace(hidden=attribute(vanish, "val") not in _OFF)
        return style


class _Runs:
    """Gathers the text of one paragraph."""

    def __init__(self, file: _WordFile, hidden: bool) -> None:
        self.file = file
        self.hidden = hidden
        self.pieces: list[str] = []
        self.floating: list[tuple[str, Style]] = []
        # For each open field, whether its code is still being given rather than its result.
        self.fields: list[bool] = []

    def walk(self, element: Element) -> None:
        for child in element:
            tag = child.tag
            if tag == "t":
                if child.text and not any(self.fields):
                    self.pieces.append(child.text)
            elif tag == "r":
                settings = child.find("rPr")
                hidden = self.hidden
                if not (hidden if settings is None else self.file.is_hidden(settings, hidden)):
                    self.walk(child)
                elif (mark := child.find("fldChar")) is not None:
                    self.track_field(mark)
            elif tag in _REMOVED or tag.endswith("Pr"):
                continue
            elif tag in _CHARACTERS:
                self.pieces.append(_CHARACTERS[tag])
            elif tag == "fldChar":
                self.track_field(child)
            elif tag == "txbxContent":
                self.floating += self.file.paragraphs(child)
            elif tag in ("rt", "p"):
                self.floating += self.file.paragraph(child)
            elif tag == "textpath":  # WordArt
                self.floating.append((tidy(child.get("string", "")), Style()))
            elif tag == "AlternateContent":
                self.walk(ooxml.shown_alternative(child))
            else:
                if tag in _MATHS_OPERANDS:
                    self.pieces.append(" ")
                self.walk(child)

    def track_field(self, mark: Element) -> None:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self.fields.append(True)
        elif kind == "separate":
            self.fields[-1:] = [False]
        else:
            del self.fields[-1:]


def _with_level(style: Style, settings: Element | None) -> Style:
    level = "" if settings is None else attribute(settings.find("outlineLvl"), "val")
    return style.at_outline_level(int(level)) if level.isdecimal() else style


def _inserted_format(data: bytes) -> str:
    """The name of an inserted file says little: it is often "afchunk.dat"."""
    start = data[:1024].decode("ascii", "ignore").replace("\0", "").lstrip().lower()
    if start.startswith("{\\rtf"):
        return "rtf"
    if start.startswith("<"):
        return "html"
    return "eml" if "mime-version:" in start else "text"
