import random
from itertools import pairwise

import pytest
from sample_files import outline_of, write

from lsa_search.sources.batches import read_path
from lsa_search.sources.formats.html import title_and_text

PROSE = "The kiln is fired twice a week, and it cools for a whole day afterwards. " * 6
LINKS = "".join(f'<li><a href="{word}.html">{word}</a>' for word in ("Home", "Shop", "Quokka"))


@pytest.fixture
def read(tmp_path):
    def read(markup, name="a.html"):
        (document,) = read_path(write(tmp_path / name, markup))
        document.check()
        return document

    return read


def standing(document, word):
    """Whether `word` is in the main text, in a minor section, or nowhere."""
    if (position := document.text.find(word)) < 0:
        return "absent"
    before = [section for section in document.sections if section.start <= position]
    return "minor" if before and before[-1].minor else "main"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (f"<nav><ul>{LINKS}</ul></nav><p>{PROSE}", "absent"),
        (f'<div role="navigation"><h3>Next topic</h3><ul>{LINKS}</ul></div><p>{PROSE}', "absent"),
        (f'<div class="navheader"><table><tr><th>Quokka</table></div><p>{PROSE}', "absent"),
        (f'<ul id="Main-Menu">{LINKS}</ul><p>{PROSE}', "absent"),
        (f"<main>{PROSE}</main><aside><ul>{LINKS}</ul></aside>", "absent"),
        (f"<p>{PROSE}<aside><ul>{LINKS}</ul></aside>", "minor"),
        (f"<p>{PROSE}<footer>Visit us in Quokka Lane</footer>", "minor"),
        (f'<p>{PROSE}<footer><a href="mailto:a@example.org">Quokka</a></footer>', "minor"),
        (f'<div class="left sidebar">About the Quokka</div><p>{PROSE}', "minor"),
        (f"<div>Quokka ltd</div><main>{PROSE}</main>", "minor"),
        (f'<div class="toc"><ul>{LINKS}</ul></div><p>{PROSE}', "minor"),
        (f'<main>{PROSE}<ul class="menu">{LINKS}</ul></main>', "minor"),
        (f"<nav><ul>{LINKS}</ul></nav>", "minor"),
        ('<h1>Index</h1><table class="indextable"><tr><td>Quokka</table>', "minor"),
        ("<h2>7. References</h2><h3>Books</h3><p>Quokka Press, 1999<h2>Notes</h2>", "minor"),
        ("<h2>References</h2><p>A book, 1999<h2>Notes</h2><p>Quokka", "main"),
        (f"<h2>References</h2><p>{PROSE} Quokka", "main"),
        ("<h2>CREATE INDEX</h2><p>Quokka", "main"),
        (f'<p>{PROSE}<div id="menu">Quokka pie, 12 pounds</div>', "main"),
        (f'<div class="contents">Quokka {PROSE}</div>', "main"),
        (f'<section id="navigation"><h2><a href="#top">Quokka</a></h2></section>{PROSE}', "main"),
        (f"<nav><ul>{LINKS}</ul><p>{PROSE}", "main"),
        ("<nav><main>Quokka</main>", "main"),
        ('<body class="sidebar"><div class="page sidebar">Quokka</div>', "main"),
        (f'<header><h2><a href="/post">Quokka</a></h2></header><p>{PROSE}', "main"),
        (f"<div><h1>Quokka</h1></div><main>{PROSE}</main>", "main"),
        (f"<main>Loading</main><p>Quokka<p>{PROSE}", "main"),
        (f"<article>{PROSE}<aside>Quokka</aside></article>", "main"),
        (f"<p>{PROSE}<blockquote>Hello<footer>Quokka</footer></blockquote>", "main"),
    ],
    ids=lambda value: value.replace(PROSE, "...").replace(LINKS, "links"),
)
def test_main_content(read, markup, expected):
    assert standing(read(markup), "Quokka") == expected


def test_a_contents_list_does_not_part_a_heading_from_its_text(read):
    document = read('<h1>Clay</h1><ul class="toc"><li><a href="#a">Wedging</a></ul><p>Knead it.')
    assert document.text == "Clay\n\nKnead it.\n\nWedging"


