"""The networks' inputs. A feature picks one row of its own table for each token in question."""

from typing import NamedTuple

import numpy as np

from lsa_search.taggers.builtin.lexicon import CASELESS, CASES, LOWER, PROFILES
from lsa_search.taggers.builtin.spelling import SHAPES, mix
from lsa_search.taggers.builtin.stream import REACH, STYLES, Stream
from lsa_search.text.tags import CLASSES, CODES, TAG_BITS

_TAG_ROWS = 1 << TAG_BITS
# The nearest of these tells whether a clause has its verb yet. Padding (code 0) ends the search.
_LANDMARKS = (*CLASSES["verb"], "MD", "TO", "WDT", "WP", "WRB", ".", "")
_IS_LANDMARK = np.isin(np.arange(_TAG_ROWS), [CODES[tag] for tag in _LANDMARKS])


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
    """The same, then spelling, word pairs, and the tags that the quick pass gave further out."""
    ids = stream.ids.take(places)
    spelling = stream.forms.spelling[ids]
    profiles = stream.forms.profiles.take(ids, axis=0)
    around = _Window(places)
    before, word, after = (around(stream.ranks, step).astype(np.uint64) for step in (-1, 0, 1))

    landmarks = np.flatnonzero(_IS_LANDMARK.take(tags))
    following = np.searchsorted(landmarks, places)
    last, second_last = landmarks[following - 1], landmarks[following - 2]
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
        *(_word(around(stream.ranks, step), 200) for step in (-3, 3)),
        *(Feature(around(tags, step), _TAG_ROWS) for step in range(-REACH, REACH + 1) if step != 0),
        _word(stream.ranks[last], 1000),
        _landmark(tags[last], places - last),
        _landmark(tags[upcoming], upcoming - places),
        Feature(tags[second_last], _TAG_ROWS),
        Feature(_in_quotes(stream, landmarks[tags[landmarks] == 0], places), 2),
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
    return Feature(np.minimum(distances // 2, 3) * _TAG_ROWS + tags, 4 * _TAG_ROWS)


def _in_quotes(stream: Stream, padding: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Whether an odd number of quotation marks stands before each place in its run."""
    quotes = np.flatnonzero((stream.forms.spelling.head == ord('"')).take(stream.ids))
    starts = padding[np.searchsorted(padding, places) - 1]
    return (np.searchsorted(quotes, places) - np.searchsorted(quotes, starts)) % 2
