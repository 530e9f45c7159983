import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from lsa_search import Document, Index, OptionError, QueryError, Section
from lsa_search.analysis import topics

SIZES = {"pot": 20, "cat": 14, "sea": 8}


def planted():
    """Each theme has five words of its own, and all share two."""
    random = np.random.default_rng(0)
    return [
        " ".join(random.choice([f"{theme}{n}" for n in range(5)] + ["any1", "any2"], 30))
        for theme, size in SIZES.items()
        for _ in range(size)
    ]


@pytest.mark.parametrize("options", [{}, {"passage_words": 10}])
def test_clusters_find_planted_themes_and_are_named_after_them(options):
    report = topics(Index.from_texts([*planted(), "the"], **options), clusters=3, terms=5)
    assert report.unclustered == 1
    first = 0
    for cluster, (theme, size) in zip(report.clusters, SIZES.items(), strict=True):
        assert sorted(map(int, cluster.documents)) == list(range(first, first + size))
        assert sorted(cluster.terms) == [f"{theme}{n}" for n in range(5)]
        first += cluster.size


def test_factors_are_the_singular_vectors():
    counter = CountVectorizer()
    counts = counter.fit_transform(planted()).toarray()
    _, values, vectors = np.linalg.svd(counts / counts.sum(axis=1, keepdims=True))
    index = Index.from_texts(planted(), weighting="scaled-frequency")
    factors = topics(index, factors=3, clusters=0, terms=2).factors
    for factor, value, vector in zip(factors, values[:3], vectors[:3], strict=True):
        vector = vector * np.sign(vector[abs(vector).argmax()])
        order, names = vector.argsort(), counter.get_feature_names_out()
        assert factor.singular_value == pytest.approx(value, rel=1e-4)
        for found, ends, sign in ((factor.positive, order[::-1], 1), (factor.negative, order, -1)):
            expected = {names[n]: vector[n] for n in ends[:2] if sign * vector[n] > 0}
            assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("texts", [["kiln"], ["kiln glaze"] * 4, ["kiln", "cat", ""]])
def test_tiny_indexes_get_as_many_clusters_as_they_can_fill(texts):
    index = Index.from_texts(texts)
    assert len(topics(index, clusters=5).clusters) == len(set(filter(None, texts)))
    assert all(cluster.terms for cluster in topics(index).clusters)


def test_terms_that_an_update_removed_are_not_named(write_files):
    folder = write_files({f"{n}.txt": text for n, text in enumerate(["zebra " * 9, *planted()])})
    index = Index.build(folder)
    assert "zebra" in str(topics(index))
    (folder / "0.txt").unlink()
    assert not index.update().refactored
    assert "zebra" not in str(topics(index))


def test_quoted_text_neither_shapes_clusters_nor_names_them():
    quoted = "\n\n" + "disclaimer confidential " * 40
    documents = [
        Document(
            str(n), text + quoted * (n % 2), sections=(Section(len(text), minor=True),) * (n % 2)
        )
        for n, text in enumerate(planted())
    ]
    report = topics(Index.build(documents), clusters=3)
    assert [cluster.size for cluster in report.clusters] == list(SIZES.values())
    assert "disclaimer" not in str(report)


def test_what_cannot_be_shown_is_refused(demo):
    with pytest.raises(QueryError, match="no tags"):
        topics(Index.from_texts(["kiln"], tags="none"), space="tagged")
    with pytest.raises(OptionError, match="at most"):
        topics(demo, clusters=10_000)


def test_the_command_is_seeded_and_prints_both_tables(cli, demo):
    options = "--index", demo.folder, "--factors", 2, "--clusters", 4, "--space", "tagged"
    report = cli.json("topics", *options, "--clusters", 0)
    expected = topics(demo, factors=2, clusters=4, space="tagged")
    assert [list(f["positive"]) for f in report["factors"]] == [
        [*f.positive] for f in expected.factors
    ]
    factors, clusters = cli("topics", *options).stdout.split("\n\n")
    assert len(factors.splitlines()) == 3
    names = [line.split("\t")[2] for line in clusters.splitlines()[1:]]
    assert names == [", ".join(cluster.terms) for cluster in expected.clusters]
