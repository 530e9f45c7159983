"""A PDF's running text, title, metadata and sections. The texts are model-written."""

import gzip
import random

import pytest
from pdf_writer import Annotation, Bookmark, Line, prose, write_pdf
from sample_files import read_all, reasons, write

from lsa_search import Index
from lsa_search.sources.batches import read_path
from lsa_search.sources.formats.pdf.glyphs import readable
from lsa_search.sources.parts import Part, ReadOptions, read_part


@pytest.fixture
def read(tmp_path):
    def written(pages, **options):
        write_pdf(tmp_path / "a.pdf", pages, **options)
        (document,) = read_path(tmp_path / "a.pdf")
        return document

    return written


def test_pages_keep_their_numbers(read):
    document = read(["One", "", "Star\ufb01sh café", ""], title="Shore")
    assert (document.text, document.title) == ("One\f\fStarfish café\f", "Shore")
    assert document.layout == "pages"


def test_a_short_line_that_ends_a_sentence_ends_a_paragraph(read):
    page = (
        "A line that runs right to the margin.\nA short one.\nThe next paragraph runs on as\nwell."
    )
    assert read([page]).text == page.replace("one.", "one.\n")


def test_unreadable_files_are_skipped_with_their_cause(tmp_path):
    write_pdf(tmp_path / "a.pdf", ["", ""])
    write_pdf(tmp_path / "b.pdf", ["Secret"], password=True)
    write(tmp_path / "c.pdf", (tmp_path / "a.pdf").read_bytes()[:200])
    scanned, locked, cut = reasons(read_all(tmp_path))
    assert "--ocr" in scanned
    assert "password" in locked
    assert "cut short" in cut


def test_attached_and_compressed_files_read_alike(read, tmp_path):
    text = read([prose(1), prose(2)]).text
    data = (tmp_path / "a.pdf").read_bytes()
    (attached,) = read_part(Part("inbox.mbox", "a.pdf", data=data, attached=True), ReadOptions())
    (compressed,) = read_path(write(tmp_path / "a.pdf.gz", gzip.compress(data)))
    assert attached.text == compressed.text == text


