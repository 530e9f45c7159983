"""Writes out the stretch of a passage that is shown, and says where in its file that is."""

from itertools import pairwise
from operator import add
from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import offsets_of, ranges
from lsa_search.reader.corpus import LAYOUTS, Corpus
from lsa_search.reader.tokens import is_glued, is_repeat, lexicon_rows
from lsa_search.search.display.highlights import Highlighter, Span
from lsa_search.search.kernels.excerpts import SNIPPET_TOKENS, choose_excerpts

_TOKEN_CHARACTERS = 100


class Snippet(NamedTuple):
    text: str
    highlights: list[Span]  # [start, end) in `text`
    position: int  # among the index's tokens: its phrase, its first match, or else its first token


def make_snippets(highlighter: Highlighter, passages: np.ndarray) -> list[Snippet]:
    """The snippets of some passages. Made together, they share the cost of each NumPy call."""
    reader, stems = highlighter.search.reader, highlighter.search.index.text.stems
    corpus, titled = reader.corpus, reader.opens_with_title[passages]
    tokens, offsets, matches = highlighter.matches(passages)
    firsts, anchors, cut = choose_excerpts(
        tokens, offsets, titled, matches, highlighter.weights, stems
    ).T
    left = np.diff(offsets) - firsts
    sizes = np.minimum(left, SNIPPET_TOKENS)
    shown = ranges(offsets[:-1] + firsts, sizes)
    texts = _write_out(corpus, tokens[shown], offsets_of(sizes), matches[shown], cut.tolist())
    positions = highlighter.at_phrases(passages, anchors, SNIPPET_TOKENS).tolist()
    return [
        Snippet(f"{text} …" if goes_on else text, highlights, position)
        for (text, highlights), goes_on, position in zip(
            texts, (left > sizes).tolist(), positions, strict=True
        )
    ]


def _write_out(
    corpus: Corpus, tokens: np.ndarray, offsets: np.ndarray, matches: np.ndarray, cut: list[int]
) -> list[tuple[str, list[Span]]]:
    """Each excerpt's text, after an ellipsis if it is `cut`, and the spans of its matches."""
    forms = corpus.lexicon.forms.take(lexicon_rows(tokens))
    if max(map(len, forms), default=0) > _TOKEN_CHARACTERS:
        forms = [f"{f[:_TOKEN_CHARACTERS]}…" if len(f) > _TOKEN_CHARACTERS else f for f in forms]
    pieces = list(map(add, np.where(is_glued(tokens), "", " ").tolist(), forms))
    for repeat in is_repeat(tokens).nonzero()[0].tolist():
        pieces[repeat] = ""
    places = matches.nonzero()[0]
    edges, marked = places.searchsorted(offsets).tolist(), places.tolist()
    written = []
    for number, (start, stop) in enumerate(pairwise(offsets.tolist())):
        text, highlights = "…" if cut[number] else "", list[Span]()
        if start < stop and not text:
            pieces[start] = pieces[start].lstrip(" ")
        for place in marked[edges[number] : edges[number + 1]]:
            text, start = text + "".join(pieces[start : place + 1]), place + 1
            if not highlights or highlights[-1][1] < len(text):
                highlights.append((len(text) - len(forms[place]), len(text)))
        written.append((text + "".join(pieces[start:stop]), highlights))
    return written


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
