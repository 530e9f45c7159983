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
# What a token counts in the order and heading blocks if it is the query word in the other number,
# and if it only shares its stem.
OTHER_NUMBER, OTHER_SPELLING = 0.85, 0.4
ONE_PART = 0.93  # what a heading counts if only one of its parts is the query
SECTION = 0.7  # what a section's heading counts beside a document's title
MOST_WORDS = 100  # A longer query is a text to find the like of, and its word order is no guide.
_ONE = np.uint64(1)


class Text(NamedTuple):
    """An index's tokens, and its lexicon's columns."""

    tokens: np.ndarray
    offsets: np.ndarray  # of the passages
    opens_document: np.ndarray  # (passages,) bool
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
    likeness = _likeness(text, words, uses, hit_words)
    headed = in_heading(text.tokens[hits])
    order = _order(text, typed, hits, typed.places[hit_words], likeness)
    in_window, spelled = np.zeros(len(weights), np.int64), np.zeros(len(weights), np.int64)
    best_order = np.zeros(len(weights), np.float32)
    end = 0
    for number in range(len(passages)):
        first, tail, window, heading_end = end, end, 0.0, 0
        while end < len(hits) and starts[number] <= hits[end] < stops[number]:
            word = hit_words[end]
            spelled[word] += likeness[end] == 1
            best_order[word] = max(best_order[word], order[end])
            while hits[tail] <= hits[end] - WINDOW:
                in_window[hit_words[tail]] -= 1
                window -= 0 if in_window[hit_words[tail]] else weights[hit_words[tail]]
                tail += 1
            window += 0 if in_window[word] else weights[word]
            in_window[word] += 1
            cosines[number, 0] = max(cosines[number, 0], window / WINDOW_WORDS**0.5)
            if headed[end] and hits[end] >= heading_end:
                title_start = starts[number] if text.opens_document[passages[number]] else -1
                heading_end, cosine = _heading(
                    text, weights, hits[end:], hit_words[end:], likeness[end:], title_start
                )
                cosines[number, 3] = max(cosines[number, 3], cosine)
            end += 1
        for word in hit_words[first:end]:
            cosines[number, 1] += weights[word] * IMPACTS[min(spelled[word], len(IMPACTS) - 1)]
            cosines[number, 2] += weights[word] ** 2 * best_order[word]
            in_window[word] = spelled[word] = best_order[word] = 0
    return cosines


@kernel
def _likeness(text: Text, words: Words, uses: np.ndarray, matched: np.ndarray) -> np.ndarray:
    """How near the spelling of each use is to that of the query word that it matches."""
    likeness = np.full(len(uses), OTHER_SPELLING, np.float32)
    likeness[text.spellings[uses] == words.other_numbers[matched]] = OTHER_NUMBER
    likeness[text.spellings[uses] == words.spellings[matched]] = 1
    return likeness


@kernel
def _order(
    text: Text, typed: Typed, hits: np.ndarray, places: np.ndarray, likeness: np.ndarray
) -> np.ndarray:
    """For each hit, how much it has of its word as typed, with the tokens around that word."""
    shares = likeness.copy()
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
                unbroken = unbroken and 0 <= position < len(tokens)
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
        shares[hit] = (likeness[hit] + found) / (1 + asked)
    return shares


@kernel
def _heading(
    text: Text,
    weights: np.ndarray,
    hits: np.ndarray,
    words: np.ndarray,
    likeness: np.ndarray,
    title_start: int,
) -> tuple[int, float]:
    """The end of the heading that holds the first hit, and how nearly it is just the query."""
    tokens, start, end = text.tokens, hits[0], hits[0] + 1
    while start > 0 and not opens_heading(tokens[start]):
        start -= 1
    while end < len(tokens) and in_heading(tokens[end]) and not opens_heading(tokens[end]):
        end += 1
    matched, held = 0, 0.0
    while matched < len(hits) and start <= hits[matched] < end:
        if words[matched] not in words[:matched]:
            held += likeness[matched] * weights[words[matched]] ** 2
        matched += 1
    first, last = hits[0], hits[matched - 1] + 1
    while first > start and not _parts_heading(text, first - 1):
        first -= 1
    while last < end and not _parts_heading(text, last):
        last += 1
    size, others = _content_words(text, first, last), _content_words(text, start, end)
    share = matched / max(size, matched) * (ONE_PART if others > size else 1.0)
    return end, (held * share) ** 2 * (1.0 if start == title_start else SECTION)


@kernel
def _parts_heading(text: Text, position: int) -> bool:
    """Whether a token is a mark like those in "pathlib: Paths" and "Mercury (planet)"."""
    tokens = text.tokens
    within_word = is_glued(tokens[position]) and is_glued(
        tokens[min(position + 1, len(tokens) - 1)]
    )
    return text.roles[lexicon_rows(tokens[position])] == PUNCTUATION and not within_word


@kernel
def _content_words(text: Text, start: int, end: int) -> int:
    count = 0
    for position in range(start, end):
        count += text.roles[lexicon_rows(text.tokens[position])] <= GRAMMATICAL
    return count