@pytest.mark.parametrize(
    ("printed", "mended"),
    [
        ("fine porce-\nlain", "fine porcelain"),
        ("a long-\nterm plan", "a long-term plan"),
        ("a red car-\npet", "a red carpet"),
        ("by eutro-\nphication", "by eutrophication"),
        ("an Anglo-\nSaxon hoard", "an Anglo-Saxon hoard"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("a meta-\nprogram", "a metaprogram"),
        ("to co-\noperate, we co-operate", "to co-operate, we co-operate"),
        ("a work-\nflow, the workflow", "a workflow, the workflow"),
        ("with gypsum^12^ in autumn", "with gypsum 12 in autumn"),
        ("as Keats said.^3^ Then", "as Keats said. 3 Then"),
        ("^1^Department of Soil", "1 Department of Soil"),
        ("sha256 of 40 m^2^ on the 2^nd^ floor", "sha256 of 40 m2 on the 2nd floor"),
        ("Schr¨odinger, Fran¸cois, caf´e, Mu¨ller", "Schrödinger, François, café, Müller"),
        ("it´s a `quoted' word, don´t", "it´s a `quoted' word, don´t"),
    ],
)
def test_words_are_mended(read, printed, mended):
    assert " ".join(read([printed]).text.split()) == mended


def test_codes_of_tex_fonts_become_letters():
    assert readable("\x10E\x1ecient\x11 \x1crst o\x1ber, \x0cne Garc´ıa") == (
        "“Efficient” first offer, fine García"
    )
    assert readable("❚❤❡ ✜rst ✷✵ q✉❛②s") == "The first 20 quays"
    assert readable("✓ done ❤") == "✓ done ❤"


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("footer", ["{}", "- {} -", "Page {} of 4", "Marsh notes {}"])
@pytest.mark.parametrize("drawn_first", [False, True])
def test_running_lines_are_dropped(read, footer, drawn_first, turned):
    bodies = [f"marsh notes {prose(page)}" for page in range(4)]
    pages = []
    for number, body in enumerate(bodies, 1):
        head = Line(["Heron channel", "Salt creek"][number % 2], y=810)
        foot = Line(footer.format(number), y=40)
        pages.append([head, foot, body] if drawn_first else [head, body, foot])
    bodies[0] += " heron channel salt creek"
    assert read(pages, turned=turned).text.split("\f")[1:] == bodies[1:]


def test_a_header_that_is_nowhere_else_is_kept_once(read):
    pages = [[Line("Quarterly Zymurgy", y=810), prose(page) + "."] for page in range(4)]
    assert read(pages).text.count("Zymurgy") == 1


def test_what_only_resembles_a_running_line_is_kept(read):
    slides = [[Line(f"Step {page}", size=24), prose(page)] for page in (1, 2, 3)]
    assert all(f"Step {page}" in read(slides).text for page in (1, 2, 3))
    notes = [[prose(page), Line(f"{page} See the rush survey.", 8, y=60)] for page in (1, 2, 3)]
    assert read(notes).text.count("rush survey") == 3
    bills = [[Line(f"Invoice {number}", y=810), prose(number)] for number in (101, 102, 103)]
    assert read(bills).text.count("Invoice") == 3
    totals = [[prose(total), str(total)] for total in (310, 42, 977)]
    assert all(total in read(totals).text for total in ("310", "42", "977"))


def test_a_word_and_a_phrase_run_on_past_footnotes_and_page_numbers(read):
    def page(number, *body):
        return [*body, Line(f"Page {number}", y=40)]

    note = Line("^1^As the survey found.", size=8, y=70)
    first, second, third = read(
        [
            page(1, prose(1) + ".", "They tuned the harpsi-"),
            page(2, "chord again.", prose(2) + ".", "It stood by the tidal", note),
            page(3, "lagoon for years."),
        ]
    ).text.split("\f")
    assert first.endswith("the harpsichord")
    assert second.startswith("again.")
    assert "As the survey found." in second
    assert second.endswith("tidal")
    assert third == "lagoon for years."


def test_comments_and_form_fields_are_on_their_page(read):
    added = [
        Annotation("Text", "Ask about asbestos"),
        Annotation("Widget", "Flat 4b", key="V"),
        Annotation("Link", "a tool tip"),
    ]
    text = read(["First page.", ["The roof leaks.", *added]]).text
    assert text == "First page.\fThe roof leaks.\n\nAsk about asbestos\n\nFlat 4b"


TITLE_PAGE = [
    Line("Journal of Wet Places", size=20),
    Line("Eels of the Lower", size=17, above=30),
    Line("Valley^*^", size=17),
    Line("The Survey Team", size=12, above=20),
    "Department of Soil",
    prose(0, lines=12),
]


@pytest.mark.parametrize(
    "stored", ["", "figure3.eps", "Microsoft Word - draft3.doc", "untitled", "a", "Thesis Template"]
)
def test_the_printed_title_replaces_a_junk_one(read, stored):
    document = read(["", TITLE_PAGE], title=stored)
    assert document.title == "Eels of the Lower Valley"
    assert not document.sections


def test_a_real_stored_title_is_kept(read):
    assert read([TITLE_PAGE], title="Valley eels: a survey").title == "Valley eels: a survey"


def test_a_page_in_one_type_has_no_title(read):
    assert read([prose(0)], title="scan_0042").title == ""


def test_author_and_date(read):
    document = read(["Text"], Author="Survey Team", CreationDate="D:20210309101500+01'00'")
    assert (document.author, document.date) == ("Survey Team", "2021-03-09")
    document = read(["Text"], Author="(anonymous)", CreationDate="D:0000")
    assert (document.author, document.date) == ("", "")


CITATIONS = "\n".join(
    f"Survey Team ({year}). Counts of eels. Marsh Press." for year in range(2001, 2007)
)


def heading(text, size=14):
    return Line(text, size, bold=True, above=14)


def found(document):
    """Each section's heading and page, checking that the text has the heading at its start."""
    document.check()
    assert all(document.text.startswith(s.heading, s.start) for s in document.sections)
    return [(s.heading, document.text.count("\f", 0, s.start) + 1) for s in document.sections]


def test_bookmarks_are_found_where_they_are_printed(read):
    pages = [
        ["Tides are men-\ntioned first.", prose(1), "1.1 Tides", prose(2)],
        [prose(3), "1.2 Why don’t the eels\ncome back?", prose(4)],
        ["Chapter 2", "A salt marsh", prose(5)],
    ]
    outline = [
        Bookmark("Tides", 1, 690),
        Bookmark("Why don't the eels come back?", 2, 710),
        Bookmark("2 A Salt Marsh", 3),
    ]
    assert found(read(pages, outline=outline)) == [
        ("1.1 Tides", 1),
        ("1.2 Why don’t the eels come back?", 2),
        ("Chapter 2 A salt marsh", 3),
    ]


def test_an_anchor_at_the_foot_of_a_page_leads_to_the_next(read):
    outline = [Bookmark("Gulls", 1), Bookmark("Voles", 1, 100)]
    document = read([["Gulls", prose(1)], ["Voles", prose(2)]], outline=outline)
    assert found(document) == [("Gulls", 1), ("Voles", 2)]


def test_a_bookmark_that_is_not_printed_starts_where_it_points(read):
    outline = [Bookmark("Opening", 1), Bookmark("Closing", 1, 705), Bookmark("Page 1", 1, 650)]
    document = read([[prose(1), prose(2, lines=9)]], outline=outline)
    assert [section.heading for section in document.sections] == ["Opening", "Closing"]
    assert document.text[document.sections[1].start :] == prose(2, lines=9)


def test_printed_headings_serve_without_an_outline(read):
    pages = [
        [Line("Marsh Report", 20), heading("1 Tides"), prose(1), "Not a heading", prose(2)],
        [prose(3), heading("Eels and voles", size=10), prose(4), heading("Axis label"), "0 5 10"],
    ]
    assert found(read(pages)) == [("1 Tides", 1), ("Eels and voles", 2)]


def test_lists_that_point_elsewhere_are_minor(read):
    contents = "\n".join(f"{name} . . . . . . . . . 2" for name in ("Tides", "Eels", "Index"))
    pages = [
        [heading("Contents"), contents, prose(0)],
        [heading("Tides"), prose(1), heading("References"), CITATIONS],
        [heading("Index"), "eels, 2\nmud, 2, 3\ntides, 2"],
    ]
    for outline in ([], [Bookmark("Tides", 2), Bookmark("Index", 3)]):
        document = read(pages, outline=outline)
        assert [(section.heading, section.minor) for section in document.sections] == [
            ("Contents", True),
            ("", False),
            ("Tides", False),
            ("References", True),
            ("Index", True),
        ]
        assert document.text[document.sections[1].start :].startswith(prose(0))


def test_chapters_about_references_and_indexes_are_not_minor(read):
    pages = [[Line("Manual", 20), heading("References"), prose(1), heading("Index"), prose(2)]]
    assert [section.minor for section in read(pages).sections] == [False, False]


def test_a_search_lands_where_a_function_is_defined(tmp_path):
    usage = "Usage\nload.table(file)\nload.csv(file, sep)\nsave.table(x)\n"
    usage += "Arguments\nfile the path of a ledger"
    mentions = "Like load.csv, but it writes. Use load.csv to read that, as in\nload.csv(name)"
    pages = [
        ["load.table Data Input", prose(1, lines=20), usage, prose(2, lines=20)],
        ["save.table Data Output", mentions],
    ]
    outline = [Bookmark("load.table", 1), Bookmark("save.table", 2)]
    write_pdf(tmp_path / "manual.pdf", pages, outline=outline)
    index = Index.build(tmp_path / "manual.pdf")
    hits = [index.search(query)[0] for query in ("load.csv", "ledger", "save.table")]
    assert [(hit.page, hit.section) for hit in hits] == [
        (1, "load.csv"),
        (1, "load.table Data Input"),
        (2, "save.table Data Output"),
    ]


def test_any_pages_give_a_sound_document(tmp_path):
    chance = random.Random(0)
    texts = ["", "Contents", "References", "Chapter 1", "1", "ii", "1 Tides", "long-", "term"]
    texts += ["Usage", "f(x)", "Page 2", "^1^Note", "a . . . . . 3", "(2001)", prose(1, lines=2)]

    def line():
        size, y = chance.choice([8, 10, 10, 14, 20]), chance.choice([None] * 8 + [40, 810])
        return Line(chance.choice(texts), size, chance.random() < 0.3, chance.choice([0, 14]), y)

    for _ in range(300):
        pages = [[line() for _ in range(chance.randrange(10))] for _ in range(3)] + ["The end."]
        outline = [
            Bookmark(chance.choice(texts), chance.randint(1, 4), chance.randrange(842))
            for _ in range(chance.choice([0, 4]))
        ]
        write_pdf(tmp_path / "a.pdf", pages, outline=outline)
        (document,) = read_part(Part(str(tmp_path / "a.pdf"), "a.pdf"), ReadOptions())
        document.check()
        assert document.text.count("\f") == 3
        assert "".join(document.text.split()).isprintable()
