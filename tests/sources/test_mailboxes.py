import gzip
import os
from pathlib import Path

import pytest
from sample_files import read_all, write

from lsa_search.sources.listing import list_files
from lsa_search.sources.mailboxes import stable_name
from lsa_search.sources.parts import Fault, Part, ReadOptions, read_part


def mail(subject):
    return (
        f"From: desk@example.org\nSubject: {subject}\nMessage-ID: <{subject}@example.org>\n\nClay\n"
    )


def mailbox(*subjects):
    return "".join(f"From - Mon Mar  4 10:00:00 2024\n{mail(subject)}\n" for subject in subjects)


@pytest.mark.parametrize("size", [16, 1 << 20])
@pytest.mark.parametrize("name", ["Inbox", "2018-May.txt", "2018-May.txt.gz", "Work.sbd/Sent"])
def test_a_mailbox_is_known_by_its_first_lines(tmp_path, name, size):
    data = mailbox("One", "Two").replace("\n", "\r\n").encode()
    write(tmp_path / name, gzip.compress(data) if name.endswith(".gz") else data)
    write(tmp_path / f"{name}.msf", "Thunderbird's index")
    reading = read_all(tmp_path, size=size)
    assert [(each.title, each.format) for each in reading.documents] == [
        ("One", "mbox"),
        ("Two", "mbox"),
    ]
    assert not reading.skipped and not list_files([str(tmp_path)]).unsupported


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (mail("One"), "eml"),
        ("From: The desk\nTo: Staff\nDate: 4 March 2024\nSubject: A memo\n\nClay\n", "text"),
        ("From here on\nNote: clay shrinks\n", "text"),
    ],
)
def test_a_single_mail_is_told_from_a_memo(tmp_path, content, kind):
    assert read_all(write(tmp_path / "17", content)).documents[0].format == kind


@pytest.mark.parametrize("mark", [":", ";", "!"] if os.name == "posix" else [";", "!"])
def test_a_maildir(tmp_path, mark):
    for path in [
        f"cur/1709546400.M1P2.host,S=90{mark}2,RS",
        "new/1709546401.M1P2.mail.example.org",
        "tmp/1709546402.M1P2.host",
        f".Sent/cur/1709546403.M1P2.host{mark}2,",
        ".Sent/new/1709546404.M1P2.host",
        *("dovecot-uidlist", "dovecot.index.log", "subscriptions", ".Sent/maildirfolder"),
    ]:
        write(tmp_path / "Mail" / path, mail("One"))
    reading = read_all(tmp_path)
    assert [(each.id, each.format) for each in reading.documents] == [
        ("Mail/.Sent/1709546403.M1P2.host", "eml"),
        ("Mail/.Sent/1709546404.M1P2.host", "eml"),
        ("Mail/1709546400.M1P2.host,S=90", "eml"),
        ("Mail/1709546401.M1P2.mail.example.org", "eml"),
    ]
    assert not reading.skipped and not list_files([str(tmp_path)]).unsupported


def test_reading_a_mail_does_not_change_its_stable_name():
    assert stable_name("new/1709546400.M1.host") == stable_name("cur/1709546400.M1.host:2,S")
    for name in ["new/report.txt", "new/1709546400.scan.pdf", "cur/notes"]:
        assert stable_name(name) == name


def test_apple_mails_attachments_are_left_to_their_mail(tmp_path):
    for path in ["Data/Messages/1.partial.emlx", "Data/Attachments/1/2/a.txt", "Attachments/b.txt"]:
        write(tmp_path / path, "words")
    files = list_files([str(tmp_path)]).files
    assert [Path(file.name).name for file in files] == ["b.txt", "1.partial.emlx"]


def test_a_mail_that_runs_out_of_memory_is_tried_again(monkeypatch):
    def exhausted(data):
        raise MemoryError

    monkeypatch.setattr("lsa_search.sources.formats.mail.mime.parse_mail", exhausted)
    part = Part("a.mbox", "a.mbox", data=b"From a@example.org\nSubject: Kilns\n\nHot\n")
    assert read_part(part, ReadOptions()) == [
        Fault("needs too much memory to read", 1, transient=True)
    ]
