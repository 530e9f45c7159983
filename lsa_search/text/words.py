"""From tokens as written to spellings and keys.

A key is a word's 64-bit hash with a tag's code in its low bits. Sorted keys therefore hold all
the tags of a word side by side, and vocabularies merge without comparing strings.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from lsa_search.text.tags import TAG_MASK
from lsa_search.text.tokens import INVISIBLE

MAX_WORD_LENGTH = 80  # Longer words are told apart by their beginnings.
WORD_MASK = np.uint64(2**64 - 1 - TAG_MASK)
NO_WORD = np.uint64(0)
_SORTED_FROM = 2000  # So many keys are found faster in order, sorting included.

_IGNORED = re.compile(rf"[,\u0300-\u036f{INVISIBLE}]|\.(?<=[a-z]\.)")  # 1,000 café U.S.
_PUNCTUATION = re.compile(r"\n(?:[^\w\n]|_)++(?=\n)")
_PLAIN_LETTERS = {"’": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}


def fold(forms: Sequence[str]) -> list[str]:
    """Each form's spelling: without case or accents, and "" for punctuation."""
    if max(map(len, forms), default=0) > MAX_WORD_LENGTH:
        forms = [form[:MAX_WORD_LENGTH] for form in forms]
    text = "\n".join(["", *forms, ""])
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.encode(errors="replace").decode()).casefold()
        for letter, plain in _PLAIN_LETTERS.items():
            text = text.replace(letter, plain)
    return _PUNCTUATION.sub("\n", _IGNORED.sub("", text.lower())).split("\n")[1:-1]


def hash_of(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace"))


def keys_of(words: Iterable[str]) -> np.ndarray:
    """The untagged key of each word."""
    return keys_of_bytes(map(str.encode, words))


def keys_of_bytes(words: Iterable[bytes]) -> np.ndarray:
    return np.fromiter(map(xxh3_64_intdigest, words), np.uint64) & WORD_MASK


def tags_of(keys: np.ndarray) -> np.ndarray:
    return (keys & TAG_MASK).astype(np.uint8)


def find_keys(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The place of each key among the sorted `known` ones, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    if len(keys) < _SORTED_FROM:
        places = known.searchsorted(keys)
    else:
        places, order = np.empty(len(keys), np.intp), keys.argsort()
        places[order] = known.searchsorted(keys[order])
    places[known.take(places, mode="clip") != keys] = -1
    return places
