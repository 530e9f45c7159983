"""A PDF's text, page by page. PDFium extracts it, and `sources/layout` makes it running text."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from lsa_search.sources.cleaning import one_line
from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.formats.pdf.annotations import annotations
from lsa_search.sources.formats.pdf.outline import Outline
from lsa_search.sources.formats.pdf.rendering import is_scan, render
from lsa_search.sources.formats.pdf.text_layer import TextLayer
from lsa_search.sources.layout.assembly import assemble
from lsa_search.sources.layout.lines import Lines
from lsa_search.sources.layout.pages import Page, page_of
from lsa_search.sources.ocr import Picture
from lsa_search.sources.opening import open_content
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable
from lsa_search.sources.scans import scanned_lines

_OPENING_PAGES = 3  # A cover may be a picture, with a blank page after it.
_MANY_SCANS = 20
_MUCH_MORE = 1.2  # OCR must find this many times the text that a page has, to replace it.
_ADVICE = "build with --ocr"
_PLACEHOLDER_AUTHOR = re.compile(
    r"\W*(anonymous|unknown|unspecified|admin(istrator)?|owner|(\w+ ){0,2}user)?\W*", re.I
)


def read(part: Part, options: ReadOptions) -> Findings:
    pages: list[Page] = []
    unread_scans = []
    with _opened(part) as pdf:
        outline = Outline(pdf)
        for number in range(len(pdf)):
            opening = number < _OPENING_PAGES and not any(page.texts for page in pages)
            try:
                with closing(pdf[number]) as source:
                    layer = TextLayer(source, opening=opening)
                    lines: Lines = layer
                    if is_scan(source, layer.length):
                        if not options.ocr:
                            unread_scans.append(number)
                        elif isinstance(scanned := scanned_lines(part, number), Fault):
                            yield scanned
                        elif sum(map(len, scanned.texts)) > _MUCH_MORE * layer.length:
                            lines = scanned
                    page = page_of(lines, opening=opening, outlined=bool(outline.bookmarks))
                    page.bookmarks = outline.locate(lines, number)
                    page.asides += annotations(source)
            except pypdfium2.PdfiumError:
                page = Page()
                yield Fault("is damaged", number + 1, "page")
            pages.append(page)
        title, author, created = (_stored(pdf, key) for key in ("Title", "Author", "CreationDate"))
    document = assemble(part.name, pages, title)
    if not document.text.strip():
        advice = "" if options.ocr else f" layer; if it is a scan, {_ADVICE}"
        raise Unreadable(f"has no text{advice}")
    yield from _note_on_scans([pages[number] for number in unread_scans], len(pages))
    yield replace(
        document,
        author="" if _PLACEHOLDER_AUTHOR.fullmatch(author) else author,
        date=unambiguous_date(created.removeprefix("D:")[:8]) or unambiguous_date(created),
    )


def scanned_pages(part: Part) -> Iterator[int]:
    with _opened(part) as pdf:
        for number in range(len(pdf)):
            with suppress(pypdfium2.PdfiumError), closing(pdf[number]) as page:
                if is_scan(page, page.get_textpage().count_chars()):
                    yield number


def picture(part: Part, page: int) -> Picture:
    with _opened(part) as pdf:
        return render(pdf[page])


def _note_on_scans(scans: list[Page], page_count: int) -> Iterator[Fault]:
    """A cover or a few plates are not worth a note, nor are slides with words over a picture."""
    count = sum(not any(page.texts) for page in scans)
    if count >= min(_MANY_SCANS, page_count / 4):
        reason = f"has no text layer on {count:,} of its {page_count:,} pages; if they are scans, "
        yield Fault(reason + _ADVICE, note=True)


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
