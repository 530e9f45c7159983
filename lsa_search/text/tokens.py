"""Penn-style tokens, made without a Python call per token.

Text is split at white space into chunks. Only the distinct chunks meet the regular expression;
NumPy then expands them to the running text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from lsa_search.arrays.ragged import offsets_of, ranges

HYPHENS = "-‐‑"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
# Accents and vowel signs belong to their word, but `\w` leaves them out.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e4e"
_HAN = "\u4e00-\u9fff"
_CLITIC = r"(?i:n['’]t|['’](?:s|re|ve|ll|d|m))\b"
_LETTERS = rf"(?:[^\W_{_HAN}]++|[{_MARKS}{INVISIBLE}]++)"
_TOKEN = re.compile(
    rf"""
    [ ]?+ (
      [,;:()"] | \.(?=[ ]) | [A-Za-z]++(?=[,;:)"\ ])  # the common cases
    | (?:[A-Za-z]\.){{2,6}}(?!\w) | (?:Mrs?|Ms|Dr|St|Jr|Sr|Prof|Inc|Ltd|Corp|Co|vs|etc)\.(?!\w)
    | (?i:can|won|shan|ain)['’][tT]\b                # halves of these would be other words
    | [A-Za-z]{{1,6}}(?=[nN]['’][tT]\b) | {_CLITIC}
    | [A-Za-z]\+\+ | [CFcf]\#(?!\w) | [A-Za-z]{{1,2}}&[A-Za-z]\b
    | [A-Za-z]++\d++(?:\.\d++)++{_LETTERS}*+          # v2.7.4
    | \d++(?:[.:]\d++|,\d{{3}}(?!\d))++{_LETTERS}*+
    | {_LETTERS}++(?:(?:_++|(?!{_CLITIC})['’]){_LETTERS}++)*+
    | [.!?]++ | -++ | _++ | \*++ | =++ | `` | '' | \S
    )
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Tokens:
    """Running text as numbers. A run (a paragraph, a title, a line) is a tagger's context."""

    forms: list[str]  # the distinct tokens, as written
    ids: np.ndarray  # (tokens,) int32: each token's place in `forms`
    runs: np.ndarray  # (runs + 1,) int64: run i is ids[runs[i]:runs[i + 1]], and may be empty
    glued: np.ndarray  # (tokens,) bool: no white space stands before the token
    # The places of tokens that only give the one before them another tag, as in put_VB|NN.
    repeats: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))

    @classmethod
    def from_words(cls, runs: Iterable[Iterable[str]]) -> "Tokens":
        """Take runs that are already split into tokens."""
        table = defaultdict[str, int](count().__next__)
        ids: list[int] = []
        ends = [0]
        for words in runs:
            ids += map(table.__getitem__, words)
            ends.append(len(ids))
        numbers = np.fromiter(ids, np.int32, len(ids))
        return cls(list(table), numbers, np.array(ends, np.int64), np.zeros(len(ids), bool))


def split_words(text: str) -> list[str]:
    """The tokens of a short text. Joined, they are the text without its white space."""
    return _TOKEN.findall(" ".join([*text.split(), ""]))


def tokenize(runs: Iterable[str]) -> Tokens:
    """The tokens of many texts; the same as `split_words` on each."""
    from lsa_search.text.chunks import split_chunks

    chunks = split_chunks(runs)
    plain = _plain(chunks.text, chunks.sizes)
    words = chunks.select(plain).replace(",", " ,").replace(".", " .")
    cut = _TOKEN.findall(chunks.select(~plain))
    pieces = split_chunks([words, " ".join(cut)])

    # The pieces are those of the plain chunks and then of the others. Their lengths tell whose.
    order = np.argsort(~plain, kind="stable")
    edges = offsets_of(pieces.sizes[pieces.ids]).searchsorted(offsets_of(chunks.sizes[order]))
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    places, starts, glued = expand(place.take(chunks.ids), chunks.runs, edges)
    return Tokens(pieces.forms(), pieces.ids.take(places), starts, glued)


def _plain(text: bytes, sizes: np.ndarray) -> np.ndarray:
    """A mask of the chunks that are just letters, with or without a comma or a sentence's end."""
    data, starts = np.frombuffer(text, np.uint8), offsets_of(sizes + 1)
    others = (data | np.uint8(32)) - np.uint8(ord("a")) >= 26
    lasts = starts[1:] - 2
    others[lasts[(data[lasts] == ord(",")) | (data[lasts] == ord(".")) & (sizes > 5)]] = False
    return np.diff(np.flatnonzero(others).searchsorted(starts)) == 1  # the space after it


def expand(
    chunks: np.ndarray, runs: np.ndarray, edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Put the pieces from edges[c] up to edges[c + 1] wherever the chunk c stands.

    Returns each token's piece, and `Tokens.runs` and `Tokens.glued`.
    """
    sizes = np.diff(edges).take(chunks)
    starts = offsets_of(sizes)
    glued = np.ones(starts[-1], bool)
    glued[starts[:-1]] = False
    places = np.empty(starts[-1], np.int32)
    places[starts[:-1]] = edges.take(chunks)
    split = np.flatnonzero(sizes > 1)
    places[glued] = ranges(edges[chunks[split]] + 1, sizes[split] - 1)
    return places, starts[runs], glued
