"""Lays results and their nearest terms out on a plane."""

from typing import NamedTuple

import numpy as np

from lsa_search.index import Index
from lsa_search.results import Hit, Results
from lsa_search.space.space import Space

MAX_DOCUMENTS = 40
TERMS = 24
_STEPS = 60  # of stress majorisation
_MIN_SCORE = 0.05  # of a term that is shown
_LENGTH_POWER = 0.12  # Favours common terms a little. By cosine alone, the rarest would win.

Point = list[float]  # an x and a y from 0 to 1


class Plane(NamedTuple):
    documents: list[tuple[Hit, Point]]
    terms: list[tuple[str, Point]]


def plane_of(index: Index, hits: Results[Hit]) -> Plane:
    """The first of an `index`'s `hits`, and terms near them. Near points have a high cosine."""
    reader, shown = index.reader, hits[:MAX_DOCUMENTS]
    if not shown:
        return Plane([], [])
    space, corpus = reader.space(hits.space), reader.corpus
    passages = [corpus.passage_of(reader.row_of_id[hit.id], hit.passage) for hit in shown]
    units = space.projection.vectors.units(np.array(passages))
    rows = _nearest_terms(units[:TERMS], space)
    points = flatten(np.vstack([units, space.factors.terms.units(rows)])).round(4).tolist()
    names = reader.vocabulary.name_terms(space.factors.keys[rows], hits.space)
    return Plane(
        list(zip(shown, points, strict=False)), list(zip(names, points[len(shown) :], strict=True))
    )


def _nearest_terms(units: np.ndarray, space: Space) -> np.ndarray:
    """Rows of V S: the passages take turns to choose the nearest term that is left."""
    terms = space.factors.terms
    scores = np.stack([terms.cosines(unit) for unit in units]) * terms.lengths**_LENGTH_POWER
    rows = []
    for turn in range(TERMS if scores.size else 0):
        own = scores[turn % len(units)]
        if own[row := own.argmax()] > _MIN_SCORE:
            rows.append(row)
            scores[:, row] = 0
    return np.array(rows, np.int64)


def flatten(vectors: np.ndarray) -> np.ndarray:
    """Points (n, 2) whose distances are like those of `vectors`, scaled to the unit square.

    They start as the first two principal components. Those put vectors that differ only in later
    components on one spot, so stress majorisation (SMACOF) refines them.
    """
    wanted = _distances(vectors) ** 2  # For unit vectors: twice (1 - cosine).
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = np.pad(left * sizes, ((0, 0), (0, 2)))[:, :2]
    for _ in range(_STEPS):
        ratios = wanted / np.maximum(_distances(points), 1e-4)
        points = (ratios.sum(axis=1)[:, None] * points - ratios @ points) / len(points)
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    return (0.5 + (points - middle) / np.maximum(np.ptp(points, axis=0), 1e-3)).astype(float)


def _distances(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points[:, None] - points, axis=2)
