"""The passages' text, compressed in blocks that are small enough to open for one snippet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import zstandard

from lsa_search.arrays.columns import Table
from lsa_search.arrays.ragged import offsets_of
from lsa_search.errors import DamagedIndexError

BLOCK_CHARACTERS = 1 << 15
_LEVEL = -1  # One of the fast levels: the text is a small part of an index.


@dataclass(frozen=True)
class Blocks(Table):
    sizes: np.ndarray  # int64: compressed bytes
    passages: np.ndarray  # int32: how many the block holds


@dataclass(frozen=True)
class Texts:
    """A block is one Zstandard frame of passages in UTF-8, with a zero byte between them."""

    data: np.ndarray  # uint8
    blocks: Blocks

    @classmethod
    def of(cls, passages: Sequence[str]) -> "Texts":
        groups: list[list[str]] = []
        room = 0
        for passage in passages:
            if room <= 0:
                groups.append([])
                room = BLOCK_CHARACTERS
            groups[-1].append(passage.replace("\0", "\ufffd"))
            room -= len(passage)
        compressor = _compressor()
        frames = [compressor.compress("\0".join(g).encode(errors="replace")) for g in groups]
        return cls._of_frames(frames, list(map(len, groups)))

    @classmethod
    def _of_frames(cls, frames: Sequence[bytes | memoryview], passages: list[int]) -> "Texts":
        blocks = Blocks(np.array(list(map(len, frames)), np.int64), np.array(passages, np.int32))
        return cls(np.frombuffer(b"".join(frames), np.uint8), blocks)

    @cached_property
    def _starts(self) -> np.ndarray:
        return offsets_of(self.blocks.sizes)

    @cached_property
    def _first_passages(self) -> np.ndarray:
        return offsets_of(self.blocks.passages)

    def _frame(self, block: int) -> memoryview:
        return self.data.data[self._starts[block] : self._starts[block + 1]]

    def _open(self, block: int) -> list[bytes]:
        try:
            return zstandard.decompress(self._frame(block)).split(b"\0")
        except zstandard.ZstdError:
            raise DamagedIndexError(
                "The index is damaged: its text does not match its checksum. Build it again."
            ) from None

    def read(self, start: int, stop: int) -> list[str]:
        """The text of the passages from `start` up to `stop`."""
        first, last = self._first_passages.searchsorted([start, stop - 1], "right") - 1
        passages = [text for block in range(first, last + 1) for text in self._open(block)]
        skipped = self._first_passages[first]
        return [text.decode() for text in passages[start - skipped : stop - skipped]]

    def select(self, keep: np.ndarray) -> "Texts":
        """Only the passages in the mask. Blocks that lose none are not compressed again."""
        compressor = _compressor()
        firsts = self._first_passages
        kept = np.diff(offsets_of(keep)[firsts])
        frames: list[bytes | memoryview] = []
        for block in np.flatnonzero(kept).tolist():
            if kept[block] == self.blocks.passages[block]:
                frames.append(self._frame(block))
            else:
                passages = compress(self._open(block), keep[firsts[block] : firsts[block + 1]])
                frames.append(compressor.compress(b"\0".join(passages)))
        return self._of_frames(frames, kept[kept > 0].tolist())


def _compressor() -> zstandard.ZstdCompressor:
    return zstandard.ZstdCompressor(level=_LEVEL, write_checksum=True)
