import numpy as np
import pytest

from lsa_search import Index, QueryError
from lsa_search.benchmark import CosineResult, ambiguous_words, measure_cosines
from lsa_search.benchmark.cosines import Listed, Pair

# The cosines of Tables 3 and 4 of Rishel et al.
TAGGED_DOCUMENTS = """0.434622 0.431527 0.376409 0.373664 0.353992 0.336986 0.299148 0.297588
    0.110808"""
UNTAGGED_DOCUMENTS = """0.463657 0.457149 0.435218 0.405293 0.400212 0.386189 0.376046 0.329631
    0.210723 0.039227 0.002823"""
TAGGED_TERMS = """1 0.5617 0.5610 0.5474 0.5474 0.5416 0.5345 0.5243 0.5243 0.5213 0.5136 0.5136
    0.5047 0.4995 0.4968 0.4968 0.4903 0.4680 0.4642 0.4587"""
UNTAGGED_TERMS = """1 0.5237 0.5154 0.5038 0.4834 0.4784 0.4734 0.4667 0.4667 0.4620 0.4620 0.4525
    0.4448 0.4242 0.4079 0.4072 0.3995 0.3977 0.3977 0.3970"""


def listed(cosines, own=()):
    results = {str(rank): float(cosine) for rank, cosine in enumerate(cosines.split())}
    return Listed("china", results, frozenset(own))


def test_the_papers_lists_give_the_papers_figures():
    documents = Pair(listed(TAGGED_DOCUMENTS), listed(UNTAGGED_DOCUMENTS))
    terms = Pair(listed(TAGGED_TERMS, own="0"), listed(UNTAGGED_TERMS, own="0"))
    report = CosineResult("cnn", ("china",), (documents,), (terms,)).to_dict()

    def both(kind, statistic, decimals):
        return [round(side[kind][statistic], decimals) for side in report["overall"].values()]

    assert both("documents", "returned", 0) == [9, 11]
    assert both("documents", "range", 6) == [0.323814, 0.460834]
    assert both("terms", "range", 4) == [0.5413, 0.6030]
    assert both("terms", "average", 4) == [0.5385, 0.4782]
    assert both("terms", "maximum_without_query", 4) == [0.5617, 0.5237]
    assert report["narrower_with_tags"] == {"documents": 1, "terms": 1}


def test_statistics_are_those_of_latent_searches(cli, demo):
    (cli.folder / "queries.tsv").write_text("1\trivers_noun\n2\tzyzzyva\n")
    asked = "--query", "china", "--queries", "queries.tsv", "--top", 7
    report = cli.json("benchmark", "--index", demo.folder, *asked)
    for side, queries in {"tagged": "china_nnp rivers_noun", "untagged": "china rivers"}.items():
        ranges = []
        for row, query in zip(report["queries"], queries.split(), strict=False):
            cosines = [hit.cosine for hit in demo.search(query, rank="latent", top=7)]
            ranges.append(np.ptp(cosines))
            assert row[side]["documents"]["average"] == pytest.approx(np.mean(cosines), abs=1e-5)
        overall = report["overall"][side]["documents"]
        assert overall["range"] == pytest.approx(np.mean(ranges), abs=1e-5)
    assert report["queries"][2]["tagged"]["terms"]["returned"] == 0
    assert "zyzzyva" in report["notes"][0]


def test_the_query_term_is_known_by_its_stem(demo):
    [(_, untagged)] = measure_cosines(demo, ["springs"]).terms
    own, other = demo.terms("springs", top=2, rank="latent")
    assert untagged.own == {own.term} == {"springs"}
    assert untagged.statistics()["maximum_without_query"] == other.cosine


def test_ambiguous_words_are_ranked_by_their_second_class():
    counts = {"china_NN china_NNP": 3, "book_NN book_VB": 2, "books_NNS books_VBZ": 1, "tea_NN": 9}
    counts |= {"walk_VB walk_VBP": 4, "the_DT the_NN": 5, "more_JJR more_RBR": 4}
    texts = [f"{text} " * count for text, count in counts.items()]
    index = Index.from_texts(texts, tagger="pretagged")
    assert ambiguous_words(index, 3) == ["china", "book", "tea"]
    assert ambiguous_words(index.variant(tags="coarse"), 1) == ["book"]


def test_the_default_queries_and_the_tables(cli, demo):
    lines = cli("benchmark", "--index", demo.folder).stdout.splitlines()
    names = [line.partition("\t")[0] for line in lines]
    assert {"china_nnp", "china", "mean, tagged", "mean, untagged"} <= set(names)


def test_an_index_without_tags(demo):
    with pytest.raises(QueryError, match="no tags"):
        measure_cosines(demo.variant(tags="none"))
