"""What the tagger sees of a form: its first and last eight letters, its length and its shape."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lsa_search.arrays.ragged import offsets_of
from lsa_search.taggers.typography import PLAIN_MARKS
from lsa_search.text.tokens import INVISIBLE

# A shape is the union of these bits over a form's characters.
DIGIT, HYPHEN, SYMBOL, FOREIGN, SMALL, CAPITAL, FIRST_CAPITAL = (1 << bit for bit in range(7))
SHAPES = 1 << 7
_CASELESS_BITS = DIGIT | HYPHEN | SYMBOL | FOREIGN
_UNSEEN = 255

_LOW_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(1 << 16)
def _read(character: str) -> tuple[int, int]:
    """One byte that ignores case, accents and which digit it is; and the shape bit."""
    category = unicodedata.category(character)
    if category[0] == "M" or character in INVISIBLE:
        return 0, _UNSEEN
    plain = PLAIN_MARKS.get(character) or unicodedata.normalize("NFKD", character.lower())[0]
    byte = ord(plain) if plain.isascii() else 128 + ord(plain) % 128
    if category[0] == "N":
        return ord("0"), DIGIT
    if category[0] == "L":
        case = CAPITAL if character.isupper() else SMALL
        return byte, case if plain.isascii() else case | FOREIGN
    return ord("$") if category == "Sc" else byte, HYPHEN if plain == "-" else SYMBOL


_ASCII = np.array([_read(chr(code)) for code in range(128)], np.uint8).T.copy()


def mix(values: np.ndarray, bits: int = 32) -> np.ndarray:
    """Hash uint64 values to `bits` bits."""
    values = values * _ODD
    values ^= values >> 32
    values *= _ODD
    return (values >> (64 - bits)).astype(np.uint32)


@dataclass(frozen=True)
class Spelling:
    """One value per form in each array."""

    head: np.ndarray  # uint64: the first letter is the lowest byte
    tail: np.ndarray  # uint64: the last letter is the highest byte
    key: np.ndarray  # uint32: a hash of the word, in whatever case
    shape: np.ndarray  # uint8

    @classmethod
    def of(cls, forms: list[str]) -> "Spelling":
        # A space after each form gives empty forms a place; the margins allow eight-byte reads.
        margin = " " * 8
        text = " ".join([margin[1:], *forms, margin])
        starts = offsets_of(np.fromiter(map(len, forms), np.int64, len(forms)) + 1) + 8
        letters, bits = _read_all(text)
        unseen = np.flatnonzero(bits == _UNSEEN)
        if len(unseen):
            letters, bits = np.delete(letters, unseen), np.delete(bits, unseen)
            starts -= np.searchsorted(unseen, starts)

        ends = starts[1:] - 1
        bits[ends] = 0
        first = bits[starts]
        bits[starts] = np.where(first & CAPITAL, first ^ (CAPITAL | FIRST_CAPITAL), first)
        shape = np.bitwise_or.reduceat(bits, starts)[:-1]

        sizes = ends - starts[:-1]
        shown = np.minimum(sizes, 8)
        eights = np.ndarray(len(letters) - 7, "<u8", letters, strides=1)
        head = eights[starts[:-1]] & _LOW_BYTES[shown]
        tail = eights[ends - 8] & ~_LOW_BYTES[8 - shown]
        key = mix(head * _ODD + (tail >> 3) + tail + sizes.astype(np.uint64))
        return cls(head, tail, key, shape)

    def __getitem__(self, forms: np.ndarray) -> "Spelling":
        return Spelling(self.head[forms], self.tail[forms], self.key[forms], self.shape[forms])

    def prefix(self, size: int, bits: int) -> np.ndarray:
        return mix(self.head & _LOW_BYTES[size], bits)

    def ending(self, size: int, bits: int = 32) -> np.ndarray:
        """A hash of the last `size` letters (at most 7) and the shape without its case."""
        letters = self.tail & ~_LOW_BYTES[8 - size]
        return mix((letters >> 1) | (self.shape & _CASELESS_BITS | size << 4), bits)


def _read_all(text: str) -> tuple[np.ndarray, np.ndarray]:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    letters, bits = _ASCII.take(points, axis=1, mode="clip")
    others = np.flatnonzero(points > 127)
    if len(others):
        distinct, numbers = np.unique(points[others], return_inverse=True)
        table = np.array([_read(chr(point)) for point in distinct.tolist()], np.uint8)
        letters[others], bits[others] = table[numbers].T
    return letters, bits
