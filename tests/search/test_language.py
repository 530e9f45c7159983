"""Tags, operators and filters, on text whose tags are given."""

import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_search import Document, Index, QueryError

TAGGED = {
    "trade": "China_NNP exports_VBZ steel_NN ._. Trade_NN grows_VBZ ._.",
    "plates": "Fine_JJ bone_NN china_NN breaks_VBZ ._. China_NNP makes_VBZ it_PRP ._.",
    "cat": "The_DT cat_NN springs_VBZ and_CC runs_VBZ to_IN a_DT well-known_JJ spring_NN ._.",
    "dog": "The_DT dog_NN chews_VBZ a_DT bone_NN ,_, then_RB breaks_VBZ china_NN ._.",
    "both": "To_TO be_VB a_DT cat_NN or_CC not_RB to_TO be_VB a_DT dog_NN can_MD matter_VB ._.",
    "tin": "The_DT can_NN holds_VBZ catfood_NN ._. Set_VB max_size_NN and_CC alarm_CD_NN ._.",
}


@pytest.fixture(scope="module")
def index():
    return Index.build((Document(*item) for item in TAGGED.items()), tagger="pretagged")


def found(index, query, **options):
    return " ".join(sorted(hit.id for hit in index.search(query, **options) if not hit.related))


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("china", "dog plates trade"),
        ("china_nnp", "plates trade"),
        ("CHINA_NNP", "plates trade"),
        ("China_propn", "plates trade"),
        ("china_noun", "dog plates"),
        ("china_nn, cat", "both cat dog plates"),
        ("spring_verb", "cat"),
        ("can", "both tin"),
        ("can_nn", "tin"),
        ("can_md", "both"),
        ("can steel_nn", "tin trade"),
        ("max_size", "tin"),
        ("alarm_CD", "tin"),
        ("running", "cat"),
        ('"bone china"', "plates"),
        ("“bone china” cat", "plates"),
        ('"bone china_nnp"', ""),
        ('"breaks china_nn"', "dog"),
        ('"well known"', "cat"),
        ('"running"', ""),
        ('"runs"', "cat"),
        ('"to be a"', "both"),
        ('"grows fine"', ""),
        ("cat AND dog", "both"),
        ("cat AND the", "both cat"),
        ("cat OR steel", "both cat trade"),
        ("cat NOT dog", "cat"),
        ("cat -dog", "cat"),
        ("china -china_nn", "trade"),
        ('china -"bone china"', "dog trade"),
        ("china -(steel OR dog)", "plates"),
        ("+dog cat", "both dog"),
        ("(cat steel) AND (dog OR trade)", "both trade"),
        ("steel OR cat AND dog", "both trade"),
        ("cat*", "both cat tin"),
        ("chi*_nnp", "plates trade"),
        ("runn*", ""),
        ('"bone chi*"', "plates"),
        ("NOT NOT cat", "both cat"),
        ("cat AND", "both cat"),
        ("OR cat", "both cat"),
        ('"cat', "both cat"),
        ("(((cat", "both cat"),
        (
            "Note: can a cat (or dog-like thing) - at -5 degrees [sic] - fine?",
            "both cat dog plates tin",
        ),
    ],
)
def test_queries(index, query, expected):
    assert found(index, query) == expected


def test_one_tagged_word_chooses_the_tagged_space(index):
    assert [index.search(q).space for q in ("cat", "max_size", "cat dog_nn")] == [
        "untagged",
        "untagged",
        "tagged",
    ]
    assert found(index, "china_nnp", space="untagged") == "dog plates trade"
    assert found(index, "china", space="tagged") == "dog plates trade"


def test_a_literal_query_has_no_operators(index):
    assert found(index, 'cat AND NOT "dog"', literal=True) == "both cat dog"


def test_a_boost_changes_the_order(index):
    assert index.search("steel^5 chews")[0].id == "trade"
    assert index.search("steel (chews)^5")[0].id == "dog"


def test_only_the_asked_use_is_highlighted(index):
    (hit,) = (hit for hit in index.search("china_nn") if hit.id == "plates")
    assert marked(hit) == ["china"]
    assert marked(index.search("spring_verb")[0]) == ["springs"]
    assert marked(index.search("running")[0]) == ["runs"]


def test_unknown_words_are_named_with_what_to_try(index):
    hits = index.search("stele cat")
    assert (hits.unknown, hits.suggestions, bool(hits)) == (["stele"], {"stele": ["steel"]}, True)
    hits = index.search("china_vb")
    assert (hits, sorted(hits.suggestions["china_vb"])) == ([], ["china_nn", "china_nnp"])
    assert index.search("and of the").notes == ['No document has the phrase "and of the".']


