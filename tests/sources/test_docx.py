import pytest
from sample_files import (
    WORD,
    core_properties,
    minor_text,
    outline_of,
    read_all,
    reasons,
    relationships,
    word_paragraph,
    write,
    write_docx,
    write_zip,
)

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


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def styled(style, text):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run(text)}</w:p>'


def field(code, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>IF</w:instrText></w:r>{code}{separate}{result}{end}"


BOX = f"<w:txbxContent>{word_paragraph('boxed')}</w:txbxContent>"
STYLES = f"""<w:styles {WORD}>
    <w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
    <w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="berschrift1"/></w:style>
    <w:style w:styleId="Step"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
    <w:style w:styleId="V1"><w:name w:val="toc 1"/></w:style>
    <w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style></w:styles>"""


@pytest.fixture
def read(tmp_path):
    def read(body, members=None):
        members = {"word/styles.xml": STYLES, **(members or {})}
        (document,) = read_path(write_docx(tmp_path / "a.docx", body, members))
        document.check()
        return document

    return read


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        (f'<w:fldSimple w:instr="AUTHOR">{run("b")}</w:fldSimple>', "ab"),
        (field(field("", run("compared")), run("b")), "ab"),
        (f"<w:moveFrom>{run('old')}</w:moveFrom><w:moveTo>{run('b')}</w:moveTo>", "ab"),
        (run("no", "<w:vanish/>") + run("b", '<w:vanish w:val="0"/>'), "ab"),
        (run("no", '<w:rStyle w:val="Secret"/>') + run("b", "<w:webHidden/>"), "ab"),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run('b')}</w:sdtContent></w:sdt>", "ab"),
        ("<w:r><w:softHyphen/><w:t>b</w:t><w:noBreakHyphen/><w:t>c</w:t></w:r>", "ab-c"),
        ("<w:r><w:tab/><w:t>b</w:t><w:br/><w:t>c</w:t></w:r>", "a b\nc"),
        (
            f"<w:r><w:ruby><w:rt>{run('かま')}</w:rt><w:rubyBase>{run('窯')}</w:rubyBase></w:ruby>"
            "</w:r>",
            "a窯\n\nかま",
        ),
        (
            f"<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}"
            f"</mc:Fallback></mc:AlternateContent></w:r>{run('b')}",
            "ab\n\nboxed",
        ),
    ],
    ids=range(10),
)
def test_what_a_paragraph_shows(read, runs, shown):
    assert read(f"<w:p>{run('a')}{runs}</w:p>").text == shown


def test_headings_are_sections_and_the_contents_are_minor(read):
    styles = ["V1", "berschrift1", "Loop", "Secret", "Mine", "Step", "Heading2"]
    texts = ["Clay 1", "Clay", "Dig it.", "Answer", "Glaze", "Mix", "Dip"]
    document = read("".join(map(styled, styles, texts)))
    assert outline_of(document) == [
        ("Clay", "Clay\n\nDig it."),
        *((heading, heading) for heading in ("Glaze", "Mix", "Dip")),
        ("", "Clay 1"),
    ]
    assert (document.title, minor_text(document)) == ("", "Clay 1")


def test_notes_comments_and_page_headers(read):
    kinds = {"endnotes": "Noted", "comments": "Queried", "header": "Draft", "footer": "7"}
    members = {
        f"word/my-{kind}.xml": f"<w:{kind} {WORD}>{word_paragraph(text)}</w:{kind}>"
        for kind, text in kinds.items()
    }
    targets = [(kind, f"my-{kind}.xml") for kind in [*kinds, "header"]]
    members["word/_rels/document.xml.rels"] = relationships(*targets)
    document = read(word_paragraph("Body"), members)
    assert outline_of(document) == [("Notes", "Noted"), ("Comments", "Queried"), ("", "Draft")]
    assert minor_text(document) == "Draft"


def read_with_chunk(read, chunk):
    members = {
        "word/_rels/document.xml.rels": relationships(("aFChunk", "/chunk.dat")),
        "chunk.dat": chunk,
    }
    return read(f'{word_paragraph("a")}<w:altChunk r:id="r0"/>{word_paragraph("z")}', members)


@pytest.mark.parametrize(
    "chunk",
    [
        "<html><style>p {}</style><p>Caf&eacute;",
        "<p>Café".encode("utf-16"),
        r"{\rtf1 Caf\'e9}",
        "Café",
        "MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n\n<p>Café",
    ],
)
def test_inserted_files(read, chunk):
    assert read_with_chunk(read, chunk).text == "a\n\nCafé\n\nz"


def test_an_inserted_word_file(read, tmp_path):
    inner = write_docx(tmp_path / "inner.docx", styled("Heading1", "Inner")).read_bytes()
    assert outline_of(read_with_chunk(read, inner)) == [("Inner", "Inner\n\nz")]


def test_an_unreadable_inserted_file_is_reported(tmp_path):
    members = {
        "word/_rels/document.xml.rels": relationships(("aFChunk", "chunk.dat")),
        "word/chunk.dat": bytes(range(256)),
    }
    write_docx(tmp_path / "a.docx", word_paragraph("a") + '<w:altChunk r:id="r0"/>', members)
    reading = read_all(tmp_path)
    assert reading.documents[0].text == "a"
    assert reasons(reading)[0].startswith("has an inserted file that is binary")


def test_strict_markup_under_another_name(tmp_path):
    strict = 'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"'
    members = {
        "_rels/.rels": relationships(("officeDocument", "/word/document2.xml")),
        "Word/Document2.xml": f"<w:document {strict}>{word_paragraph('Clay')}</w:document>",
    }
    assert read_path(write_zip(tmp_path / "a.docx", members))[0].text == "Clay"


@pytest.mark.parametrize(("stored", "title"), [("Pots", "Pots"), ("Word Document", "")])
def test_properties(read, stored, title):
    document = read(word_paragraph("x"), {"docProps/core.xml": core_properties(stored)})
    assert (document.title, document.author, document.date) == (title, "A Potter", "2024-03-05")


def test_damaged_properties_do_not_cost_the_text(read):
    assert read(word_paragraph("Clay"), {"docProps/core.xml": "<a"}).text == "Clay"


def test_entities_are_refused(tmp_path):
    write_zip(tmp_path / "a.docx", {"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'})
    assert "entities" in reasons(read_all(tmp_path))[0]


def test_unreadable_docx(tmp_path):
    write(tmp_path / "a.docx", b"\xd0\xcf\x11\xe0" + bytes(100))
    write(tmp_path / "b.docx", "plain words")
    write_docx(tmp_path / "c.docx", "<w:p>")
    locked, foreign, broken = reasons(read_all(tmp_path))
    assert "password" in locked
    assert "not a Word document" in foreign
    assert broken.startswith("is damaged: mismatched tag")
