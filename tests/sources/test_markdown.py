import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sample_files import read_all, reasons, write

from lsa_search.sources.batches import read_path


@pytest.mark.parametrize(
    ("source", "visible"),
    [
        ("a [kiln](http://x.example/a_(b) 'tip') b", "a kiln b"),
        ("[![glaze](g.png)](http://x.example) and [clay][1]\n\n[1]: u", "glaze and clay\n\n"),
        ("a [long\nlink](http://x.example)", "a long\nlink"),
        ("x\n\n[1]: http://x.example 'tip'\ny", "x\n\n\ny"),
        (
            "Use <style> here.\n\nProse.\n\nEnd with </style>.",
            "Use <style> here.\n\nProse.\n\nEnd with  .",
        ),
        ("- ```\n  _code_\n  ```\n\n_text_", "\n_code_\n\n\ntext"),
        (" <p>one\ntwo\n", " one\ntwo\n"),
        ("|a|b|\n|-|-|\n|c|d|spare|", " a b \n\nc d spare"),
        ("---\nNote: this is prose\n\n---\n", "\nNote: this is prose\n\n\n"),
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
        ("---\ntitle: >-\n  Kilns and\n  glazes\n---\nHeat", "Kilns and glazes", ""),
        (
            "---\ntitle: Kilns: a guide\ndate: 4 March 2021\n---\nHeat",
            "Kilns: a guide",
            "2021-03-04",
        ),
        ("---\ntitle: No\n---\nHeat", "No", ""),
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


def outline(document):
    """Each section's heading and anchor, once it is clear that the text has it in that place."""
    document.check()
    assert all(document.text.startswith(each.heading, each.start) for each in document.sections)
    return [(each.heading, each.anchor) for each in document.sections]


def test_front_matter_gives_keywords_and_authors_and_moves_no_line(tmp_path):
    front = "tags:\n  - clay\n  - glaze\naliases: [Oven]\nauthor: [name: Potter, Editor]"
    (document,) = read_path(write(tmp_path / "a.md", f"---\n{front}\n---\n# Kilns\nHeat"))
    assert document.text == "Oven, clay, glaze" + "\n" * 7 + "Kilns\nHeat"
    assert (document.title, document.author) == ("Kilns", "Potter, Editor")
    assert outline(document) == [("Kilns", "kilns")]


def test_headings_have_the_anchors_that_github_gives(tmp_path):
    source = (
        "# Crème & `max_size`?\n\n```\n# code\n```\n## Use\n> ## Use\n\n"
        "Two\nlines\n---\n### Own {#mine}\n#\n#hashtag"
    )
    assert outline(*read_path(write(tmp_path / "a.md", source))) == [
        ("Crème & max_size?", "crème--max_size"),
        ("Use", "use"),
        ("Use", "use-1"),
        ("Two lines", "two-lines"),
        ("Own", "mine"),
    ]


MARKS = [
    *"aé \n\t*_`[]()<>!#\\-|=",
    "```",
    "<!--",
    "-->",
    "&#10;",
    "<a b=",
    "\n# ",
    "\n|-|\n",
    "<p>",
]


@settings(
    derandomize=True, max_examples=200, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.sampled_from(MARKS), max_size=40))
def test_markdown_never_moves_a_line(tmp_path, pieces):
    source = "first\n" + "".join(pieces)
    (document,) = read_all(write(tmp_path / "a.md", source)).documents
    assert document.text.count("\n") == source.count("\n")
    outline(document)


def test_a_notebook(tmp_path):
    outputs = [
        {"output_type": "stream", "text": ["\x1b[32mhot\x1b[0m\n"]},
        {"data": {"image/png": "AAAA", "text/plain": ["<Figure size 640x480 with 1 Axes>"]}},
        {"output_type": "error", "ename": "KeyError", "evalue": "cone", "traceback": ["noise"]},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["\n# Kiln *log*\n", "Count ", "twice."]},
        {"cell_type": "code", "source": "# no heading\nfire()", "outputs": outputs},
        {"cell_type": "code", "source": [], "outputs": []},
        {"cell_type": "markdown", "source": "## Results?"},
    ]
    notebook = {"cells": cells, "metadata": {"authors": [{"name": "Potter"}]}}
    (document,) = read_path(write(tmp_path / "a.ipynb", json.dumps(notebook)))
    assert document.text == (
        "Kiln log\nCount twice.\n\n# no heading\nfire()\n\nhot\nKeyError: cone\n\nResults?"
    )
    assert (document.title, document.author, document.format) == ("Kiln log", "Potter", "notebook")
    assert outline(document) == [("Kiln log", "Kiln-log"), ("Results?", "Results?")]


def test_an_old_notebook_with_a_long_output(tmp_path):
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["Training"]},
        {"cell_type": "code", "input": ["fit()"], "outputs": [{"text": ["epoch\n"] * 9000}]},
    ]
    path = write(tmp_path / "a.ipynb", json.dumps({"worksheets": [{"cells": cells}]}))
    (document,) = read_path(path)
    assert document.text.split() == ["Training", "fit()", *["epoch"] * 333]


@pytest.mark.parametrize(
    ("content", "reason"), [("[]", "no cells"), ('{"cells": [', "not valid JSON")]
)
def test_what_is_no_notebook(tmp_path, content, reason):
    assert reason in reasons(read_all(write(tmp_path / "a.ipynb", content)))[0]
