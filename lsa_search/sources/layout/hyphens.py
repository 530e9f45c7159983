"""Mends the words that line ends broke, but keeps the hyphen of "long-term"."""

import gzip
import re
import string
from functools import cache
from importlib.resources import files
from itertools import pairwise, product

BREAK = "\ufffe"  # a hyphen at a line's end, together with the line break

_HYPHEN_AT_LINE_END = re.compile(r"-\n(?<=[^\W\d_]-\n)(?=[^\W\d_])")
_HYPHEN_AT_PAGE_END = re.compile(r"-\f(?<=[^\W\d_]-\f)(\f*)([a-z]\S*)[ \n]*")
_WORD_START = re.compile(r"[\w-]*")
_PUNCTUATION = (string.punctuation.replace("-", "") + string.whitespace).encode()
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_FEW_LOOK_UPS = 20
_LONGEST_WORD = 40
# A word may be broken after or before these although the word list lacks it.
_PREFIXES = {"anti", "con", "dis", "inter", "micro", "mis", "multi", "out", "over", "para", "pre"}
_PREFIXES |= {"pro", "sub", "super", "trans", "under", "auto", "hyper", "meta", "per", "mini"}
_SUFFIXES = {"able", "age", "ally", "ate", "ion", "ions", "ism", "less", "ship", "ted", "wise"}


def mark_breaks(text: str) -> str:
    """Put BREAK for each hyphen at a line's end. A word broken by a page goes to its first page."""
    for hyphen, end in product("\u2010\xad", "\n\f"):
        text = text.replace(hyphen + end, "-" + end)
    text = _HYPHEN_AT_PAGE_END.sub(rf"{BREAK}\2\f\1", text)
    return _HYPHEN_AT_LINE_END.sub(BREAK, text)


class _Words:
    """The words of a text, in lower case. A few look-ups are quicker without a set of them."""

    def __init__(self, text: str, look_ups: int) -> None:
        self._text = f" {text.lower()} ".encode(errors="replace").translate(_PUNCTUATION_TO_SPACES)
        self._set = set(self._text.split()) if look_ups > _FEW_LOOK_UPS else None

    def __contains__(self, word: str) -> bool:
        if self._set is None:
            return f" {word} ".encode() in self._text
        return word.encode() in self._set


def mend_breaks(text: str) -> str:
    """Turn each BREAK into a hyphen or into nothing."""
    pieces = text.split(BREAK)
    if len(pieces) == 1:
        return text
    words, mended = _Words(text, len(pieces)), pieces[:1]
    for before, after in pairwise(pieces):
        # The last word of `before` is the first of its reversed end.
        left = _WORD_START.findall(before[:-_LONGEST_WORD:-1])[0][::-1]
        right = _WORD_START.findall(after[:_LONGEST_WORD])[0]
        mended += ["-" if _is_compound(left, right, words) else "", after]
    return "".join(mended)


def _is_compound(left: str, right: str, words: _Words) -> bool:
    """Whether the hyphen stays. The document's own spelling decides, or else the word list."""
    changes_case = right[:1].isupper() and not left.isupper()
    changes_case |= left.isupper() and len(left) > 1 and right.islower()
    left, right = left.lower(), right.lower()
    if left + right in words:
        return False
    if f"{left}-{right}" in words or changes_case:
        return True
    in_compound = "-" in left + right  # as in "state-of-the-art"
    left, right = left.rpartition("-")[2], right.partition("-")[0]
    english = _english()
    if left + right in english or left + right in words:
        return False
    if left in _PREFIXES or right in _SUFFIXES:
        return False
    return in_compound or all(
        half in english or (len(half) > 3 and half in words) for half in (left, right)
    )


@cache
def _english() -> frozenset[str]:
    packed = (files(__package__) / "data" / "words.txt.gz").read_bytes()
    return frozenset(gzip.decompress(packed).decode().split())
