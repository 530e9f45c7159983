"""The networks' inputs. A feature picks one row of its own table for each token in question."""

from typing import NamedTuple

import numpy as np

from lsa_search.taggers.builtin.lexicon import CASELESS, CASES, LOWER, PROFILES
from lsa_search.taggers.builtin.spelling import SHAPES, mix
from lsa_search.taggers.builtin.stream import REACH, STYLES, Stream
from lsa_search.text.tags import CLASSES, CODES

_TAGS = CODES["#"] + 1  # tags that are added to the set later must not move the tables
# The nearest of these tells whether a clause has its verb yet. Padding (code 0) ends the search.
_LANDMARKS = (*CLASSES["verb"], "MD", "TO", "WDT", "WP", "WRB", ".", "")
_IS_LANDMARK = np.isin(np.arange(_TAGS), [CODES[tag] for tag in _LANDMARKS])


class Feature(NamedTuple):
    rows: np.ndarray  # (tokens,)
    size: int  # of the table


def quick_features(stream: Stream, places: np.ndarray) -> list[Feature]:
    """The token and two neighbours on each side."""
    ids = stream.ids.take(places)
    spelling = stream.forms.spelling
    writing = stream.case.take(places) * STYLES + stream.style.take(places)
    around = _Window(places)
    return [
        Feature(writing * np.intp(SHAPES) + spelling.shape.take(ids), CASES * STYLES * SHAPES),
        *(Feature(around(stream.profiles, step), PROFILES) for step in (-2, -1, 0, 1, 2)),
        *(
            _word(around(stream.ranks, step), size)
            for step, size in {-2: 500, -1: 2000, 0: 6000, 1: 2000, 2: 300}.items()
        ),
    ]


def careful_features(stream: Stream, tags: np.ndarray, places: np.ndarray) -> list[Feature]:
    """The same, then spelling, word pairs, and the tags that the quick pass gave to other tokens.

    The token's own tag is left out: the network would trust it, and mend less.
    """
    ids = stream.ids.take(places)
    spelling = stream.forms.spelling[ids]
    profiles = stream.forms.profiles.take(ids, axis=0)
    around = _Window(places)
    before, word, after = (around(stream.ranks, step).astype(np.uint64) for step in (-1, 0, 1))
    near = {step: around(tags, step).astype(np.uint16) for step in (-3, -2, -1, 1, 2, 3)}
    capitals = stream.style.take(places)
    for step in range(-2, 3):
        capitals = capitals << 1 | (around(stream.case, step) % CASELESS != LOWER)

    landmarks = np.flatnonzero(_IS_LANDMARK.take(tags))
    following = np.searchsorted(landmarks, places)
    last = landmarks[following - 1]
    upcoming = landmarks[following + (landmarks[following] == places)]
    return [
        *quick_features(stream, places),
        Feature(profiles[:, LOWER], PROFILES),
        Feature(profiles[:, CASELESS], PROFILES),
        Feature(spelling.ending(2, 9), 1 << 9),
        Feature(spelling.ending(4, 11), 1 << 11),
        Feature(spelling.prefix(3, 10), 1 << 10),
        Feature(mix(before << 16 | word, 12), 1 << 12),
        Feature(mix(word << 16 | after, 12), 1 << 12),
        Feature(capitals, STYLES << 5),
        *(Feature(near[step], _TAGS) for step in (-3, -2, 2, 3)),
        *(Feature(near[a] * _TAGS + near[b], _TAGS**2) for a, b in ((-2, -1), (-1, 1), (1, 2))),
        _word(stream.ranks[last], 1000),
        _landmark(tags[last], places - last),
        _landmark(tags[upcoming], upcoming - places),
        Feature(_closes_quotation(stream, places), 2),
    ]


class _Window:
    """Reads an array at a fixed distance from the places, without new index arithmetic."""

    def __init__(self, places: np.ndarray) -> None:
        self.origins = places - REACH

    def __call__(self, values: np.ndarray, step: int) -> np.ndarray:
        return values[REACH + step :].take(self.origins)


def _word(ranks: np.ndarray, size: int) -> Feature:
    """The commonest words have a row each, and the rest share the last."""
    return Feature(np.minimum(ranks, size - 1), size)


def _landmark(tags: np.ndarray, distances: np.ndarray) -> Feature:
    return Feature(np.minimum(distances // 2, 3) * _TAGS + tags, 4 * _TAGS)


def _closes_quotation(stream: Stream, places: np.ndarray) -> np.ndarray:
    """1 for a quotation mark that follows an odd number of others in its run."""
    quotes = np.flatnonzero((stream.forms.spelling.head == ord('"')).take(stream.ids))
    run_starts = stream.starts[np.searchsorted(stream.starts, quotes, "right") - 1]
    closes = np.zeros(len(stream.ids), np.uint8)
    closes[quotes] = (np.arange(len(quotes)) - np.searchsorted(quotes, run_starts)) % 2
    return closes.take(places)
