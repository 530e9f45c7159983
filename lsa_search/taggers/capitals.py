"""Text in all capitals is lower-cased before tagging: otherwise every word looks like a name."""

from dataclasses import replace

import numpy as np

from lsa_search.text.tokens import Tokens

# Inside ordinary text, a stretch needs this many capital words that directly follow another.
# A list of acronyms has commas between them, and stays as it is.
LONG_STRETCH = 3


def lower_capitals(tokens: Tokens) -> Tokens:
    """Lower-case each long stretch of capitals, and each whole run of two or more such words."""
    forms, ids, runs = tokens.forms, tokens.ids, tokens.runs
    capital = np.frombuffer(bytes(map(str.isupper, forms)), bool)
    places = np.flatnonzero(capital.take(ids))
    if len(places) < 2:
        return tokens

    # A stretch has no small letter, and lies within one run.
    small = np.frombuffer(bytes(map(str.__ne__, forms, map(str.upper, forms))), bool)
    smalls_before = np.zeros(len(ids) + 1, np.int32)
    np.cumsum(small.take(ids), out=smalls_before[1:])
    run = np.searchsorted(runs, places, "right") - 1
    stretch = smalls_before[places] + run
    stretch = np.cumsum(np.diff(stretch, prepend=stretch[0]) > 0)

    follows = (np.diff(places, prepend=-2) == 1) & (np.diff(stretch, prepend=-1) == 0)
    long = np.bincount(stretch, follows) >= LONG_STRETCH
    whole_run = smalls_before[runs[run]] == smalls_before[runs[run + 1]]
    places = places[long[stretch] | (whole_run & (np.bincount(stretch) > 1)[stretch])]
    if not len(places):
        return tokens

    # Taggers treat equal forms alike, so the new forms may repeat old ones.
    changed, numbers = np.unique(ids[places], return_inverse=True)
    ids = ids.copy()
    ids[places] = len(forms) + numbers
    return replace(tokens, forms=forms + [forms[n].lower() for n in changed.tolist()], ids=ids)
