"""Occurrences in their lines, which are put together from the tokens without opening the text."""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import offsets_of, ranges
from lsa_search.reader.corpus import Corpus
from lsa_search.reader.tokens import is_glued, is_repeat, lexicon_rows

_TOKEN_CHARACTERS = 100


class InContext(NamedTuple):
    """The three texts add up to the line, with single spaces wherever the text had white space."""

    left: str
    match: str
    right: str


def documents_at(corpus: Corpus, positions: np.ndarray) -> np.ndarray:
    """The document of each of these token positions."""
    return corpus.document_of[corpus.passages_at(positions)]


def document_bounds(corpus: Corpus, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each token position, where its document starts and where the next one does."""
    edges = corpus.token_offsets[corpus.passage_offsets]
    following = edges.searchsorted(positions, "right")
    return edges[following - 1], edges[following]


def marked_in_passages(corpus: Corpus, marks: np.ndarray, passages: np.ndarray) -> np.ndarray:
    """The positions, in a few hundred passages, of the tokens whose lexicon row is in a mask."""
    starts, stops = corpus.token_offsets[passages], corpus.token_offsets[passages + 1]
    slices = map(slice, starts.tolist(), stops.tolist())
    tokens = np.concatenate(list(map(corpus.tokens.__getitem__, slices)))
    places, offsets = np.flatnonzero(marks.take(lexicon_rows(tokens))), offsets_of(stops - starts)
    return places + (starts - offsets[:-1])[offsets.searchsorted(places, "right") - 1]


def lines_at(corpus: Corpus, firsts: np.ndarray, lasts: np.ndarray, reach: int) -> list[InContext]:
    """Each stretch of tokens from a first to its last, with `reach` tokens on each side."""
    lowest, highest = document_bounds(corpus, firsts)
    starts, stops = np.maximum(firsts - reach, lowest), np.minimum(lasts + 1 + reach, highest)
    tokens = corpus.tokens[ranges(starts, stops - starts)]
    forms = corpus.lexicon.forms.take(lexicon_rows(tokens))
    pieces = [
        "" if repeat else f"{'' if glued else ' '}{_shortened(form)}"
        for form, glued, repeat in zip(
            forms, is_glued(tokens).tolist(), is_repeat(tokens).tolist(), strict=True
        )
    ]
    shifts = offsets_of(stops - starts)[:-1] - starts
    edges = np.column_stack([starts, firsts, lasts + 1, stops]) + shifts[:, None]
    lines = []
    for start, first, after, stop in edges.tolist():
        while not pieces[first] and first > start:  # A word's second tag stands for the word.
            first -= 1
        left, match = "".join(pieces[start:first]), "".join(pieces[first:after])
        left = (left + " " * match.startswith(" ")).lstrip()
        lines.append(InContext(left, match.lstrip(), "".join(pieces[after:stop])))
    return lines


def _shortened(form: str) -> str:
    return form if len(form) <= _TOKEN_CHARACTERS else f"{form[:_TOKEN_CHARACTERS]}…"


def once_each(corpus: Corpus, matches: np.ndarray) -> np.ndarray:
    """Ascending (matches, tokens) positions, without those that only repeat a word's first tag."""
    firsts = matches[:, 0].copy()
    while (repeats := is_repeat(corpus.tokens[firsts])).any():
        firsts[repeats] -= 1
    distinct = np.diff(firsts, prepend=-1) > 0
    return matches if distinct.all() else matches[distinct]
