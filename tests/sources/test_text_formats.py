import gzip

import pytest
from sample_files import read_all, reasons, write

from lsa_search.errors import SourceError
from lsa_search.schema import Document
from lsa_search.sources.batches import ReadOptions, read_path
from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.decoding import decode, decode_html, read_text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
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
        ("a.txt", bytes(range(1, 256)), "is binary"),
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
    with pytest.raises(SourceError, match='tagger "pretagged"'):
        read_path(path, ReadOptions())


@pytest.mark.parametrize("newdoc", ["# newdoc id = a", "# newdoc_id = a", "#newdoc id=a \t"])
@pytest.mark.parametrize("ending", ["_", "", "_\t\t", "_  "])
def test_conllu_as_editors_leave_it(tmp_path, newdoc, ending):
    word = conllu_line("1", "Kilns", "NNS").removesuffix("_\n") + ending
    path = write(tmp_path / "a.conllu", f"{newdoc}\r\n{word}\r\n\t\t\r\n{word}")
    reading = read_all(path, pretagged=True)
    assert reading.documents == [Document("a", "Kilns_NNS\n\nKilns_NNS", line=1, format="conllu")]
    assert reading.skipped == []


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


@pytest.mark.parametrize("text", ["25-Mar-24", "Mon Mar 25 09:00:00 2024", "1711357200", "3/25/24"])
def test_dates_as_programs_write_them(text):
    assert unambiguous_date(text) == "2024-03-25"


@pytest.mark.parametrize("stray", [b"\xe9", b"\x92", b"\x81", b"\xc3"])
def test_a_stray_byte_leaves_the_rest_of_utf8_alone(stray):
    text = "Åse – “Łódź”\nМосква и 東京\nZürich has a caf"
    assert decode(text.encode() + stray)[:-1] == text


@pytest.mark.parametrize("text", ["Åse på Æ ø å", "Łódź Škoda ří ů", "東京 は", "İstanbul ş ğ"])
def test_a_stray_byte_leaves_its_own_line_alone(text):
    assert decode(text.encode() + b" caf\xe9 " + text.encode()) == f"{text} café {text}"


def test_lines_in_utf8_and_in_windows_1252_may_alternate():
    assert decode("Zürich\r".encode("cp1252") + "Łódź\n".encode() + b"\x80") == "Zürich\nŁódź\n€"


def test_invalid_bytes_in_a_declared_encoding_are_replaced():
    assert decode("東京".encode("cp932") + b"\x81", declared="shift_jis") == "東京\ufffd"


@pytest.mark.parametrize("label", ["utf-16", "UTF-16BE", "unicode"])
def test_a_page_that_wrongly_declares_utf16(label):
    page = f'<meta charset="{label}">Zürich'
    assert decode_html(page.encode()) == page


def test_windows_text_that_looks_like_utf8_in_places():
    text = "Er sagte „groß“ für «\xa0café\xa0»"
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "Le cœur “du” four"),
        ("us-ascii", "utf-8", "Zürich"),
        ("GB2312", "gb18030", "朱镕基 𠀀"),
        ("shift_jis", "cp932", "髙橋 ①"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("iso-2022-kr", "utf-8", "한국"),
        ("koi8-r", "utf-8-sig", "Чай"),
        ("unknown-8bit", "cp1252", "crème"),
        ("base64", "utf-8", "crème"),
    ],
)
def test_labels_mean_what_they_mean_to_a_browser(label, codec, text):
    assert decode(text.encode(codec), declared=label) == text
    page = f'<meta charset="{label}">{text}'
    assert decode_html(page.encode(codec)) == page


def test_underlined_lines_are_headings(tmp_path):
    text = (
        "=======\n Kilns\n=======\n\nSome words\nthat go on\n----------\n\nFiring\n------\nHeat\n\n"
        "Cone     Heat\n-------------\n\nThanks\n" + "-" * 70
    )
    (document,) = read_path(write(tmp_path / "a.rst", text))
    assert [(each.start, each.heading) for each in document.sections] == [
        (text.index("Kilns"), "Kilns"),
        (text.index("Firing"), "Firing"),
    ]
