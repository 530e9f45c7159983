"""The few array operations that kernels spend their time in.

Each is a few lines of NumPy, and comes with the loop that Numba compiles in its place. They hold
no logic of the product. An index that is out of bounds raises IndexError either way.
"""

from typing import Any

import numpy as np

from lsa_search.arrays.compiling import compiled_as, instruction
from lsa_search.arrays.hints import prefetch, prefetch_stretch
from lsa_search.arrays.ragged import ranges

_BLOCK = 64  # values that one vectorised comparison can rule out
_ROWS_AT_ONCE = 1024  # As float32 they stay in the processor's cache.
_ENTRIES_AHEAD, _ROWS_AHEAD, _STRETCHES_AHEAD = 256, 16, 6  # how many are prefetched


def _add_products(
    sums: Any, places: Any, factors: Any, table: Any, rows: Any, weight: Any, bonus: Any
) -> None:
    if len(places) != len(rows) or len(sums) != len(factors):
        raise IndexError
    size, last = np.uint32(len(sums)), np.uint32(len(table) - 1)
    times, plus = np.float32(weight), np.float32(bonus)
    for start in range(0, len(places), _BLOCK):
        ahead = start + _ENTRIES_AHEAD
        prefetch_stretch(places, ahead, min(ahead + _BLOCK, len(places)))
        prefetch_stretch(rows, ahead, min(ahead + _BLOCK, len(rows)))
        for entry in range(np.uint64(start), np.uint64(min(start + _BLOCK, len(places)))):
            place = np.uint32(places[entry])
            if place >= size:
                raise IndexError
            sums[place] += times * factors[place] * table[min(np.uint32(rows[entry]), last)] + plus


@compiled_as(_add_products)
def add_products(
    sums: Any, places: Any, factors: Any, table: Any, rows: Any, weight: Any, bonus: Any
) -> None:
    """At distinct places, add weight * factors[places] * table[rows] + bonus. Rows are clipped."""
    products = np.float32(weight) * factors[places] * table.take(rows, mode="clip")
    sums[places] += products + np.float32(bonus)


def _count_in(sums: Any, places: Any, counts: Any) -> None:
    if len(places) != len(counts):
        raise IndexError
    for entry in range(len(places)):
        place = np.uint32(places[entry])
        if place >= np.uint32(len(sums)):
            raise IndexError
        sums[place] = min(np.uint32(sums[place]) + np.uint32(counts[entry]), np.uint32(255))


@compiled_as(_count_in)
def count_in(sums: Any, places: Any, counts: Any) -> None:
    """At distinct places, add counts to sums, which stop at 255."""
    sums[places] = np.minimum(sums[places].astype(np.uint32) + counts, 255)


def _nonzero_entries(values: Any) -> Any:
    places, found = np.empty(len(values) + 1, np.int32), np.empty(len(values) + 1, values.dtype)
    count = np.uint64(0)
    for start in range(0, len(values), _BLOCK):
        block, present = values[start : start + _BLOCK], False
        for place in range(len(block)):
            present |= block[place] != 0
        for place in range(len(block) if present else 0):
            places[count], found[count] = start + place, block[place]
            count += np.uint64(block[place] != 0)
    return places[:count], found[:count]


@compiled_as(_nonzero_entries)
def nonzero_entries(values: Any) -> Any:
    """The places, as int32, of the values that are not 0, and those values."""
    places = np.flatnonzero(values)
    return places.astype(np.int32), values[places]


def _places_of(ordered: Any, wanted: Any) -> Any:
    # All the searches take each step together, so that they wait for memory together.
    places, size = np.zeros(len(wanted), np.int64), len(ordered)
    while size > 0:
        half = (size + 1) // 2
        for number, value in enumerate(wanted):
            places[number] += half * (ordered[np.uint64(places[number] + half - 1)] < value)
        size -= half
    return places


@compiled_as(_places_of)
def places_of(ordered: Any, wanted: Any) -> Any:
    """For each of the `wanted`, how many of some ascending numbers are less than it."""
    return ordered.searchsorted(wanted.astype(ordered.dtype))


