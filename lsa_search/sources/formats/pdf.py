"""The text layer of a PDF, page by page."""

import re
import string
import unicodedata
from contextlib import closing
from itertools import pairwise

import pypdfium2
import pypdfium2.raw

from lsa_search.schema import Document
from lsa_search.sources.decoding import (
    Unreadable,
    one_line,
    open_content,
    with_line_feeds,
)
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions

_LIGATURES = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# PDFium puts U+FFFE or U+0002 for a hyphen at a line's end, and leaves out the line break.
_BREAK = "\ufffe"
_REPLACEMENTS = {**_LIGATURES, "\x02": _BREAK, "\f": "\n", "\0": " "}
_LETTERS = re.compile(r"^\w*")
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]]?\s*$")
# What programs put when the author gave no title.
_PLACEHOLDER_TITLE = re.compile(
    r"untitled.*|microsoft \w+ - .*|powerpoint presentation|\(?(unspecified|anonymous)\)?"
    r"|.*\.(docx?|dvi|indd|odt|pdf|pptx?|qxd|rtf|tex|txt|xlsx?)",
    re.I,
)


def read(part: Part, options: ReadOptions) -> Findings:
    with open_content(part.path) as content:
        if not content.size:
            raise Unreadable("is empty")
        with closing(_open(content.read_all() if content.compressed else part.path)) as pdf:
            title = one_line(pdf.get_metadata_value("Title"))
            pages = []
            for number in range(len(pdf)):
                try:
                    pages.append(_page_text(pdf, number))
                except pypdfium2.PdfiumError:
                    pages.append("")
                    yield Fault("is damaged", number + 1, "page")
    if not any(pages):
        raise Unreadable("has no text layer; if it is a scan, run OCR on it first")
    title = "" if _PLACEHOLDER_TITLE.fullmatch(title) else title
    yield Document(part.name, _rejoined("\f".join(pages)), title, layout="pages")


def _open(source: str | bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(source)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable("is protected by a password") from None
        raise Unreadable("is damaged, cut short, or not a PDF") from None


def _page_text(pdf: pypdfium2.PdfDocument, number: int) -> str:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
        text = with_line_feeds(layer.get_text_range())
    for old, new in _REPLACEMENTS.items():
        text = text.replace(old, new)
    return _with_paragraphs(text.strip())


def _rejoined(text: str) -> str:
    """Mend the words that line ends broke, but keep the hyphen of "well-known".

    The rest of the document tells which is which: it has the compound, or both of its halves.
    """
    pieces = text.split(_BREAK)
    if len(pieces) == 1:
        return text
    words = {word.strip(string.punctuation) for word in set(text.lower().split())}
    mended = pieces[:1]
    for before, after in pairwise(pieces):
        left = _LETTERS.findall(before[:-40:-1])[0][::-1].lower()
        right = _LETTERS.findall(after[:40])[0].lower()
        compound = f"{left}-{right}" in words or all(
            len(half) > 3 and half in words for half in (left, right)
        )
        mended += ["-" if compound and left + right not in words else "", after]
    return "".join(mended)


def _with_paragraphs(text: str) -> str:
    """A PDF has only lines. One that ends a sentence well short of the margin ends a paragraph."""
    lines = text.split("\n")
    full = sorted(map(len, lines))[len(lines) * 3 // 4]
    return "\n".join(
        f"{line}\n" if len(line) < 0.85 * full and _SENTENCE_END.search(line[-8:]) else line
        for line in lines
    ).rstrip()
