import gzip
import struct

import pytest
from mail_writer import RECIPIENT, SENDER, SEPARATOR, attach, mail, minor_words, own_words
from pdf_writer import write_pdf
from sample_files import read_all, reasons, word_paragraph, write, write_docx

from lsa_search.sources.formats.mail.attachments import NESTING_LIMIT
from lsa_search.sources.isolation import reader_process
from lsa_search.sources.parts import Part, ReadOptions, read_part


@pytest.fixture
def read(tmp_path):
    def read_in_folder(message, **options):
        return read_all(write(tmp_path / "mail/a.eml", bytes(message)).parent, **options)

    return read_in_folder


@pytest.fixture
def pdf(tmp_path):
    write_pdf(tmp_path / "made.pdf", ["First page", "The dehumidifier"])
    return (tmp_path / "made.pdf").read_bytes()


def letter():
    return mail("Papers", "See the enclosure.", {"Message-ID": "<1@example.org>"})


def test_an_attachment_is_a_document_with_its_mails_details(tmp_path, pdf):
    content = b"\n" + SEPARATOR + bytes(attach(letter(), "lease.pdf", pdf))
    body, lease = read_all(write(tmp_path / "a.mbox", content)).documents
    assert "lease.pdf" in minor_words(body)
    assert (lease.id, lease.attachment, lease.format) == ("a.mbox:2/lease.pdf", "lease.pdf", "pdf")
    assert lease.title == "lease.pdf in “Papers”"
    assert (lease.author, lease.recipients, lease.date) == (SENDER, RECIPIENT, "2024-03-05")
    assert (lease.line, lease.layout, lease.thread) == (2, "pages", "")
    assert lease.text.split("\f")[1] == "The dehumidifier"


@pytest.mark.parametrize(
    ("name", "media_type", "data", "expected"),
    [
        ("a.csv", "text/csv", b"item,text\ncup,blue\njug,red\n", "table"),
        ("a.CSV", "application/vnd.ms-excel", b"item;size\ncup;1\njug;2\n", "table"),
        ("a.md", "application/octet-stream", b"**cup** and *jug*", "markdown"),
        ("notes", "text/markdown", b"**cup** and *jug*", "markdown"),
        ("a.jsonl", "application/json", b'{"text": "cup"}\n{"text": "jug"}', "json"),
        ("a.patch", "text/x-diff", b"-cup\n+jug", "text"),
        ("a.txt.gz", "application/gzip", gzip.compress(b"cup jug"), "text"),
        ("a.html", "text/plain", b"<b>cup</b> jug", "html"),
    ],
)
def test_each_attachment_is_one_document(read, name, media_type, data, expected):
    reading = read(attach(letter(), name, data, media_type), text_field="other")
    body, found = reading.documents
    assert (found.id, found.format, found.layout) == (f"a.eml/{name}", expected, "flow")
    assert "cup" in found.text and "jug" in found.text and "<b>" not in found.text
    assert (own_words(body), reading.skipped) == ("See the enclosure.", [])


def test_word_attachments_of_one_name(read, tmp_path):
    message = letter()
    for word in ("cup", "jug"):
        attach(message, "../a.docx", write_docx(tmp_path / word, word_paragraph(word)).read_bytes())
    found = {document.id: document.text for document in read(message).documents[1:]}
    assert found == {"a.eml/.._a.docx": "cup", "a.eml/2/.._a.docx": "jug"}


def test_an_attachment_in_the_charset_that_the_mail_declares(read):
    message = letter()
    message.add_attachment("Łódź", filename="a.txt", charset="iso-8859-2")
    assert read(message).documents[1].text.strip() == "Łódź"


@pytest.mark.parametrize(
    "header",
    [
        'Content-Disposition: attachment; filename="Größe à.txt"'.encode(),
        'Content-Type: text/plain; name="Größe à.txt"'.encode("cp1252"),
        b"Content-Disposition: attachment; filename*=utf-8''Gr%C3%B6%C3%9Fe%20%C3%A0.txt",
        b"Content-Type: text/plain;\n name*0*=latin1'de'Gr%F6;\n name*1*=%DFe%20%E0; name*2=.txt",
        b'Content-Type: text/plain; name="=?utf-8?Q?Gr=C3=B6?=\n =?utf-8?Q?=C3=9Fe_=C3=A0.txt?="',
    ],
)
def test_file_names(read, header):
    start = b"Subject: A\nContent-Type: multipart/mixed; boundary=b\n\n--b\n"
    assert read(start + header + b"\n\ncup\n--b--").documents[1].attachment == "Größe à.txt"


