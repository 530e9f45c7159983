"""Rows of unequal length, kept as one flat array and the offsets where the rows start."""

from itertools import pairwise, starmap

import numpy as np


def offsets_of(sizes: np.ndarray) -> np.ndarray:
    """[2, 0, 3] -> [0, 2, 2, 5]"""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Starts [10, 20] and sizes [2, 3] -> [10, 11, 20, 21, 22]"""
    offsets = offsets_of(sizes)
    places = np.repeat(starts - offsets[:-1], sizes)
    places += np.arange(offsets[-1])
    return places


def row_numbers(offsets: np.ndarray) -> np.ndarray:
    """[0, 2, 2, 5] -> [0, 0, 2, 2, 2]"""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def row_sums(values: np.ndarray, offsets: np.ndarray, kind: type) -> np.ndarray:
    """Values [1, 2, 3, 4, 5] and offsets [0, 2, 2, 5] -> [3, 0, 12]"""
    sums: np.ndarray = np.zeros(len(offsets) - 1, kind)
    filled = offsets[1:] > offsets[:-1]
    sums[filled] = np.add.reduceat(values, offsets[:-1][filled], dtype=kind)
    return sums


def first_of_each(ordered: np.ndarray) -> np.ndarray:
    """[4, 4, 7, 9, 9] -> [0, 2, 3]"""
    changes = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:])
    return changes.nonzero()[0]


def distinct(values: np.ndarray) -> np.ndarray:
    """[9, 4, 9] -> [4, 9]. `np.unique` hashes first, which is slower."""
    ordered = np.sort(values)
    return ordered[first_of_each(ordered)]


def stretches(sizes: np.ndarray, limit: int) -> list[slice]:
    """One or more slices of consecutive rows, in which the sizes add up to about `limit`."""
    cuts = np.flatnonzero(np.diff(offsets_of(sizes)[:-1] // limit)) + 1
    return list(starmap(slice, pairwise([0, *cuts.tolist(), len(sizes)])))
