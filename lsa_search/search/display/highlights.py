"""Which tokens of a passage match a query, and where they stand in its text."""

import re
from functools import cached_property

import numpy as np

from lsa_search.reader.corpus import Corpus
from lsa_search.reader.tokens import is_glued, is_repeat, lexicon_rows
from lsa_search.search.kernels.closeness import word_of_each_use
from lsa_search.search.kernels.keywords import Words, find_terms
from lsa_search.search.search import Search
from lsa_search.text.analyzer import parts_of
from lsa_search.text.tokens import HYPHENS

_FAINT = 0.1  # A word with less than this share of the top weight is not worth a highlight.
_AUXILIARY = 0.2  # Nor is one with a lower boost, such as a term that names a meaning.
_PHRASE = 10.0  # the weight of a phrase's token, which is more than any words'
_MOST_WORDS = 255
_CHUNK = re.compile(r"\S+")

Span = tuple[int, int]


class Highlighter:
    def __init__(self, search: Search) -> None:
        self._search = search

    @cached_property
    def _words(self) -> tuple[np.ndarray, np.ndarray]:
        """The sought words worth a highlight; and after a 0, a distinct weight for each."""
        weights = self._search.weights * (self._search.sought.arrays.boosts > _AUXILIARY)
        words = np.argsort(-weights, kind="stable")[:_MOST_WORDS]
        words = words[weights[words] > _FAINT * weights.max(initial=0)]
        return words, np.append(0, weights[words] + 1e-6 * np.arange(len(words)))

    @cached_property
    def _marks(self) -> np.ndarray:
        """For each row of the lexicon, a place among the weights of `_words`."""
        search, (words, _) = self._search, self._words
        stems = [search.sought.stems(word) for word in words]
        arrays = Words(
            np.concatenate([np.zeros(0, np.uint64), *stems]),
            np.cumsum([0, *map(len, stems)]),
            *(column[words] for column in search.sought.arrays[2:]),
        )
        typed = search.sought.typed._replace(places=search.sought.typed.places[words])
        return word_of_each_use(search.index.text, arrays, typed)

    @cached_property
    def _with_extras(self) -> np.ndarray:
        """A mask of the passages that have a query word as an extra term."""
        sought, reader = self._search.sought, self._search.reader
        extras, mask = reader.postings["extras"], np.zeros(reader.passage_count, bool)
        for word in self._words[0].tolist():
            for term in find_terms(extras.keys, sought.stems(word), sought.arrays.tags[word]):
                mask[extras.postings(term)[0]] = True
        return mask

    def token_weights(self, passage: int) -> np.ndarray:
        """For each token of a passage, the weight of the query word that it matches, or 0."""
        search, corpus = self._search, self._search.reader.corpus
        start, stop = corpus.token_offsets[passage : passage + 2].tolist()
        tokens = corpus.tokens[start:stop]
        weights = self._words[1].take(self._marks.take(lexicon_rows(tokens)))
        if self._with_extras[passage]:
            self._mark_compounds(tokens, weights)
        if len(search.marked):
            first, last = search.marked.searchsorted([start, stop])
            weights[search.marked[first:last] - start] += _PHRASE
        return weights

    def _mark_compounds(self, tokens: np.ndarray, weights: np.ndarray) -> None:
        """Mark max_size for size, and e-mail for email."""
        reader, sought = self._search.reader, self._search.sought
        lexicon, uses = reader.corpus.lexicon, lexicon_rows(tokens)
        forms = lexicon.forms.gather(uses)
        unusual = np.flatnonzero(~forms.simple_words() & (weights == 0))
        found: list[tuple[str, slice]] = []
        for place, form in zip(unusual.tolist(), forms.take(unusual), strict=True):
            if form in HYPHENS and 0 < place < len(tokens) - 1:
                if is_glued(tokens[place : place + 2]).all():
                    found.append((forms[place - 1] + forms[place + 1], slice(place - 1, place + 2)))
            elif len(form) > 2:
                found += ((part, slice(place, place + 1)) for part in parts_of(form))
        words, word_weights = self._words
        weight_of = {
            stem: weight
            for word, weight in zip(words.tolist(), word_weights[1:].tolist(), strict=True)
            if not sought.words[word].suffix
            for stem in sought.stems(word).tolist()
        }
        keys = reader.analyzer.terms([part for part, _ in found]).tolist()
        for key, (_, places) in zip(keys, found, strict=True):
            if key in weight_of:
                weights[places] = np.maximum(weights[places], weight_of[key])

    def spans(self, passage: int, text: str) -> list[Span]:
        """The start and end, in a passage's `text`, of each token that matches."""
        marked = np.flatnonzero(self.token_weights(passage))
        if not len(marked):
            return []
        starts, ends = token_spans(self._search.reader.corpus, passage, text)
        return list(dict.fromkeys(zip(starts[marked].tolist(), ends[marked].tolist(), strict=True)))


def token_spans(corpus: Corpus, passage: int, text: str) -> tuple[np.ndarray, np.ndarray]:
    """Where each of a passage's tokens starts in its `text`, and where it ends."""
    tokens = corpus.tokens[slice(*corpus.token_offsets[passage : passage + 2])]
    sizes = np.array(list(map(len, corpus.lexicon.forms.take(lexicon_rows(tokens)))), np.int64)
    ends = np.cumsum(sizes * ~is_repeat(tokens))  # as if there were no white space
    opens = ~is_glued(tokens)
    chunk_starts = np.array([chunk.start() for chunk in _CHUNK.finditer(text)], np.int64)
    ends += (chunk_starts - (ends - sizes)[opens])[np.cumsum(opens) - 1]
    return ends - sizes, ends
