"""An e-mail. `mime` takes it apart, and `documents` makes documents of it and its attachments."""

from lsa_search.sources.formats.mail.documents import mail_findings
from lsa_search.sources.formats.mail.mime import normalise_mail, parse_mail
from lsa_search.sources.parts import Findings, Part, ReadOptions


def read(part: Part, options: ReadOptions) -> Findings:
    yield from mail_findings(parse_mail(normalise_mail(part.read_bytes())), part, options)
