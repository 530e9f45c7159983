from email.message import EmailMessage

import pytest
from pdf_writer import write_pdf
from sample_files import WORD, read_all, reasons, word_paragraph, write, write_docx

from lsa_search.schema import Document
from lsa_search.sources.batches import read_path


def test_pdf_pages_keep_their_numbers(tmp_path):
    write_pdf(tmp_path / "a.pdf", ["One", "", "Star\ufb01sh café", ""], title="Shore")
    expected = Document("a.pdf", "One\f\fStarfish café\f", "Shore", layout="pages")
    assert read_path(tmp_path / "a.pdf") == [expected]


def test_pdf_line_end_hyphens(tmp_path):
    write_pdf(tmp_path / "a.pdf", ["Fine porce-\nlain is well-\nknown", "A well-known fact"])
    assert read_path(tmp_path / "a.pdf")[0].text.startswith("Fine porcelain is well-known\f")


def test_pdf_paragraphs_and_placeholder_titles(tmp_path):
    page = (
        "A line that runs right to the margin.\nA short one.\nThe next paragraph runs on as\nwell."
    )
    write_pdf(tmp_path / "a.pdf", [page], title="Microsoft Word - draft3.doc")
    (document,) = read_path(tmp_path / "a.pdf")
    assert (document.title, document.text) == ("", page.replace("one.", "one.\n"))


def test_unreadable_pdfs(tmp_path):
    write_pdf(tmp_path / "a.pdf", ["", ""])
    write_pdf(tmp_path / "b.pdf", ["Secret"], password=True)
    write(tmp_path / "c.pdf", (tmp_path / "a.pdf").read_bytes()[:200])
    scanned, locked, cut = reasons(read_all(tmp_path))
    assert "OCR" in scanned
    assert "password" in locked
    assert "cut short" in cut


def test_docx_gives_what_word_shows(tmp_path):
    cells = "".join(f"<w:tc>{word_paragraph(text)}</w:tc>" for text in ("cup", "saucer"))
    body = f"""
        <w:p><w:pPr><w:pStyle w:val="T"/></w:pPr><w:r><w:t>Tea</w:t></w:r></w:p>
        <w:p><w:r><w:t>por</w:t></w:r><w:ins><w:r><w:t>celain</w:t></w:r></w:ins>
          <w:del><w:r><w:delText>deleted</w:delText></w:r></w:del>
          <w:r><w:footnoteReference w:id="1"/></w:r></w:p>
        <w:tbl><w:tr>{cells}</w:tr></w:tbl>
        <w:p><w:r><w:pict><v:shape><v:textbox><w:txbxContent>{word_paragraph("boxed")}
          </w:txbxContent></v:textbox></v:shape></w:pict></w:r></w:p>"""
    note = f'<w:footnote w:id="1">{word_paragraph("noted")}</w:footnote>'
    style = '<w:style w:type="paragraph" w:styleId="T"><w:name w:val="Title"/></w:style>'
    members = {
        "word/footnotes.xml": f"<w:footnotes {WORD}>{note}</w:footnotes>",
        "word/styles.xml": f"<w:styles {WORD}>{style}</w:styles>",
    }
    (document,) = read_path(write_docx(tmp_path / "a.docx", body, members))
    assert document.title == "Tea"
    assert document.text.split("\n\n") == ["Tea", "porcelain", "cup", "saucer", "boxed", "noted"]


def test_docx_title_from_its_properties(tmp_path):
    properties = '<p xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Pots</dc:title></p>'
    path = write_docx(tmp_path / "a.docx", word_paragraph("x"), {"docProps/core.xml": properties})
    assert read_path(path)[0].title == "Pots"


def test_unreadable_docx(tmp_path):
    write(tmp_path / "a.docx", b"\xd0\xcf\x11\xe0" + bytes(100))
    write(tmp_path / "b.docx", "plain words")
    write_docx(tmp_path / "c.docx", "<w:p>")
    locked, foreign, broken = reasons(read_all(tmp_path))
    assert "password" in locked
    assert "not a Word document" in foreign
    assert broken.startswith("is damaged: mismatched tag")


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
