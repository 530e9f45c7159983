"""A scikit-learn transformer from texts to latent vectors."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lsa_search.analysis.vectors import count_new, project
from lsa_search.errors import OptionError
from lsa_search.schema import Document
from lsa_search.settings import Settings, TaggerName, TagSet, WeightingName
from lsa_search.space.counts import Counts
from lsa_search.space.fitting import fit
from lsa_search.space.weighting import WEIGHTINGS
from lsa_search.stop_words import STOP_WORDS


class LsaVectorizer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Texts to rows of X V, as `Index.build` makes them for documents that are kept whole.

    The options are those of `Index.build`. With `tags="none"` the vectors are of the untagged
    space, and otherwise of the tagged one; `stop_words=None` is the default list. Fitting keeps
    `settings_` and `factors_`, which knows its terms only by their hashes.
    """

    def __init__(
        self,
        factors: int | None = None,
        *,
        tags: TagSet = "fine",
        tagger: TaggerName = "builtin",
        model: str | None = None,
        weighting: WeightingName = "log-entropy",
        stem: bool = True,
        stop_words: Sequence[str] | None = None,
        resolve_pronouns: bool = False,
    ) -> None:
        self.factors = factors
        self.tags = tags
        self.tagger = tagger
        self.model = model
        self.weighting = weighting
        self.stem = stem
        self.stop_words = stop_words
        self.resolve_pronouns = resolve_pronouns

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self._fit(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> np.ndarray:
        """The same as `fit` and then `transform`, but the texts are tagged only once."""
        return self._project(self._fit(X))

    def transform(self, X: Iterable[str]) -> np.ndarray:
        """(texts, factors) float32. A text with no known term gives a row of zeros."""
        check_is_fitted(self)
        if documents := _documents(X):
            return self._project(count_new(documents, self.settings_))
        return np.zeros((0, self._n_features_out), np.float32)

    def _fit(self, texts: Iterable[str]) -> Counts:
        stop_words = STOP_WORDS if self.stop_words is None else self.stop_words
        settings = Settings(**self.get_params() | {"stop_words": stop_words})
        documents = _documents(texts)
        if not documents or not len((counts := count_new(documents, settings)).keys):
            raise OptionError(
                "There is nothing to fit: the texts hold no words but stop words. "
                "To keep stop words, pass stop_words=()."
            )
        self.factors_ = fit(counts, WEIGHTINGS[settings.weighting], settings.factors).factors
        self.settings_ = settings
        return counts

    def _project(self, counts: Counts) -> np.ndarray:
        return project(counts, self.factors_, WEIGHTINGS[self.settings_.weighting])

    @property
    def _n_features_out(self) -> int:
        return len(self.factors_.singular_values)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _documents(texts: Iterable[str]) -> list[Document]:
    if isinstance(texts, str | bytes):
        raise OptionError("LsaVectorizer takes a list of strings, not one string.")
    if getattr(texts, "ndim", 1) != 1:  # Iterating over a DataFrame would give its columns' names.
        raise OptionError('LsaVectorizer takes one column of texts, such as frame["text"].')
    documents = []
    for place, text in enumerate(texts):
        if not isinstance(text, str):
            raise OptionError(f'Text {place} is {text!r:.60}, not a string. A missing text is "".')
        documents.append(Document(str(place), str(text)))
    return documents
