"""A mailbox: e-mails one after another, each after a line that starts with "From "."""

import re

from lsa_search.sources.parts import Divider, Fault, Findings, Part, ReadOptions
from lsa_search.sources.reasons import describe, is_transient

_SEPARATOR = b"\nFrom "
# Not every program escapes a body's "From ". A separator has a time, an address, a dash or at most
# one word, and a header follows it.
_MAIL_START = re.compile(
    rb"\n(?=From (?=[^\n]*?(?:\d:\d\d|@)|- |\S*+[ \r]*+\n)[^\n]*+\n[A-Za-z][\w.-]*:)"
)
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")

# Thunderbird flags a deleted mail, and removes it only when it compacts the folder.
_MOZILLA_STATUS = re.compile(rb"\nX-Mozilla-Status2?: *([0-9a-fA-F]{4,8})")
_DELETED_FLAGS = 0x0008 | 0x0020_0000  # expunged, or marked as deleted on the server


def find_divider(head: bytes, name: str, options: ReadOptions) -> Divider:
    return Divider(_whole_mails, _SEPARATOR)


def read(part: Part, options: ReadOptions) -> Findings:
    # The coordinator imports this module too, and parses no mail.
    from lsa_search.sources.formats.mail.documents import mail_findings
    from lsa_search.sources.formats.mail.mime import normalise_mail, parse_mail

    line = part.line
    for data in _MAIL_START.split(normalise_mail(part.read_bytes())):
        try:
            if data.strip() and not _is_deleted(data):
                mail = parse_mail(_ESCAPED_FROM.sub(rb"\n\1", data))
                yield from mail_findings(mail, part, options, line)
        except Exception as error:  # One broken mail must not cost the others.
            yield Fault(describe(error), line, transient=is_transient(error))
        line += data.count(b"\n") + 1


def _is_deleted(mail: bytes) -> bool:
    headers = mail.lstrip().partition(b"\n\n")[0]
    return any(int(flags, 16) & _DELETED_FLAGS for flags in _MOZILLA_STATUS.findall(headers))


def _whole_mails(data: bytes) -> int:
    return max((start.end() for start in _MAIL_START.finditer(data)), default=0)
