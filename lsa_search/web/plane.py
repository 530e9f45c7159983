"""Lays results and their nearest terms out on a plane."""

from typing import Any

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.results import Hit, Results
from lsa_search.search.ranking import POSITIVE
from lsa_search.search.vocabulary import name_terms
from lsa_search.space.space import Space
from lsa_search.text.words import find_keys

MAX_DOCUMENTS = 40
TERMS = 24
_STEPS = 60


def map_of(hits: Results[Hit], contents: IndexReader) -> dict[str, Any]:
    """Points with an x and a y from 0 to 1. Near ones have a high latent cosine."""
    space, corpus, shown = contents.space(hits.space), contents.corpus, hits[:MAX_DOCUMENTS]
    if not shown:
        return {"space": hits.space, "documents": [], "terms": []}
    passages = [corpus.passage_offsets[corpus.row_of_id[hit.id]] + hit.passage for hit in shown]
    units = space.projection.vectors.units(np.array(passages))
    rows = _nearest_terms(units, space)
    points = flatten(np.vstack([units, space.factors.terms.units(rows)])).round(4).tolist()
    names = name_terms(space.factors.keys[rows], contents, hits.space)
    return {
        "space": hits.space,
        "documents": [
            {"id": h.id, "title": h.title, "passage": h.passage, "cosine": h.cosine, "x": x, "y": y}
            for h, (x, y) in zip(shown, points, strict=False)
        ],
        "terms": [
            {"term": name, "x": x, "y": y}
            for name, (x, y) in zip(names, points[len(shown) :], strict=True)
        ],
    }


def _nearest_terms(units: np.ndarray, space: Space) -> np.ndarray:
    """Rows of V S: the passages take turns to choose the nearest term that is left."""
    terms = space.factors.terms
    # By cosine alone the rarest words would win, which name nothing that results have in common.
    weights = terms.lengths**0.12 * (find_keys(space.counts.keys, space.factors.keys) >= 0)
    scores = terms.cosines(units) * weights
    rows = []
    for turn in range(TERMS if scores.size else 0):
        own = scores[turn % len(units)]
        if own[row := own.argmax()] > POSITIVE:
            rows.append(row)
            scores[:, row] = 0
    return np.array(rows, np.int64)


def flatten(vectors: np.ndarray) -> np.ndarray:
    """Points (n, 2) whose distances are like those of `vectors`, scaled to the unit square.

    Principal components pile up all that they leave out, so stress majorisation follows them.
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