def _places_of_keys(keys: Any, wanted: Any) -> Any:
    # Hashes are spread evenly, so a key's size nearly says where it lies.
    places, density = np.zeros(len(wanted), np.int64), len(keys) / 2.0**64
    for _ in range(3 if len(keys) else 0):
        for number, key in enumerate(wanted):
            distance = (np.float64(key) - np.float64(keys[places[number]])) * density
            places[number] = min(max(places[number] + int(distance), 0), len(keys) - 1)
            prefetch(keys, places[number])
    for number, key in enumerate(wanted):
        while places[number] > 0 and keys[places[number] - 1] >= key:
            places[number] -= 1
        while places[number] < len(keys) and keys[places[number]] < key:
            places[number] += 1
    return places


@compiled_as(_places_of_keys)
def places_of_keys(keys: Any, wanted: Any) -> Any:
    """`places_of`, among uint64 hashes."""
    return keys.searchsorted(wanted)


def _row_products(matrix: Any, rows: Any, vector: Any) -> Any:
    if matrix.shape[1] != len(vector):
        raise IndexError
    products, width = np.empty(len(rows), np.float32), len(vector)
    for number in range(-_ROWS_AHEAD, len(rows)):
        if number + _ROWS_AHEAD < len(rows):
            start = rows[number + _ROWS_AHEAD] * width
            prefetch_stretch(matrix, start, start + width)
        if number < 0:
            continue
        row, total = np.uint64(rows[number]), np.float32(0)
        if row >= np.uint64(len(matrix)):
            raise IndexError
        for column in range(width):
            total += np.float32(matrix[row, column]) * vector[column]
        products[number] = total
    return products


@compiled_as(_row_products)
def row_products(matrix: Any, rows: Any, vector: Any) -> Any:
    """matrix[rows] @ vector, as float32."""
    blocks = (rows[at : at + _ROWS_AT_ONCE] for at in range(0, len(rows) or 1, _ROWS_AT_ONCE))
    return np.concatenate([matrix.take(some, 0).astype(np.float32) @ vector for some in blocks])


def _add_row(vector: Any, matrix: Any, row: Any, weight: Any) -> None:
    if not 0 <= row < len(matrix) or matrix.shape[1] != len(vector):
        raise IndexError
    values, factor = matrix[row], np.float32(weight)
    for column in range(len(vector)):
        vector[column] += factor * np.float32(values[column])


@compiled_as(_add_row)
def add_row(vector: Any, matrix: Any, row: Any, weight: Any) -> None:
    """vector += weight * matrix[row]"""
    vector += np.float32(weight) * matrix[row]


def _marked_rows(marks: Any, rows: Any, shift: Any, starts: Any, stops: Any) -> Any:
    if len(starts) != len(stops):
        raise IndexError
    room = 1
    for number in range(len(starts)):
        if not 0 <= starts[number] <= stops[number] <= len(rows):
            raise IndexError
        room += stops[number] - starts[number]
    found, count, last = np.empty(room, np.int64), np.uint64(0), np.uint64(len(marks) - 1)
    for number in range(-_STRETCHES_AHEAD, len(starts)):
        ahead = number + _STRETCHES_AHEAD
        if ahead < len(starts):
            prefetch_stretch(rows, starts[ahead], stops[ahead])
        if number < 0:
            continue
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


@instruction
def bit_count(word: Any) -> Any:
    return word.bit_count()


def _equal_bits(planes: Any, bits: Any, once: Any, twice: Any) -> Any:
    if not len(planes) == len(bits) == len(once) == len(twice):
        raise IndexError
    counts = np.zeros(planes.shape[1], np.uint8)
    for plane in range(len(bits)):
        words, flipped, first, second = planes[plane], ~bits[plane], once[plane], twice[plane]
        for place in range(len(counts)):
            equal = words[place] ^ flipped
            counts[place] += np.uint8(bit_count(equal & first) + bit_count(equal & second))
    return counts


@compiled_as(_equal_bits)
def equal_bits(planes: Any, bits: Any, once: Any, twice: Any) -> Any:
    """For each column of (planes, columns) uint64, how many bits it shares with `bits`, as uint8.

    The bits in the mask `once` count, and those in `twice` count again.
    """
    equal = planes ^ ~bits[:, None]
    counts = np.bitwise_count(equal & once[:, None]) + np.bitwise_count(equal & twice[:, None])
    return counts.sum(axis=0, dtype=np.uint8)
