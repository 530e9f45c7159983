"""Tells which pages of a PDF are pictures of text, and draws them for OCR."""

import math

import pypdfium2
import pypdfium2.raw as pdfium

from lsa_search.sources.ocr import MOST_PIXELS, Picture

# A scan may have a little text of its own: a page number, or the stamp of a scanner or an archive.
_STAMP_CHARACTERS = 200

_DOTS_PER_POINT = 300 / 72
_PICTURES = (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM)


def is_scan(page: pypdfium2.PdfPage, characters: int) -> bool:
    """Whether a page with this many characters of text may show more than it has."""
    if characters > _STAMP_CHARACTERS:
        return False
    if not characters:  # Its letters may also be drawn as shapes.
        return pdfium.FPDFPage_CountObjects(page.raw) > 0
    return any(_share(picture, page) > 0.5 for picture in page.get_objects(_PICTURES, max_depth=1))


def _share(picture: pypdfium2.PdfObject, page: pypdfium2.PdfPage) -> float:
    left, bottom, right, top = picture.get_bounds()
    return (right - left) * (top - bottom) / math.prod(page.get_size())


def render(page: pypdfium2.PdfPage) -> Picture:
    scale = min(_DOTS_PER_POINT, math.sqrt(MOST_PIXELS / math.prod(page.get_size())))
    bitmap = page.render(scale=scale, grayscale=True, draw_annots=False)
    return Picture(bitmap.stride, bitmap.height, bytes(bitmap.buffer))
