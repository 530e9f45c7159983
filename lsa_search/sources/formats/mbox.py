"""A mailbox: e-mails one after another, each after a line that starts with "From "."""

import re

from lsa_search.sources.decoding import describe
from lsa_search.sources.parts import Divider, Fault, Findings, Part, ReadOptions

_SEPARATOR = b"\nFrom "
# Not every program escapes a body's "From ", so a header has to follow.
_MAIL_START = re.compile(rb"\n(?=From [^\n]*\n[A-Za-z][\w.-]*:)")
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")


def find_divider(head: bytes, name: str, options: ReadOptions) -> Divider:
    return Divider(_whole_mails, _SEPARATOR)


def read(part: Part, options: ReadOptions) -> Findings:
    # The coordinator imports this module too, and parses no mail.
    from lsa_search.sources.formats.mail import as_saved_by_mailer, mail_document

    line = part.line
    for mail in _MAIL_START.split(as_saved_by_mailer(part.read_bytes())):
        try:
            if mail.strip():
                yield mail_document(_ESCAPED_FROM.sub(rb"\n\1", mail), f"{part.name}:{line}", line)
        except Exception as error:  # One broken mail must not cost the others.
            yield Fault(describe(error), line)
        line += mail.count(b"\n") + 1


def _whole_mails(data: bytes) -> int:
    return max((start.end() for start in _MAIL_START.finditer(data)), default=0)
