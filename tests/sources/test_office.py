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
