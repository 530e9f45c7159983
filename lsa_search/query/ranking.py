"""Ranks passages by cosine, and documents by their best passage. See docs/ranking.md.

The latent block adds at most its share to a cosine. Once enough documents are known to beat
that, passages without a query word cannot, and the scan of all latent vectors is skipped.
"""

from collections.abc import Sequence
from math import sqrt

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

        self.matched, exact = query.exact_cosines()
        isolated = len(self.matched) < 2
        if allowed is not None:
            kept = allowed[self.matched]
            self.matched, exact = self.matched[kept], exact[kept]
        self._exact = exact * (1 - self.share)
        self.latent: np.ndarray | None
        self.length: float  # What the sum of the query's latent parts was divided by.
        self.latent, self.length = query.latent() if self.share else (None, 0)
        self._related = 0 if everything or ranking == "latent" else RELATED_COSINE
        self._closed = bool(self._related) and (isolated or self.length < RELATED_LENGTH)
        if self.latent is None:
            self._choose(self.matched, self._exact)
        elif ranking == "latent":
            self.finished = False
        else:
            self._rank_matches(self.latent)

    def _rank_matches(self, latent: np.ndarray) -> None:
        vectors, exact, share = self.query.space.projection.vectors, self._exact, self.share
        best = _highest(exact, max(FEEDBACK_POOL, 2 * self._top))
        passages = self.matched.take(best)
        units = vectors.units(passages)
        latent = self._feed_back(latent, units[:FEEDBACK_POOL], exact.take(best[:FEEDBACK_POOL]))
        self._choose(passages, exact.take(best) + units @ (share * latent))
        floor = self.cosines[-1] - POSITIVE if len(self.cosines) == self._top else 0
        if floor < share and not self._closed:
            self.finished = False
            return
        rivals = (exact >= floor - share).nonzero()[0]
        if len(rivals) > len(best):
            passages = self.matched.take(rivals)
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
        of_matches = cosines.take(self.matched) + self._exact
        if self._related:
            cosines *= latent_cosines >= self._related
        cosines[self.matched] = of_matches
        if self._allowed is not None:
            cosines *= self._allowed
        floor = self.cosines[-1] - POSITIVE if len(self.cosines) == self._top else 0
        passages = (cosines > floor).nonzero()[0]
        self._choose(passages, cosines.take(passages))

    def _choose(self, passages: np.ndarray, cosines: np.ndarray) -> None:
        """Keep the best passage of each of the best groups."""
        depth = 2 * self._top
        while True:
            best = _highest(cosines, depth)
            best = best[cosines.take(best) > POSITIVE]
            groups = self._groups.take(passages.take(best)).tolist()
            firsts = sorted(dict(zip(groups[::-1], range(len(best))[::-1], strict=True)).values())
            if len(firsts) >= self._top or len(best) < depth:
                break
            depth *= 4
        best = best.take(firsts[: self._top])
        self.passages = passages.take(best).tolist()
        self.cosines = np.minimum(cosines.take(best), 1).tolist()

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


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest values, highest first, and earliest first among equals."""
    if len(values) <= 4 * count:
        return (-values).argsort(kind="stable")[:count]
    places = (values >= np.partition(values, -count)[-count]).nonzero()[0]
    return places.take((-values.take(places)).argsort(kind="stable")[:count])
