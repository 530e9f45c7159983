from email.message import EmailMessage

import pytest
from sample_files import read_all, reasons, write

from lsa_search.schema import Document
from lsa_search.sources.batches import read_path


def mail(subject, body, **options):
    message = EmailMessage()
    message["From"], message["To"] = "Zoë Potter <zoe@example.org>", "ann@example.org"
    message["Subject"], message["Date"] = subject, "Tue, 05 Mar 2024 23:30:00 -0800"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2"])
def test_mail(tmp_path, charset, encoding):
    message = mail("Café plans", "Meet in Łódź", charset=charset, cte=encoding)
    text = "Zoë Potter <zoe@example.org>\nann@example.org\n\nMeet in Łódź"
    expected = Document("a.eml", text, "Café plans", date="2024-03-05")
    assert read_path(write(tmp_path / "a.eml", bytes(message))) == [expected]


def test_mail_with_alternatives_and_attachments(tmp_path):
    message = mail("Plans", "Open this in a browser")
    message.add_alternative("<p style='color: red'>Glaze day</p>", subtype="html")
    message.add_attachment(b"\0\1", maintype="image", subtype="png", filename="kiln.png")
    message.add_attachment(mail("Earlier", "Forwarded words"))
    paragraphs = read_path(write(tmp_path / "a.eml", bytes(message)))[0].text.split("\n\n")
    assert paragraphs[1:4] == ["Glaze day", "kiln.png", "Earlier"]
    assert paragraphs[-1] == "Forwarded words"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_mail_saved_by_an_editor(tmp_path, encoding):
    content = "SUBJECT: Café\r\nContent-Type: text/plain; charset=nonsense\r\n\r\nCrème\r\n"
    (document,) = read_path(write(tmp_path / "a.eml", content.encode(encoding)))
    assert (document.title, document.text) == ("Café", "Crème")


@pytest.mark.parametrize("newline", ["\r", "  \r\n"])
def test_soft_line_breaks_with_any_line_end(tmp_path, newline):
    end = newline.strip(" ")
    content = f"Content-Transfer-Encoding: quoted-printable{end}{end}porce={newline}lain cup"
    assert read_path(write(tmp_path / "a.eml", content))[0].text == "porcelain cup"


def test_unreadable_mail(tmp_path):
    write(tmp_path / "a.eml", "just some words")
    write(tmp_path / "b.eml", "Content-Type: multipart/encrypted; boundary=x\n\n--x\n\nzz\n--x--")
    assert reasons(read_all(tmp_path)) == ["is not an e-mail: it has no headers", "is encrypted"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("size", [16, 1 << 20])
def test_mbox(tmp_path, size, newline):
    start = "From a@example.org Tue Mar  5 09:30:00 2024\n"
    content = f"{start}Subject: One\n\n>From here\nFrom there\non\n\n{start}Subject: Two\n\nEnd\n"
    write(tmp_path / "Inbox.mbox/mbox", content.replace("\n", newline))
    assert read_all(tmp_path, size=size).documents == [
        Document("Inbox.mbox/mbox:1", "From here\nFrom there\non", "One", line=1),
        Document("Inbox.mbox/mbox:8", "End", "Two", line=8),
    ]
