"""Kernels for snippets: which tokens of a passage match, and which stretch of it to show."""

import numpy as np

from lsa_search.arrays.compiling import Compilable, kernel
from lsa_search.reader.tokens import continues_heading, in_heading, is_glued, lexicon_rows
from lsa_search.search.kernels.closeness import Text, Typed, word_of_each_use
from lsa_search.search.kernels.keywords import Postings, Words, find_terms
from lsa_search.text.analyzer import SENTENCE_ENDS

SNIPPET_TOKENS = 40
_LEAD_TOKENS = 12  # that may come before the first match
_MATCHES_CONSIDERED = 400
_HEADING_BONUS = 1.3  # A match in a heading is likelier to be what was sought.


@Compilable
def match_tokens(
    text: Text, extras: Postings, words: Words, typed: Typed, passages: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Some passages' tokens end to end, their offsets, and each token's `word_of_each_use`.

    Also a mask of the passages that have one of the words as an extra term.
    """
    offsets = np.zeros(len(passages) + 1, np.int64)
    for number, passage in enumerate(passages):
        offsets[number + 1] = offsets[number] + text.offsets[passage + 1] - text.offsets[passage]
    tokens = np.empty(offsets[-1], np.uint32)
    for number, passage in enumerate(passages):
        own = text.tokens[text.offsets[passage] : text.offsets[passage + 1]]
        tokens[offsets[number] : offsets[number + 1]] = own
    with_extras = np.zeros(len(text.named), np.bool_)
    for term in find_terms(extras.keys, words)[0]:
        with_extras[extras.passages[extras.offsets[term] : extras.offsets[term + 1]]] = True
    matches = word_of_each_use(text, words, typed)[lexicon_rows(tokens)].astype(np.uint16)
    return tokens, offsets, matches, with_extras[passages]


@Compilable
def choose_excerpts(
    tokens: np.ndarray,
    offsets: np.ndarray,
    titled: np.ndarray,
    matches: np.ndarray,
    weights: np.ndarray,
    stems: np.ndarray,
) -> np.ndarray:
    """(passages, 3): each excerpt's first token, its first match, and 1 if it opens mid-sentence.

    Passage i has the tokens from offsets[i] up to offsets[i + 1], and they open with its document's
    title if titled[i]. For each token, `matches` has 0, or a place among the `weights`.
    `stems` is the lexicon's column. Tokens are counted from the start of their passage.
    """
    excerpts = np.zeros((len(titled), 3), np.int64)
    for passage in range(len(titled)):
        start, stop = offsets[passage], offsets[passage + 1]
        own = tokens[start:stop]
        body = _title_length(own) if titled[passage] else 0  # The title is shown anyway.
        anchor = _anchor(own, body, matches[start:stop], weights)
        first, whole = _opening(own, max(body, anchor - _LEAD_TOKENS), anchor, stems)
        excerpts[passage, 0], excerpts[passage, 1] = first, anchor
        excerpts[passage, 2] = not whole and first > body
    return excerpts


@kernel
def _end_of_heading(tokens: np.ndarray, place: int) -> int:
    end = place + 1
    while end < len(tokens) and continues_heading(tokens[end]):
        end += 1
    return end


@kernel
def _title_length(tokens: np.ndarray) -> int:
    """How many of a first passage's tokens are the title; 0 if they all are."""
    end = _end_of_heading(tokens, 0)
    return end if end < len(tokens) and in_heading(tokens[0]) else 0


@kernel
def _anchor(tokens: np.ndarray, body: int, matches: np.ndarray, weights: np.ndarray) -> int:
    """The match that opens the heading or the stretch with the weightiest distinct words."""
    places = body + np.nonzero(matches[body:])[0][:_MATCHES_CONSIDERED]
    counted_for = np.full(len(weights), -1)
    anchor, best = body, 0.0
    for number, place in enumerate(places):
        end, bonus = place + SNIPPET_TOKENS - _LEAD_TOKENS, 1.0
        if in_heading(tokens[place]):  # Of two headings with the same words, the shorter is nearer.
            start, end = place, _end_of_heading(tokens, place)
            while start > 0 and continues_heading(tokens[start]):
                start -= 1
            bonus = _HEADING_BONUS + 1 / (100 + end - start)
        total = 0.0
        for later in places[number:]:
            if later >= end:
                break
            if counted_for[matches[later]] != number:
                counted_for[matches[later]] = number
                total += weights[matches[later]] * bonus
        if total > best * (1 + 1e-9):
            anchor, best = place, total
    return anchor


@kernel
def _opening(tokens: np.ndarray, earliest: int, anchor: int, stems: np.ndarray) -> tuple[int, bool]:
    """Where to begin: with the anchor's sentence or heading if that is near, and whether it is."""
    for place in range(anchor, earliest, -1):
        ends = stems[lexicon_rows(tokens[place - 1])] in SENTENCE_ENDS
        changes = in_heading(tokens[place]) != in_heading(tokens[place - 1])
        if (ends or changes) and not is_glued(tokens[place]):
            return place, True
    while earliest < anchor and is_glued(tokens[earliest]):
        earliest += 1
    return earliest, False
