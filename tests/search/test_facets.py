"""A facet's count is what its filter finds, and what a plain count of the documents gives."""

import pickle
import random
from collections import Counter

import pytest

from lsa_search import Document, Index

FOLDERS = ["notes", "old-notes", "old notes (2)", 'a "b" [c]*', "why?", "whyx", "Ünï"]
TYPES = ["md", "PDF"]
AUTHORS = ["Clerk <clerk@example.org>", "Chair <chair@example.org>", "The Parish Council", ""]


@pytest.fixture(scope="module")
def documents():
    chance = random.Random(0)
    return [
        Document(
            f"top/{chance.choice(FOLDERS)}/{chance.choice('xy')}/{n}.{chance.choice(TYPES)}",
            f"{chance.choice(['otter', 'heron'])} number {n}",
            date=f"{chance.randint(2000, 2020)}-0{chance.randint(1, 3)}-01" if n % 9 else "",
            author=chance.choice(AUTHORS),
            label=chance.choice(["sport", "world news"]),
        )
        for n in range(300)
    ]


@pytest.fixture(scope="module")
def index(documents):
    return Index.build(documents)


def counts(hits, facet):
    return {choice.name: choice.results for choice in hits.facets[facet]}


def test_counts_are_those_of_the_matching_documents(index, documents):
    hits, found = index.search("otter", rank="keyword"), [d for d in documents if "otter" in d.text]
    assert counts(hits, "folder") == Counter(d.id.split("/")[1] for d in found)
    assert counts(hits, "type") == Counter(d.id.rpartition(".")[2].lower() for d in found)
    assert counts(hits, "author") == Counter(d.author.split(" <")[0] for d in found if d.author)
    assert counts(hits, "label") == Counter(d.label for d in found)
    years = Counter(max(d.date[:4], "2009") for d in found if d.date)
    years["2009 and earlier"] = years.pop("2009")
    assert counts(hits, "date") == years
    assert pickle.loads(pickle.dumps(hits)).facets == hits.facets


@pytest.mark.parametrize("rank", ["hybrid", "keyword", "latent"])
@pytest.mark.parametrize("query", ["otter", "heron OR otter", "path:notes", "otter date:2010"])
def test_each_filter_finds_as_many_as_it_says(index, query, rank):
    hits = index.search(query, rank=rank)
    choices = [choice for facet in hits.facets.values() for choice in facet]
    assert choices
    for choice in choices:
        narrowed = index.search(f"{choice.filter} {query}", rank=rank)
        assert narrowed.matching == choice.results < hits.matching <= hits.total, choice


def test_a_narrowed_search_offers_the_next_level(index):
    assert counts(index.search("path:notes"), "folder").keys() == {"x", "y"}
    assert list(counts(index.search("date:2010"), "date")) == ["2010-03", "2010-02", "2010-01"]
    assert "type" not in index.search("type:pdf").facets


@pytest.mark.parametrize(
    "filters",
    [
        "type:md",
        '-path:"old notes (2)" from:clerk',
        "(label:sport OR NOT NOT date:>=2015)",
        "NOT (type:md date:2010)",
    ],
)
def test_a_query_s_filters_can_be_taken_over(index, filters):
    for query in (f"otter {filters}", f"otter AND {filters}"):
        taken = " ".join(index.search(query).filters)
        assert index.search(taken, top=300).ranking() == index.search(filters, top=300).ranking()
    assert index.search(f"otter OR ({filters})").filters == []
