import pytest
from sample_files import DUBLIN_CORE, outline_of, read_all, reasons, write_zip

from lsa_search.sources.batches import read_path

NCX = """<ncx><navMap><navPoint><navLabel><text>Glaze</text></navLabel>
    <content src="text/a%20b.xhtml#top"/></navPoint></navMap></ncx>"""
NAV = '<nav><ol><li><a href="text/a%20b.xhtml">Glaze</a></ol></nav>'
CONTENTS = {NCX: 'media-type="application/x-dtbncx+xml"', NAV: 'properties="nav"'}


def write_epub(path, contents=NCX, *, encrypted="font.otf", without=""):
    book = f"""<package {DUBLIN_CORE}><metadata><dc:title>Pots</dc:title>
        <dc:creator>A Potter</dc:creator><dc:creator>A Glazer</dc:creator>
        <dc:date>0101-01-01</dc:date><meta property="dcterms:modified">2024-03-05T10:00:00Z</meta>
        </metadata><manifest><item id="c" href="contents" {CONTENTS[contents]}/>
        <item id="a" href="text/a%20b.xhtml" media-type="application/xhtml+xml"/>
        <item id="z" href="text/z.xhtml" media-type="application/xhtml+xml"/>
        <item id="i" href="cover.png" media-type="image/png"/></manifest>
        <spine><itemref idref="i"/><itemref idref="z"/><itemref idref="a"/></spine></package>"""
    members = {
        "META-INF/container.xml": '<c><rootfiles><rootfile full-path="b/p.opf"/></rootfiles></c>',
        "META-INF/encryption.xml": f'<e><CipherReference URI="b/{encrypted}"/></e>',
        "b/p.opf": book,
        "b/contents": contents,
        "b/text/a b.xhtml": '<html><head><title/></head><p class="big">Glaze</p><p>Crème</p>',
        "b/text/z.xhtml": '<h1 id="z">Clay</h1><p>Dig it.</p>',
    }
    members.pop(without, None)
    return write_zip(path, members)


@pytest.mark.parametrize("contents", CONTENTS, ids=["version 2", "version 3"])
def test_chapters_in_reading_order(tmp_path, contents):
    (book,) = read_path(write_epub(tmp_path / "a.epub", contents))
    assert outline_of(book) == [("Clay", "Clay\n\nDig it."), ("Glaze", "Glaze\n\nCrème")]
    assert (book.title, book.author, book.date) == ("Pots", "A Potter; A Glazer", "2024-03-05")


def test_drm(tmp_path):
    write_epub(tmp_path / "a.epub", encrypted="text/a%20b.xhtml")
    assert reasons(read_all(tmp_path)) == ["is protected by DRM"]


@pytest.mark.parametrize(
    ("without", "report"), [("b/text/z.xhtml", ["chapter 1 is damaged"]), ("b/contents", [])]
)
def test_a_missing_member_costs_only_itself(tmp_path, without, report):
    write_epub(tmp_path / "a.epub", without=without)
    reading = read_all(tmp_path)
    assert reading.documents[0].text.endswith("Glaze\n\nCrème")
    assert reasons(reading) == report
