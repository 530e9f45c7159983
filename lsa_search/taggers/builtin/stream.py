"""Running text as the networks read it: padded between runs, and looked up in the lexicon."""

from dataclasses import dataclass

import numpy as np

from lsa_search.taggers.builtin import lexicon as cases
from lsa_search.taggers.builtin.lexicon import BOUNDARY, CASES, Lexicon
from lsa_search.taggers.builtin.spelling import CAPITAL, FIRST_CAPITAL, SMALL, Spelling
from lsa_search.taggers.padding import pad_runs

REACH = 3  # no feature looks further, so this much padding keeps runs apart

# How a run uses capitals.
NO_CAPITALS, SLOPPY, ORDINARY, HEADLINE = range(4)
STYLES = 4

_OPENS_SENTENCE = np.isin(np.arange(256), list(b'.!?:"'))


@dataclass(frozen=True)
class Forms:
    """One value per form in each array. The last form is the padding."""

    spelling: Spelling
    case: np.ndarray  # LOWER, TITLE or UPPER
    opens: np.ndarray  # bool: a sentence may start after it
    ranks: np.ndarray
    profiles: np.ndarray  # (forms, CASES)

    @classmethod
    def of(cls, forms: list[str], lexicon: Lexicon) -> "Forms":
        spelling = Spelling.of([*forms, "."])
        shape = spelling.shape
        case = np.where(shape & (CAPITAL | FIRST_CAPITAL), cases.TITLE, cases.LOWER)
        case[shape & (CAPITAL | SMALL) == CAPITAL] = cases.UPPER
        opens = _OPENS_SENTENCE[spelling.tail >> 56] & (shape < SMALL)
        entries = lexicon.entries(spelling)
        ranks, profiles = lexicon.ranks[entries], lexicon.profiles.take(entries, axis=0)
        ranks[-1] = profiles[-1] = BOUNDARY
        return cls(spelling, case.astype(np.uint8), opens, ranks, profiles)


@dataclass(frozen=True)
class Stream:
    """A place holds a token or padding. Arrays have one value per place, unless stated."""

    forms: Forms
    starts: np.ndarray  # (runs,): each run's first place
    is_token: np.ndarray
    ids: np.ndarray
    style: np.ndarray
    case: np.ndarray
    ranks: np.ndarray
    profiles: np.ndarray

    @classmethod
    def of(cls, forms: Forms, token_ids: np.ndarray, run_sizes: np.ndarray) -> "Stream":
        ids, is_token = pad_runs(token_ids, run_sizes, width=REACH, filler=len(forms.case) - 1)

        case = forms.case.take(ids)
        starts = np.cumsum(run_sizes + REACH) - run_sizes
        capitals = np.flatnonzero(case != cases.LOWER)
        counts = np.diff(np.searchsorted(capitals, starts), append=len(capitals))
        styles = np.full(len(run_sizes), ORDINARY, np.uint8)
        styles[forms.spelling.shape[ids[starts]] & (SMALL | FIRST_CAPITAL) == SMALL] = SLOPPY
        styles[(counts > 1) & (2 * counts > run_sizes)] = HEADLINE
        styles[counts == 0] = NO_CAPITALS
        style = np.repeat(np.insert(styles, 0, ORDINARY), np.insert(run_sizes + REACH, 0, REACH))

        initial = capitals[forms.opens[ids[capitals - 1]] & (case[capitals] == cases.TITLE)]
        case[initial] = cases.INITIAL
        case[style == NO_CAPITALS] = cases.CASELESS
        profiles = forms.profiles.take(ids * CASES + case)
        return cls(forms, starts, is_token, ids, style, case, forms.ranks.take(ids), profiles)
