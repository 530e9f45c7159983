import pytest
from sample_files import minor_text, outline_of, read_all, reasons, write_opendocument

from lsa_search.sources.batches import read_path

STYLES = """<office:styles>
    <style:style style:name="P1" style:parent-style-name="Title"/>
    <style:style style:name="T1"><style:text-properties text:display="none"/></style:style>
    </office:styles><office:master-styles><style:master-page><style:header>
    <text:p>Draft <text:page-number>3</text:page-number></text:p>
    </style:header></style:master-page></office:master-styles>"""


def frame(text, kind="outline"):
    box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
    return f'<draw:frame presentation:class="{kind}">{box}</draw:frame>'


def test_text(tmp_path):
    body = f"""
        <text:tracked-changes><text:deletion><text:p>deleted</text:p></text:deletion>
        </text:tracked-changes><text:p text:style-name="P1">Pots</text:p>
        <text:table-of-content><text:p>Clay 1</text:p></text:table-of-content>
        <text:h text:outline-level="2">Clay</text:h>
        <text:p>Por<text:span>ce</text:span>{frame("boxed")}lain<text:note><text:note-citation>1
        </text:note-citation><text:note-body><text:p>Noted</text:p></text:note-body></text:note>
        is<text:s/>thin<text:span text:style-name="T1">hidden</text:span><text:line-break/>and
        white<office:annotation><dc:creator>Editor</dc:creator><text:p>Queried</text:p>
        </office:annotation></text:p>
        <text:section text:display="none"><text:p>hidden</text:p></text:section>
        <table:table><table:table-cell><text:p>cup</text:p></table:table-cell></table:table>"""
    (document,) = read_path(write_opendocument(tmp_path / "a.odt", body, styles=STYLES))
    assert outline_of(document) == [
        ("Pots", "Pots"),
        ("Clay", "Clay\n\nPorcelain is thin\nand white\n\nboxed\n\ncup"),
        ("Notes", "Noted"),
        ("Comments", "Queried"),
        ("", "Clay 1\n\nDraft"),
    ]
    assert minor_text(document) == "Clay 1\n\nDraft"
    assert (document.title, document.author, document.date) == ("Pots", "A Potter", "2024-03-05")


def test_slides(tmp_path):
    notes = f"<presentation:notes>{frame('Speak up', 'notes')}</presentation:notes>"
    pages = [frame("Spring") + frame("Kilns", "title") + frame("1", "page-number"), "", notes]
    body = "".join(f"<draw:page>{page}</draw:page>" for page in pages)
    (document,) = read_path(write_opendocument(tmp_path / "a.odp", body, kind="presentation"))
    assert (document.title, document.layout) == ("Kilns", "pages")
    assert document.text == "Kilns\n\nSpring\f\fSpeak up"


@pytest.mark.parametrize("name", ["a.odt", "a.odp", "a.ods"])
def test_a_password(tmp_path, name):
    manifest = "<manifest><file-entry><encryption-data/></file-entry></manifest>"
    members = {"META-INF/manifest.xml": manifest, "content.xml": b"\x93\x01"}
    write_opendocument(tmp_path / name, "", members=members)
    assert reasons(read_all(tmp_path)) == ["is protected by a password"]
