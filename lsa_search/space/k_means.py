"""Spherical k-means. Importing scikit-learn's k-means takes longer than any use of this one."""

import numpy as np

_DRAWS = 4
_SAME_PLACE = 1e-3  # 1 less the cosine
_SETTLED = 0.002  # A run ends when no more than this share of the vectors change clusters.


def k_means(
    units: np.ndarray, count: int, *, seed: int, rounds: int, starts: int = 1
) -> np.ndarray:
    """Up to `count` unit centres, (clusters, dimensions), of (vectors, dimensions) unit vectors.

    Of `starts` runs, each of up to `rounds` rounds, the one with the highest cosines is kept.
    """
    random = np.random.default_rng(seed)
    runs = (_settle(units, _spread_out(units, count, random), rounds) for _ in range(starts))
    return max(runs, key=lambda centres: (units @ centres.T).max(axis=1).sum())


def _spread_out(units: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Greedy k-means++: each centre is the best of a few that are drawn far from the others."""
    chosen = [int(random.integers(len(units)))]
    distances = 1 - units @ units[chosen[0]]
    while len(chosen) < count and distances.max() > _SAME_PLACE:
        chances = np.where(distances > _SAME_PLACE, distances, 0).astype(float)
        drawn = random.choice(len(units), _DRAWS, p=chances / chances.sum())
        outcomes = np.minimum(distances, 1 - units[drawn] @ units.T)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(int(drawn[best]))
        distances = outcomes[best]
    return units[chosen]


def _settle(units: np.ndarray, centres: np.ndarray, rounds: int) -> np.ndarray:
    clusters, members = np.full(len(units), -1), np.eye(len(centres), dtype=np.float32)
    for _ in range(rounds):
        clusters, before = (units @ centres.T).argmax(axis=1), clusters
        if np.count_nonzero(clusters != before) <= _SETTLED * len(units):
            break
        sums = members[clusters].T @ units
        centres = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)
    return centres
