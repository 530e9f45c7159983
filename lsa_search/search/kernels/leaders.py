"""Kernels that keep the best results so far. A group is a document, or a thread of mails."""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.compiling import kernel
from lsa_search.arrays.highest import highest
from lsa_search.arrays.hints import prefetch_each


class Leaders(NamedTuple):
    """The best passage of each group so far, best first."""

    passages: np.ndarray
    cosines: np.ndarray
    gains: np.ndarray  # the parts of a cosine that come from words, over the keyword score


@kernel
def last_cosine(leaders: Leaders, wanted: int) -> float:
    """What a passage has to beat to be among the results."""
    return leaders.cosines[wanted - 1] if len(leaders.cosines) >= wanted else 0.0


@kernel
def hopeful(
    leaders: Leaders,
    passages: np.ndarray,
    gain: float,
    of_vectors: np.ndarray,
    scores: np.ndarray,
    groups: np.ndarray,
    last: float,
    exhaustive: bool,
) -> np.ndarray:
    """The places of those passages that might beat both `last` and their group's leader."""
    hopes, places = np.empty(len(passages), np.float32), np.empty(len(passages), np.int64)
    count = 0
    for number, passage in enumerate(passages):
        hopes[number] = 1 if exhaustive else scores[passage] * gain + of_vectors[number]
        places[count] = number
        count += hopes[number] >= last
    to_beat, places = np.empty(len(groups), np.float32), places[:count]
    prefetch_each(groups, passages[places])
    for place in places:
        to_beat[groups[passages[place]]] = 0
    for number, passage in enumerate(leaders.passages):
        to_beat[groups[passage]] = leaders.cosines[number]
    count = 0
    for place in places:
        places[count] = place
        count += hopes[place] >= to_beat[groups[passages[place]]]
    return places[:count]


@kernel
def join(
    leaders: Leaders,
    passages: np.ndarray,
    of_words: np.ndarray,
    of_vectors: np.ndarray,
    scores: np.ndarray,
    groups: np.ndarray,
    wanted: int,
) -> Leaders:
    """The leaders once some more passages, with these two parts of their cosines, are scored."""
    old, size = len(leaders.passages), len(leaders.passages) + len(passages)
    both = Leaders(np.empty(size, np.int64), np.empty(size, np.float32), np.ones(size, np.float32))
    taken = np.empty(len(groups), np.bool_)
    for row in range(size):
        if row < old:
            both.passages[row], both.cosines[row] = leaders.passages[row], leaders.cosines[row]
            both.gains[row] = leaders.gains[row]
        else:
            both.passages[row] = passages[row - old]
            both.cosines[row] = min(of_words[row - old] + of_vectors[row - old], 1)
            if scores[both.passages[row]] > 0:
                both.gains[row] = of_words[row - old] / scores[both.passages[row]]
        taken[groups[both.passages[row]]] = False
    order, kept = highest(both.cosines, size, 0.0), 0
    for row in order:
        group = groups[both.passages[row]]
        order[kept] = row
        kept += not taken[group]
        taken[group] = True
    order = order[: min(kept, wanted)]
    return Leaders(both.passages[order], both.cosines[order], both.gains[order])
