"""An e-mail: its subject, its people, its body and the names of its attachments."""

import codecs
import email
import re
from collections.abc import Iterator
from email.message import Message
from email.policy import default as decoding_policy
from email.utils import parsedate

from lsa_search.schema import Document
from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.decoding import Unreadable, decode, one_line
from lsa_search.sources.formats.html import title_and_text
from lsa_search.sources.parts import Findings, Part, ReadOptions

_PEOPLE = ("from", "to", "cc")
_HEADER_CHARACTERS = 20_000  # Decoding a header takes quadratic time.
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+\n")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read(part: Part, options: ReadOptions) -> Findings:
    yield mail_document(as_saved_by_mailer(part.read_bytes()), part.name)


def as_saved_by_mailer(data: bytes) -> bytes:
    """Mail without an editor's byte order mark, UTF-16 or padding, and with \\n for line ends."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).encode()
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return _PADDED_SOFT_BREAK.sub(b"=\n", data)


def mail_document(data: bytes, identifier: str, line: int = 0) -> Document:
    # The default policy parses every header that it touches, and is several times slower.
    message = email.message_from_bytes(data.lstrip())
    if not message.keys():
        raise Unreadable("is not an e-mail: it has no headers")
    if message.get_content_type() in _ENCRYPTED:
        raise Unreadable("is encrypted")
    subject = _header(message, "subject")
    text = "\n\n".join(filter(None, [_people(message), *_paragraphs(message)]))
    if not subject and not text:
        raise Unreadable("has no text")
    return Document(identifier, text, subject, date=_date(message), line=line)


def _paragraphs(message: Message) -> Iterator[str]:
    kind = message.get_content_type()
    if message.is_multipart():
        parts = [part for part in message.get_payload() if isinstance(part, Message)]
        if kind == "multipart/alternative":
            yield _preferred(parts)
            return
        for part in parts:
            if kind == "message/rfc822":
                yield from (_header(part, "subject"), _people(part))
            yield from _paragraphs(part)
        return
    yield _decoded_words(message.get_filename(""))
    # A multipart body without its boundary is shown as it is.
    if kind in ("text/plain", "text/html") or kind.startswith("multipart/"):
        yield _body(message)


def _preferred(alternatives: list[Message]) -> str:
    """The HTML version, as a mail program would choose: the plain one is often a mere notice."""
    for part in reversed(alternatives):
        if text := "\n\n".join(filter(None, _paragraphs(part))):
            return text
    return ""


def _body(message: Message) -> str:
    payload = message.get_payload(decode=True)
    try:
        text = decode(
            payload if isinstance(payload, bytes) else b"", declared=message.get_content_charset()
        )
    except Unreadable:
        if message.get_filename():
            return ""  # An attachment of another type than it claims.
        raise
    return title_and_text(text)[1] if message.get_content_subtype() == "html" else text.strip()


def _people(message: Message) -> str:
    return "\n".join(filter(None, (_header(message, name) for name in _PEOPLE)))


def _header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return _decoded_words(raw if raw.isascii() else decode(raw.encode("ascii", "surrogateescape")))


def _decoded_words(header: str) -> str:
    header = one_line(header[:_HEADER_CHARACTERS])
    return one_line(decoding_policy.header_factory("subject", header)) if "=?" in header else header


def _date(message: Message) -> str:
    header = _header(message, "date")
    fields = parsedate(header)
    return unambiguous_date("{}-{}-{}".format(*fields) if fields else header)
