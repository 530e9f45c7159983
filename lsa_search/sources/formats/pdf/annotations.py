"""What was added to a page: comments, text boxes and the entries in a form's fields."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from lsa_search.sources.cleaning import one_line
from lsa_search.sources.formats.pdf.glyphs import readable

# A link's text is a tool tip, and a pop-up repeats its parent's.
_WITHOUT_TEXT = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP)


def annotations(page: pypdfium2.PdfPage) -> Iterator[str]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
        try:
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            if kind not in _WITHOUT_TEXT and (text := _text(annotation, kind)):
                yield text
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _text(annotation: Any, kind: int) -> str:
    if pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    key = b"V" if kind == pdfium.FPDF_ANNOT_WIDGET else b"Contents"
    # The value of a check box is a name, such as Off.
    if pdfium.FPDFAnnot_GetValueType(annotation, key) == pdfium.FPDF_OBJECT_NAME:
        return ""
    size = pdfium.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    pdfium.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return readable(one_line(bytes(buffer).decode("utf-16-le", "replace")))