def test_coarse_tags_merge_the_two_chinas(index):
    coarse = index.variant(tags="coarse")
    assert found(coarse, "china_nnp") == found(coarse, "china_noun") == "dog plates trade"
    assert [use.term for use in coarse.uses("china")] == ["china_nn"]


def test_an_index_without_tags_says_so(index):
    with pytest.raises(QueryError, match="no tags"):
        index.variant(tags="none").search("china_nnp")


def test_compare_gives_a_bare_word_its_commonest_tag(index):
    for query in ("bone", "bone_nn"):
        assert [side.documents.query for side in index.compare(query)] == ["bone_nn", "bone"]
    assert index.compare("springs").tagged.terms.query == "springs_vbz"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "empty"),
        ("-cat", "only excludes"),
        ("cat date:soon", "no date"),
        ("cat date:2024-13", "no date"),
        ("cat " * 3000, "limit is 10,000"),
        ("(" * 3000 + "cat OR dog", "nested"),
        ("NOT " * 2000 + "cat", "in a row"),
        ('"a b" ' * 51, "limit is 50"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_their_cause(index, query, cause):
    with pytest.raises(QueryError, match=cause):
        index.search(query)


def test_filters(write_files):
    folder = write_files(
        {
            "Old Notes/a.txt": "An otter swims.",
            "b.MD": "An otter dives.",
            "c.jsonl": '{"id": "c", "text": "Otters eat.", "date": "2019-03-05", "label": "Zoo"}',
        }
    )
    os.utime(folder / "b.MD", (0, 1_592_222_400))  # the middle of June 2020
    index = Index.build(folder)
    for query, expected in {
        'path:"old notes"': "Old Notes/a.txt",
        "path:*.md": "b.MD",
        "path:docs": "",
        "type:markdown": "b.MD",
        "-type:txt": "b.MD c",
        "(type:md OR label:zoo)": "b.MD c",
        "date:2020": "b.MD",
        "date:2019-03-05": "c",
        "date:<=2020-06": "b.MD c",
        "date:>2020": "Old Notes/a.txt",
        "date:2019-04..2020": "b.MD",
    }.items():
        assert found(index, f"otter {query}") == expected, query


FRAGMENTS = [
    *'()"+-*^_:~ \n\0\ud800é2.',
    " AND ",
    " OR ",
    " NOT ",
    "cat",
    "china",
    "_nn",
    "the",
    "path:",
    "date:",
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join) | st.text())
def test_any_query_gives_results_or_a_clear_error(index, query):
    try:
        reports = [index.search(query).to_dict(), index.terms(query).to_dict()]
        index.compare(query).to_dict()
    except QueryError as error:
        assert len(str(error)) > 20
    else:
        assert all(0 <= row["cosine"] <= 1 for report in reports for row in report["results"])


VOCABULARY = ["w0", "w1", "w2", "w3", "w4", "w5", "w6", "the", "of", "to"]
_random = np.random.default_rng(2)
TEXTS = [
    " ".join(_random.choice(VOCABULARY, _random.integers(2, 16))) + f" d{n}" for n in range(60)
]
_words = st.sampled_from(VOCABULARY[:7])
_phrases = st.lists(st.sampled_from(VOCABULARY), min_size=1, max_size=3).map(" ".join)
_leaves = _words.map(lambda w: (w, f"' {w} ' in t")) | _phrases.map(
    lambda p: (f'"{p}"', f"' {p} ' in t")
)
expressions = st.recursive(
    _leaves,
    lambda inner: st.tuples(inner, st.sampled_from(["AND", "OR", "AND NOT", "OR NOT"]), inner).map(
        lambda x: (f"({x[0][0]} {x[1]} {x[2][0]})", f"({x[0][1]} {x[1].lower()} {x[2][1]})")
    ),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def made_up():
    """Its documents have several passages, so that words and phrases lie in different ones."""
    index = Index.from_texts(TEXTS, tags="none", passage_words=3)
    assert index.info().passages > 2 * len(TEXTS)
    return index


@settings(max_examples=150)
@given(expressions, st.sampled_from(["hybrid", "keyword"]), st.sampled_from(["cosine", "newest"]))
def test_operators_choose_what_python_would(made_up, expression, rank, sort):
    query, test = expression
    expected = {str(row) for row, text in enumerate(TEXTS) if eval(test, {"t": f" {text} "})}
    if query in VOCABULARY:  # A plain word may bring related documents too.
        rank = "keyword"
    hits = made_up.search(query, rank=rank, sort=sort, top=100)
    assert (set(hits.ranking()), hits.total) == (expected, len(expected))
