"""Which tokens of a passage match a query, and where they stand in its text."""

import re
from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import offsets_of
from lsa_search.reader.corpus import Corpus
from lsa_search.reader.tokens import is_glued, is_repeat, lexicon_rows
from lsa_search.search.kernels.excerpts import match_tokens
from lsa_search.search.kernels.keywords import Words
from lsa_search.search.query.lookup import Sought
from lsa_search.search.search import Search
from lsa_search.text.analyzer import parts_of
from lsa_search.text.tokens import HYPHENS

_FAINT = 0.1  # A word with less than this share of the top weight is not worth a highlight.
_AUXILIARY = 0.2  # Nor is one with a lower boost, such as a term that names a meaning.
_PHRASE = 10.0  # the weight of a phrase's token, which is more than any words'
_MOST_WORDS = 255
_CHUNK = re.compile(r"\S+")

Span = tuple[int, int]


class Matched(NamedTuple):
    """The tokens of some passages, end to end, and what each matches."""

    tokens: np.ndarray
    offsets: np.ndarray  # of the passages
    matches: np.ndarray  # (tokens,) uint16: 0, or a place in `Highlighter.weights`


class Highlighter:
    """Its `weights` are 0, then those of the words, and then the same again within a phrase."""

    def __init__(self, search: Search) -> None:
        self.search, sought = search, search.sought
        weights = search.weights * (sought.arrays.boosts > _AUXILIARY)
        rows = np.argsort(-weights, kind="stable")[:_MOST_WORDS]
        self._rows = rows[weights[rows] > _FAINT * weights.max(initial=0)]  # the weightiest first
        of_words = [0.0, *weights[self._rows].tolist()]
        self.weights = np.array([*of_words, *(weight + _PHRASE for weight in of_words)])
        self._words = _select(sought, self._rows)
        self._typed = sought.typed._replace(places=sought.typed.places[self._rows])

    def matches(self, passages: np.ndarray) -> Matched:
        index, marked = self.search.index, self.search.marked
        tokens, offsets, matches, with_extras = match_tokens(
            index.text, index.keywords.extras, self._words, self._typed, passages
        )
        if with_extras.any():
            self._mark_compounds(tokens, matches, with_extras.repeat(np.diff(offsets)))
        if len(marked):
            positions, _ = self.search.reader.corpus.passage_tokens(passages)
            in_phrase = marked.take(marked.searchsorted(positions), mode="clip") == positions
            matches[in_phrase] += len(self.weights) // 2
        return Matched(tokens, offsets, matches)

    def matching_tokens(self, passage: int) -> np.ndarray:
        """The places, within a passage, of the tokens that match."""
        return np.flatnonzero(self.matches(np.array([passage])).matches)

    def at_phrases(self, passages: np.ndarray, places: np.ndarray, reach: int) -> np.ndarray:
        """The token positions of a place in each passage; or of a phrase, if one soon follows."""
        offsets, marked = self.search.reader.corpus.token_offsets, self.search.marked
        positions = offsets[passages] + places
        if not len(marked):
            return positions
        phrases = marked.take(marked.searchsorted(positions), mode="clip")
        ends = np.minimum(positions + reach, offsets[passages + 1])
        return np.where((positions <= phrases) & (phrases < ends), phrases, positions)

    def _mark_compounds(self, tokens: np.ndarray, matches: np.ndarray, within: np.ndarray) -> None:
        """Mark max_size for size, and e-mail for email, among the tokens in the mask `within`."""
        reader, sought = self.search.reader, self.search.sought
        forms, uses = reader.corpus.lexicon.forms, lexicon_rows(tokens)
        unusual = np.flatnonzero(within & (matches == 0))
        unusual = unusual[~forms.gather(uses[unusual]).simple_words()]
        found: list[tuple[str, slice]] = []
        for place, form in zip(unusual.tolist(), forms.take(uses[unusual]), strict=True):
            if form in HYPHENS and 0 < place < len(tokens) - 1:
                if is_glued(tokens[place]) and is_glued(tokens[place + 1]):
                    whole = forms[uses[place - 1]] + forms[uses[place + 1]]
                    found.append((whole, slice(place - 1, place + 2)))
            elif len(form) > 2:
                found += ((part, slice(place, place + 1)) for part in parts_of(form))
        number_of = {
            stem: number
            for number, row in enumerate(self._rows.tolist(), 1)
            if not sought.words[row].suffix
            for stem in sought.stems(row).tolist()
        }
        keys = reader.analyzer.terms([part for part, _ in found]).tolist()
        for key, (_, places) in zip(keys, found, strict=True):
            if number := number_of.get(key):
                matches[places] = [min(old or number, number) for old in matches[places]]

    def spans(self, passage: int, text: str) -> list[Span]:
        """The start and end, in a passage's `text`, of each token that matches."""
        if not len(marked := self.matching_tokens(passage)):
            return []
        starts, ends = token_spans(self.search.reader.corpus, passage, text)
        return list(dict.fromkeys(zip(starts[marked].tolist(), ends[marked].tolist(), strict=True)))


def _select(sought: Sought, rows: np.ndarray) -> Words:
    stems = list(map(sought.stems, rows.tolist()))
    offsets = offsets_of(np.array(list(map(len, stems)), np.int64))
    columns = (column[rows] for column in sought.arrays[2:])
    return Words(np.concatenate([sought.arrays.stems[:0], *stems]), offsets, *columns)


def token_spans(corpus: Corpus, passage: int, text: str) -> tuple[np.ndarray, np.ndarray]:
    """Where each of a passage's tokens starts in its `text`, and where it ends."""
    tokens = corpus.tokens[slice(*corpus.token_offsets[passage : passage + 2])]
    sizes = np.array(list(map(len, corpus.lexicon.forms.take(lexicon_rows(tokens)))), np.int64)
    ends = np.cumsum(sizes * ~is_repeat(tokens))  # as if there were no white space
    opens = ~is_glued(tokens)
    chunk_starts = np.array([chunk.start() for chunk in _CHUNK.finditer(text)], np.int64)
    ends += (chunk_starts - (ends - sizes)[opens])[np.cumsum(opens) - 1]
    return ends - sizes, ends
