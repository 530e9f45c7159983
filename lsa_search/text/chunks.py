"""Splits text at white space and numbers the distinct chunks, as array operations on its bytes.

This is `str.split` and a dict, several times faster: only distinct chunks become Python objects.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import offsets_of, ranges

_SPACES = [char.encode() for char in map(chr, range(0x3001)) if char.isspace()]
_ASCII_SPACE = np.isin(np.arange(33), [space[0] for space in _SPACES])
_WIDE_SPACES = {n: [int.from_bytes(s, "little") for s in _SPACES if len(s) == n] for n in (2, 3)}
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_PACKED = 15  # A chunk of up to this many bytes fits in two numbers, with its length.


class Chunks(NamedTuple):
    text: bytes  # the distinct chunks in UTF-8, each followed by a space
    sizes: np.ndarray  # (distinct,) their lengths in bytes
    ids: np.ndarray  # (chunks,) int32: which of them each chunk is
    runs: np.ndarray  # (texts + 1,) where each text's chunks start

    def forms(self) -> list[str]:
        return self.text.decode(errors="surrogatepass").split(" ")[:-1]

    def select(self, keep: np.ndarray) -> str:
        """The distinct chunks in the mask, each followed by a space."""
        data = np.frombuffer(self.text, np.uint8)[np.repeat(keep, self.sizes + 1)]
        return str(data.data, "utf-8", "surrogatepass")


def split_chunks(texts: Iterable[str]) -> Chunks:
    encoded = [text.encode(errors="surrogatepass") for text in texts]
    buffer = b" ".join([b"", *encoded, b" " * 16])
    data = np.frombuffer(buffer, np.uint8)
    words = np.ndarray(len(data) - 7, "<u8", buffer, strides=(1,))  # the 8 bytes from each byte on
    blank = _blank(data, words)
    edges = np.flatnonzero(blank[1:] != blank[:-1])
    starts = edges[::2] + 1
    sizes = edges[1::2] - edges[::2]

    ids, distinct = _number_pairs(*_as_pairs(buffer, words, starts, sizes), _MIXER)
    text = data[ranges(starts[distinct], sizes[distinct] + 1)]
    text[np.cumsum(sizes[distinct] + 1) - 1] = ord(" ")
    text_starts = offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1)
    runs = starts.searchsorted(text_starts)
    return Chunks(text.tobytes(), sizes[distinct], ids, runs)


def _blank(data: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A mask of the bytes that belong to white space."""
    blank = data <= ord(" ")
    unusual = np.flatnonzero(data - np.uint8(32) >= 0xC2 - 32)  # controls, and wide characters
    controls = unusual[data[unusual] < 32]
    blank[controls] = _ASCII_SPACE[data[controls]]
    for size, spaces in _WIDE_SPACES.items():
        found = unusual[np.isin(words[unusual] & _FIRST_BYTES[size], np.array(spaces, np.uint64))]
        blank[found[:, None] + np.arange(size)] = True
    return blank


def _as_pairs(
    buffer: bytes, words: np.ndarray, starts: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Two numbers for each chunk, which are equal only for equal chunks."""
    low = words[starts] & _FIRST_BYTES.take(sizes, mode="clip")
    high = sizes.astype(np.uint64) << 56
    longer = np.flatnonzero(sizes > 8)
    high[longer] |= words[starts[longer] + 8] & _FIRST_BYTES[np.minimum(sizes[longer], _PACKED) - 8]
    longest = longer[sizes[longer] > _PACKED]
    seen: dict[bytes, int] = {}
    spans = zip(starts[longest].tolist(), sizes[longest].tolist(), strict=True)
    low[longest] = [seen.setdefault(buffer[at : at + size], len(seen)) for at, size in spans]
    high[longest] = 0
    return low, high


def _number_pairs(
    low: np.ndarray, high: np.ndarray, mixer: np.uint64
) -> tuple[np.ndarray, np.ndarray]:
    """A number for each pair, the same for equal ones; and for each number one pair that has it.

    Deduplicates by hashing. Pairs that collide are hashed again.
    """
    bits = max(len(low).bit_length() - 1, 8)
    slots = high * mixer
    slots ^= slots >> 29
    slots += low
    slots *= mixer
    slots >>= 64 - bits
    slots = slots.view(np.int64)
    table = np.full(1 << bits, -1, np.int32)
    table[slots] = np.arange(len(low), dtype=np.int32)
    holders = np.sort(table[table >= 0])
    table[slots[holders]] = np.arange(len(holders), dtype=np.int32)
    numbers = table.take(slots)
    collided = low[holders].take(numbers) != low
    collided |= high[holders].take(numbers) != high
    if len(others := np.flatnonzero(collided)):
        another = np.uint64((int(mixer) * int(_MIXER) + 2) % 2**64)
        more, their_holders = _number_pairs(low[others], high[others], another)
        numbers[others] = more + len(holders)
        holders = np.append(holders, others[their_holders])
    return numbers, holders
