import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from lsa_search import Index, LsaVectorizer, OptionError
from lsa_search.demo import LIBRARY

PATHS = sorted(LIBRARY.glob("*/*.md"))
TEXTS = [path.read_text(encoding="utf-8") for path in PATHS]


@pytest.fixture(scope="module")
def fitted():
    return LsaVectorizer(8).fit(TEXTS)


@pytest.mark.parametrize("tags", ["fine", "coarse", "none"])
def test_it_gives_the_vectors_of_a_build(tags):
    reader = Index.from_texts(TEXTS, tags=tags, passage_words=0).reader
    stored = reader.space("untagged" if tags == "none" else "tagged").projection.vectors
    assert np.allclose(LsaVectorizer(tags=tags).fit_transform(TEXTS), stored.rows(), atol=1e-3)


def test_new_texts_land_where_scikit_learns_lsa_puts_them():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.zipf(1.3, 20) % 90) for _ in range(40)]
    steps = CountVectorizer(), Normalizer("l1"), TruncatedSVD(4, algorithm="arpack", random_state=0)
    expected = make_pipeline(*steps).fit(texts[:30]).transform(texts[30:])
    model = LsaVectorizer(4, tags="none", weighting="scaled-frequency").fit(texts[:30])
    assert np.allclose(abs(model.transform(texts[30:])), abs(expected), atol=1e-4)


def test_a_texts_vector_does_not_depend_on_the_call(fitted):
    together = fitted.transform(TEXTS)
    assert np.array_equal(together, clone(fitted).fit_transform(TEXTS))
    assert np.allclose(fitted.transform(TEXTS[5:6]), together[5], atol=1e-6)


def test_texts_without_known_terms_are_zero_rows(fitted):
    assert fitted.transform(["", TEXTS[0], "the", "zzz"]).any(axis=1).tolist() == [0, 1, 0, 0]
    assert np.array_equal(fitted.transform([""]), np.zeros((1, 8)))
    assert fitted.transform([]).shape == (0, 8)
    assert not LsaVectorizer().fit_transform(["", "kiln", "cat"])[0].any()


def test_a_pickle_holds_the_factors_and_no_text(fitted):
    data = pickle.dumps(fitted)
    assert np.array_equal(pickle.loads(data).transform(TEXTS[:3]), fitted.transform(TEXTS[:3]))
    assert b"porcelain" not in data
    assert len(pickle.dumps(clone(fitted).fit(TEXTS * 3))) == len(data)


def test_it_takes_arrays_and_series_and_names_its_columns(fitted):
    pandas = pytest.importorskip("pandas")
    expected, series = fitted.transform(TEXTS[:3]), pandas.Series(TEXTS[:3], index=[9, 4, 7])
    for texts in (np.array(TEXTS[:3]), series, iter(TEXTS[:3])):
        assert np.array_equal(fitted.transform(texts), expected)
    frame = LsaVectorizer(2).set_output(transform="pandas").fit_transform(series)
    assert (list(frame), list(frame.index)) == (["lsavectorizer0", "lsavectorizer1"], [9, 4, 7])
    with pytest.raises(OptionError, match="one column"):
        fitted.transform(series.to_frame("text"))


def test_a_grid_search_tunes_it():
    pipeline = make_pipeline(LsaVectorizer(), Normalizer(), NearestCentroid())
    grid = {"lsavectorizer__factors": np.array([2, 12]), "lsavectorizer__tags": ["none", "fine"]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise")
    search.fit(TEXTS, [path.parent.name for path in PATHS])
    assert search.best_params_["lsavectorizer__factors"] == 12 and search.best_score_ > 0.7
    assert search.predict(["The glaze cracked in the kiln."]) == ["porcelain"]


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        ({}, "one string"),
        ({}, ["kiln", None]),
        ({}, []),
        ({}, ["the", ""]),
        ({"factors": 0}, ["kiln"]),
        ({"factors": 0.5}, ["kiln"]),
        ({"tags": "penn"}, ["kiln"]),
        ({"stop_words": "french"}, ["kiln"]),
    ],
)
def test_wrong_input_is_a_value_error_at_fit(options, texts):
    model = LsaVectorizer(**options)
    with pytest.raises(OptionError):
        model.fit(texts)
    with pytest.raises(NotFittedError):
        model.transform(["kiln"])
