"""Kernels that choose the best of many scores, where each group of passages is one result."""

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.primitives import highest


@kernel
def best_in_groups(
    scores: np.ndarray, groups: np.ndarray, wanted: int, each: int, always: int, above: float
) -> np.ndarray:
    """The `always` best passages, and the `each` best of the `wanted` best groups; best first."""
    depth = max(always, wanted + wanted // 8)
    while True:
        best = highest(scores, min(depth, len(scores)), above)
        ranks = ranks_in_groups(best, groups)
        chosen = found = 0
        for number in range(len(best)):
            if found == wanted and number >= always:
                break
            found += ranks[number] == 0 and found < wanted
            if ranks[number] < each or number < always:
                best[chosen] = best[number]
                chosen += 1
        if found == wanted or len(best) < depth:
            return best[:chosen]
        depth *= 4


@kernel
def ranks_in_groups(passages: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each of some passages, how many before it are of its group."""
    seen, ranks = np.empty(len(groups), np.int32), np.empty(len(passages), np.int32)
    for passage in passages:
        seen[groups[passage]] = 0
    for number, passage in enumerate(passages):
        ranks[number] = seen[groups[passage]]
        seen[groups[passage]] += 1
    return ranks
