from sample_files import WORD, read_all, reasons, word_paragraph, write, write_docx

from lsa_search.sources.batches import read_path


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
