"""Filters, order, pages, passages and sections."""

import pickle

import pytest
from oracle import random_texts

from lsa_search import Document, Index, OptionError, Section
from lsa_search.arrays.columns import Categories
from lsa_search.reader.fields import Fields

MAILS = [
    Document(
        "a", "The otter swims.", "Re: Budgets", date="2024-03-01", author="Desk <desk@example.org>"
    ),
    Document(
        "b", "An otter, an otter.", "Café plans", date="2022-01-09", author="helpdesk@example.org"
    ),
    Document("c", "Otters dive deep.", date="2023-07-30", recipients="Yard <yard@example.net>"),
    Document("d", "One otter sleeps here."),
]
FILLER = "The tide comes in and goes out again over the flat wet sand. " * 30


@pytest.fixture(scope="module")
def index():
    return Index.build(MAILS)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("from:desk", "a"),
        ("author:DESK@example.org", "a"),
        ("from:help", "b"),
        ("from:example.org", "ab"),
        ("to:yard", "c"),
        ("subject:budget", "a"),
        ('title:"plans cafe"', "b"),
        ("-from:example.org date:2023", "c"),
    ],
)
def test_fields_filter(index, query, expected):
    for asked in (query, f"otter {query}"):
        assert "".join(sorted(index.search(asked).ranking())) == expected


def test_a_path_is_a_folder_where_there_is_one(write_files):
    names = ["notes/a.txt", "old-notes/b.txt", "work/notes/c.txt", "footnotes.txt"]
    index = Index.build(
        write_files({name: f"An otter, number {n}." for n, name in enumerate(names)})
    )
    for value, expected in {
        "notes": [0, 2],
        "notes/": [0, 2],
        "./notes": [0],
        "work/notes": [2],
        "otes": [0, 1, 2, 3],
        "*notes/*.txt": [0, 1, 2],
    }.items():
        assert set(index.search(f"otter path:{value}").ranking()) == {names[n] for n in expected}


def test_copies_obey_filters(write_files):
    index = Index.build(write_files(dict.fromkeys(["a/x.txt", "a/y.txt", "b/x.txt"], "An otter.")))
    (hit,) = index.search("otter path:a")
    assert [hit.id, *(copy["id"] for copy in hit.copies)] == ["a/x.txt", "a/y.txt"]


def test_results_sort_by_date_and_a_filter_alone_lists_the_newest_first(index):
    assert "".join(index.search("otter", sort="newest").ranking()) == "acbd"
    assert "".join(index.search("otter", sort="oldest").ranking()) == "bcad"
    assert "".join(index.search("date:>2000").ranking()) == "acb"
    assert index.search("otter", sort="oldest").ranking() == pytest.approx(
        index.search("otter").ranking()
    )


@pytest.mark.parametrize("sort", ["cosine", "newest"])
@pytest.mark.parametrize("query", ["china", "yangtze"])
def test_pages_add_up_to_the_total(demo, query, sort):
    whole = list(demo.search(query, top=100, sort=sort).ranking())
    pages = [demo.search(query, top=4, offset=offset, sort=sort) for offset in range(0, 44, 4)]
    assert [hit.id for page in pages for hit in page] == whole
    assert {page.total for page in pages} == {len(whole)}


@pytest.mark.parametrize("options", [{"offset": -1}, {"passages": 0}, {"top": 2.5}, {"sort": "up"}])
def test_wrong_options_are_refused(index, options):
    with pytest.raises(OptionError):
        index.search("otter", **options)


def test_a_hit_pickles_without_its_index(demo):
    hits = demo.search("china_nn", top=3, passages=2)
    assert len(pickle.dumps(hits[0])) < 5000
    again = pickle.loads(pickle.dumps(hits))
    assert (again.to_dict(), again[0].explain()) == (hits.to_dict(), hits[0].explain())


def manual(*parts):
    text, sections = "", []
    for heading, body in parts:
        sections.append(Section(len(text), heading, heading[:3], minor=heading == "Contents"))
        text += f"{heading}\n\n{body}\n\n"
    return Document("manual", text, "Shore guide", sections=tuple(sections))


def test_a_heading_lands_on_its_section_and_not_on_the_contents():
    document = manual(
        ("Contents", "1 Birds. 1.1 Wading birds. 2 Crabs."),
        ("1 Birds", ""),
        ("1.1 Wading birds", f"They stand on one leg. {FILLER * 2}"),
        ("2 Crabs", f"Wading birds eat them, as wading birds do. {FILLER}"),
    )
    index = Index.build([document])
    assert index.document("manual") == document
    assert [text[:7] for text in index.passages("manual")][1] == "1 Birds"
    (hit,) = index.search("wading birds", passages=9)
    assert (hit.section, hit.anchor) == ("1.1 Wading birds", "1.1")
    assert [passage.section for passage in hit.passages][-1] == "Contents"
    assert (hit.more, index.search("wading birds")[0].more) == (0, len(hit.passages) - 1)


def test_a_sections_words_count_for_all_its_passages():
    index = Index.build(
        [manual(("Crabs", f"{FILLER * 2} They hide."), ("Eels", f"They hide. {FILLER}"))]
    )
    assert index.search("crabs hide")[0].section == "Crabs"


def test_a_thread_takes_one_place():
    threads = {"a": "<1>", "b": "<2> <1>", "c": "<3> <2>", "d": "<4>"}
    index = Index.build(
        Document(name, f"otter {name}{name}", thread=t) for name, t in threads.items()
    )
    hits = index.search("otter bb")
    assert [(hit.id, sorted(other.id for other in hit.thread)) for hit in hits] == [
        ("b", ["a", "c"]),
        ("d", []),
    ]
    assert hits.total == 2


def test_an_index_from_before_a_field_has_it_empty():
    arrays = Fields.of(MAILS).flatten()
    older = {name: array for name, array in arrays.items() if not name.startswith("author.")}
    author = Fields.restore(older, len(MAILS))["author"]
    assert (type(author), author.tolist()) == (Categories, [""] * 4)


def test_pages_of_a_large_index_neither_repeat_nor_lose_a_result():
    index = Index.from_texts(random_texts(5, documents=900), factors=10, tags="none")
    total = index.search("w3 w8").total
    pages = [index.search("w3 w8", top=100, offset=n) for n in range(0, total, 100)]
    assert len({hit.id for page in pages for hit in page}) == sum(map(len, pages)) == total > 100


def test_a_minor_section_keeps_two_fifths_of_its_cosine():
    def cosine(minor):
        index = Index.build([Document("a", "Crabs hide.", sections=(Section(0, minor=minor),))])
        return index.search("crabs")[0].cosine

    assert cosine(minor=True) == pytest.approx(0.4 * cosine(minor=False))


def test_a_heading_counts_less_than_a_title():
    index = Index.build([manual(("Eels", FILLER), ("Shore guide", FILLER))])
    title, section = index.search("shore guide")[0], index.search("eels")[0]
    assert title.explain()["(heading)"] == pytest.approx(0.10)
    assert section.explain()["(heading)"] == pytest.approx(0.7 * 0.10)
