"""Picks the stretch of a passage to show, and finds the marked tokens in its text.

A chunk is text between white space. The stored tokens say which chunk each of them is in.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from lsa_search.corpus.corpus import LAYOUTS, Corpus
from lsa_search.text.tokens import split_words

SNIPPET_CHUNKS = 32
_LEAD_CHUNKS = 10
_CHUNK_CHARACTERS = 100
_MARKS_CONSIDERED = 200


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]  # [start, end) in `text`
    page: int | None
    line: int | None


class Marks(NamedTuple):
    firsts: np.ndarray  # the first token of each chunk
    tokens: np.ndarray  # the marked ones
    chunks: np.ndarray  # the chunk of each of those
    pieces: dict[int, list[int]]  # for each chunk with marks, their numbers within it

    @classmethod
    def of(cls, corpus: Corpus, passage: int, weights: np.ndarray) -> "Marks":
        start, stop = corpus.token_offsets[passage : passage + 2]
        firsts = (corpus.tokens[start:stop] & 1 == 0).nonzero()[0]
        tokens = weights.nonzero()[0]
        chunks = firsts.searchsorted(tokens, "right") - 1
        pieces = defaultdict(list)
        for chunk, piece in zip(chunks.tolist(), (tokens - firsts[chunks]).tolist(), strict=True):
            pieces[chunk].append(piece)
        return cls(firsts, tokens, chunks, pieces)


def make_snippet(corpus: Corpus, passage: int, weights: np.ndarray) -> Snippet:
    """`weights` has a number for each token: 0, or one that is shared by a query word's tokens."""
    text = corpus.texts.read(passage, passage + 1)[0]
    firsts, marked, chunk_of, pieces = Marks.of(corpus, passage, weights)
    body = int(firsts.searchsorted(corpus.passages.title_tokens[passage]))
    body = body if body < len(firsts) else 0  # The title is shown anyway, so the snippet omits it.
    later = chunk_of >= body
    anchor = _densest(chunk_of[later].tolist(), weights[marked[later]].tolist(), default=body)
    chunks = text.split(None, anchor + SNIPPET_CHUNKS)
    first = _opening(chunks, anchor, body)
    shown = range(first, min(first + SNIPPET_CHUNKS, len(chunks)))

    mid_sentence = first > body and not _ends_sentence(chunks[first - 1])
    words, highlights = ["…"] * mid_sentence, []
    length = 2 * mid_sentence
    for chunk in shown:
        word, spans = _shortened(chunks[chunk], piece_spans(chunks[chunk], pieces.get(chunk, ())))
        highlights += [(length + begin, length + end) for begin, end in spans]
        words.append(word)
        length += len(word) + 1
    words += ["…"] * (shown.stop < len(chunks))
    offset = len(text) - len(text.split(None, anchor)[-1]) if chunks else 0
    return Snippet(" ".join(words), highlights, *_place(corpus, passage, text[:offset]))


def _densest(chunks: list[int], weights: list[float], default: int) -> int:
    """The marked chunk that opens the stretch with the weightiest distinct query words."""
    best, best_weight, stop = default, 0.0, 0
    for start, chunk in enumerate(chunks[:_MARKS_CONSIDERED]):
        while stop < len(chunks) and chunks[stop] < chunk + SNIPPET_CHUNKS - _LEAD_CHUNKS:
            stop += 1
        if (weight := sum(set(weights[start:stop]))) > best_weight:
            best, best_weight = chunk, weight
    return best


def _ends_sentence(chunk: str) -> bool:
    return chunk.endswith((".", "!", "?"))


def _opening(chunks: list[str], anchor: int, body: int) -> int:
    """The start of the anchor's sentence, if that is near."""
    earliest = max(body, anchor - _LEAD_CHUNKS)
    starts = (n for n in range(anchor, earliest, -1) if _ends_sentence(chunks[n - 1]))
    return next(starts, earliest)


def piece_spans(chunk: str, pieces: Sequence[int]) -> list[tuple[int, int]]:
    """The start and end in a chunk of its tokens with these ascending numbers."""
    edges = list(accumulate(map(len, split_words(chunk)), initial=0)) if pieces else []
    if pieces and pieces[-1] + 1 >= len(edges):  # A word with two tags has a token for each.
        return [(0, len(chunk))]
    return [(edges[piece], edges[piece + 1]) for piece in pieces]


def _shortened(chunk: str, spans: list[tuple[int, int]]) -> tuple[str, list[tuple[int, int]]]:
    if len(chunk) <= _CHUNK_CHARACTERS:
        return chunk, spans
    start = max(spans[0][0] - _CHUNK_CHARACTERS // 4, 0) if spans else 0
    stop = start + _CHUNK_CHARACTERS
    inside = [(begin - start, min(end, stop) - start) for begin, end in spans if begin < stop]
    return chunk[start:stop] + "…", inside


def _place(corpus: Corpus, passage: int, before: str) -> tuple[int | None, int | None]:
    """The page or the line of the point in a passage that follows `before`."""
    documents, document = corpus.documents, corpus.document_of.item(passage)
    layout, line = LAYOUTS[documents.layouts[document]], documents.lines.item(document)
    breaks = corpus.passages.breaks.item(passage)
    if passage == corpus.passage_offsets[document]:
        before = before[documents.headings[document] :]
    if layout == "pages":
        return 1 + breaks + before.count("\f"), None
    if layout == "lines":
        return None, max(line, 1) + breaks + before.count("\n")
    return None, line or None


def split_at_highlights(text: str, highlights: list[tuple[int, int]]) -> list[tuple[str, bool]]:
    """The pieces of a text, each with whether it is highlighted."""
    edges = [0, *(edge for span in highlights for edge in span), len(text)]
    return [(text[start:end], n % 2 == 1) for n, (start, end) in enumerate(pairwise(edges))]
