"""Picks the stretch of a passage to show, and says where in its file that is."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from lsa_search.reader.corpus import LAYOUTS, Corpus
from lsa_search.reader.tokens import (
    continues_heading,
    in_heading,
    is_glued,
    is_repeat,
    lexicon_rows,
)

SNIPPET_TOKENS = 40
_LEAD_TOKENS = 12
_TOKEN_CHARACTERS = 100
_MARKS_CONSIDERED = 400
_HEADING_BONUS = 1.3  # A match in a heading is likelier to be what was sought.
_SENTENCE_ENDS = (".", "!", "?")


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]  # [start, end) in `text`
    position: int  # among the index's tokens: its first match, or else its first token


def make_snippet(corpus: Corpus, passage: int, weights: np.ndarray) -> Snippet:
    """`weights` has a number for each token: 0, or one that is shared by a query word's tokens."""
    start, stop = corpus.token_offsets[passage : passage + 2].tolist()
    tokens = corpus.tokens[start:stop]
    body = _title_tokens(corpus, passage, tokens)  # The title is shown anyway.
    marked = body + weights[body:].nonzero()[0][:_MARKS_CONSIDERED]
    anchor = _anchor(tokens, marked, weights[marked].tolist()) if len(marked) else body

    earliest = max(body, anchor - _LEAD_TOKENS)
    near = tokens[earliest : anchor + SNIPPET_TOKENS]
    forms = corpus.lexicon.forms.take(lexicon_rows(near))
    glued, headings = is_glued(near).tolist(), in_heading(near).tolist()
    first, whole = _opening(forms, glued, headings, anchor - earliest)
    text = "" if whole or earliest + first == body else "…"
    last = min(first + SNIPPET_TOKENS, len(near))
    highlights: list[tuple[int, int]] = []
    shown = zip(
        forms, glued, is_repeat(near).tolist(), weights[earliest:][:last].tolist(), strict=False
    )
    for form, joined, repeat, weight in list(shown)[first:]:
        if len(form) > _TOKEN_CHARACTERS:
            form = f"{form[:_TOKEN_CHARACTERS]}…"
        if not repeat:
            text += form if joined or not text else f" {form}"
        if weight and (not highlights or highlights[-1][1] < len(text)):
            highlights.append((len(text) - len(form), len(text)))
    return Snippet(text + " …" * (earliest + last < len(tokens)), highlights, start + anchor)


def _title_tokens(corpus: Corpus, passage: int, tokens: np.ndarray) -> int:
    """How many of a passage's tokens are its document's title; 0 if they all are."""
    document = corpus.document_of.item(passage)
    if passage != corpus.passage_offsets.item(document) or not corpus.fields["title"][document]:
        return 0
    beyond = ~continues_heading(tokens[1:])
    return int(beyond.argmax()) + 1 if beyond.any() and in_heading(tokens[0]) else 0


def _anchor(tokens: np.ndarray, marked: np.ndarray, weights: list[float]) -> int:
    """The marked token that opens the heading or the stretch with the weightiest distinct words."""
    places, headed = marked.tolist(), in_heading(tokens[marked]).tolist()
    ends = [place + SNIPPET_TOKENS - _LEAD_TOKENS for place in places]
    bonuses = [1.0] * len(places)
    if any(headed):
        edges = np.append(np.flatnonzero(~continues_heading(tokens)), len(tokens))
        for number, edge in enumerate(edges.searchsorted(marked, "right").tolist()):
            if headed[number]:  # Of two headings with the same words, the shorter is nearer.
                ends[number] = edges.item(edge)
                bonuses[number] = _HEADING_BONUS + 1 / (100 + ends[number] - edges.item(edge - 1))
    totals = [
        sum(set(weights[start : bisect_left(places, end)])) * bonus
        for start, (end, bonus) in enumerate(zip(ends, bonuses, strict=True))
    ]
    best = max(totals) * (1 - 1e-9)
    return next(place for place, total in zip(places, totals, strict=True) if total >= best)


def _opening(
    forms: list[str], glued: list[bool], headings: list[bool], anchor: int
) -> tuple[int, bool]:
    """Where to begin: with the anchor's sentence or heading if that is near, and whether it is."""
    for place in range(min(anchor, len(forms) - 1), 0, -1):
        if not glued[place] and (
            forms[place - 1] in _SENTENCE_ENDS or headings[place] != headings[place - 1]
        ):
            return place, True
    return next((place for place in range(anchor) if not glued[place]), anchor), False


def page_and_line(corpus: Corpus, passage: int, position: int) -> tuple[int | None, int | None]:
    """Where in its file the token at `position`, which lies in `passage`, stands."""
    documents, document = corpus.documents, corpus.document_of.item(passage)
    layout, line = LAYOUTS[documents.layouts[document]], documents.lines.item(document)
    if layout == "flow":
        return None, line or None
    text = corpus.texts.read(passage, passage + 1)[0]
    tokens = corpus.tokens[corpus.token_offsets[passage] : position + 1]
    chunks = max(int(np.count_nonzero(~is_glued(tokens))) - 1, 0)  # before the token's own
    before = text[: len(text) - len(text.split(None, chunks)[-1])] if text.strip() else ""
    if passage == corpus.passage_offsets[document]:
        before = before[documents.headings[document] :]
    breaks = corpus.passages.breaks.item(passage)
    if layout == "pages":
        return 1 + breaks + before.count("\f"), None
    return None, max(line, 1) + breaks + before.count("\n")
