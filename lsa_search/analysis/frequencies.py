"""The commonest terms of an index, or of some of its documents."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lsa_search.analysis.report import Listing, study
from lsa_search.arrays.ragged import stretches
from lsa_search.errors import OptionError, check_choice, check_range
from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.words.scope import Scope
from lsa_search.settings import SpaceChoice, SpaceName
from lsa_search.text.analyzer import CONTENT
from lsa_search.text.markup import html_table
from lsa_search.text.tags import CLASSES, codes_of

_TOKENS_AT_ONCE = 1 << 21


class Frequency(NamedTuple):
    term: str
    occurrences: int


@dataclass(frozen=True)
class Frequencies(Listing):
    space: SpaceName
    words: int  # in the chosen documents, with the stop words
    results: list[Frequency]  # the commonest first
    notes: list[str]

    def _repr_html_(self) -> str:
        caption = " ".join([f"The commonest terms among {self.words:,} words.", *self.notes])
        return html_table(caption, Frequency._fields, self.results)


@study
def frequent_terms(
    index: Index,
    filters: str = "",
    *,
    top: int = 20,
    word_class: str | None = None,
    space: SpaceChoice = "auto",
) -> Frequencies:
    """The commonest terms, without stop words. A term is a stem, in its commonest spelling.

    Args:
        index: Where to count.
        filters: Which documents count, such as "type:pdf". By default all do.
        top: How many terms to return at most.
        word_class: "noun", "propn", "verb", "adj", "adv", or a tag such as "vbd".
        space: "tagged" counts each tag apart. "auto" does so if there is a `word_class`.
    """
    check_range(1, top=top)
    check_choice("space", space, SpaceChoice)
    if word_class is not None and not codes_of(str(word_class)):
        raise OptionError(
            f"The word class is a tag or one of {', '.join(CLASSES)}, not {word_class!r}."
        )
    reader, lexicon = index.reader, index.reader.corpus.lexicon
    name: SpaceName = ("tagged" if word_class else "untagged") if space == "auto" else space
    if word_class or name == "tagged":
        reader.require_tags()
    scope = Scope.of_filters(filters, reader)
    counts = use_counts(reader, scope.documents)
    uses = np.flatnonzero((lexicon.roles == CONTENT) & (counts > 0))
    uses = reader.vocabulary.with_tag(uses, word_class or "")
    keys, terms = np.unique(lexicon.terms(reader.settings.spaces[name], uses), return_inverse=True)
    totals = np.bincount(terms, counts[uses]).astype(np.int64)
    best = np.argsort(-totals, kind="stable")[:top]
    results = map(Frequency, reader.vocabulary.name_terms(keys[best], name), totals[best].tolist())
    return Frequencies(name, int(counts[lexicon.is_word].sum()), list(results), scope.notes)


def use_counts(reader: IndexReader, documents: np.ndarray | None) -> np.ndarray:
    """How often each row of the lexicon occurs in the `documents` of a mask, or in all."""
    corpus = reader.corpus
    if documents is None:
        return corpus.lexicon.counts
    if documents.mean() > 0.5:  # The other documents are fewer to count.
        return corpus.lexicon.counts - use_counts(reader, ~documents)
    passages = np.flatnonzero(corpus.passages_of(documents))
    counts = np.zeros(len(corpus.lexicon), np.int64)
    for some in stretches(corpus.passages.tokens[passages], _TOKENS_AT_ONCE):
        uses = corpus.uses_at(corpus.passage_tokens(passages[some])[0])
        counts += np.bincount(uses, minlength=len(counts))
    return counts
