"""Sparse matrices as Matrix Market text.

Each column has a fixed width, so lines are assembled by looking numbers up in tables of their
texts. That is several times as fast as formatting each number.
"""

from typing import TYPE_CHECKING, BinaryIO

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import coo_array

_LINES_AT_ONCE = 1 << 16
_HALF = 10_000  # A fraction's eight decimals are looked up in two halves.


def write_matrix(matrix: "coo_array", comment: str, file: BinaryIO) -> None:
    """Write a `matrix` of counts, or of fractions from 0 to 1, to `file`."""
    (rows, columns), values = matrix.shape, matrix.data
    counts = values.dtype.kind in "iu"
    file.write(
        f"%%MatrixMarket matrix coordinate {'integer' if counts else 'real'} general\n"
        f"% {comment}\n{rows} {columns} {len(values)}\n".encode()
    )
    tables = [_padded(rows + 1, " ")[1:], _padded(columns + 1, " ")[1:]]
    if counts:
        tables += [_padded(int(values.max(initial=0)) + 1, "\n")]
    else:
        tables += [np.array([b"%.4f" % (n / _HALF) for n in range(_HALF + 1)])]
        tables += [np.array([b"%04d\n" % n for n in range(_HALF)])]
    line = np.dtype([("", table.dtype) for table in tables])
    for start in range(0, len(values), _LINES_AT_ONCE):
        some = slice(start, start + _LINES_AT_ONCE)
        numbers = [values[some]] if counts else _halves(values[some])
        lines = np.empty(len(values[some]), line)
        places = matrix.row[some], matrix.col[some], *numbers
        for name, table, entries in zip(line.names or (), tables, places, strict=True):
            lines[name] = table.take(entries)
        file.write(lines.data)


def _padded(count: int, ending: str) -> np.ndarray:
    """The numbers below `count` as texts of one width."""
    width = len(str(count - 1))
    text = (f"%-{width}d{ending}" * count) % tuple(range(count))
    return np.frombuffer(text.encode(), f"S{width + 1}")


def _halves(fractions: np.ndarray) -> list[np.ndarray]:
    decimals = np.rint(fractions.astype(float).clip(0, 1) * _HALF**2).astype(np.int32)
    return list(np.divmod(decimals, _HALF))
