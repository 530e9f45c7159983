"""A query as a vector with two blocks: its exact terms, and its latent factors."""

from collections.abc import Sequence
from functools import cached_property
from math import sqrt

import numpy as np

from lsa_search.query.lookup import Match
from lsa_search.space.counts import impacts
from lsa_search.space.exact import Postings
from lsa_search.space.space import NOISE, Space
from lsa_search.space.weighting import rarity

# If some titles are the query's words and no others, being one of them is this share of the block.
TITLE_SHARE = 0.2


class QueryVector:
    def __init__(self, space: Space, matches: list[Match], excluded: Sequence[Match] = ()) -> None:
        self.space, self.matches, self._excluded = space, matches, excluded

    @cached_property
    def _postings(self) -> list[Postings]:
        return [self.space.exact.postings(match.terms) for match in self.matches]

    @property
    def spread(self) -> int:
        """The number of passages that each word is in, summed."""
        return sum(len(postings.passages) for postings in self._postings)

    @cached_property
    def weights(self) -> list[float]:
        """The exact-terms block, of unit length: one weight for each match."""
        totals, passages = self.space.projection.totals, len(self.space.counts.squares)
        weights = [
            times * word.boost * rarity(len(holders), sum(map(totals.item, terms)), passages)
            for (word, terms, times), (holders, _) in zip(self.matches, self._postings, strict=True)
        ]
        length = sqrt(sum(weight * weight for weight in weights))
        return [weight / length for weight in weights]

    @cached_property
    def _entitled(self) -> tuple[np.ndarray, float]:
        """The passages whose title is the query, and the share of the block that titles get."""
        passages = self.space.exact.entitled(self._postings)
        return passages, TITLE_SHARE if len(passages) else 0

    def exact_cosines(self, share: float) -> tuple[np.ndarray, np.ndarray]:
        """Passages, and `share` times their cosines in that block. All others have the cosine 0."""
        entitled, title_share = self._entitled
        weights = (weight * share * (1 - title_share) for weight in self.weights)
        terms = (match.terms for match in self.matches)
        words = list(zip(terms, self._postings, weights, strict=True))
        passages, cosines = self.space.exact.cosines(words)
        if title_share:
            cosines[passages.searchsorted(entitled)] += share * title_share
        return passages, cosines

    def exact_shares(self, passage: int) -> list[float]:
        """Each match's part of one passage's cosine in the exact-terms block."""
        entitled, title_share = self._entitled
        scale = self.space.exact.scales.item(passage) * (1 - title_share)
        title = title_share / len(self.matches) if passage in entitled else 0
        bounds = np.array([passage, passage + 1], np.int32)
        held = (
            values[slice(*passages.searchsorted(bounds))] for passages, values in self._postings
        )
        return [
            weight * scale * sum(impacts(value).tolist()) + title
            for weight, value in zip(self.weights, held, strict=True)
        ]

    @cached_property
    def latent_parts(self) -> np.ndarray:
        """Each term's part, (terms, factors), of the latent block before that is normalised."""
        return self.turned_away(_project(self.space, self.matches))

    def latent(self) -> tuple[np.ndarray | None, float]:
        """The latent block at unit length (None if it is only noise), and its length before."""
        if not self.matches:
            return None, 0
        vector = self.latent_parts.sum(axis=0)
        length = sqrt(vector @ vector)
        return (vector / length if length > NOISE else None), length

    def turned_away(self, vectors: np.ndarray) -> np.ndarray:
        """What is left of latent vectors at right angles to the excluded words (Widdows, 2003)."""
        return vectors - vectors @ self._away @ self._away.T if self._excluded else vectors

    @cached_property
    def _away(self) -> np.ndarray:
        words = np.array([_project(self.space, [match]).sum(axis=0) for match in self._excluded])
        basis, sizes, _ = np.linalg.svd(words.T, full_matrices=False)
        return basis[:, sizes > NOISE]


def _project(space: Space, matches: Sequence[Match]) -> np.ndarray:
    terms = np.array([term for match in matches for term in match.terms])
    times, boosts = np.array(
        [(match.times, match.word.boost) for match in matches for _ in match.terms], np.float32
    ).T
    return space.project(terms, space.weighting.local(times) * boosts)
