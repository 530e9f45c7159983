"""Context-group discrimination (Schütze 1998): sorts a word's occurrences by their contexts.

The contexts are first cut into more clusters than any word has meanings. Clusters that are alike
are then joined, so the number of meanings is found and not given.
"""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import first_of_each
from lsa_search.space.k_means import k_means

MAX_GROUPS = 9
_CLUSTERS = 12
_ROUNDS = 10  # of k-means
_ALIKE = 0.2  # Groups whose mean contexts have this cosine are one meaning.
_LEAST_SHARE, _LEAST_SIZE = 0.04, 3  # of a group that stands by itself
_SAME_SOURCE = 0.01  # the weight of a pair of contexts from one passage
_PASSAGE_WEIGHT = 3.0  # of a passage's mean context, beside an occurrence's own


class Groups(NamedTuple):
    """A context belongs to the group of the cluster whose centre is nearest."""

    centres: np.ndarray  # (clusters, dimensions)
    group_of_centre: np.ndarray  # Groups are numbered from 0, the largest first.

    @property
    def number(self) -> int:
        """How many groups there are."""
        return int(self.group_of_centre.max()) + 1

    def assign(self, contexts: np.ndarray, sources: np.ndarray) -> np.ndarray:
        """The group of each context. `sources` has their passages, in ascending order.

        A word seldom changes its meaning within a passage, so the whole passage has a say.
        """
        cosines, firsts = contexts @ self.centres.T, first_of_each(sources)
        sizes = np.diff(firsts, append=len(sources))
        means = np.add.reduceat(cosines, firsts) / sizes[:, None]
        cosines += _PASSAGE_WEIGHT * np.repeat(means, sizes, axis=0)
        return self.group_of_centre[cosines.argmax(axis=1)]


def discriminate(wide: np.ndarray, near: np.ndarray, sources: np.ndarray, seed: int = 0) -> Groups:
    """Group one or more occurrences.

    Args:
        wide: (occurrences, dimensions) unit vectors of wide contexts, which are clustered.
        near: The same of near contexts, which say whether two clusters are one meaning. A river
            flows in France as it does in Texas, though the wider contexts have little in common.
        sources: Each occurrence's passage.
        seed: Of the first centres.
    """
    count = min(_CLUSTERS, max(len(wide) // _LEAST_SIZE, 1))
    centres = k_means(wide, count, seed=seed, rounds=_ROUNDS)
    used, clusters = np.unique((wide @ centres.T).argmax(axis=1), return_inverse=True)
    members = np.eye(len(used), dtype=np.float32)[clusters]
    # Contexts from one passage share words by chance, so they hardly count as evidence.
    pairs = np.where(sources[:, None] == sources, np.float32(_SAME_SOURCE), np.float32(1))
    np.fill_diagonal(pairs, _SAME_SOURCE**2)
    products = members.T @ (near @ near.T * pairs) @ members
    groups = _join(products, members.T @ pairs @ members, members.sum(axis=0))
    order = np.argsort(groups, kind="stable")
    return Groups(centres[used[order]], groups[order])


def _join(products: np.ndarray, pairs: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each cluster's group. For two clusters, products / pairs is their mean contexts' product."""
    groups = np.eye(len(sizes))  # (groups, clusters)
    least = max(_LEAST_SIZE, _LEAST_SHARE * sizes.sum())
    while len(groups) > 1:
        means = (groups @ products @ groups.T) / (groups @ pairs @ groups.T)
        lengths = np.sqrt(np.maximum(means.diagonal(), 1e-4))
        cosines = means / np.outer(lengths, lengths)
        np.fill_diagonal(cosines, -np.inf)
        first, second = np.unravel_index(cosines.argmax(), cosines.shape)
        if cosines[first, second] < _ALIKE:
            first = (groups @ sizes).argmin()
            if groups[first] @ sizes >= least and len(groups) <= MAX_GROUPS:
                break
            second = cosines[first].argmax()
        groups[first] += groups[second]
        groups = np.delete(groups, second, axis=0)
    return groups[np.argsort(-(groups @ sizes), kind="stable")].argmax(axis=0)
