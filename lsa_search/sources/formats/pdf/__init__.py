"""A PDF's text, page by page. PDFium extracts it, and `sources/layout` makes it running text."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.decoding import Unreadable, one_line, open_content
from lsa_search.sources.formats.pdf.annotations import annotations
from lsa_search.sources.formats.pdf.outline import locate, read_outline
from lsa_search.sources.formats.pdf.text_layer import TextLayer
from lsa_search.sources.layout.assembly import assemble
from lsa_search.sources.layout.headings import Bookmark
from lsa_search.sources.layout.pages import Page, page_of
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions

_OPENING_PAGES = 3  # A cover may be a picture, with a blank page after it.
_PLACEHOLDER_AUTHOR = re.compile(
    r"\W*(anonymous|unknown|unspecified|admin(istrator)?|owner|(\w+ ){0,2}user)?\W*", re.I
)


def read(part: Part, options: ReadOptions) -> Findings:
    with _opened(part) as pdf:
        outline = read_outline(pdf)
        pages: list[Page] = []
        overdue: list[Bookmark] = []
        for number in range(len(pdf)):
            opening = number < _OPENING_PAGES and not any(page.texts for page in pages)
            try:
                with closing(pdf[number]) as source:
                    lines = TextLayer(source, opening=opening)
                    page = page_of(lines, opening=opening, outlined=bool(outline))
                    page.bookmarks, overdue = locate(lines, outline.get(number, ()), overdue)
                    page.asides += annotations(source)
            except pypdfium2.PdfiumError:
                page = Page()
                yield Fault("is damaged", number + 1, "page")
            pages.append(page)
        title, author, created = (_stored(pdf, key) for key in ("Title", "Author", "CreationDate"))
    document = assemble(part.name, pages, title)
    if not document.text.strip():
        raise Unreadable("has no text layer; if it is a scan, build with --ocr")
    yield replace(
        document,
        author="" if _PLACEHOLDER_AUTHOR.fullmatch(author) else author,
        date=unambiguous_date(created.removeprefix("D:")[:8]) or unambiguous_date(created),
    )


@contextmanager
def _opened(part: Part) -> Iterator[pypdfium2.PdfDocument]:
    source: str | bytes = part.path  # PDFium reads only what it needs of a file.
    if part.data is not None:
        source = part.data
    else:
        with open_content(part.path) as content:
            if content.compressed or not content.size:
                source = content.read_all()
    if not source:
        raise Unreadable("is empty")
    try:
        pdf = pypdfium2.PdfDocument(source)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("is protected by a password") from None
        raise Unreadable("is damaged, cut short, or not a PDF") from None
    with closing(pdf):
        yield pdf


def _stored(pdf: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return one_line(pdf.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""
