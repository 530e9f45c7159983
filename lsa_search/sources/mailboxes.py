"""Recognises mail that has no extension to tell it: in Maildirs, and by its first lines."""

import os
import re
from contextlib import suppress

from lsa_search.sources.formats import FORMATS, split_extensions
from lsa_search.sources.opening import open_content
from lsa_search.sources.parts import Part

# Where a file system forbids the colon, programs write a semicolon or an exclamation mark.
_FLAGS = re.compile(r"[:;!]2,[A-Za-z]*$")
_DELIVERY = re.compile(r"\d{9,}[._][^.]+\.")  # the time, a unique part, and then the host
_PROGRAM_FILES = re.compile(
    r"dovecot[-.](?:uid|index|keywords|acl|list|mailbox).*|courier(?:imap|pop3)\w+"
    r"|maildir(?:folder|size)|.*\.msf|msgFilterRules\.dat|popstate\.dat"
)
_FILES_BESIDE_MAIL = ("subscriptions", "table_of_contents")  # Dovecot's and Apple Mail's

_HEAD_BYTES = 1 << 16
_HEADERS = re.compile(
    rb"""(?:\xef\xbb\xbf)?[\r\n]*+
    (?P<envelope>From\ [^\n]*+\n)?
    (?P<headers>(?:[A-Za-z][\w.-]*+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++)""",
    re.X,
)
_SENDER = re.compile(rb"^(?:from|sender|return-path):", re.M | re.I)
# A memo also starts with From, To, Date and Subject, but has none of these.
_MAILER_HEADER = re.compile(
    rb"^(?:message-id|received|mime-version|content-type|return-path|delivered-to|x-mozilla-status):"
    rb"|^date:[^\n]*\d\d:\d\d(?::\d\d)? +(?:[-+]\d{4}|GMT)",
    re.M | re.I,
)


def is_maildir(folder: str) -> bool:
    """Whether the path `folder` holds a Maildir's cur and new."""
    return all(os.path.isdir(f"{folder}/{name}") for name in ("cur", "new"))  # noqa: PTH112


def is_maildir_mail(path: str) -> bool:
    """Whether the file at `path` is named as a Maildir names its mails."""
    folder, _, name = path.replace(os.sep, "/").rpartition("/")
    if _FLAGS.search(name):
        return True
    if not (f"/{folder}".endswith(("/cur", "/new")) and _DELIVERY.match(name)):
        return False
    extension = split_extensions(name)[0]
    return extension not in FORMATS or extension == ".org"  # which ends many a host's name


def stable_name(name: str) -> str:
    """A file's `name` without what changes when a Maildir's mail is read, answered or flagged.

    `Mail/new/1709546400.M1P2.host` and `Mail/cur/1709546400.M1P2.host:2,S` both become
    `Mail/1709546400.M1P2.host`. Any other name stays as it is.
    """
    if not is_maildir_mail(name):
        return name
    *folders, mail = _FLAGS.sub("", name).split("/")
    if folders[-1:] in (["cur"], ["new"]):
        folders.pop()
    return "/".join([*folders, mail])


def is_mail_program_file(entry: os.DirEntry[str]) -> bool:
    """Whether `entry` is an index or a list that a mail program keeps beside the mail."""
    if entry.name in _FILES_BESIDE_MAIL:
        folder = entry.path.removesuffix(entry.name)
        return is_maildir(folder) or folder[:-1].endswith(".mbox")
    return bool(_PROGRAM_FILES.fullmatch(entry.name))


def with_sniffed_format(part: Part) -> Part:
    """The whole file `part`, marked as a mailbox or a single mail if it starts as one."""
    head = part.data or b""
    if part.data is None:
        with suppress(Exception), open_content(part.path) as content:  # The reader will report it.
            head = content.read(_HEAD_BYTES)
    if not (start := _HEADERS.match(head, 0, _HEAD_BYTES)):
        return part
    sender, mailer = _SENDER.search(start["headers"]), _MAILER_HEADER.search(start["headers"])
    if start["envelope"]:
        return part._replace(format="mbox") if sender or mailer else part
    return part._replace(format="eml") if sender and mailer else part
