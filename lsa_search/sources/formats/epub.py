"""E-books in EPUB 2 and 3: their chapters in reading order, each read as a web page."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lsa_search.sources.cleaning import one_line
from lsa_search.sources.decoding import decode_html
from lsa_search.sources.formats.html_text import add_content, parse
from lsa_search.sources.formats.metadata import properties, texts
from lsa_search.sources.formats.outline import Outline
from lsa_search.sources.formats.package import DAMAGE, Package, attribute, resolve
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable


def read(part: Part, options: ReadOptions) -> Findings:
    package = Package(part.read_bytes(), "an EPUB book")
    container = package.xml("META-INF/container.xml")
    main = resolve("", attribute(container.find("*/rootfile"), "full-path"))
    book = package.xml(main)
    items = {item.get("id"): item for item in book.iterfind("manifest/item")}
    spine = (items.get(entry.get("idref")) for entry in book.iterfind("spine/itemref"))
    chapters = [_member(main, item) for item in spine if _is_markup(item)]
    _refuse_encrypted(package, chapters)
    # A member's first entry in the contents names it.
    names = dict(reversed(list(_contents(package, main, book))))
    outline = Outline()
    for number, member in enumerate(dict.fromkeys(chapters), 1):
        try:
            page = parse(decode_html(package.read(member)))
        except DAMAGE:
            yield Fault("is damaged", number, "chapter")
            continue
        if member in names:
            outline.start_section(names[member])
        if page.body:
            add_content(page.body, outline, anchors=False)
    modified = [meta.text or "" for meta in book.iterfind("*/meta[@property='dcterms:modified']")]
    stored = properties(
        texts(book, "title"), texts(book, "creator"), texts(book, "date") + modified
    )
    yield from outline.document(part.name, stored)


def _is_markup(item: Element | None) -> bool:
    """Whether its media type is one of HTML or XML. A spine may list pictures too."""
    return "ml" in attribute(item, "media-type")


def _member(main: str, item: Element | None) -> str:
    return resolve(main, attribute(item, "href"))


def _refuse_encrypted(package: Package, chapters: list[str]) -> None:
    """Books that anyone may read list their fonts as encrypted too."""
    references = package.optional_xml("META-INF/encryption.xml").iter("CipherReference")
    encrypted = {resolve("", attribute(reference, "URI")) for reference in references}
    if not encrypted.isdisjoint(chapters):
        raise Unreadable("is protected by DRM")


def _contents(package: Package, main: str, book: Element) -> Iterator[tuple[str, str]]:
    """The member and the label of each entry in the book's contents.

    They name the chapters whose headings are marked up as plain paragraphs.
    """
    for item in book.iterfind("manifest/item"):
        member = _member(main, item)
        try:
            if item.get("media-type") == "application/x-dtbncx+xml":
                for point in package.xml(member).iter("navPoint"):
                    link = attribute(point.find("content"), "src")
                    yield resolve(member, link), one_line(point.findtext("navLabel/text", ""))
            elif "nav" in item.get("properties", "").split():
                nav = parse(decode_html(package.read(member))).css_first("nav")
                for entry in nav.css("a[href]") if nav else []:
                    yield resolve(member, entry.attributes["href"] or ""), one_line(entry.text())
        except DAMAGE:  # The chapters can be read without it.
            continue
