"""Mends the words that line ends broke, but keeps the hyphen of "long-term"."""

import gzip
import re
import string
from collections.abc import Set
from functools import cache
from importlib.resources import files
from itertools import pairwise

BREAK = "\ufffe"  # a hyphen at a line's end, together with the line break

_HYPHEN_AT_LINE_END = re.compile(r"[-\u2010\xad](?<=[^\W\d_].)\n(?=[^\W\d_])")
_HYPHEN_AT_PAGE_END = re.compile(r"[-\u2010\xad](?<=[^\W\d_].)(\f+)([a-z]\S*)[ \n]*")
_WORD_START = re.compile(r"[\w-]*")
_PUNCTUATION = string.punctuation + "“”‘’"
# A word may be broken after or before these although the word list lacks it.
_PREFIXES = {"anti", "con", "dis", "inter", "micro", "mis", "multi", "out", "over", "para", "pre"}
_PREFIXES |= {"pro", "sub", "super", "trans", "under", "auto", "hyper", "meta", "per", "mini"}
_SUFFIXES = {"able", "age", "ally", "ate", "ion", "ions", "ism", "less", "ship", "ted", "wise"}


def mark_breaks(text: str) -> str:
    """Put BREAK for each hyphen at a line's end. A word broken by a page goes to its first page."""
    text = _HYPHEN_AT_PAGE_END.sub(rf"{BREAK}\2\1", text)
    return _HYPHEN_AT_LINE_END.sub(BREAK, text)


def words_of(text: str) -> set[str]:
    return {word.strip(_PUNCTUATION) for word in set(text.lower().split())}


def mend_breaks(text: str, words: Set[str]) -> str:
    """Turn each BREAK into a hyphen or into nothing. `words` are the document's."""
    pieces = text.split(BREAK)
    mended = pieces[:1]
    for before, after in pairwise(pieces):
        left = _WORD_START.findall(before[:-40:-1])[0][::-1]
        right = _WORD_START.findall(after[:40])[0]
        mended += ["-" if _is_compound(left, right, words) else "", after]
    return "".join(mended)


def _is_compound(left: str, right: str, words: Set[str]) -> bool:
    """The document's own spelling decides, and failing that the English word list."""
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
