"""Outlook's .msg files: a mail's properties, as the streams of a compound file ([MS-OXMSG])."""

import io
import struct
from datetime import datetime, timedelta
from email.parser import HeaderParser
from functools import partial
from typing import Any

import olefile

from lsa_search.sources.cleaning import one_line, storable, with_line_feeds
from lsa_search.sources.decoding import decode
from lsa_search.sources.formats.mail.bodies import compressed_rtf_text, html_text
from lsa_search.sources.formats.mail.documents import mail_findings
from lsa_search.sources.formats.mail.headers import Envelope, envelope, thread_of
from lsa_search.sources.formats.mail.mime import Attachment, Mail, normalise_mail, parse_mail
from lsa_search.sources.parts import Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable

# The ids of properties, from [MS-OXPROPS].
_CLASS, _SUBJECT, _HEADERS, _CONVERSATION_INDEX = 0x001A, 0x0037, 0x007D, 0x0071
_MESSAGE_ID, _REFERENCES, _IN_REPLY_TO = 0x1035, 0x1039, 0x1042
_TEXT, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_CODE_PAGE, _HTML_CODE_PAGE = 0x3FFD, 0x3FDE
_TIMES = (0x0039, 0x0E06, 0x3007)  # sent, delivered, created
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x5D01, 0x0065, 0x0C1F)
_NAMES, _ADDRESSES, _SHOWN_RECIPIENTS = (0x3001,), (0x39FE, 0x3003), (0x0E04, 0x0E03)
_CONTENT, _FILE_NAMES, _MEDIA_TYPE = 0x3701, (0x3707, 0x3704, 0x3001), 0x370E
_UNICODE, _EIGHT_BIT, _BINARY = 0x001F, 0x001E, 0x0102

_EMBEDDED_MAIL = "__substg1.0_3701000d"
_FIXED_PROPERTIES = "__properties_version1.0"
_FIXED_PROPERTY = struct.Struct("<2xH4xQ")  # its id and its value
# The bytes before the first property in that stream.
_TOP_HEADER, _EMBEDDED_HEADER, _ITEM_HEADER = 32, 24, 8
_HEADERS_BANNER = "Microsoft Mail Internet Headers Version 2.0"
_CHARSETS = {
    20127: "us-ascii",
    20866: "koi8-r",
    21866: "koi8-u",
    50220: "iso-2022-jp",
    65001: "utf-8",
    932: "shift_jis",
    936: "gbk",
    949: "euc-kr",
    950: "big5",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    874: "windows-874",
    **{1250 + number: f"windows-{1250 + number}" for number in range(9)},
    **{28590 + number: f"iso-8859-{number}" for number in range(1, 16)},
}


class _Properties:
    """Those of a mail, a recipient or an attachment: one storage of the compound file."""

    def __init__(self, file: Any, storage: Any, parent: "_Properties | None" = None):
        self._file = file
        self._path: list[str] = [*parent._path, storage.name] if parent else []
        self._entries = {entry.name.lower(): entry for entry in storage.kids}
        if not parent:
            header = _TOP_HEADER
        elif storage.name.lower() == _EMBEDDED_MAIL:
            header = _EMBEDDED_HEADER
        else:
            header = _ITEM_HEADER
        table = self._stream(_FIXED_PROPERTIES)[header:]
        rows = _FIXED_PROPERTY.iter_unpack(table[: len(table) - len(table) % _FIXED_PROPERTY.size])
        self.numbers: dict[int, int] = dict(rows)
        own_charset = self.charset(_CODE_PAGE) or self.charset(_HTML_CODE_PAGE)
        self._charset: str | None = own_charset or (parent._charset if parent else None)

    def charset(self, code_page: int) -> str | None:
        return _CHARSETS.get(self.numbers.get(code_page, 0) & 0xFFFF)

    def binary(self, identifier: int, kind: int = _BINARY) -> bytes:
        return self._stream(f"__substg1.0_{identifier:04x}{kind:04x}")

    def text(self, identifier: int) -> str:
        if data := self.binary(identifier, _UNICODE):
            return with_line_feeds(storable(data.decode("utf-16-le", "replace"))).strip()
        return decode(self.binary(identifier, _EIGHT_BIT).rstrip(b"\0"), declared=self._charset)

    def line(self, *identifiers: int) -> str:
        """The first of these properties that has text."""
        return one_line(next(filter(None, map(self.text, identifiers)), ""))

    def items(self, prefix: str) -> list["_Properties"]:
        storages = (
            self._entries[name] for name in sorted(self._entries) if name.startswith(prefix)
        )
        return [_Properties(self._file, storage, self) for storage in storages]

    def embedded_mail(self) -> "_Properties | None":
        storage = self._entries.get(_EMBEDDED_MAIL)
        if storage and any(entry.name == _FIXED_PROPERTIES for entry in storage.kids):
            return _Properties(self._file, storage, self)
        return None

    def _stream(self, name: str) -> bytes:
        return self._file.openstream([*self._path, name]).read() if name in self._entries else b""


