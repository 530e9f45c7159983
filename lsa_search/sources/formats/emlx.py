"""Apple Mail's files: a line with the mail's length, the mail, and a list of its properties."""

import re
from functools import partial
from pathlib import Path

from lsa_search.sources.formats.mail.documents import mail_findings
from lsa_search.sources.formats.mail.mime import normalise_mail, parse_mail
from lsa_search.sources.opening import open_content
from lsa_search.sources.parts import Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable

_LENGTH = re.compile(rb"\s*\d+[ \t]*\n")
_PROPERTIES = re.compile(rb"(?:<\?xml[^<>]*>\s*)?(?:<!DOCTYPE plist[^<>]*>\s*)?<plist\b")
_END_OF_PROPERTIES = (b"</plist>", b"<plist/>")


def read(part: Part, options: ReadOptions) -> Findings:
    data = normalise_mail(part.read_bytes())
    # The length is wrong once a copy has changed the line ends, so the properties mark the end.
    start = length.end() if (length := _LENGTH.match(data)) else 0
    has_properties = data.rstrip().endswith(_END_OF_PROPERTIES)
    ends = [found.start() for found in _PROPERTIES.finditer(data)] if has_properties else []
    detached = None if part.attached else partial(_detached_part, Path(part.path))
    mail = parse_mail(data[start : max(ends, default=len(data))], detached)
    yield from mail_findings(mail, part, options)


def _detached_part(mail: Path, number: str) -> bytes:
    """Part 2 of Messages/17.partial.emlx is the one file in Attachments/17/2."""
    folder = mail.parent.parent / "Attachments" / mail.name.partition(".")[0] / number
    for path in sorted(folder.glob("[!.]*")):
        with open_content(path) as content:
            return content.file.read() if content.compressed else content.read_all()
    raise Unreadable("has not been downloaded")
