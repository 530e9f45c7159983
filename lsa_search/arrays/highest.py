"""The highest few of many values: in NumPy, and as the loops that Numba compiles in its place."""

from typing import Any

import numpy as np

from lsa_search.arrays.compiling import compiled_as

_COLUMNS = 4096
_FLOOR_BITS = 17  # of a float32: its exponent, and the first nine of its digits


def _highest(values: Any, count: int, above: Any) -> Any:
    # Laid out in rows, the values have column maxima that are quick to find. Those are values too,
    # so at least `count` values reach any floor that `count` of the maxima reach.
    width = max(_COLUMNS, 4 * min(count, len(values)))
    maxima = np.zeros(min(width, len(values)), values.dtype)
    for start in range(0, len(values), width):
        row = values[start : start + width]
        for column in range(len(row)):
            maxima[column] = row[column] if row[column] > maxima[column] else maxima[column]
    floor = max(_floor(maxima, count), np.float32(above))
    columns, wide = np.empty(len(maxima) + 1, np.uint32), np.uint64(0)
    for column in range(len(maxima)):
        columns[wide] = column
        wide += np.uint64(maxima[column] > floor)

    room, found = np.int64(wide) * (len(values) // width + 1) + 1, np.uint64(0)
    places, chosen = np.empty(room, np.int32), np.empty(room, np.float32)
    for start in range(0, len(values), width):
        row = values[start : start + width]
        for column in columns[:wide]:
            if column < len(row):
                places[found], chosen[found] = start + column, row[column]
                found += np.uint64(row[column] > floor)
    return _descending(places[:found], chosen[:found], count)


def _floor_by_bisection(values: Any, count: int) -> Any:
    # Positive floats are in the order of their bits, so the floor can be chosen a bit at a time.
    floor, bits = np.zeros(1, np.int32), values.astype(np.float32).view(np.int32)
    for bit in range(30, 30 - _FLOOR_BITS if 2 * count <= len(values) else 30, -1):
        trial, above = np.int32(floor[0] | 1 << bit), np.int32(0)
        for place in range(len(bits)):
            above = np.int32(above + np.int32(bits[place] > trial))
        floor[0] = trial if above >= count else floor[0]
    return floor.view(np.float32)[0]


@compiled_as(_floor_by_bisection)
def _floor(values: Any, count: int) -> Any:
    """A number just below the `count` highest values, or 0."""
    if not 0 < 2 * count <= len(values):
        return np.float32(0)
    return np.nextafter(np.float32(np.partition(values, -count)[-count]), np.float32(0))


def _radix_sorted(places: Any, values: Any, count: int) -> Any:
    # For the same reason they can be sorted a byte at a time.
    keys, spare = np.empty(len(places), np.uint64), np.empty(len(places), np.uint64)
    bits = values.view(np.uint32)
    for row in range(len(places)):
        keys[row] = np.uint64(~bits[row]) << np.uint64(32) | np.uint64(places[row])
    for shift in range(32, 64, 8):
        starts = np.zeros(257, np.uint32)
        for key in keys:
            starts[(key >> np.uint64(shift) & np.uint64(255)) + np.uint64(1)] += 1
        for byte in range(256):
            starts[byte + 1] += starts[byte]
        for key in keys:
            digit = key >> np.uint64(shift) & np.uint64(255)
            spare[starts[digit]] = key
            starts[digit] += 1
        keys, spare = spare, keys
    best = np.empty(max(min(count, len(keys)), 0), np.int64)
    for row in range(len(best)):
        best[row] = keys[row] & np.uint64(0xFFFFFFFF)
    return best


@compiled_as(_radix_sorted)
def _descending(places: Any, values: Any, count: int) -> Any:
    return places[np.argsort(-values, kind="stable")[:count]]


@compiled_as(_highest)
def highest(values: Any, count: int, above: Any) -> Any:
    """The places of the `count` highest values, highest first, and earliest first among equals.

    Only those above `above`, which is 0 or more, count.
    """
    places = np.flatnonzero(values > np.float32(above))
    places = places[values[places] > _floor(values[places], count)]
    return _descending(places, values[places].astype(np.float32), count)
