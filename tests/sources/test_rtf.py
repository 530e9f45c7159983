import pytest
from sample_files import minor_text, outline_of, read_all, reasons, write

from lsa_search.sources.batches import read_path

HEAD = r"""{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Times;}{\f1\fcharset204 Arial;}
{\f2\fcharset128{\*\panose 02}Mincho;}}{\colortbl;\red0\green0\blue0;}
{\stylesheet{\s0 Normal;}{\s1\sbasedon0 heading 1;}{\*\cs2 Mark;}{\s3 Title;}}
{\info{\title Stored}{\author A Potter}{\doccomm unseen}{\creatim\yr2001\mo1\dy1}
{\revtim\yr2024\mo3\dy5\hr10}}"""


@pytest.fixture
def read(tmp_path):
    def read(body):
        (document,) = read_path(write(tmp_path / "a.rtf", HEAD + body + "}"))
        document.check()
        return document

    return read


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (
            "Por{\\b ce}\r\nl\\-ain\\tab is\\~thin\\line and\\par white",
            "Porcelain is thin\nand\n\nwhite",
        ),
        ("one\\\ntwo", "one\n\ntwo"),
        (r"red\u8212\emdash clay", "red—clay"),
        (r"caf\u233\par Clay", "café\n\nClay"),
        (r"caf\'e9 \{a\\'e9\} \ldblquote b\rdblquote", "café {a\\'e9} “b”"),
        (r"{\f1\'f7\'e0\'e9} \'e9 {\f2\'97\'71\'95\\}", "чай é 窯表"),
        (r"\u269?aj \u269\'63aj {\uc0\u269 aj} {\uc2\u31407\'97\'71}", "čaj čaj čaj 窯"),
        (r"\u-10180?\u-8331?", "🍵"),
        (r"a{\v no}{\deleted no}\v no\v0 b", "ab"),
        (r'{\field{\*\fldinst HYPERLINK "https://example.org"}{\fldrslt link}}', "link"),
        (r"a{\*\unknown no{\footnote no}}{\pict\bin3 }}}ff}{\*\htmltag <p>}b", "ab"),
        (r"\trowd cup\cell jug\cell\row", "cup\n\njug"),
        (r"a{\shp{\*\shpinst{\sp{\sn x}}{\shptxt boxed\par}}{\shprslt boxed}}b", "ab\n\nboxed"),
    ],
)
def test_what_a_word_processor_shows(read, body, shown):
    assert read(body).text == shown


def test_structure(read):
    document = read(
        r"{\header Draft\par}\pard\s3 Pots\par\pard\s1 Clay\par\pard Dig{\footnote\pard\s0 Noted} "
        r"it.{\*\atnauthor Editor}{\*\annotation Queried}\par{\pard\outlinelevel1 Mix\par}Stir."
    )
    assert outline_of(document) == [
        ("Pots", "Pots"),
        ("Clay", "Clay\n\nDig it."),
        ("Mix", "Mix\n\nStir."),
        ("Notes", "Noted"),
        ("Comments", "Queried"),
        ("", "Draft"),
    ]
    assert minor_text(document) == "Draft"
    assert (document.title, document.author, document.date) == ("Pots", "A Potter", "2024-03-05")


def test_damage(tmp_path):
    write(tmp_path / "a.rtf", HEAD + "Before the c")
    write(tmp_path / "b.rtf", "plain words")
    write(tmp_path / "c.rtf", HEAD + "{" * 100_000)
    reading = read_all(tmp_path)
    assert [(found.title, found.text) for found in reading.documents] == [
        ("Stored", "Before the c")
    ]
    cut, foreign, deep = reasons(reading)
    assert "cut short" in cut
    assert "not an RTF file" in foreign
    assert deep == "is nested too deeply"
