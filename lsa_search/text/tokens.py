"""Penn-style tokens, made without a Python call per token.

Text is split at white space into chunks. Only the distinct chunks meet the regular expression;
NumPy then expands them to the running text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np

from lsa_search.ragged import offsets_of, ranges

INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
# Accents and vowel signs belong to their word, but `\w` leaves them out.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e4e"
_HAN = "\u4e00-\u9fff"
_CLITIC = r"(?i:n['’]t|['’](?:s|re|ve|ll|d|m))\b"
_LETTERS = rf"(?:[^\W_{_HAN}]++|[{_MARKS}{INVISIBLE}]++)"
_TOKEN = re.compile(
    rf"""
      [A-Za-z]++(?=[,;:!?)"]|\.?$)(?!\.) | $\n       # the common case, and a chunk's end
    | (?:[A-Za-z]\.){{2,6}}(?!\w) | (?:Mrs?|Ms|Dr|St|Jr|Sr|Prof|Inc|Ltd|Corp|Co|vs|etc)\.(?!\w)
    | (?i:can|won|shan|ain)['’][tT]\b                # halves of these would be other words
    | [A-Za-z]{{1,6}}(?=[nN]['’][tT]\b) | {_CLITIC}
    | [A-Za-z]\+\+ | [CFcf]\#(?!\w) | [A-Za-z]{{1,2}}&[A-Za-z]\b
    | \d++(?:[.:]\d++|,\d{{3}}(?!\d))++{_LETTERS}*+
    | {_LETTERS}++(?:(?:_++|(?!{_CLITIC})['’]){_LETTERS}++)*+
    | [.!?]++ | -++ | _++ | \*++ | =++ | `` | '' | .
    """,
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class Tokens:
    """Running text as numbers. A run (a paragraph, a title, a line) is a tagger's context."""

    forms: list[str]  # the distinct tokens, as written
    ids: np.ndarray  # (tokens,) int32: each token's place in `forms`
    runs: np.ndarray  # (runs + 1,) int64: run i is ids[runs[i]:runs[i + 1]], and may be empty
    glued: np.ndarray  # (tokens,) bool: no white space stands before the token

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
    return [token for chunk in text.split() for token in _TOKEN.findall(chunk)]


def tokenize(runs: Iterable[str]) -> Tokens:
    """The tokens of many texts; the same as `split_words` on each."""
    chunks = Tokens.from_words(map(str.split, runs))
    marked = Tokens.from_words([["\n"], _TOKEN.findall("\n".join([*chunks.forms, ""]))])
    ends = np.flatnonzero(marked.ids == 0)  # A line feed follows the pieces of each chunk.
    ids = marked.ids[marked.ids > 0] - 1
    pieces = Tokens(marked.forms[1:], ids, ends - np.arange(len(ends)), marked.glued[: len(ids)])
    return expand(chunks, pieces)[0]


def expand(chunks: Tokens, pieces: Tokens) -> tuple[Tokens, np.ndarray]:
    """Put run i of `pieces` wherever form i of `chunks` stands; also give each token's source."""
    sizes = np.diff(pieces.runs)[chunks.ids]
    starts = offsets_of(sizes)
    glued = np.ones(starts[-1], bool)
    glued[starts[:-1]] = False
    places = ranges(pieces.runs[chunks.ids], sizes)
    return Tokens(pieces.forms, pieces.ids[places], starts[chunks.runs], glued), places
