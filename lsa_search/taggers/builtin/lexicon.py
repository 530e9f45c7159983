"""What is known of a word before its neighbours are read.

A profile is one of a few hundred typical mixtures of tags, such as "mostly NN, sometimes VB".
A word has a profile for each way of writing it. A new word has those of its longest known ending.
"""

from dataclasses import dataclass

import numpy as np

from lsa_search.taggers.builtin.spelling import Spelling
from lsa_search.text.words import find_keys

# Ways of writing a word. INITIAL is a capital that starts a sentence; CASELESS is any word in a
# run without capitals, where a small letter is no evidence against a name.
LOWER, TITLE, UPPER, INITIAL, CASELESS = range(5)
CASES = 5

PROFILES = 768
BOUNDARY = 0  # the profile and the rank of the padding between runs
RARE = 65535  # the rank of an ending
OPEN = 255  # in place of a tag: the profiles leave a choice
ENDING_SIZES = (5, 4, 3, 2, 1, 0)


@dataclass(frozen=True)
class Lexicon:
    keys: np.ndarray  # (entries,) uint32, ascending: words and endings
    ranks: np.ndarray  # (entries,) uint16: 1 is the commonest word
    profiles: np.ndarray  # (entries, CASES) uint16
    settled: np.ndarray  # (PROFILES, PROFILES) uint8: the only tag of [previous, own], or OPEN

    def entries(self, spelling: Spelling) -> np.ndarray:
        """Each form's entry. There is one for the empty ending of every shape."""
        entries = find_keys(self.keys, spelling.key)
        for size in ENDING_SIZES:
            if not len(missing := np.flatnonzero(entries < 0)):
                break
            entries[missing] = find_keys(self.keys, spelling[missing].ending(size))
        return entries

    def settle(self, profiles: np.ndarray) -> np.ndarray:
        """The tag of each place in running text, or OPEN."""
        pairs = np.multiply(np.roll(profiles, 1), PROFILES, dtype=np.intp)
        pairs += profiles
        return self.settled.take(pairs)
