"""Finds the best passages without scoring them all. A pure function of arrays, like scoring.

Passages are taken in growing batches, in the order of their keyword scores. Their vectors are
cheap to compare, but their tokens are not, so those are read only where the passage could reach
the results. The search ends when batches no longer add results.
"""

import numpy as np

from lsa_search.arrays.compiling import Compilable, kernel
from lsa_search.arrays.highest import highest
from lsa_search.arrays.hints import borrowed, prefetch_each
from lsa_search.search.kernels.leaders import Leaders, hopeful, join, last_cosine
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
# Signs choose this many candidates for each neighbour, or this many in all if related ones count.
SIGN_CANDIDATES, RELATED_CANDIDATES = 8, 1300
# A passage without a query word is listed if fewer than FEW_MATCHES have one, and it is this near
# in both blocks of vectors; or in general English alone, before feedback. That knows no tags.
FEW_MATCHES = 60
RELATED_LATENT, RELATED_ENGLISH, RELATED_ALONE = 0.45, 0.48, 0.55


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
    if count and reach and last_cosine(leaders, wanted) < reach:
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
        leaders = join(leaders, others, of_words, of_vectors, matches.scores, groups, wanted)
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
    leaders = join(leaders, batch, of_words, of_vectors, scores, groups, wanted)

    exhaustive, careful = len(groups) <= SMALL_INDEX, len(groups) <= MEDIUM_INDEX
    margin = 1 + (MEDIUM_MARGIN if careful else ORDER_MARGIN * shares.order)
    patience = 2 if careful else 1  # batches that may add no result
    while len(ordered) >= depth and patience:
        last = 0.0 if exhaustive else last_cosine(leaders, wanted)
        gain = leaders.gains.max() * margin
        # In a large index, no vector is thought nearer than the nearest of the last batch.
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
        kept = hopeful(leaders, batch, gain, of_vectors, scores, groups, last, exhaustive)
        before = leaders.cosines.sum()
        of_words = word_cosines(index, asked, matches, batch[kept])
        leaders = join(leaders, batch[kept], of_words, of_vectors[kept], scores, groups, wanted)
        patience -= last > 0 and leaders.cosines.sum() == before
    return leaders, own[1], vectors, len(ordered)
