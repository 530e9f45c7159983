"""Finds the tokens of titles and headings, and tags them by how their document uses the words."""

from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import first_of_each, ranges
from lsa_search.text.tags import CLASSES, CODES, TAG_BITS, TAG_MASK
from lsa_search.text.words import find_keys

_IS_NAME = np.isin(np.arange(TAG_MASK + 1), [CODES[tag] for tag in CLASSES["propn"]])


class Headings(NamedTuple):
    """Stretches of passages, in chunks, which are what lies between white space."""

    passages: np.ndarray  # ascending
    starts: np.ndarray  # the chunks of its passage before it
    sizes: np.ndarray

    def within(self, some: slice) -> "Headings":
        """Those of some passages, which are numbered from 0 again."""
        rows = slice(*self.passages.searchsorted([some.start, some.stop]))
        return Headings(self.passages[rows] - some.start, self.starts[rows], self.sizes[rows])

    def token_spans(self, glued: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each one's first token and its end, given the passages' `offsets` among the tokens."""
        chunks = np.append(np.flatnonzero(~glued), len(glued))
        firsts = chunks.searchsorted(offsets[self.passages]) + self.starts
        ends = offsets[self.passages + 1]
        return (
            np.minimum(chunks.take(firsts, mode="clip"), ends),
            np.minimum(chunks.take(firsts + self.sizes, mode="clip"), ends),
        )


def tokens_between(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return ranges(starts, ends - starts)


def retag_names(
    ids: np.ndarray, tags: np.ndarray, spellings: np.ndarray, places: np.ndarray, ends: np.ndarray
) -> None:
    """A heading's capitals are no evidence of a name, but the text under it is.

    Each name among the tokens at `places` takes the tag that its spelling most often has in the
    rest of its document, if that is no name. Token i has the spelling whose hash is
    spellings[ids[i]], and document i ends at the token ends[i].
    """
    names = places[_IS_NAME[tags[places]]]
    if not len(names):
        return
    doubtful = np.unique(spellings[ids[names]])
    word_of_form = find_keys(doubtful, spellings)

    def word_in_document(positions: np.ndarray) -> np.ndarray:
        return ends.searchsorted(positions, "right") * len(doubtful) + word_of_form[ids[positions]]

    asked = word_in_document(names)
    is_evidence = (word_of_form >= 0).take(ids)
    is_evidence[places] = False
    evidence = np.flatnonzero(is_evidence)
    words = word_in_document(evidence)
    wanted = find_keys(np.sort(asked), words) >= 0
    uses, counts = np.unique(words[wanted] << TAG_BITS | tags[evidence[wanted]], return_counts=True)
    if not len(uses):
        return
    uses = uses[np.lexsort((_IS_NAME[uses & TAG_MASK], -counts, uses >> TAG_BITS))]
    commonest = uses[first_of_each(uses >> TAG_BITS)]
    found = commonest.take((commonest >> TAG_BITS).searchsorted(asked), mode="clip")
    common = (found >> TAG_BITS == asked) & ~_IS_NAME[found & TAG_MASK]
    tags[names[common]] = found[common] & TAG_MASK