def read(part: Part, options: ReadOptions) -> Findings:
    data = part.read_bytes()
    if not data.startswith(olefile.MAGIC):  # Other programs give ordinary mail this extension.
        yield from mail_findings(parse_mail(normalise_mail(data)), part, options)
        return
    with olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT) as file:
        if not file.exists(_FIXED_PROPERTIES):
            raise Unreadable("is not an Outlook mail")
        yield from mail_findings(_mail(_Properties(file, file.root)), part, options)


def _mail(message: _Properties) -> Mail:
    about, kind = _envelope(message), message.line(_CLASS).lower()
    attached = message.items("__attach_")
    if kind.endswith(".smime.multipartsigned") and attached:  # The signed mail is kept as it came.
        signed = parse_mail(normalise_mail(attached[0].binary(_CONTENT)))
        return Mail(about, signed.texts, signed.attachments)
    if kind.endswith(".smime") or any(".rpmsg" in item.line(*_FILE_NAMES) for item in attached):
        raise Unreadable("is encrypted")
    return Mail(about, [_body(message, about)], list(map(_attachment, attached)))


def _envelope(message: _Properties) -> Envelope:
    """A received mail keeps its Internet headers. A sent or internal one has only properties."""
    headers = message.text(_HEADERS).removeprefix(_HEADERS_BANNER).lstrip()
    received = envelope(HeaderParser().parsestr(headers))
    recipients = [_person(item, _NAMES, _ADDRESSES) for item in message.items("__recip_")]
    references, parent = message.line(_REFERENCES), message.line(_IN_REPLY_TO)
    thread = thread_of(
        references, parent, message.line(_MESSAGE_ID), message.binary(_CONVERSATION_INDEX)
    )
    return Envelope(
        message.line(_SUBJECT) or received.subject,
        _person(message, _SENDER_NAMES, _SENDER_ADDRESSES) or received.sender,
        ", ".join(filter(None, recipients or map(message.line, _SHOWN_RECIPIENTS))),
        received.date or _date(message),
        " ".join(dict.fromkeys(f"{received.thread} {thread}".split())),
        received.has_parent or bool(references or parent),
    )


def _person(item: _Properties, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    name = item.line(*names).strip("'")
    # Exchange's own addresses, /O=.../CN=..., mean nothing to a reader.
    address = next((text for text in map(item.line, addresses) if "@" in text), "")
    return f"{name} <{address}>" if name and address and address not in name else name or address


def _date(message: _Properties) -> str:
    for ticks in filter(None, map(message.numbers.get, _TIMES)):
        time = datetime(1601, 1, 1) + timedelta(microseconds=min(ticks, 1 << 60) // 10)
        if 1970 < time.year < 4500:  # Outlook writes "never" as the year 4501.
            return time.date().isoformat()
    return ""


def _body(message: _Properties, about: Envelope) -> str:
    html = message.binary(_HTML).rstrip(b"\0")
    markup = decode(html, declared=message.charset(_HTML_CODE_PAGE)) or message.text(_HTML)
    text = (markup and html_text(markup, about)) or message.text(_TEXT)
    return text if text.strip() else compressed_rtf_text(message.binary(_RTF))


def _attachment(item: _Properties) -> Attachment:
    name = item.line(*_FILE_NAMES)
    if mail := item.embedded_mail():
        name = f"{name.removesuffix('.msg') or mail.line(_SUBJECT) or 'mail'}.msg"
        return Attachment(name, "", partial(_mail, mail))
    return Attachment(name, item.line(_MEDIA_TYPE).lower(), partial(item.binary, _CONTENT))
