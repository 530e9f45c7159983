"""Kernels for the blocks that come from a passage's tokens: how, and where, it has the words."""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.reader.tokens import (
    in_heading,
    is_glued,
    lexicon_rows,
    marked_tokens,
    opens_heading,
)
from lsa_search.search.keywords import Words
from lsa_search.space.counts import IMPACTS
from lsa_search.text.analyzer import CAPITALS, GRAMMATICAL, PUNCTUATION
from lsa_search.text.words import WORD_MASK

WINDOW = 24  # tokens, which hold about WINDOW_WORDS content words
WINDOW_WORDS = 12
REACH = 2  # tokens on each side of a word that are compared with the query's
OTHER_SPELLING = 0.7  # what a word of a heading counts if it only shares the query word's stem
MOST_WORDS = 100  # A longer query is a text to find the like of, and its word order is no guide.
_ONE = np.uint64(1)


class Text(NamedTuple):
    """An index's tokens, and its lexicon's columns."""

    tokens: np.ndarray
    offsets: np.ndarray  # of the passages
    keys: np.ndarray
    spellings: np.ndarray
    stems: np.ndarray
    roles: np.ndarray
    stem_keys: np.ndarray  # these three are the `StemIndex`
    stem_offsets: np.ndarray
    stem_uses: np.ndarray
    term_tags: np.ndarray  # what each tag code becomes in this space
    last_role: int  # Uses with a later role are no terms of this space.


class Typed(NamedTuple):
    """A query's tokens in order, stop words and punctuation included."""

    stems: np.ndarray  # (tokens,) uint64 keys; 0 parts tokens that were not typed side by side
    glued: np.ndarray  # (tokens,) bool: it, or the one before it, is punctuation with no space
    places: np.ndarray  # (words,) int64: where each distinct word first stands


@kernel
def word_of_each_use(text: Text, words: Words, typed: Typed) -> np.ndarray:
    """For each row of the lexicon, 1 + the number of the query word that it matches, or 0."""
    marks = np.zeros(len(text.roles), np.uint8)
    for word in range(len(words.tags)):
        stems, tags = words.stems[words.offsets[word] : words.offsets[word + 1]], words.tags[word]
        own = typed.stems[typed.places[word] : typed.places[word] + 1]
        capitals = words.capitals[word]
        for stem in own if capitals else stems:
            row = np.searchsorted(text.stem_keys, stem)
            if row == len(text.stem_keys) or text.stem_keys[row] != stem:
                continue
            for use in text.stem_uses[text.stem_offsets[row] : text.stem_offsets[row + 1]]:
                role, tag = text.roles[use], text.term_tags[text.keys[use] & ~WORD_MASK]
                counted = role == CAPITALS if capitals else role <= text.last_role
                if counted and tags >> np.uint64(tag) & _ONE:
                    marks[use] = word % 255 + 1
    return marks


@kernel
def token_cosines(
    text: Text,
    words: Words,
    typed: Typed,
    marks: np.ndarray,
    weights: np.ndarray,
    passages: np.ndarray,
) -> np.ndarray:
    """(passages, 4): the window, spelling, order and heading blocks. `weights` has length 1.

    The spelling block has yet to be divided by each passage's length.
    """
    cosines = np.zeros((len(passages), 4), np.float32)
    starts, stops = text.offsets[passages], text.offsets[passages + 1]
    hits = marked_tokens(text.tokens, marks, starts, stops)
    uses = lexicon_rows(text.tokens[hits])
    hit_words = marks[uses].astype(np.int64) - 1
    as_spelled = text.spellings[uses] == words.spellings[hit_words]
    headed = in_heading(text.tokens[hits])
    order = _neighbours_as_typed(text, typed, hits, typed.places[hit_words])
    in_window, spelled = np.zeros(len(weights), np.int64), np.zeros(len(weights), np.int64)
    best_order = np.zeros(len(weights), np.float32)
    end = 0
    for number in range(len(passages)):
        first, tail, window, heading_end = end, end, 0.0, 0
        while end < len(hits) and starts[number] <= hits[end] < stops[number]:
            word = hit_words[end]
            spelled[word] += as_spelled[end]
            best_order[word] = max(best_order[word], order[end])
            while hits[tail] <= hits[end] - WINDOW:
                in_window[hit_words[tail]] -= 1
                window -= 0 if in_window[hit_words[tail]] else weights[hit_words[tail]]
                tail += 1
            window += 0 if in_window[word] else weights[word]
            in_window[word] += 1
            cosines[number, 0] = max(cosines[number, 0], window / WINDOW_WORDS**0.5)
            if headed[end] and hits[end] >= heading_end:
                heading_end, cosine = _heading(text, words, marks, weights, hits[end])
                cosines[number, 3] = max(cosines[number, 3], cosine)
            end += 1
        for word in hit_words[first:end]:
            cosines[number, 1] += weights[word] * IMPACTS[min(spelled[word], len(IMPACTS) - 1)]
            cosines[number, 2] += weights[word] ** 2 * best_order[word]
            in_window[word] = spelled[word] = best_order[word] = 0
    return cosines


@kernel
def _neighbours_as_typed(
    text: Text, typed: Typed, hits: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """For each hit, the share of the tokens around its word in the query that stand around it."""
    shares = np.zeros(len(hits), np.float32)
    tokens, stems, roles = text.tokens, text.stems, text.roles
    for hit in range(len(hits) if len(typed.stems) > 1 else 0):
        asked = found = 0
        for step in (-1, 1):
            position, place, unbroken = hits[hit], places[hit], True
            for _ in range(REACH):
                position, place = position + step, place + step
                if not 0 <= place < len(typed.stems) or not typed.stems[place]:
                    break
                asked += 1
                unbroken = unbroken and 0 < position + 1 < len(tokens) + 1
                if not unbroken:
                    continue
                use, later = lexicon_rows(tokens[position]), max(-step, 0)
                joins = 0 < position < len(tokens) - 1 and roles[use] == PUNCTUATION
                joins = joins and is_glued(tokens[position]) and is_glued(tokens[position + 1])
                if joins and stems[use] != typed.stems[place]:  # "well known" is "well-known".
                    position += step
                    use = lexicon_rows(tokens[position])
                spaced = typed.glued[place + later] and not is_glued(tokens[position + later])
                unbroken = stems[use] == typed.stems[place] and not spaced
                found += unbroken
        shares[hit] = found / max(asked, 1)
    return shares


@kernel
def _heading(
    text: Text, words: Words, marks: np.ndarray, weights: np.ndarray, position: int
) -> tuple[int, float]:
    """The end of the heading that holds a token, and how nearly it is the query and no more."""
    tokens = text.tokens
    while position > 0 and not opens_heading(tokens[position]):
        position -= 1
    counted = np.zeros(len(weights), np.float32)
    matched = size = 0
    while True:
        use = lexicon_rows(tokens[position])
        if marks[use]:
            word = np.int64(marks[use]) - 1
            spelled = text.spellings[use] == words.spellings[word]
            counted[word] = max(counted[word], 1.0 if spelled else OTHER_SPELLING)
            matched += 1
        size += marks[use] > 0 or text.roles[use] <= GRAMMATICAL
        position += 1
        if (
            position == len(tokens)
            or opens_heading(tokens[position])
            or not in_heading(tokens[position])
        ):
            return position, ((counted * weights**2).sum() * matched / max(size, 1)) ** 2
