"""Tables kept by column, so that they can be memory-mapped, filtered and joined as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from lsa_search.arrays.ragged import offsets_of, ranges

_FEW_ROWS = 60  # Up to this many strings are quicker to decode one by one.


@dataclass(frozen=True)
class Strings:
    """A column of strings in UTF-8, each followed by a zero byte."""

    data: np.ndarray  # uint8
    offsets: np.ndarray  # (strings + 1,) int64

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Strings":
        text = "\0".join([*strings, ""])
        if text.count("\0") != len(strings):
            return cls.of([string.replace("\0", "\ufffd") for string in strings])
        # File names that are not UTF-8 hold surrogates, and must come back as they were.
        data = np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)
        return cls(data, np.append(0, np.flatnonzero(data == 0) + 1))

    @classmethod
    def join(cls, columns: Sequence["Strings"]) -> "Strings":
        sizes = np.concatenate([np.diff(column.offsets) for column in columns])
        return cls(np.concatenate([column.data for column in columns]), offsets_of(sizes))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> str:
        start, end = self.offsets.item(row), self.offsets.item(row + 1)
        return str(self.data.data[start : end - 1], "utf-8", "surrogatepass")

    def tolist(self) -> list[str]:
        return str(self.data.data, "utf-8", "surrogatepass").split("\0")[:-1]

    def select(self, keep: np.ndarray) -> "Strings":
        sizes = np.diff(self.offsets)
        return Strings(self.data[np.repeat(keep, sizes)], offsets_of(sizes[keep]))

    def gather(self, rows: np.ndarray) -> "Strings":
        """A column of these rows, in this order."""
        starts = self.offsets[rows]
        sizes = self.offsets[rows + 1] - starts
        return Strings(self.data[ranges(starts, sizes)], offsets_of(sizes))

    def take(self, rows: np.ndarray) -> list[str]:
        """The strings in these rows."""
        if len(rows) > _FEW_ROWS:
            return self.gather(rows).tolist()
        data, spans = (
            self.data.data,
            zip(self.offsets[rows].tolist(), self.offsets[1:][rows].tolist(), strict=True),
        )
        return [str(data[start : end - 1], "utf-8", "surrogatepass") for start, end in spans]

    def simple_words(self) -> np.ndarray:
        """A mask of the strings that are small ASCII letters after their first character."""
        other = self.data - np.uint8(ord("a")) >= 26
        other[self.offsets[:-1]] = self.data[self.offsets[:-1]] <= ord("9")
        return np.diff(np.flatnonzero(other).searchsorted(self.offsets)) <= 1  # the zero byte

    @property
    def sizes(self) -> np.ndarray:
        """Each string's length in bytes."""
        return np.diff(self.offsets) - 1


@dataclass(frozen=True)
class Categories:
    """A column of strings that repeat: the distinct ones, and which of them each row has."""

    values: Strings
    codes: np.ndarray  # int32

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Categories":
        numbers = {string: code for code, string in enumerate(dict.fromkeys(strings))}
        codes = np.fromiter(map(numbers.__getitem__, strings), np.int32, len(strings))
        return cls(Strings.of(list(numbers)), codes)

    @classmethod
    def join(cls, columns: Sequence["Categories"]) -> "Categories":
        merged = cls.of([value for column in columns for value in column.values.tolist()])
        firsts = offsets_of(np.array([len(column.values) for column in columns]))
        codes = [merged.codes[first + c.codes] for first, c in zip(firsts, columns, strict=False)]
        return cls(merged.values, np.concatenate(codes))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes.item(row)]

    def take(self, rows: np.ndarray) -> list[str]:
        return self.values.take(self.codes[rows])

    def tolist(self) -> list[str]:
        return list(map(self.values.tolist().__getitem__, self.codes.tolist()))

    def select(self, keep: np.ndarray) -> "Categories":
        codes = self.codes[keep]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        return Categories(self.values.select(used), (np.cumsum(used, dtype=np.int32) - 1)[codes])


@dataclass(frozen=True)
class Table:
    """Every field is a column (an array or `Strings`) with one entry per row."""

    def _columns(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)]

    def __len__(self) -> int:
        return len(getattr(self, next(iter(self.__dataclass_fields__))))

    def select(self, keep: np.ndarray) -> Self:
        """The rows where the mask `keep` is set."""
        columns = self._columns()
        return type(self)(*(c.select(keep) if isinstance(c, Strings) else c[keep] for c in columns))

    def gather(self, rows: np.ndarray) -> Self:
        """A table of these rows, in this order."""
        columns = self._columns()
        return type(self)(*(c.gather(rows) if isinstance(c, Strings) else c[rows] for c in columns))

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        parts = zip(*(table._columns() for table in tables), strict=True)
        return cls(
            *(Strings.join(c) if isinstance(c[0], Strings) else np.concatenate(c) for c in parts)
        )
