"""The words of a web or mail address get the tag ADD.

A treebank keeps an address as one token, so no tagger has learned what its pieces are. It would
take the "news" of http://news.example.org for a noun.
"""

import re

import numpy as np

from lsa_search.arrays.ragged import ranges
from lsa_search.text.tags import CODES
from lsa_search.text.tokens import Tokens

_SIGNS = ("/", "@", "www")
_OUTSIDE_ADDRESSES = re.compile(r"[,;()<>\[\]{}\"|`]|[^\x00-\u024f]")


def tag_addresses(tokens: Tokens, tags: np.ndarray) -> None:
    """Change the `tags` of the words, but not the punctuation, within addresses."""
    places = _chunks_with_signs(tokens)
    if not len(places):
        return
    distinct, numbers = np.unique(tokens.ids[places], return_inverse=True)
    forms = [tokens.forms[number] for number in distinct.tolist()]

    def having(form: str) -> np.ndarray:
        return numbers == (forms.index(form) if form in forms else -1)

    # A stretch is what could be one address: it has no white space, bracket or comma inside.
    outside = np.array([bool(_OUTSIDE_ADDRESSES.match(form)) for form in forms])[numbers]
    opens = ~tokens.glued[places] | outside | np.roll(outside, 1)
    opens[0] = True
    stretches = np.cumsum(opens)

    def in_stretch(mask: np.ndarray) -> np.ndarray:
        return (np.bincount(stretches, mask) > 0)[stretches]

    slashes = having("/") & ~opens
    scheme = having(":") & np.roll(slashes, -1) & np.roll(slashes, -2)
    inner_dot = having(".") & ~np.roll(opens, -1)
    host = having("www") | (having("@") & ~opens)
    addresses = in_stretch(scheme) | (in_stretch(host) & in_stretch(inner_dot))
    words = np.array([form[:1].isalnum() for form in forms])[numbers]
    tags[places[addresses & words]] = CODES["ADD"]


def _chunks_with_signs(tokens: Tokens) -> np.ndarray:
    """The tokens of each chunk, which lies between white space, that has one of the _SIGNS."""
    is_sign = np.zeros(len(tokens.ids), bool)
    for sign in filter(tokens.forms.__contains__, _SIGNS):
        is_sign |= tokens.ids == tokens.forms.index(sign)
    signs = np.flatnonzero(is_sign[:-1] & tokens.glued[1:])
    if not len(signs):
        return signs
    edges = np.flatnonzero(np.append(~tokens.glued, True))
    chunks = np.unique(edges.searchsorted(signs, "right") - 1)
    return ranges(edges[chunks], edges[chunks + 1] - edges[chunks])
