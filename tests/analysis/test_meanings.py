import numpy as np
import pytest

from lsa_search import Document, Index
from lsa_search.analysis import concordance, senses
from lsa_search.benchmark.meanings import measure_meanings

THEMES = {
    "planet": "orbit sun venus telescope crater moon gravity spacecraft solar astronomer",
    "metal": "toxic liquid thermometer chemical oxide poison vapour alloy element silver",
    "singer": "band album concert vocals song guitar tour stage record lyrics",
}
SIZES = {"planet": 60, "metal": 36, "singer": 24}


@pytest.fixture(scope="module")
def index():
    """A theme's texts have its own words and common ones around "mercury"."""
    random, documents = np.random.default_rng(0), []
    for theme, words in THEMES.items():
        for number in range(SIZES[theme]):
            around = random.choice([*words.split(), "year", "new", "people", "the", "of"], (2, 12))
            text = " mercury ".join(map(" ".join, around))
            documents.append(Document(f"{theme}/{number}", text, label=theme))
    return Index.build(documents, factors=10)


def themes(ids):
    return {name.partition("/")[0] for name in ids}


def test_planted_meanings_are_found_with_their_shares_names_and_lines(index):
    meanings = senses(index, "Mercury").meanings
    assert [meaning.query for meaning in meanings] == ["mercury#1", "mercury#2", "mercury#3"]
    for meaning, (theme, size) in zip(meanings, SIZES.items(), strict=True):
        assert meaning.share == pytest.approx(size / len(index))
        assert set(meaning.terms) <= set(THEMES[theme].split())
        assert themes(context.id for context in meaning.contexts) == {theme}


def test_a_word_with_one_meaning_has_one(index):
    for word in ("telescope", "toxic", "guitar"):
        assert [meaning.share for meaning in senses(index, word, terms=0).meanings] == [1]
    assert index.search("guitar#1").ranking() == index.search("guitar").ranking()


def test_a_meaning_is_a_word_of_any_query(index):
    found = index.search("mercury#2", top=200)
    assert (themes(found.ranking()), found.total) == ({"metal"}, SIZES["metal"])
    assert themes(index.search("mercury -mercury#1", top=200).ranking()) == {"metal", "singer"}
    assert themes(line.id for line in concordance(index, "mercury#3").lines) == {"singer"}
    assert index.terms("mercury#3")[1].term in THEMES["singer"].split()
    assert index.similarity("mercury#1", "orbit") > index.similarity("mercury#2", "orbit")
    for ask in (index.search, index.terms, lambda query: concordance(index, query)):
        assert "no meaning number 4" in ask("mercury#4").notes[0]


def test_a_filter_keeps_the_numbers(index):
    (meaning,) = senses(index, "mercury label:singer").meanings
    assert (meaning.query, meaning.share) == ("mercury#3", 1)


def test_meanings_are_the_same_in_every_process(cli, demo):
    meanings = cli.json("senses", "spring_noun", "--index", demo.folder)["meanings"]
    expected = senses(demo, "spring_noun").meanings
    assert [(m["query"], m["terms"]) for m in meanings] == [(m.query, m.terms) for m in expected]
    assert all(any(word in m.terms for m in expected) for word in ("coil", "summer"))
    assert not any({"coil", "summer"} <= {*m.terms} for m in expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("texts", [["kiln"], ["kiln"] * 9, ["kiln glaze"] * 40, ["kiln " * 99, ""]])
@pytest.mark.parametrize("tags", ["fine", "none"])
def test_tiny_indexes_have_one_meaning(texts, tags):
    index = Index.from_texts(texts, tags=tags)
    assert [meaning.share for meaning in senses(index, "kiln").meanings] == [1]
    assert index.search("kiln#1")
    assert index.terms("kiln")[0] == ("kiln", 1)
    assert index.similarity("kiln", "kiln") == 1


def test_the_pseudo_word_test_tells_planted_words_apart(index):
    report = measure_meanings(index, pairs=3)
    assert len(report.pairs) == 3
    for pair in report.pairs:
        assert not any({*pair.words} <= {*words.split()} for words in THEMES.values())
        assert (pair.meanings, pair.accuracy, pair.precision) == (2, 1, 1)
        assert pair.baseline < 0.8
    assert (report.single_words, report.split) == (1, [])  # telescope
    assert measure_meanings(Index.from_texts(["kiln"])).mean("accuracy") is None
