"""Kernels that choose the best of many scores."""

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.primitives import at_least, column_maxima

POSITIVE = 1e-6  # Smaller scores count as none.


@kernel
def highest(values: np.ndarray, count: int, least: float) -> np.ndarray:
    """The places of the `count` highest values from `least` up: highest, then earliest, first."""
    floor = least
    if len(values) > 8 * count:
        # Each column's maximum is one of the values, so at least `count` of them reach this.
        floor = max(least, np.sort(column_maxima(values, 2 * count))[count])
    places = at_least(values, np.float32(floor))
    return places[np.argsort(-values[places].astype(np.float32), kind="mergesort")[:count]]


@kernel
def first_of_each_group(groups: np.ndarray, each: int) -> np.ndarray:
    """The places of each group's first `each` members, ascending."""
    order = np.argsort(groups, kind="mergesort")
    ordered = groups[order]
    keep = np.ones(len(groups), np.bool_)
    keep[order[each:]] = ordered[each:] != ordered[: max(len(groups) - each, 0)]
    return np.flatnonzero(keep)


@kernel
def best_in_groups(
    scores: np.ndarray, groups: np.ndarray, wanted: int, each: int, always: int, least: float
) -> np.ndarray:
    """The `always` best passages, and the `each` best of the `wanted` best groups; best first."""
    depth = max(always, wanted + wanted // 4)
    while True:
        best = highest(scores, depth, least)
        firsts = first_of_each_group(groups[best], 1)
        if len(firsts) >= wanted or len(best) < depth:
            break
        depth *= 4
    keep = np.arange(len(best)) < always
    last = firsts[wanted] if len(firsts) > wanted else len(best)
    keep[first_of_each_group(groups[best[:last]], each)] = True
    return best[keep]
