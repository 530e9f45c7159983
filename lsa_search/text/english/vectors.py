"""The table of vectors, and its files."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from lsa_search.text.words import keys_of

TABLE = Path(__file__).with_name("table")


@dataclass(frozen=True)
class EnglishVectors:
    """Stem i has the vector `directions[i] * lengths[i]`. Vague words have short ones."""

    keys: np.ndarray  # (stems,) uint64, sorted: the stems' untagged keys
    directions: np.ndarray  # (stems, dimensions) int8
    lengths: np.ndarray  # (stems,) float32

    @classmethod
    def quantize(cls, stems: list[str], vectors: np.ndarray) -> "EnglishVectors":
        """The table in which `stems` have the rows of `vectors`, rounded to 8 bits."""
        keys = keys_of(stems)
        order = keys.argsort()
        lengths = np.abs(vectors[order]).max(axis=1) / np.iinfo(np.int8).max
        directions = np.rint(vectors[order] / lengths[:, None]).astype(np.int8)
        return cls(keys[order], directions, lengths.astype(np.float32))

    def save(self, folder: Path) -> None:
        """Write one .npy file for each array into `folder`."""
        for field in fields(self):
            np.save(folder / f"{field.name}.npy", getattr(self, field.name))


@cache
def load_english(folder: Path = TABLE) -> EnglishVectors:
    """Memory-map the table in `folder`; by default, the one that comes with the package."""
    paths = (folder / f"{field.name}.npy" for field in fields(EnglishVectors))
    return EnglishVectors(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))
