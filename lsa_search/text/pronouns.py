"""A rule over tags that finds the noun that a third-person pronoun stands for."""

import numpy as np

from lsa_search.text.tags import CLASSES, CODES
from lsa_search.text.words import WORD_MASK, keys_of, tags_of

REACH = 40  # tokens

_AGREEMENT = {
    ("he", "him", "his", "himself", "she", "her", "hers", "herself"): ("NNP",),
    ("it", "its", "itself"): ("NN", "NNP"),
    ("they", "them", "their", "theirs", "themselves"): ("NNS", "NNPS"),
}
_VERBS = [CODES[tag] for tag in (*CLASSES["verb"], "MD")]


def antecedents(keys: np.ndarray, passages: np.ndarray) -> np.ndarray:
    """For each token, the position of the token that it counts as.

    A pronoun counts as the nearest subject before it (a noun that a verb follows directly) that
    agrees with it, within REACH tokens in its passage. `keys` are the tokens' spellings and tags.
    """
    positions = np.arange(len(keys))
    tags, words = tags_of(keys), keys & WORD_MASK
    before_verb = np.append(np.isin(tags[1:], _VERBS), False)
    for pronouns, nouns in _AGREEMENT.items():
        subjects = np.flatnonzero(np.isin(tags, [CODES[tag] for tag in nouns]) & before_verb)
        found = np.flatnonzero(np.isin(words, keys_of(pronouns)))
        nearest = subjects.searchsorted(found) - 1
        found, nearest = found[nearest >= 0], subjects[nearest[nearest >= 0]]
        near = (found - nearest <= REACH) & (passages[found] == passages[nearest])
        positions[found[near]] = nearest[near]
    return positions
