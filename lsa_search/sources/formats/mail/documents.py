"""An e-mail as documents: one for the mail, and one for each attachment that has text."""

import re
from dataclasses import replace

from lsa_search.schema import Document, Section
from lsa_search.sources.formats import formats_called
from lsa_search.sources.formats.mail.attachments import attached_part, nesting, read_attached
from lsa_search.sources.formats.mail.mime import Attachment, Mail
from lsa_search.sources.formats.mail.quotes import own_and_other_words
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable, describe, is_transient

_ARMOUR = re.compile(
    r"-----BEGIN PGP (?:SIGNED MESSAGE-----(?:\nHash:.*)?"
    r"|(SIGNATURE|MESSAGE|PUBLIC KEY BLOCK)-----(?:[^-]|-(?!----))*+-----END PGP \1-----)"
)


def mail_findings(mail: Mail, part: Part, options: ReadOptions, line: int = 0) -> Findings:
    """The documents and faults of `mail`, which is the file `part` or starts at its `line`."""
    document = _document(mail, f"{part.name}:{line}" if line else part.name, line, part.kind.name)
    yield document
    taken: dict[str, int] = {}
    for attachment in mail.attachments:
        if attached := attached_part(attachment, part.path, options):
            name = attached.name
            taken[name] = taken.get(name, 0) + 1
            folder = document.id if taken[name] == 1 else f"{document.id}/{taken[name]}"
            attached = attached._replace(name=f"{folder}/{name}")
            for found in _attachment_findings(attachment, attached, options):
                if isinstance(found, Document):
                    yield _attached_to(document, found, name)
                else:
                    reason = f'has an attachment "{name}" that {found.reason}'
                    yield Fault(reason, line, transient=found.transient, note=True)


def _document(mail: Mail, identifier: str, line: int, format_name: str) -> Document:
    about = mail.envelope
    written = "\n\n".join(text.strip("\n") for text in mail.texts)
    body = _ARMOUR.sub("", written)
    if not body.strip() and "BEGIN PGP MESSAGE" in written:
        raise Unreadable("is encrypted")
    own, other = own_and_other_words(body, about)
    # These can be searched for, but form a minor section.
    asides = [
        about.subject if about.repeats_subject else "",
        other,
        "\n".join(filter(None, (attachment.name for attachment in mail.attachments))),
        "\n".join(filter(None, (about.sender, about.recipients))),
    ]
    minor = "\n\n".join(filter(None, asides))
    text = "\n\n".join(filter(None, (own, minor)))
    if not about.subject and not text:
        raise Unreadable("has no text")
    return Document(
        identifier,
        text,
        about.subject,
        date=about.date,
        line=line,
        author=about.sender,
        recipients=about.recipients,
        thread=about.thread,
        format=format_name,
        sections=(Section(len(text) - len(minor), minor=True),) if minor else (),
    )


def _attachment_findings(attachment: Attachment, part: Part, options: ReadOptions) -> Findings:
    try:
        with nesting():
            content = attachment.load()
            if isinstance(content, Mail):
                findings = list(mail_findings(content, part, options))
            else:
                findings = read_attached(part._replace(data=content), attachment.charset, options)
    except Exception as error:  # The mail is kept, whatever is wrong with its attachment.
        findings = [Fault(describe(error), transient=is_transient(error))]
    yield from findings


def _attached_to(mail: Document, found: Document, name: str) -> Document:
    """`found` with its mail's details. An attached mail, and what it holds, keep their own."""
    found = replace(found, line=mail.line, layout="pages" if found.layout == "pages" else "flow")
    if found.attachment:
        return found
    is_mail = found.format in formats_called("mail")
    origin = found if is_mail else mail
    own_title = found.title if found.title != name.rpartition(".")[0] else ""
    title = f"{own_title} ({name})" if own_title else name
    return replace(
        found,
        title=f"{title} in “{mail.title}”" if mail.title else title,
        date=origin.date or mail.date,
        author=origin.author,
        recipients=origin.recipients,
        thread="",
        attachment=name,
    )