def test_a_bad_attachment_is_reported_and_the_rest_is_kept(read, tmp_path, pdf):
    write_pdf(tmp_path / "locked.pdf", ["Secret"], password=True)
    message = attach(letter(), "locked.pdf", (tmp_path / "locked.pdf").read_bytes())
    reading = read(attach(attach(message, "cut.pdf", pdf[:200]), "good.pdf", pdf))
    assert [document.id for document in reading.documents] == ["a.eml", "a.eml/good.pdf"]
    locked, cut = reasons(reading)
    assert locked == 'has an attachment "locked.pdf" that is protected by a password'
    assert cut.startswith('has an attachment "cut.pdf" that is damaged')


def test_a_parser_that_dies_costs_only_the_attachment(pdf, monkeypatch):
    monkeypatch.setattr("lsa_search.sources.limits.PARSER_MAX_SECONDS", 1e-5)
    part = Part("", "a.eml", data=bytes(attach(letter(), "slow.pdf", pdf)))
    reader_process.stop()
    body, fault = read_part(part, ReadOptions())
    assert own_words(body) == "See the enclosure."
    assert '"slow.pdf" that takes over' in fault.reason and fault.transient


def test_keys_are_not_indexed(read):
    mark = "RSA PRIVATE KEY-----"
    key = f"-----BEGIN {mark}\n{'Zm9v' * 16}\n-----END {mark}\n"
    message = attach(mail("Keys", f"Here:\n{key}"), "id_rsa", key.encode(), "text/plain")
    attach(message, "server.txt", key.encode())
    reading = read(attach(message, "passwords.csv", b"site,password\nshop,Zm9v"))
    assert [document.id for document in reading.documents] == ["a.eml"]
    assert "Zm9v" not in reading.documents[0].text
    assert len(reading.skipped) == 4 and "as a source" not in str(reasons(reading))


def test_pictures_and_archives_are_only_named(read):
    message = attach(attach(letter(), "kiln.png", b"\0", "image/png"), "all.zip", b"PK\0")
    reading = read(message)
    assert "kiln.png\nall.zip" in minor_words(reading.documents[0])
    assert (len(reading.documents), reading.skipped) == (1, [])
    (reason,) = reasons(read(message, ocr=True))
    assert "kiln.png" in reason


def test_an_attached_mail_keeps_its_own_sender_and_attachments(read, pdf):
    inner = attach(mail("Earlier", "Forwarded words"), "lease.pdf", pdf)
    inner.replace_header("From", "agent@example.org")
    outer = letter()
    outer.add_attachment(inner)
    _, forwarded, lease = read(outer).documents
    assert (forwarded.title, forwarded.format) == ("Earlier.eml in “Papers”", "eml")
    assert own_words(forwarded) == "Forwarded words"
    assert (lease.id, lease.title) == ("a.eml/Earlier.eml/lease.pdf", "lease.pdf in “Earlier”")
    assert forwarded.author == lease.author == "agent@example.org"


def test_the_limit_of_nesting(read):
    content = b"Subject: Innermost\n\nWords"
    for level in range(NESTING_LIMIT + 3):
        kind = b"text/plain; name=a.eml" if level % 2 else b"message/rfc822"
        content = b"Subject: a\nContent-Type: " + kind + b"\n\n" + content
    reading = read(content)
    assert len(reading.documents) == NESTING_LIMIT + 1
    assert reasons(reading)[0].endswith(f"is nested in over {NESTING_LIMIT} mails")


def test_files_in_winmail_dat(read):
    def attribute(identifier, data):
        checksum = struct.pack("<H", sum(data) & 0xFFFF)
        return struct.pack("<BHHI", 2, identifier, 6, len(data)) + data + checksum

    name = "Größe.txt\0".encode("utf-16-le")
    long_name = attribute(0x9005, struct.pack("<IHHII", 1, 0x1F, 0x3707, 1, len(name)) + name)
    start = attribute(0x9002, bytes(14)) + attribute(0x8010, b"SHORT.TXT\0")
    packed = start + attribute(0x800F, b"cup") + long_name + start + attribute(0x800F, b"jug")
    message = attach(letter(), "winmail.dat", b"\x78\x9f\x3e\x22\0\0" + packed)
    found = {document.attachment: document.text for document in read(message).documents[1:]}
    assert found == {"Größe.txt": "cup", "SHORT.TXT": "jug"}
