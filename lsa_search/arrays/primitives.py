"""The few array operations that kernels spend their time in.

Each is a line or two of NumPy, and comes with the loop that Numba compiles in its place. They hold
no logic of the product. An index that is out of bounds raises IndexError either way.
"""

from typing import Any

import numpy as np

from lsa_search.arrays.compiling import compiled_as
from lsa_search.arrays.ragged import ranges

_BLOCK = 64  # values that one vectorised comparison can rule out
_ROWS_AT_ONCE = 1024  # As float32 they stay in the processor's cache.


def _add_looked_up(sums: Any, places: Any, table: Any, rows: Any, weight: Any) -> None:
    if len(places) != len(rows):
        raise IndexError
    size, last = np.uint32(len(sums)), np.uint32(len(table) - 1)
    for entry in range(len(places)):
        place = np.uint32(places[entry])
        if place >= size:
            raise IndexError
        sums[place] += weight * table[min(np.uint32(rows[entry]), last)]


@compiled_as(_add_looked_up)
def add_looked_up(sums: Any, places: Any, table: Any, rows: Any, weight: Any) -> None:
    """Add weight * table[rows] at distinct places. A row past the table's end takes its last."""
    sums[places] += weight * table.take(rows, mode="clip")


def _row_products(matrix: Any, rows: Any, vector: Any) -> Any:
    if matrix.shape[1] != len(vector):
        raise IndexError
    products = np.empty(len(rows), np.float32)
    for number in range(len(rows)):
        row = np.uint64(rows[number])
        if row >= np.uint64(len(matrix)):
            raise IndexError
        total = np.float32(0)
        for column in range(len(vector)):
            total += np.float32(matrix[row, column]) * vector[column]
        products[number] = total
    return products


@compiled_as(_row_products)
def row_products(matrix: Any, rows: Any, vector: Any) -> Any:
    """matrix[rows] @ vector, as float32."""
    blocks = (rows[at : at + _ROWS_AT_ONCE] for at in range(0, len(rows) or 1, _ROWS_AT_ONCE))
    return np.concatenate([matrix.take(some, 0).astype(np.float32) @ vector for some in blocks])


def _weighted_rows(matrix: Any, rows: Any, weights: Any) -> Any:
    if len(rows) != len(weights):
        raise IndexError
    total = np.zeros(matrix.shape[1], np.float32)
    for number in range(len(rows)):
        row, weight = np.uint64(rows[number]), np.float32(weights[number])
        if row >= np.uint64(len(matrix)):
            raise IndexError
        for column in range(len(total)):
            total[column] += weight * np.float32(matrix[row, column])
    return total


@compiled_as(_weighted_rows)
def weighted_rows(matrix: Any, rows: Any, weights: Any) -> Any:
    """weights @ matrix[rows], as float32."""
    return weights.astype(np.float32) @ matrix.take(rows, 0).astype(np.float32)


def _marked_rows(marks: Any, rows: Any, shift: Any, starts: Any, stops: Any) -> Any:
    if len(starts) != len(stops):
        raise IndexError
    room = 1
    for number in range(len(starts)):
        if not 0 <= starts[number] <= stops[number] <= len(rows):
            raise IndexError
        room += stops[number] - starts[number]
    found, count, last = np.empty(room, np.int64), np.uint64(0), np.uint64(len(marks) - 1)
    for number in range(len(starts)):
        for place in range(starts[number], stops[number]):
            row = np.uint64(rows[np.uint64(place)] >> shift)
            if row > last:
                raise IndexError
            found[count] = place
            count += np.uint64(marks[row] != 0)
    return found[:count]


@compiled_as(_marked_rows)
def marked_rows(marks: Any, rows: Any, shift: Any, starts: Any, stops: Any) -> Any:
    """The places, from each start up to its stop, at which marks[rows >> shift] is not 0."""
    places = ranges(starts, stops - starts)
    return places[marks.take(rows[places] >> shift) != 0]


def _at_least(values: Any, floor: Any) -> Any:
    found, count = np.empty(len(values) + 1, np.int32), 0
    for start in range(0, len(values), _BLOCK):
        block, reached = values[start : start + _BLOCK], False
        for place in range(len(block)):
            reached |= block[place] >= floor
        if reached:
            for place in range(len(block)):
                found[count] = start + place
                count += block[place] >= floor
    return found[:count].astype(np.int64)


@compiled_as(_at_least)
def at_least(values: Any, floor: Any) -> Any:
    """The places of the values that reach `floor`."""
    return np.flatnonzero(values >= floor)


def _column_maxima(values: Any, width: Any) -> Any:
    maxima = np.zeros(width, values.dtype)
    for start in range(0, len(values) - width + 1, width):
        row = values[start : start + width]
        for column in range(width):
            maxima[column] = row[column] if row[column] > maxima[column] else maxima[column]
    return maxima


@compiled_as(_column_maxima)
def column_maxima(values: Any, width: Any) -> Any:
    """With the values laid out in whole rows of `width`, each column's highest, or 0."""
    return values[: len(values) // width * width].reshape(-1, width).max(axis=0, initial=0)


def _equal_bits(planes: Any, bits: Any) -> Any:
    if len(planes) != len(bits):
        raise IndexError
    counts = np.zeros(planes.shape[1], np.uint8)
    for plane in range(len(bits)):
        words, wanted = planes[plane], ~bits[plane]
        for place in range(len(counts)):
            x = words[place] ^ wanted  # The compiler knows these four lines as one instruction.
            x = x - (x >> np.uint64(1) & np.uint64(0x5555555555555555))
            x = (x & np.uint64(0x3333333333333333)) + (
                x >> np.uint64(2) & np.uint64(0x3333333333333333)
            )
            x = x + (x >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
            counts[place] += np.uint8(x * np.uint64(0x0101010101010101) >> np.uint64(56))
    return counts


@compiled_as(_equal_bits)
def equal_bits(planes: Any, bits: Any) -> Any:
    """For each column of (up to 3, columns) uint64, how many bits it shares with `bits`."""
    return np.bitwise_count(planes ^ ~bits[:, None]).sum(axis=0, dtype=np.uint8)
