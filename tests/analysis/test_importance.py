from collections import Counter

import numpy as np
import pytest
from scipy.stats import entropy

from lsa_search import Index, OptionError, QueryError
from lsa_search.analysis import importance

TAGS = {"noun": "NN NNS NNP", "verb": "VB VBD VBZ", "adj": "JJ JJR", "adv": "RB"}


def random_texts(count):
    random = np.random.default_rng(1)
    tags = [*" ".join(TAGS.values()).split(), "CD"]
    return [
        " ".join(f"w{random.zipf(1.5) % 30}_{random.choice(tags)}" for _ in range(size))
        for size in random.integers(3, 60, count)
    ]


def by_the_paper(texts, name, power):
    """Equations 6 to 11, from a dense SVD."""
    pairs = [[token.split("_") for token in text.split()] for text in texts]
    bags = [Counter(word for word, tag in text if tag in TAGS[name].split()) for text in pairs]
    words = sorted(set().union(*bags))
    counts = np.array([[bag[word] for word in words] for bag in bags])
    matrix = counts * np.log(len(texts) / (counts > 0).sum(axis=0))
    matrix = matrix[matrix.any(axis=1)]
    _, values, concepts = np.linalg.svd(matrix, full_matrices=False)
    given_document = entropy(abs(matrix @ concepts.T) ** power, axis=1).mean()
    return entropy(values**2) - given_document, counts


@pytest.mark.parametrize(("formula", "power"), [("squared", 2), ("printed", 1)])
@pytest.mark.parametrize("options", [{}, {"tags": "coarse"}, {"passage_words": 10}])
def test_it_is_the_papers_measure_of_whole_documents(formula, power, options):
    texts = random_texts(40)
    report = importance(Index.from_texts(texts, tagger="pretagged", **options), formula=formula)
    assert list(report.importance) == list(TAGS) and not report.sampled
    for name, measured in report.classes.items():
        expected, counts = by_the_paper(texts, name, power)
        assert report.importance[name] == pytest.approx(expected, abs=1e-6)
        assert measured.terms == counts.shape[1]
        assert measured.document_share == pytest.approx(counts.any(axis=1).mean())
        assert measured.token_share == pytest.approx(counts.sum() / len(" ".join(texts).split()))


def test_a_sample_is_seeded(demo):
    first, again, other = (importance(demo, sample=20, seed=seed) for seed in (1, 1, 2))
    assert first == again and first.importance != other.importance
    assert (first.sampled, first.sample, first.documents) == (True, 20, len(demo))


@pytest.mark.parametrize("texts", [["kiln_NN"], ["kiln_NN", "kiln_NN", ""]])
def test_documents_that_do_not_differ_tell_nothing(texts):
    values = importance(Index.from_texts(texts, tagger="pretagged")).importance
    assert values == pytest.approx(dict.fromkeys(TAGS, 0), abs=1e-9)


def test_what_cannot_be_measured_is_refused(demo):
    with pytest.raises(QueryError, match="no tags"):
        importance(Index.from_texts(["a kiln"], tags="none"))
    for wrong in ({"formula": "cubed"}, {"sample": 1}, {"seed": -1}, {"sample": 2.5}):
        with pytest.raises(OptionError):
            importance(demo, **wrong)


def test_the_command_reports_the_measure_and_states_its_sample(cli, demo):
    report = cli.json("importance", "--index", demo.folder)
    assert report["importance"] == pytest.approx(importance(demo).importance)
    done = cli("importance", "--index", demo.folder, "--sample", 10, "--seed", 4)
    assert "a sample of 10 (seed 4)" in done.stderr
    assert [line.split("\t")[0] for line in done.stdout.splitlines()] == ["class", *TAGS]
