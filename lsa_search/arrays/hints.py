"""Hints that make compiled kernels faster, and change no result. As plain Python they do nothing.

Most of a search's reads miss the processor's cache. If they are asked for early, they overlap.
"""

from typing import Any, TypeVar

from lsa_search.arrays.compiling import compiled_as, instruction, kernel

T = TypeVar("T")

_CACHE_LINE = 64  # bytes
_LONGEST_STRETCH = 1024  # bytes. In a longer one, the processor reads ahead by itself.


@instruction
def prefetch(array: Any, place: Any) -> None:
    """Say that array.flat[place] will soon be read."""


@kernel
def prefetch_stretch(array: Any, start: Any, stop: Any) -> None:
    stop = min(stop, start + _LONGEST_STRETCH // array.itemsize)
    for place in range(start, stop, _CACHE_LINE // array.itemsize):
        prefetch(array, place)
    prefetch(array, stop - 1)


def _prefetch_each(array: Any, places: Any) -> None:
    for place in places:
        prefetch(array, place)


@compiled_as(_prefetch_each)
def prefetch_each(array: Any, places: Any) -> None:
    """Say that array[places] will soon be read."""


def _prefetch_rows(matrix: Any, rows: Any) -> None:
    for row in rows:
        prefetch_stretch(matrix, row * matrix.shape[1], (row + 1) * matrix.shape[1])


@compiled_as(_prefetch_rows)
def prefetch_rows(matrix: Any, rows: Any) -> None:
    """Say that matrix[rows] will soon be read."""


@instruction
def borrowed(arrays: T) -> T:
    """Nested tuples of arrays that Python holds, for a kernel that returns no view of them.

    Compiled code would otherwise count its references to each array, at each call that it makes.
    """
    return arrays
