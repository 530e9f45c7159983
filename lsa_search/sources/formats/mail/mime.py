"""Takes a mail in the Internet's format apart: its headers, its body and its attachments."""

import codecs
import email
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from functools import partial
from typing import NamedTuple

from lsa_search.sources.cleaning import one_line
from lsa_search.sources.decoding import decode
from lsa_search.sources.formats.mail.bodies import html_text, invitation_text, unflowed
from lsa_search.sources.formats.mail.headers import Envelope, envelope, file_name
from lsa_search.sources.formats.mail.tnef import tnef_attachments
from lsa_search.sources.reasons import Unreadable

_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+\n")
_UNUSED_HEADERS = re.compile(
    rb"(?:\n(?:Received|Delivered-To|(?:X-(?!Apple)|List-|ARC-|DKIM-)[\w-]*+):"
    rb".*+(?:\n[ \t].*+)*+)++"
)
_ENCRYPTED = (
    "multipart/encrypted",
    "application/pgp-encrypted",
    "application/pkcs7-mime",
    "application/x-pkcs7-mime",
)
_SIGNATURES = (
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
)
_ATTACHED_MAIL = ("message/rfc822", "message/global")
# A multipart body without its boundary is shown as it is.
_BODIES = ("text/plain", "text/html", "text/enriched", "text/markdown", "multipart/")
_TNEF = ("application/ms-tnef", "application/vnd.ms-tnef")
_INVITATION = "text/calendar"

# Gives the bytes of the part with this number ("2.1"), which are stored outside the mail.
DetachedParts = Callable[[str], bytes]


class Attachment(NamedTuple):
    """`load` gives its content, or raises. Most pictures and archives are never loaded."""

    name: str
    media_type: str
    load: "Callable[[], bytes | Mail]"
    charset: str | None = None


@dataclass
class Mail:
    """A mail from any kind of file. Each of `texts` is a piece of its body."""

    envelope: Envelope
    texts: list[str] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)


def normalise_mail(data: bytes) -> bytes:
    """Mail without an editor's byte order mark, UTF-16 or padding, and with \\n for line ends."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).encode()
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return _PADDED_SOFT_BREAK.sub(b"=\n", data)


def parse_mail(data: bytes, detached: DetachedParts | None = None) -> Mail:
    """The mail in `data`, whose lines end in \\n. `detached` finds the parts that it lacks."""
    # The parser is slow for each line, so it sees no unused header, and no body without parts.
    # It runs without the default policy, which would parse every header that it touches.
    all_headers, blank_line, body = data.lstrip().partition(b"\n\n")
    headers = _UNUSED_HEADERS.sub(b"", all_headers) + blank_line
    message = email.message_from_bytes(headers)
    if not message.keys() and not _UNUSED_HEADERS.search(all_headers):
        raise Unreadable("is not an e-mail: it has no headers")
    if message.get_content_maintype() == "text" and not message.get_payload():
        message.set_payload(body)
    else:
        message = email.message_from_bytes(headers + body)
    return _mail(message, detached)


def _mail(message: Message, detached: DetachedParts | None, number: str = "") -> Mail:
    if message.get_content_type() in _ENCRYPTED:
        if message.get_param("smime-type") == "signed-data":
            raise Unreadable("is sealed in an opaque S/MIME signature")
        raise Unreadable("is encrypted")
    mail = Mail(envelope(message))
    mail.texts = _walk(message, number, mail, detached)
    return mail


def _walk(part: Message, number: str, mail: Mail, detached: DetachedParts | None) -> list[str]:
    """The pieces of the body in `part`. Its attachments are added to `mail`."""
    kind = part.get_content_type()
    if kind in _ENCRYPTED:  # Loading it gives the fault to report.
        mail.attachments.append(Attachment("sealed.eml", kind, partial(_mail, part, None)))
        return []
    if not part.is_multipart():
        return _leaf(part, number or "1", mail, detached)
    children = [child for child in part.get_payload() if isinstance(child, Message)]
    if kind in _ATTACHED_MAIL and children:
        name = file_name(part) or f"{envelope(children[0]).subject or 'mail'}.eml"
        load = partial(_mail, children[0], detached, number)
        mail.attachments.append(Attachment(name, kind, load))
        return []
    if kind.startswith("message/"):
        return []  # A delivery report, which a part before it puts in words.
    versions: list[list[str]] = []
    other_texts: list[str] = []
    for position, child in enumerate(children, 1):
        texts = _walk(child, f"{number}.{position}".lstrip("."), mail, detached)
        if kind != "multipart/alternative" or child.get_content_type() == _INVITATION:
            other_texts += texts
        elif texts:
            versions.append(texts)
    # Mail programs show the last version. The first is often a mere notice.
    shown = versions[-1] if versions else []
    if kind == "multipart/alternative" and shown:
        other_texts = _not_repeated(other_texts, shown)
    return shown + other_texts


def _not_repeated(invitations: list[str], body: list[str]) -> list[str]:
    """The paragraphs of `invitations` that `body` lacks. A description often repeats the body."""
    body_text = one_line(" ".join(body))
    paragraphs = (paragraph for text in invitations for paragraph in text.split("\n\n"))
    return [paragraph for paragraph in paragraphs if one_line(paragraph) not in body_text]


def _leaf(part: Message, number: str, mail: Mail, detached: DetachedParts | None) -> list[str]:
    kind, name = part.get_content_type(), file_name(part)
    if kind in _SIGNATURES:
        return []
    load = partial(_content, part, number, detached)
    if kind in _TNEF or name.lower() == "winmail.dat":
        for inner_name, content in tnef_attachments(load()):
            mail.attachments.append(Attachment(inner_name, "", partial(bytes, content)))
        return []
    is_file = name or part.get_content_disposition() == "attachment"
    if kind == _INVITATION or (kind.startswith(_BODIES) and not is_file):
        text = _text(part, load(), mail.envelope)
        return [text] if text.strip() else []
    mail.attachments.append(Attachment(name, kind, load, part.get_content_charset()))
    return []


def _text(part: Message, data: bytes, about: Envelope) -> str:
    text = decode(data, declared=part.get_content_charset())
    kind = part.get_content_type()
    if kind == "text/html":
        return html_text(text, about)
    if kind == _INVITATION:
        return invitation_text(text)
    if str(part.get_param("format", "")).lower() == "flowed":
        return unflowed(text, delete_space=str(part.get_param("delsp", "")).lower() == "yes")
    return text


def _content(part: Message, number: str, detached: DetachedParts | None) -> bytes:
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    if detached and not data.strip() and "x-apple-content-length" in part:
        data = detached(number)
    return data
