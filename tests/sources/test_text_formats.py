import gzip

import pytest
from sample_files import read_all, reasons, write

from lsa_search.errors import SourceError
from lsa_search.schema import Document
from lsa_search.sources.batches import ReadOptions, read_path
from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.decoding import read_text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_plain_text_in_any_encoding(tmp_path, encoding, newline):
    text = "Crème “brûlée”\n\nfor €4\n"
    path = write(tmp_path / "a.txt", text.replace("\n", newline).encode(encoding))
    assert read_path(path) == [Document("a.txt", text, line=1, layout="lines", format="text")]
    assert read_text(path) == text


def test_compressed_text_and_stray_nuls(tmp_path):
    path = write(tmp_path / "a.TXT.GZ", gzip.compress(b"one\0two" + bytes(500)))
    assert read_path(path)[0].text.split() == ["one", "two"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", b"", "is empty"),
        ("a.pdf", b"", "is empty"),
        ("a.md", b" \n\n", "has no text"),
        ("a.html", b"<script>only()</script>", "has no text"),
        ("a.txt", bytes(range(256)), "is binary"),
        ("a.csv", bytes(range(256)), "is binary"),
        ("a.txt", "no mark".encode("utf-16-le"), "UTF-16"),
        ("a.txt.gz", b"not compressed", "is damaged"),
    ],
)
def test_unreadable_files_give_their_reason(tmp_path, name, content, reason):
    with pytest.raises(SourceError, match=reason):
        read_path(write(tmp_path / name, content))


@pytest.mark.parametrize("read", [read_path, read_text])
def test_a_missing_file_is_named(tmp_path, read):
    with pytest.raises(SourceError, match=r"absent\.txt.*no such file"):
        read(tmp_path / "absent.txt")


@pytest.mark.parametrize(
    ("source", "visible"),
    [
        ("a [kiln](http://x.example/a_(b) 'tip') b", "a kiln b"),
        ("[![glaze](g.png)](http://x.example) and [clay][1]", "glaze and clay"),
        ("a [long\nlink](http://x.example)", "a long\nlink"),
        ("x\n[1]: http://x.example 'tip'\ny", "x\n\ny"),
        ("_one_ __two__ *three* un**believ**able ~~gone~~", "one two three unbelievable gone"),
        ("**5 cups** of *2020*.", "5 cups of 2020."),
        ("max_size is 2 * 3, or 2*3; a < b > c", "max_size is 2 * 3, or 2*3; a < b > c"),
        ("`__init__` and `[a](b)` \\_kept\\_", "__init__ and [a](b) _kept_"),
        ("```python\n# _code_ <b>\n```\n_text_", "\n# _code_ <b>\n\ntext"),
        ("a <!-- never closed", "a <!-- never closed"),
        ("a<!-- hidden\nnote -->b", "a\nb"),
        ('<div class="x">por<b>ce</b>lain<br>cup</div>', " porcelain cup "),
        ("<style>\np {}\n</style>caf&eacute;", "\n\ncafé"),
        ("> ## Quoted\n\nfact[^1]\n[^1]: source", "Quoted\n\nfact\nsource"),
        ("<https://x.example/a>", "https://x.example/a"),
        ("a[i][j] and [sic]", "a[i][j] and [sic]"),
        ("---\n\nafter a rule\n\n---\n", "\n\nafter a rule\n\n\n"),
    ],
)
def test_markdown_keeps_visible_text_on_its_line(tmp_path, source, visible):
    assert read_path(write(tmp_path / "a.md", source))[0].text == visible


@pytest.mark.parametrize(
    ("source", "title", "date"),
    [
        (
            '---\nTitle: "Kilns: a guide"\ndate: 2021-03-04\n---\n# Heat',
            "Kilns: a guide",
            "2021-03-04",
        ),
        ("+++\ntitle = 'Kilns'\n+++\nHeat", "Kilns", ""),
        ("\n# The *big* kiln #\nHeat", "The big kiln", ""),
        ("# Notes on C#\nHeat", "Notes on C#", ""),
        ("Kilns\n=====\nHeat", "Kilns", ""),
        ("Some words\n# Heat", "", ""),
    ],
)
def test_markdown_titles(tmp_path, source, title, date):
    (document,) = read_path(write(tmp_path / "a.md", source))
    assert (document.title, document.date) == (title, date)
    assert document.text.split("\n")[source.count("\n")] == "Heat"
    assert "itle" not in document.text


def test_html_gives_what_a_browser_shows(tmp_path):
    page = """<title> Tea &amp;
    cups</title><style>p {}</style><h1>Pots</h1><!-- note --><p>Por<b>ce</b>lain
    is&nbsp;thin<br>and white<div hidden>no<p hidden>no</p></div><p style="DISPLAY: none">no</p>
    <table><tr><td>cup<td>saucer</table><svg><title>no</title></svg><script>no()</script>end"""
    (document,) = read_path(write(tmp_path / "a.html", page))
    assert document.title == "Tea & cups"
    assert document.text == "Pots\n\nPorcelain is thin\nand white\n\ncup\nsaucer\n\nend"


def test_html_in_its_declared_charset_with_a_heading_for_a_title(tmp_path):
    page = '<meta charset="koi8-r"><body hidden><h1>Чай</h1>'.encode("koi8-r")
    assert read_path(write(tmp_path / "a.htm", page)) == [
        Document("a.htm", "Чай", "Чай", format="html")
    ]


def conllu_line(position, form, tag):
    return "\t".join([position, form, "_", "X", tag, *"_____"]) + "\n"


def test_conllu(tmp_path):
    lines = [
        "# newdoc id = first\n# text = We're\n",
        conllu_line("1-2", "We're", "_"),
        conllu_line("1", "We", "PRP"),
        conllu_line("2", "'re", "VBP"),
        conllu_line("2.1", "gone", "VBN"),
        "\n" + conllu_line("1", "#", "SYM"),
        "\n# newdoc\n",
        conllu_line("1", "New York", "NNP"),
        "2 spaces\n",
    ]
    path = write(tmp_path / "a.conllu", "".join(lines))
    reading = read_all(path, pretagged=True)
    assert reading.documents == [
        Document("first", "We_PRP 're_VBP\n\n#_SYM", line=1, format="conllu"),
        Document("a.conllu:10", "New_NNP York_NNP", line=10, format="conllu"),
    ]
    assert reasons(reading) == ["line 12 does not have the 10 tab-separated columns of CoNLL-U"]
    with pytest.raises(SourceError, match="--tagger pretagged"):
        read_path(path, ReadOptions())


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-25", "2024-03-25T10:00:00Z", "2024/3/25", "20240325", "25.03.2024", "3/25/2024"),
        *("25 March 2024", "25-Mar-2024", "Monday, March 25th, 2024", "Mon, 25 Mar 2024 09:00"),
    ],
)
def test_dates_with_one_reading(text):
    assert unambiguous_date(text) == "2024-03-25"


@pytest.mark.parametrize("text", ["01/02/2024", "25/03/24", "2024", "2024-02-30", "soon", ""])
def test_other_dates_are_left_empty(text):
    assert unambiguous_date(text) == ""
