"""Word documents, by way of mammoth's HTML, which keeps notes and text boxes."""

import io
import re
import zipfile
from xml.etree import ElementTree

import mammoth

from lsa_search.schema import Document
from lsa_search.sources import limits
from lsa_search.sources.decoding import Unreadable, one_line
from lsa_search.sources.formats.html import title_and_text
from lsa_search.sources.parts import Findings, Part, ReadOptions

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PROPERTIES = "docProps/core.xml"
# Word's Title style is the only source of an h1, so that a first chapter's heading is no title.
_STYLES = "p[style-name='Title'] => h1:fresh\np => p:fresh"
# mammoth numbers the notes and links each back to its place.
_NOTE_LINKS = re.compile(r'<a href="#(?:foot|end)note-[^<>]*>(?:\[\d+\]|↑)</a>')


def read(part: Part, options: ReadOptions) -> Findings:
    data = part.read_bytes()
    if data.startswith(_COMPOUND_FILE):
        raise Unreadable("is protected by a password, or is in the old .doc format")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile:
        raise Unreadable("is damaged, cut short, or not a Word document") from None
    # zipfile gives no more of a member than its declared size.
    markup = sum(
        item.file_size for item in archive.infolist() if item.filename.endswith((".xml", ".rels"))
    )
    if markup > limits.DOCX_MARKUP_BYTES:
        raise Unreadable(f"expands to over {limits.DOCX_MARKUP_BYTES // limits.MB} MB of markup")
    converted = mammoth.convert_to_html(
        io.BytesIO(data),
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    heading, text = title_and_text(_NOTE_LINKS.sub("", converted.value))
    if text:
        yield Document(part.name, text, heading or _stored_title(archive))


def _stored_title(archive: zipfile.ZipFile) -> str:
    if _PROPERTIES not in archive.namelist():
        return ""
    title = one_line(ElementTree.fromstring(archive.read(_PROPERTIES)).findtext("{*}title", ""))
    return "" if title == "Word Document" else title  # The default of some templates.
