"""Ranks passages by cosine, and documents by their best passage. See docs/ranking.md.

The latent block adds at most its share to a cosine. Once enough documents are known to beat
that, passages without a query word cannot, and the scan of all latent vectors is skipped.
"""

from collections.abc import Sequence
from math import isqrt, sqrt

import numpy as np

from lsa_search.query.vector import QueryVector
from lsa_search.settings import Ranking

LATENT_SHARES = {"hybrid": 0.1, "latent": 1.0, "keyword": 0.0}
FEEDBACK_POOL = 40  # Of this many best keyword matches,
FEEDBACK_PASSAGES = 10  # this many best hybrid ones pull the latent block toward them,
FEEDBACK_WEIGHT = 5  # this many times as hard as the query holds it.
# A passage with no query word is clearly related if its latent cosine is this high, and the
# factors hold this much of the query's length. Of a rare word, or of one that is in a single
# passage, they know next to nothing.
RELATED_COSINE, RELATED_LENGTH = 0.5, 0.03
POSITIVE = 2e-4  # Smaller cosines are within rounding of zero.

_PULLS = 1 / np.arange(1, FEEDBACK_PASSAGES + 1, dtype=np.float32)
_PULLS *= FEEDBACK_WEIGHT / _PULLS.sum()


class Ranker:
    """The ranking of one query. `scan` must follow if the constructor leaves `finished` false.

    `groups` has one number for all the passages that may give only one result. Passages outside
    the mask `allowed` give none. With `everything`, weakly related ones are listed too.
    """

    def __init__(
        self,
        query: QueryVector,
        ranking: Ranking,
        top: int,
        groups: np.ndarray,
        allowed: np.ndarray | None,
        everything: bool,
    ) -> None:
        self.query, self.share = query, LATENT_SHARES[ranking]
        self._top, self._groups, self._allowed = top, groups, allowed
        self.passages: list[int] = []
        self.cosines: list[float] = []
        self.finished = True

        self._matched, self._exact = query.exact_cosines(1 - self.share)
        if allowed is not None:
            self._exact *= allowed.take(self._matched)
        self.latent: np.ndarray | None
        self.length: float  # What the sum of the query's latent parts was divided by.
        self.latent, self.length = query.latent() if self.share else (None, 0)
        self._related = 0 if everything or ranking == "latent" else RELATED_COSINE
        self._closed = bool(self._related) and (query.spread < 2 or self.length < RELATED_LENGTH)
        if self.latent is None:
            self._choose(self._matched, self._exact)
        elif ranking == "latent":
            self.finished = False
        else:
            self._rank_matches(self.latent)
        if self.finished:
            self._release()

    def _release(self) -> None:
        """Results keep their ranker, but need none of its arrays over all passages."""
        del self._matched, self._exact, self._allowed
        self.finished = True

    def _rank_matches(self, latent: np.ndarray) -> None:
        vectors, exact, share = self.query.space.projection.vectors, self._exact, self.share
        best = _highest(exact, max(FEEDBACK_POOL, 2 * self._top), above=0)
        passages = self._matched.take(best)
        units = vectors.units(passages)
        latent = self._feed_back(latent, units[:FEEDBACK_POOL], exact.take(best[:FEEDBACK_POOL]))
        self._choose(passages, exact.take(best) + units @ (share * latent))
        floor = self.cosines[-1] - POSITIVE if len(self.cosines) == self._top else 0
        if floor < share and not self._closed:
            self.finished = False
            return
        rivals = (exact > max(floor - share, 0)).nonzero()[0]
        if len(rivals) > len(best):
            passages = self._matched.take(rivals)
            self._choose(passages, exact.take(rivals) + vectors.cosines(share * latent, passages))

    def _feed_back(self, latent: np.ndarray, units: np.ndarray, exact: np.ndarray) -> np.ndarray:
        """Rocchio's feedback, in the latent block only. The first result pulls the hardest."""
        best = (-exact - units @ (self.share * latent)).argsort(kind="stable")[:FEEDBACK_PASSAGES]
        moved = latent + self.query.turned_away(_PULLS[: len(best)] @ units.take(best, 0))
        length = sqrt(moved @ moved) or 1
        self.latent, self.length = moved / length, self.length * length
        return self.latent

    def scan(self, latent_cosines: np.ndarray) -> None:
        """Finish, given the latent block's cosine with every passage."""
        cosines = latent_cosines * self.share
        exact = self._exact
        if len(exact) < len(cosines):
            exact = np.zeros_like(cosines)
            exact[self._matched] = self._exact
        cosines += exact
        if self._related:
            cosines *= (latent_cosines >= self._related) | (exact > 0)
        if self._allowed is not None:
            cosines *= self._allowed
        self._choose(None, cosines)
        self._release()

    def _choose(self, passages: np.ndarray | None, cosines: np.ndarray) -> None:
        """Keep the best passage of each of the best groups. None stands for all passages."""
        depth = 2 * self._top
        while True:
            best = _highest(cosines, depth, above=POSITIVE)
            found = best if passages is None else passages.take(best)
            groups = self._groups.take(found).tolist()
            firsts = sorted(dict(zip(groups[::-1], range(len(best))[::-1], strict=True)).values())
            if len(firsts) >= self._top or len(best) < depth:
                break
            depth *= 4
        firsts = firsts[: self._top]
        self.passages = found.take(firsts).tolist()
        self.cosines = np.minimum(cosines.take(best.take(firsts)), 1).tolist()

    def list_unranked(self, passages: np.ndarray) -> None:
        """List passages in order, at cosine 0, for a query that has no terms to rank them by."""
        self._choose(passages, np.ones(len(passages)))
        self.cosines = [0.0] * len(self.passages)

    def shares(self, passage: int) -> list[float]:
        """Each match's part of a passage's cosine. The rest is owed to feedback."""
        shares = np.array(self.query.exact_shares(passage)) * (1 - self.share)
        if self.latent is not None:
            unit = self.query.space.projection.vectors.units(np.array([passage]))[0]
            sizes = [len(match.terms) for match in self.query.matches]
            of_terms = self.query.latent_parts @ unit * (self.share / self.length)
            shares += np.bincount(np.repeat(np.arange(len(sizes)), sizes), of_terms)
        return shares.tolist()


def finish(rankers: Sequence[Ranker]) -> None:
    """Scan the latent vectors once for all the rankers, of one space, that need it."""
    if waiting := [ranker for ranker in rankers if not ranker.finished]:
        vectors = waiting[0].query.space.projection.vectors
        latents = np.array([ranker.latent for ranker in waiting])
        for ranker, cosines in zip(waiting, vectors.cosines(latents), strict=True):
            ranker.scan(cosines)


def _highest(values: np.ndarray, count: int, above: float) -> np.ndarray:
    """The places of the `count` highest values, highest first, and earliest first among equals."""
    # The count-th highest of a sample is no higher than that of all, and rules most of them out.
    sample = values[:: isqrt(len(values) // count) // 2 + 1]
    floor = np.sort(sample).item(-count) if len(sample) > 4 * count else above
    places = (values >= floor if floor > above else values > above).nonzero()[0]
    if len(places) > 4 * count:
        found = values.take(places)
        places = places[found >= np.partition(found, -count)[-count]]
    return places.take((-values.take(places)).argsort(kind="stable")[:count])
