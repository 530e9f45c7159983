"""The rules by which files and folders are passed over because they hold no documents."""

import os
from collections.abc import Mapping
from contextlib import suppress

from lsa_search.sources.formats import split_extensions
from lsa_search.sources.mailboxes import is_mail_program_file, is_maildir

_MAIL_PROGRAM = "a mail program's own file"


def rules_against(entries: Mapping[str, os.DirEntry[str]]) -> dict[str, str]:
    """Those of a folder's `entries` that are passed over, each with the rule that says so."""
    if corpus := _judged_corpus(entries):
        return {name: "beside a judged collection's corpus" for name in entries if name != corpus}
    rules = {name: rule for name, entry in entries.items() if (rule := _rule_against(entry))}
    if "tmp" in entries and "cur" in entries and "new" in entries:
        rules["tmp"] = _MAIL_PROGRAM  # A Maildir's deliveries in progress
    if (
        "Attachments" in entries
        and "Messages" in entries
        and _holds_apple_mail(entries["Messages"])
    ):
        rules["Attachments"] = "read with the mail that it belongs to"
    return rules


def _holds_apple_mail(folder: os.DirEntry[str]) -> bool:
    with suppress(OSError), os.scandir(folder) as scan:
        return any(entry.name.endswith(".emlx") for entry in scan)
    return False


def _rule_against(entry: os.DirEntry[str]) -> str:
    name = entry.name
    if name.startswith("."):
        # The folders of a Maildir++ are hidden: .Sent, .Archive.2023
        return "" if is_maildir(entry.path) else "hidden"
    if name.startswith("~$") or name.endswith(".lock"):
        rule = "a lock file"
    elif name.endswith("~") or (name.startswith("#") and name.endswith("#")):
        rule = "a backup"
    elif is_mail_program_file(entry):
        rule = _MAIL_PROGRAM
    else:
        return ""
    with suppress(OSError):
        if entry.is_dir():
            return ""
    return rule


def _judged_corpus(entries: Mapping[str, object]) -> str:
    """The corpus of a judged collection, whose queries and judgements are no documents."""
    if "qrels" not in entries and "queries.jsonl" not in entries:
        return ""
    corpora = (name for name in entries if name.startswith("corpus.jsonl"))
    return min((name for name in corpora if split_extensions(name)[0] == ".jsonl"), default="")
