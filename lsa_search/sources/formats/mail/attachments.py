"""Hands a mail's attachments to the readers of files."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from lsa_search.schema import Document
from lsa_search.sources.credentials import HOW_TO_INDEX
from lsa_search.sources.decoding import decode
from lsa_search.sources.formats import FORMATS, PLAIN_TEXT, formats_called, split_extensions
from lsa_search.sources.formats.mail.mime import Attachment
from lsa_search.sources.isolation import reader_process
from lsa_search.sources.opening import Content
from lsa_search.sources.parts import Fault, Part, ReadOptions, read_part
from lsa_search.sources.reasons import Unreadable

NESTING_LIMIT = 20

_OFFICE = "application/vnd.openxmlformats-officedocument"
_EXTENSIONS = {
    "application/pdf": ".pdf",
    "application/rtf": ".rtf",
    "application/epub+zip": ".epub",
    "application/vnd.ms-outlook": ".msg",
    "application/vnd.oasis.opendocument.text": ".odt",
    "application/vnd.oasis.opendocument.spreadsheet": ".ods",
    "application/vnd.oasis.opendocument.presentation": ".odp",
    f"{_OFFICE}.wordprocessingml.document": ".docx",
    f"{_OFFICE}.spreadsheetml.sheet": ".xlsx",
    f"{_OFFICE}.presentationml.presentation": ".pptx",
    "image/jpeg": ".jpg",
    "image/png": ".png",
    "image/tiff": ".tif",
    "message/global": ".eml",
    "message/rfc822": ".eml",
    "text/csv": ".csv",
    "text/html": ".html",
    "text/markdown": ".md",
    "text/rtf": ".rtf",
}
_NOT_PROSE = ("text/vcard", "text/x-vcard", "text/directory", "text/rfc822-headers", "text/css")

_depth = ContextVar("depth", default=0)


@contextmanager
def nesting() -> Iterator[None]:
    """Counts attachments within attachments, through whichever readers they pass."""
    if _depth.get() >= NESTING_LIMIT:
        raise Unreadable(f"is nested in over {NESTING_LIMIT} mails")
    token = _depth.set(_depth.get() + 1)
    try:
        yield
    finally:
        _depth.reset(token)


def attached_part(attachment: Attachment, path: str, options: ReadOptions) -> Part | None:
    """A part, still without data, for an attachment of the file at `path`, if a reader takes it.

    Its name tells its format, as a file's does. Failing that, its media type does.
    """
    usual_extension = _EXTENSIONS.get(attachment.media_type, "")
    name = re.sub(r"[/\\]", "_", attachment.name) or f"attachment{usual_extension}"
    extension = split_extensions(name)[0]
    if extension and extension in FORMATS:
        kind = FORMATS[extension]
    elif usual_extension:
        kind = FORMATS[usual_extension]
    elif attachment.media_type.startswith("text/") and attachment.media_type not in _NOT_PROSE:
        kind = PLAIN_TEXT
    else:
        return None
    if kind.needs_ocr and not options.ocr:
        return None
    return Part(path, name, attached=True, format=kind.name)


def read_attached(part: Part, charset: str | None, options: ReadOptions) -> list[Document | Fault]:
    """The findings of an attached `part`: one document, unless it is mail.

    `charset` is what the mail declares for it.
    """
    data = part.data or b""
    if compression := split_extensions(part.name)[1]:
        data = Content(io.BytesIO(data), len(data), compression).read_all()
    elif charset and part.kind.name in ("text", "markdown", "html", "table", "json"):
        data = codecs.BOM_UTF8 + decode(data, declared=charset).encode()
    if not data:
        return []
    part = part._replace(data=data)
    options = ReadOptions(ocr=options.ocr)  # The other options describe the user's own files.
    if part.kind.name in formats_called("mail"):
        return read_part(part, options)
    if part.kind.name == "table":  # Every cell counts, whatever its column is called.
        findings = read_part(part._replace(format=PLAIN_TEXT.name), options)
    elif part.kind.isolated:  # A process of its own, so that a crash does not cost the mail.
        findings = reader_process.read(part, options)
    else:
        findings = read_part(part, options)
    documents = [found for found in findings if isinstance(found, Document)]
    faults = [_of_whole_file(found) for found in findings if isinstance(found, Fault)]
    return [*_as_one(documents, part), *faults[:1]]


def _as_one(documents: list[Document], part: Part) -> list[Document]:
    if len(documents) > 1:
        text = "\n\n".join(document.heading + document.text for document in documents)
        documents = [Document(part.name, text)]
    return [replace(found, id=part.name, label="", format=part.kind.name) for found in documents]


def _of_whole_file(fault: Fault) -> Fault:
    reason = fault.reason.removesuffix(HOW_TO_INDEX)  # An attachment cannot be named as a source.
    if fault.number:
        reason = f"has a {fault.unit} that {reason}"
    return fault._replace(reason=reason, number=0)
