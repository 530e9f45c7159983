"""What a mail's headers say: its subject, its people, its date and its thread."""

import base64
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate
from typing import NamedTuple

from lsa_search.sources.cleaning import one_line
from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.decoding import decode
from lsa_search.sources.reasons import Unreadable

_HEADER_CHARACTERS = 20_000  # Decoding a header takes quadratic time.

_ENCODED_WORD = (
    r"=\?[!->@-~]++\?[bBqQ]\?[ ->@-~]*+\?="  # RFC 2047: printable ASCII between the "?"s
)
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?: ?{_ENCODED_WORD})*")

_LIST_TAGS = r"(?:\[[^\]]*\] *)*+"
_REPLY = re.compile(
    rf"{_LIST_TAGS}(?:re|aw|antw|sv|odp|res|r|ynt|回复|答复)(?:\[\d+\])? ?[:：]", re.I
)
_FORWARD = re.compile(
    rf"(?:{_LIST_TAGS}|\[)(?:fwd?|wg|tr|rv|enc|doorst|vb|转发) ?[:：]"
    rf"|(?!{_REPLY.pattern}).*\(fwd\)$",
    re.I,
)
_QUOTED_NAME = re.compile(r""""'?([^"]*?)'?"(?= ?<)""")
_NAME_IN_COMMENT = re.compile(r"([^\s<>()@]+)(?:@| at )([^\s<>()]+) \((.+)\)")

_MESSAGE_ID = re.compile(r"<([^<>]+)>")
# Old mailers write: In-Reply-To: Message from Name <address> of "date" <id>
_ADDRESS_AMONG_IDS = re.compile(r"(?:^|\s)from\s[^<>]{0,200}<[^<>]*>")
_CONVERSATION_BYTES = 22  # Outlook appends to a Thread-Index of this length with each reply.


class Envelope(NamedTuple):
    """`thread` holds ids with spaces between them. Mails that share any are in one thread."""

    subject: str
    sender: str
    recipients: str
    date: str
    thread: str
    has_parent: bool

    @property
    def is_forward(self) -> bool:
        return bool(_FORWARD.match(self.subject))

    @property
    def repeats_subject(self) -> bool:
        return bool(_REPLY.match(self.subject))

    @property
    def is_reply(self) -> bool:
        return self.repeats_subject or (self.has_parent and not self.is_forward)


def envelope(message: Message) -> Envelope:
    """What the headers of `message` say, decoded."""
    raw = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
    subject, sender, to, copied, date = (
        _decoded(raw.get(name, "")) for name in ("subject", "from", "to", "cc", "date")
    )
    references, parent = raw.get("references", ""), raw.get("in-reply-to", "")
    conversation = b""
    with suppress(ValueError):
        conversation = base64.b64decode(raw.get("thread-index", ""))
    fields = parsedate(date)
    return Envelope(
        subject,
        _people(sender),
        ", ".join(filter(None, map(_people, (to, copied)))),
        unambiguous_date("{}-{}-{}".format(*fields) if fields else date),
        thread_of(references, parent, raw.get("message-id", ""), conversation),
        bool(references.strip() or parent.strip()),
    )


def thread_of(references: str, parent: str, own: str, conversation: bytes) -> str:
    """The ids in References, In-Reply-To, Message-ID and Thread-Index that tell a mail's thread.

    The root joins mails across a gap. The parent and the mail's own id join those that name
    nothing but their parent. The subject does not count: unrelated mails share subjects.
    """
    ancestors = _ids(references)
    ids = [*ancestors[:1], *(_ids(parent)[:1] or ancestors[-1:]), *_ids(own)[:1]]
    if len(conversation) >= _CONVERSATION_BYTES:
        ids.append(conversation[:_CONVERSATION_BYTES].hex())
    return " ".join(dict.fromkeys(ids))


def file_name(part: Message) -> str:
    """The name of the file in `part`, or "", however it is encoded."""
    described = Message()
    for name, value in part.raw_items():
        if name.lower() in ("content-type", "content-disposition") and "name" in value.lower():
            described[name] = _as_text(value)
    return _decoded_words(described.get_filename("")) if len(described) else ""


def _decoded(header: str) -> str:
    return _decoded_words(_as_text(header))


def _as_text(header: str) -> str:
    """A header that has raw bytes, as text."""
    header = header[:_HEADER_CHARACTERS]
    return header if header.isascii() else decode(header.encode("utf-8", "surrogateescape"))


def _decoded_words(header: str) -> str:
    header = one_line(header)
    return one_line(_ENCODED_WORDS.sub(_decoded_run, header)) if "=?" in header else header


def _decoded_run(words: re.Match[str]) -> str:
    """The text of adjacent encoded words, whose charsets are understood as a body's are."""
    try:
        runs = decode_header(words[0])
        return "".join(decode(data, declared=charset) for data, charset in runs)
    except (HeaderParseError, Unreadable):
        return words[0]


def _people(header: str) -> str:
    """People as `Name <address>`."""
    if person := _NAME_IN_COMMENT.fullmatch(header):
        return "{2} <{0}@{1}>".format(*person.groups())
    return _QUOTED_NAME.sub(r"\1", header).strip()


def _ids(header: str) -> list[str]:
    found = _MESSAGE_ID.findall(_ADDRESS_AMONG_IDS.sub("", header))
    if not found and len(header.split()) == 1 and header.strip() != "<>":
        found = [header]
    return list(filter(None, (one_line(text).replace(" ", "") for text in found)))
