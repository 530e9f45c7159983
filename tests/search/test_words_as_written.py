"""Words are found as people write them, and the very thing that was typed ranks first."""

import pytest

from lsa_search import Document, Index

OTHERS = ["Ferries leave the harbour each hour.", "The choir rehearses on Thursdays."]


def search(query, *texts):
    return Index.from_texts([*texts, *OTHERS]).search(query)


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


@pytest.mark.parametrize(
    ("query", "written"),
    [
        ("ledger", "loadLedgerRows"),
        ("server", "HTTPServer"),
        ("buffer", "min_buffer_bytes"),
        ("artagnan", "d'Artagnan"),
        ("expo", "EXPO'25"),
        ("3.1.4", "v3.1.4"),
        ("python", "python3.12"),
        ("zoom", "はZoomで"),
        ("online", "on-line"),
        ("on-line", "online"),
        ("obrien", "O'Brien"),
        ("O'Brien", "obrien"),
        ("flavour", "flavor"),
        ("gas", "gases"),
        ("load_ledger_rows", "loadLedgerRows"),
        ("WHO", "WHO"),
    ],
)
def test_a_word_is_found_and_highlighted_in_what_is_written(query, written):
    hits = search(query, f"Please see {written} today.")
    assert (hits[0].id, hits[0].related, "".join(marked(hits[0]))) == ("0", False, written)


@pytest.mark.parametrize(
    ("query", "wanted", "rival"),
    [
        ("2023-11-02", "The roof was mended on 2023-11-02 by two men.", "Paid 2023-02-11."),
        ("3,20", "A stamp now costs 3,20 at the post office.", "We paid 13,20 for 3 pens."),
        (".NET", "The tool was ported to .NET in spring.", "A net is a net."),
        ("__init__", "Every class here has an __init__ method.", "Run init, then init again."),
        ("buffer", "Clear the buffer before you start again.", "Set min_buffer_bytes."),
        (
            "IT support",
            "Call IT support when the screen is dark.",
            "It needs support, and support.",
        ),
        ("plan B", "If it rains all day we have plan B ready.", "B says a plan is a plan."),
        ("GROUP BY", "Rows are merged with GROUP BY in a query.", "A group sat by a group."),
        ("for loop", "Write a for loop over all the rows.", "The loop is a loop for us."),
        ("house boat", "They live in a house boat near the bridge.", "The boat house."),
        (
            "university",
            "She left the university after two long years.",
            "The universe is a universe.",
        ),
    ],
)
def test_the_very_thing_that_was_typed_comes_first(query, wanted, rival):
    assert search(query, rival, wanted)[0].id == "1"


def test_an_article_alone_makes_no_match():
    hits = search("fire a kiln", "We fire the kiln.", "She wrote a letter.")
    assert list(hits.ranking()) == ["0"]


def test_only_stop_words_are_a_phrase():
    hits = search("The Who", "Who is at the door?", "They saw The Who in Leeds.")
    assert [(hit.id, marked(hit)) for hit in hits] == [("1", ["The", "Who"])]
    assert hits[0].cosine > 0


def test_a_stop_word_in_capitals_is_not_the_small_one():
    assert list(search("IT", "It rained.", "Ask IT for a cable.").ranking()) == ["1"]


def test_files_are_found_and_titled_by_their_names(write_files):
    files = {"Allotment/leek_beds.txt": "Water them daily.", "Rye loaf.md": "# Bread\n\nKnead it."}
    index = Index.build(write_files(files))
    for query, title in (("leeks", "leek_beds"), ("allotment", "leek_beds"), ("rye", "Bread")):
        (hit,) = index.search(query, rank="keyword")
        assert (hit.title, hit.related) == (title, False)
    assert index.search("water")[0].line == 1


def test_a_file_that_the_query_names_beats_a_passing_mention(write_files):
    diary = "On Sunday we drove to town, bought paint, walked past the leek beds and had lunch."
    files = {"Leek beds.txt": "Dig in compost, plant in rows and water daily.", "diary.txt": diary}
    index = Index.build(write_files(files | {"other.txt": OTHERS[0]}))
    assert [index.search(query)[0].title for query in ("leek", "leek beds")] == ["Leek beds"] * 2


def test_extra_terms_stay_out_of_the_matrices(write_files):
    index = Index.build(write_files({"leeks.txt": "Call fetchRows by e-mail for IT."}))
    names = index.reader.vocabulary.name_terms(
        index.reader.space("untagged").counts.keys, "untagged"
    )
    assert sorted(names) == ["call", "e", "fetchrows", "mail"]
    assert not index.search('"fetch rows"')


def test_a_titles_capitals_are_no_evidence_of_a_name():
    index = Index.build(
        [
            Document("fruit", "An apple is a fruit. People eat an apple a day.", "Apple"),
            Document("firm", "Shares of Apple rose after Apple sold more phones.", "Apple"),
        ]
    )
    assert [list(index.search(q, rank="keyword").ranking()) for q in ("apple_nnp", "apple_nn")] == [
        ["firm"],
        ["fruit"],
    ]


def test_an_unknown_english_word_counts_beside_others_but_not_alone():
    index = Index.from_texts(["Jo will repair the roof.", "Jo will repair the car.", *OTHERS])
    assert index.search("repair automobile")[0].id == "1"
    alone = index.search("automobile")
    assert (alone, alone.suggestions["automobile"][0]) == ([], "car")


@pytest.mark.parametrize("query", ["wood-fired", "oven", "bought an oven"])
def test_in_a_handful_of_documents_unrelated_ones_are_not_listed(query):
    assert list(search(query, "We bought a wood-fired oven.").ranking()) == ["0"]


@pytest.mark.parametrize("query", ["WHO", "NOT"])
def test_a_stop_word_that_no_document_has_in_capitals_is_the_small_one(query):
    (hit,) = search(query, "She is not one who waits.")
    assert (marked(hit), hit.cosine > 0) == ([query.lower()], True)


def test_the_label_of_a_box_starts_no_section(write_files):
    page = (
        "<h1>Guide</h1><h2>Tides</h2><div class='tip'><h3>Tip</h3><p>Wait.</p></div><p>Crabs.</p>"
    )
    assert Index.build(write_files({"a.html": page})).search("crabs")[0].section == "Tides"
