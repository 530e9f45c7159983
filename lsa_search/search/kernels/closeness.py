"""Kernels for the blocks that come from a passage's tokens: how, and where, it has the words."""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.hints import prefetch, prefetch_each
from lsa_search.arrays.primitives import places_of_keys
from lsa_search.reader.tokens import (
    continues_heading,
    in_heading,
    is_glued,
    lexicon_rows,
    marked_tokens,
    opens_heading,
)
from lsa_search.search.kernels.keywords import Words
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
    named: np.ndarray  # (passages,) bool: it opens a document whose title is its file's name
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
    stems = words.stems.copy()
    for word in range(len(words.tags)):
        if words.capitals[word]:  # The lexicon has it under the stop word's own stem.
            stems[words.offsets[word]] = typed.stems[typed.places[word]]
    rows = places_of_keys(text.stem_keys, stems)
    prefetch_each(text.stem_offsets, rows)
    uses = []
    for stem, row in enumerate(rows):
        known = row < len(text.stem_keys) and text.stem_keys[row] == stems[stem]
        uses.append(text.stem_uses[text.stem_offsets[row] : text.stem_offsets[row + known]])
        prefetch(text.stem_uses, text.stem_offsets[row])
    for some in uses:
        prefetch_each(text.keys, some)
        prefetch_each(text.roles, some)
    for word, tags in enumerate(words.tags):
        for stem in range(words.offsets[word], words.offsets[word + 1]):
            for use in uses[stem]:
                role, tag = text.roles[use], text.term_tags[text.keys[use] & ~WORD_MASK]
                counted = role == CAPITALS if words.capitals[word] else role <= text.last_role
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
    if not len(marks):
        return cosines
    prefetch_each(text.offsets, passages)
    starts, stops = np.empty(len(passages), np.int64), np.empty(len(passages), np.int64)
    for number, passage in enumerate(passages):
        starts[number], stops[number] = text.offsets[passage], text.offsets[passage + 1]
    tokens, roles = text.tokens, text.roles
    hits = marked_tokens(tokens, marks, starts, stops)
    hit_words, likeness = _matched_words(text, words, marks, hits)
    order = _order(text, typed, hits, hit_words, likeness)
    fidelity = (likeness + order) / 2  # what a hit counts in a heading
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
            if in_heading(tokens[hits[end]]) and hits[end] >= heading_end:
                heading_start, heading_end, cosine = _heading(
                    tokens, roles, weights, hits[end:], hit_words[end:], fidelity[end:]
                )
                is_title = heading_start == starts[number] and text.opens_document[passages[number]]
                cosine *= 1.0 if is_title else SECTION
                cosines[number, 3] = max(cosines[number, 3], cosine)
            end += 1
        for word in hit_words[first:end]:
            cosines[number, 1] += weights[word] * IMPACTS[min(spelled[word], len(IMPACTS) - 1)]
            cosines[number, 2] += weights[word] ** 2 * best_order[word]
            in_window[word] = spelled[word] = best_order[word] = 0
    return cosines


@kernel
def _matched_words(
    text: Text, words: Words, marks: np.ndarray, hits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The query word that each hit matches, and how near its spelling is to that word's."""
    matched, likeness = np.empty(len(hits), np.int64), np.empty(len(hits), np.float32)
    for hit, position in enumerate(hits):
        use = lexicon_rows(text.tokens[position])
        word, spelling = int(marks[use]) - 1, text.spellings[use]
        other = OTHER_NUMBER if spelling == words.other_numbers[word] else OTHER_SPELLING
        matched[hit], likeness[hit] = word, 1.0 if spelling == words.spellings[word] else other
    return matched, likeness


@kernel
def _order(
    text: Text, typed: Typed, hits: np.ndarray, words: np.ndarray, likeness: np.ndarray
) -> np.ndarray:
    """For each hit, how much it has of its word as typed, with the tokens around that word."""
    shares = likeness.copy()
    tokens, stems, roles = text.tokens, text.stems, text.roles
    for hit in range(len(hits) if len(typed.stems) > 1 else 0):
        asked = found = 0
        for step in (-1, 1):
            position, place, unbroken = hits[hit], typed.places[words[hit]], True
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
    tokens: np.ndarray,
    roles: np.ndarray,
    weights: np.ndarray,
    hits: np.ndarray,
    words: np.ndarray,
    fidelity: np.ndarray,
) -> tuple[int, int, float]:
    """The start and end of the heading with the first hit, and how nearly it is just the query.

    Only its parts with hits count in full. Marks part it as in "pathlib: Paths" and "Io (moon)".
    """
    start = hits[0]
    while start > 0 and not opens_heading(tokens[start]):
        start -= 1
    end, matched, held = start, 0, 0.0
    size = part_size = whole_size = part_start = 0
    while end < len(tokens) and (end == start or continues_heading(tokens[end])):
        role = roles[lexicon_rows(tokens[end])]
        part_size += role <= GRAMMATICAL
        whole_size += role <= GRAMMATICAL
        if matched < len(hits) and hits[matched] == end:
            repeated = False
            for earlier in range(matched):
                repeated |= words[earlier] == words[matched]
            held += 0.0 if repeated else fidelity[matched] * weights[words[matched]] ** 2
            matched += 1
        end += 1
        last = end == len(tokens) or not continues_heading(tokens[end])
        if last or (
            role == PUNCTUATION and not (is_glued(tokens[end - 1]) and is_glued(tokens[end]))
        ):
            size += part_size if matched > part_start else 0
            part_size, part_start = 0, matched
    share = matched / max(size, matched, 1) * (ONE_PART if whole_size > size else 1.0)
    return start, end, (held * share) ** 2