@pytest.mark.parametrize(
    "markup",
    [
        '<h2 id="a">Red <i>clay</i></h2>',
        '<h2><a name="a"></a>Red<br>clay <a href="#a">#</a></h2>',
        '<section id="a"><span id="b"></span> <h2>Red clay<a href="#a">¶</a></h2>',
        '<div id="a"><div class="titlepage"><div><h2>Red clay</h2></div></div>',
        '<div id="b"><p>Before</p><a name="a"></a>\n<h2>Red clay</h2>',
    ],
)
def test_headings_and_their_anchors(read, markup):
    document = read(markup + "<p>Fires dark.")
    (section,) = document.sections
    assert section[1:] == ("Red clay", "a", False)
    assert document.text[section.start :] == "Red clay\n\nFires dark."


def test_terms_with_an_anchor_are_sections(read):
    document = read("""<h1 id="top">Settings</h1><dl>
        <dt id="cone"><code>max_cone</code> (<code>integer</code>)<dd>How hot.
        <dt id="kiln.fire">kiln.fire(hours=8)<a class="headerlink" href="#kiln.fire">¶</a><dd>Burns.
        <dt>plain<dd>No anchor.</dl><p>Restart afterwards.""")
    assert outline_of(document) == [
        ("Settings", "Settings"),
        ("max_cone", "max_cone (integer)\n\nHow hot."),
        ("kiln.fire", "kiln.fire(hours=8)\n\nBurns.\n\nplain\n\nNo anchor."),
        ("Settings", "Restart afterwards."),
    ]
    assert [section.anchor for section in document.sections] == ["top", "cone", "kiln.fire", "top"]


def test_empty_and_unclosed_headings(read):
    document = read("<h1><img src=logo.png></h1><p>One</p><h2>Two<p>Three")
    assert (document.title, outline_of(document)) == ("", [("Two", "Two\n\nThree")])


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ('<meta name=Author content="A Potter"><meta name=date content=2024-03-05>', "A Potter"),
        (
            '<meta name=citation_author content="Potter, A"><meta name=citation_author content=B>'
            "<meta name=citation_publication_date content=2024/03/05>",
            "Potter, A; B",
        ),
        (
            '<meta property="article:author" content="https://example.org/a">'
            '<meta property="article:modified_time" content="2025-01-01T10:00Z">'
            '<meta property="article:published_time" content="2024-03-05T10:00Z">',
            "",
        ),
    ],
)
def test_author_and_date(read, head, expected):
    document = read(head + "<p>Words")
    assert (document.author, document.date) == (expected, "2024-03-05")


@pytest.mark.parametrize("name", ["a.xhtml", "a.html"])
def test_xhtml(read, name):
    markup = """<?xml version="1.0"?><html><head><title/><script src="a.js"/><style /></head>
        <body><span hidden=""/><p>One<br/>two <![CDATA[a < b]]></p>
        <script>make("<script/>"); more()</script><textarea/>three</body></html>"""
    assert read(markup, name).text == "One\ntwo a < b\n\nthree"


def test_a_mail_keeps_its_whole_body():
    markup = "<nav><a href=a>Home</a></nav><h1>News</h1><footer>Bye</footer><p>End"
    assert title_and_text(markup) == ("News", "Home\n\nNews\n\nBye\n\nEnd")


def test_deep_nesting(read):
    assert read("<font>" * 5000 + "Deep</font><h2>Clay</h2>").text == "Deep\n\nClay"


@pytest.mark.parametrize("seed", range(4))
def test_no_word_outside_links_and_navigation_is_lost_in_tag_soup(read, seed):
    tags = ["div", "p", "h1", "h2", "main", "header", "footer", "aside", "dl", "dt id=a", "dd"]
    tags += ["ul class=menu", "li", "div class=toc", "table", "tr", "td", "article", "b", "br"]
    chance = random.Random(seed)
    for _ in range(10):
        words = [f"w{number}" for number in range(60)]
        markup = "".join(
            f"<{chance.choice(['', '', '/'])}{chance.choice(tags)}> {w} " for w in words
        )
        document = read(markup)
        assert sorted(document.text.split()) == sorted(words)
        assert all(a.start < b.start for a, b in pairwise(document.sections))


@pytest.mark.parametrize("tag", ["dialog", "hgroup", "menu", "search"])
def test_newer_block_elements_separate_words(read, tag):
    assert read(f"red<{tag}>clay</{tag}>pots").text == "red\n\nclay\n\npots"
