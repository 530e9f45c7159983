"""How a token is stored: one uint32, with its row in the lexicon above four flags.

These functions take one token or an array of them, and kernels may call them.
"""

from typing import Any

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.primitives import marked_rows

_GLUED, _REPEAT, _HEADING, _OPENS_HEADING = (np.uint32(1 << bit) for bit in range(4))
_FLAG_BITS = np.uint32(4)


def pack(
    rows: np.ndarray,
    glued: np.ndarray,
    repeats: np.ndarray,
    headings: np.ndarray,
    opens: np.ndarray,
) -> np.ndarray:
    """`glued` is a mask. The last three are the places of the tokens that have such a flag."""
    tokens = rows.astype(np.uint32, copy=False) << _FLAG_BITS
    tokens |= glued
    for places, flag in ((repeats, _REPEAT), (headings, _HEADING), (opens, _OPENS_HEADING)):
        tokens[places] |= flag
    return tokens


def renumber(tokens: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The same tokens for another lexicon, which has the row i of theirs as its row rows[i]."""
    moves = np.subtract(rows, np.arange(len(rows))).astype(np.uint32) << _FLAG_BITS
    return moves.take(lexicon_rows(tokens)) + tokens


@kernel
def lexicon_rows(tokens: Any) -> Any:
    return tokens >> _FLAG_BITS


@kernel
def is_glued(tokens: Any) -> Any:
    """No white space stands before it."""
    return tokens & _GLUED != 0


@kernel
def is_repeat(tokens: Any) -> Any:
    """It only gives the token before it another tag, and is not in the text."""
    return tokens & _REPEAT != 0


@kernel
def in_heading(tokens: Any) -> Any:
    """It is part of its document's title, or of a section's heading."""
    return tokens & _HEADING != 0


@kernel
def opens_heading(tokens: Any) -> Any:
    return tokens & _OPENS_HEADING != 0


@kernel
def continues_heading(tokens: Any) -> Any:
    return tokens & (_HEADING | _OPENS_HEADING) == _HEADING


@kernel
def marked_tokens(
    tokens: np.ndarray, marks: np.ndarray, starts: np.ndarray, stops: np.ndarray
) -> np.ndarray:
    """The positions, from each start up to its stop, of tokens whose lexicon row has a mark."""
    return marked_rows(marks, tokens, _FLAG_BITS, starts, stops)
