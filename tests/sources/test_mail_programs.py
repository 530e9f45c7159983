"""The files of Apple Mail and of Outlook."""

import plistlib
from dataclasses import replace

import compressed_rtf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mail_writer import attach, compound_file, mail, minor_words, outlook_item, own_words
from sample_files import read_all, reasons, write

from lsa_search.schema import Document
from lsa_search.sources.batches import read_path
from lsa_search.sources.parts import Part, ReadOptions, read_part

SUBJECT, TEXT, RTF, HTML, CONTENT, FILE_NAME = 0x37, 0x1000, 0x1009, 0x1013, 0x3701, 0x3707
MARCH_5 = 133541118000000000  # in tenths of a microsecond since 1601


def emlx(data):
    return b"%-10d\n" % len(data) + data + plistlib.dumps({"flags": 1, "remote-id": "17"})


def msg(properties, **options):
    return compound_file(outlook_item(properties, **options))


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_emlx_reads_as_the_mail_in_it(tmp_path, newline):
    data = bytes(mail("Café", "A <plist> is a list."))
    (plain,) = read_path(write(tmp_path / "1.eml", data))
    apple = read_path(write(tmp_path / "1.emlx", emlx(data).replace(b"\n", newline)))
    assert apple == [replace(plain, id="1.emlx", format="emlx")]


def test_partial_emlx_with_its_attachments_beside_it(tmp_path):
    message = attach(attach(mail("Papers", "See"), "a.txt", b""), "b.txt", b"")
    for part in message.iter_attachments():
        part["X-Apple-Content-Length"] = "4"
    write(tmp_path / "Inbox.mbox/Data/Messages/17.partial.emlx", emlx(bytes(message)))
    write(tmp_path / "Inbox.mbox/Data/Attachments/17/2/a.txt", "cup")
    reading = read_all(tmp_path / "Inbox.mbox/Data/Messages")
    assert [(found.attachment, found.text) for found in reading.documents[1:]] == [("a.txt", "cup")]
    assert reasons(reading) == ['has an attachment "b.txt" that has not been downloaded']


def test_msg(tmp_path):
    properties = {SUBJECT: "RE: Café", TEXT: "Łódź\r\n\r\n> Where?", 0x39: MARCH_5}
    properties |= {0x42: "Desk", 0x65: "/O=SHOP/CN=DESK", 0x5D01: "desk@example.org"}
    properties |= {0x1035: "<2@example.org>", 0x1042: "<1@example.org>"}
    people = [{0x3001: "Yard", 0x39FE: "yard@example.org"}, {0x3001: "Kiln"}]
    (found,) = read_path(write(tmp_path / "a.msg", msg(properties, recip=people)))
    assert (found.title, found.date, own_words(found)) == ("RE: Café", "2024-03-05", "Łódź")
    assert (found.author, found.format) == ("Desk <desk@example.org>", "msg")
    assert found.recipients == "Yard <yard@example.org>, Kiln"
    assert found.thread == "1@example.org 2@example.org"
    assert "Where?" in minor_words(found)


WRAPPED_HTML = (
    rb"{\rtf1\ansi\ansicpg1251\fromhtml1{\*\htmltag64 <p class=a>}\htmlrtf{\htmlrtf0 "
    rb"\'d7\'e0\'e9\htmlrtf\par}\htmlrtf0{\*\htmltag72 </p>}}"
)


@pytest.mark.parametrize(
    ("properties", "encoding"),
    [
        ({TEXT: "Чай", 0x3FFD: 1251}, "cp1251"),
        ({HTML: "<p>Чай</p>".encode("koi8-r"), 0x3FDE: 20866}, None),
        ({HTML: "<p>Чай</p>"}, None),
        ({RTF: compressed_rtf.compress(rb"{\rtf1\ansi\ansicpg1251 \'d7\'e0\'e9\par}")}, None),
        ({RTF: compressed_rtf.compress(WRAPPED_HTML)}, None),
    ],
)
def test_msg_bodies(tmp_path, properties, encoding):
    assert read_path(write(tmp_path / "a.msg", msg(properties, encoding=encoding)))[0].text == "Чай"


def test_words_that_only_wrapped_html_parts(tmp_path):
    rtf = compressed_rtf.compress(rb"{\rtf1\fromhtml1 cup\b{\*\htmltag0 </td>}jug}")
    assert read_path(write(tmp_path / "a.msg", msg({RTF: rtf})))[0].text == "cup jug"


def test_msg_attachments_and_attached_mail(tmp_path):
    notes = {FILE_NAME: "notes.txt", CONTENT: b"cup " * 2000}
    inner = outlook_item({SUBJECT: "Earlier", TEXT: "jug", 0x39: MARCH_5}, 24, attach=[notes])
    path = write(tmp_path / "a.msg", msg({SUBJECT: "Papers"}, attach=[notes, {CONTENT: inner}]))
    assert [(found.id, found.text[:3], found.date) for found in read_path(path)[1:]] == [
        ("a.msg/notes.txt", "cup", ""),
        ("a.msg/Earlier.msg", "jug", "2024-03-05"),
        ("a.msg/Earlier.msg/notes.txt", "cup", "2024-03-05"),
    ]


def test_signed_msg(tmp_path):
    signed = [{FILE_NAME: "smime.p7m", CONTENT: bytes(mail("Plans", "Glaze day"))}]
    data = msg({0x1A: "IPM.Note.SMIME.MultipartSigned"}, attach=signed)
    assert read_path(write(tmp_path / "a.msg", data))[0].text == "Glaze day"


def test_ordinary_mail_named_msg(tmp_path):
    assert read_path(write(tmp_path / "a.msg", "Subject: Plans\n\nGlaze day"))[0].title == "Plans"


def test_unreadable_msg(tmp_path):
    write(tmp_path / "a.msg", msg({0x1A: "IPM.Note.SMIME", SUBJECT: "Plans"}))
    write(tmp_path / "b.msg", compound_file({"WordDocument": b"words"}))
    write(tmp_path / "c.msg", msg({TEXT: "cup " * 2000})[:3000])
    sealed, foreign, cut = reasons(read_all(tmp_path))
    assert (sealed, foreign) == ("is encrypted", "is not an Outlook mail")
    assert cut.startswith("is damaged")


@given(st.floats(0, 1), st.binary(min_size=1, max_size=8))
def test_any_damage_to_a_msg_gives_documents_or_a_reason(place, damage):
    data = msg({SUBJECT: "Plans", TEXT: "cup", 0x39: MARCH_5}, recip=[{0x3001: "Yard"}])
    at = int(place * len(data))
    part = Part("", "a.msg", data=data[:at] + damage + data[at + len(damage) :])
    (found,) = read_part(part, ReadOptions())
    if isinstance(found, Document):
        found.check()
