"""Finds the best passages without scoring them all. A pure function of arrays, like scoring.

Passages are taken in growing batches, in the order of their keyword scores. Their vectors are
cheap to compare, but their tokens are not, so those are read only where the passage could reach
the results. The search ends when batches no longer add results.
"""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.compiling import Compilable, borrowed, kernel
from lsa_search.arrays.highest import highest
from lsa_search.arrays.primitives import prefetch_each
from lsa_search.search.kernels.scoring import (
    Asked,
    Matches,
    Scored,
    find_matches,
    vector_parts,
    word_cosines,
)
from lsa_search.search.kernels.vectors import (
    english_vector,
    feed_back,
    latent_vector,
    near_by_signs,
    vector_cosines,
)

FIRST_BATCH, GROWTH = 40, 3  # Feedback comes from the first batch.
MEDIUM_INDEX = 30_000  # passages. Up to this size, more care is cheap.
# A passage is thought able to gain this much more by its tokens than any result did. In a larger
# index the margin goes by the share of word order, which keyword scores foretell worst.
MEDIUM_MARGIN, ORDER_MARGIN = 0.3, 0.7
ALWAYS_SOUGHT = 20  # results, so that a shorter list is the start of the usual one
SMALL_INDEX = 500  # passages. Up to this size, every match is scored in full.
NEIGHBOURS = 40  # passages that the blocks of vectors may add
# They are chosen from this many each; and from more, if they may be listed without a query word.
SIGN_CANDIDATES, RELATED_CANDIDATES = 8, 1300
# A passage without a query word is listed if fewer than FEW_MATCHES have one, and it is this near
# in both blocks of vectors; or in general English alone, before feedback. That knows no tags.
FEW_MATCHES = 60
RELATED_LATENT, RELATED_ENGLISH, RELATED_ALONE = 0.45, 0.48, 0.55


class Leaders(NamedTuple):
    """The best passage of each group so far, best first."""

    passages: np.ndarray
    cosines: np.ndarray
    gains: np.ndarray  # the parts of a cosine that come from words, over the keyword score


@Compilable
def top_passages(
    index: Scored,
    asked: Asked,
    allowed: np.ndarray,
    groups: np.ndarray,
    wanted: int,
    everything: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The best passage of each of the `wanted` best groups, or of 20, with its cosine, best first.

    Also the query's latent and general-English vectors after feedback. `allowed` is a mask of
    passages, or empty for all. With `everything`, weakly related passages are listed too.
    """
    index, asked, wanted = borrowed(index), borrowed(asked), max(wanted, ALWAYS_SOUGHT)
    skip_common = len(groups) > SMALL_INDEX
    while True:
        matches = find_matches(index, asked, allowed, skip_common)
        leaders, own, vectors, count = _rank_matches(index, asked, matches, groups, wanted)
        if len(leaders.passages) >= wanted or not matches.skipped.any():
            break
        skip_common = False  # The other words did not fill the list.
    reach = asked.shares.latent + asked.shares.english
    if count and reach and _last_cosine(leaders, wanted) < reach:
        depth = max(NEIGHBOURS, GROWTH * wanted) if everything else NEIGHBOURS
        candidates = max(SIGN_CANDIDATES * depth, RELATED_CANDIDATES * (count < FEW_MATCHES))
        others = near_by_signs(index.english, vectors[1], allowed, candidates)
        others = others[highest(vector_parts(index, asked.shares, vectors, others), depth, 0.0)]
        if not everything:
            listed = matches.scores[others] > 0
            if count < FEW_MATCHES:
                listed |= are_related(index, asked, vectors, own, others)
            others = others[listed]
        of_vectors = vector_parts(index, asked.shares, vectors, others)
        of_words = word_cosines(index, asked, matches, others)
        leaders = _join(leaders, others, of_words, of_vectors, matches.scores, groups, wanted)
    return leaders.passages, leaders.cosines, vectors[0], vectors[1]


@kernel
def are_related(
    index: Scored,
    asked: Asked,
    vectors: tuple[np.ndarray, np.ndarray],
    own: np.ndarray,
    passages: np.ndarray,
) -> np.ndarray:
    """A mask of those that are near enough to be listed without a query word.

    `own` is the query's general-English vector before feedback.
    """
    latent, english = vector_cosines(index.latent, index.english, vectors, passages)
    near = (latent >= RELATED_LATENT) & (english >= RELATED_ENGLISH)
    if asked.tagged:
        return near
    _, alone = vector_cosines(index.latent, index.english, (vectors[0], own), passages)
    return near | (alone >= RELATED_ALONE)


@kernel
def _rank_matches(
    index: Scored, asked: Asked, matches: Matches, groups: np.ndarray, wanted: int
) -> tuple[Leaders, np.ndarray, tuple[np.ndarray, np.ndarray], int]:
    """The leaders among the passages with a query word, and what was worked out on the way.

    That is the query's own general-English vector, both vectors after feedback, and how many
    passages were looked at.
    """
    shares, scores, nothing = asked.shares, matches.scores, np.zeros(0, np.float32)
    depth = FIRST_BATCH
    ordered = highest(scores, depth * GROWTH**2, 0.0)  # This mostly serves all the batches.
    batch = ordered[:depth]
    prefetch_each(groups, batch)
    of_words = word_cosines(index, asked, matches, batch)
    own = vectors = nothing, nothing
    if shares.latent > 0 and len(ordered):
        own = (
            latent_vector(index.latent, asked.words, asked.away),
            english_vector(index.english, asked.words, matches.found.document_frequencies),
        )
        cosines = of_words + vector_parts(index, shares, own, batch)
        vectors = feed_back(index.latent, index.english, own, asked.away, batch, cosines)
    of_vectors = vector_parts(index, shares, vectors, batch)
    leaders = Leaders(batch[:0], nothing, nothing)
    leaders = _join(leaders, batch, of_words, of_vectors, scores, groups, wanted)

    exhaustive, careful = len(groups) <= SMALL_INDEX, len(groups) <= MEDIUM_INDEX
    margin = 1 + (MEDIUM_MARGIN if careful else ORDER_MARGIN * shares.order)
    patience = 2 if careful else 1  # batches that may add no result
    while len(ordered) >= depth and patience:
        last = 0.0 if exhaustive else _last_cosine(leaders, wanted)
        gain = leaders.gains.max() * margin
        reach = shares.latent + shares.english if careful else of_vectors.max()
        least = (last - reach) / gain  # keyword score
        if scores[ordered[depth - 1]] < least:
            break
        if len(ordered) == depth:
            ordered = highest(scores, depth * GROWTH, 0.0)
        end = min(depth * GROWTH, len(ordered))
        while end > depth and scores[ordered[end - 1]] < least:
            end -= 1
        if end == depth:
            break
        batch, depth = ordered[depth:end], depth * GROWTH
        of_vectors = vector_parts(index, shares, vectors, batch)
        kept = _hopeful(leaders, batch, gain, of_vectors, scores, groups, last, exhaustive)
        before = leaders.cosines.sum()
        of_words = word_cosines(index, asked, matches, batch[kept])
        leaders = _join(leaders, batch[kept], of_words, of_vectors[kept], scores, groups, wanted)
        patience -= last > 0 and leaders.cosines.sum() == before
    return leaders, own[1], vectors, len(ordered)


@kernel
def _last_cosine(leaders: Leaders, wanted: int) -> float:
    """What a passage has to beat to be among the results."""
    return leaders.cosines[wanted - 1] if len(leaders.cosines) >= wanted else 0.0


@kernel
def _hopeful(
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
def _join(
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
