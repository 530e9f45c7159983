"""Counts the stems of training texts, and chooses those that get a vector."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lsa_search.stop_words import STOP_WORDS
from lsa_search.text.stems import stems_of
from lsa_search.text.tokens import tokenize
from lsa_search.text.words import fold

NAME_WEIGHT = 0.1  # of a capitalised use, against one in lower case
NUMBERS = {*range(101), *range(1900, 2041)}
LONG_STEM = 7  # letters
SPELLINGS = 3  # The teacher is asked about this many of a stem's spellings.
LEAST_SPELLING_SHARE = 0.15


@dataclass(frozen=True)
class Vocabulary:
    stems: list[str]  # the most useful first
    spellings: list[dict[str, float]]  # each stem's usual ones and their shares, commonest first


def spelling_uses(texts: list[str]) -> Counter[str]:
    """How often the texts use each word that may get a vector."""
    tokens = tokenize(texts)
    uses: Counter[str] = Counter()
    counts = np.bincount(tokens.ids).tolist()
    for form, spelling, count in zip(tokens.forms, fold(tokens.forms), counts, strict=True):
        if _may_have_vector(spelling):
            uses[spelling] += count * (NAME_WEIGHT if form.istitle() else 1)
    return uses


def _may_have_vector(spelling: str) -> bool:
    if spelling.isdecimal():
        return int(spelling) in NUMBERS
    is_word = spelling.isascii() and spelling.rstrip("+#").isalnum()
    return is_word and spelling not in STOP_WORDS


def choose_vocabulary(sources: list[Counter[str]], size: int) -> Vocabulary:
    """The `size` most useful stems, given each source's `spelling_uses`.

    A stem scores the root of its uses in each source, so one that several sources know beats the
    jargon of one. Long words get a bonus: rare short ones are mostly abbreviations.
    """
    families: dict[str, Counter[str]] = defaultdict(Counter)
    scores: Counter[str] = Counter()
    for uses in sources:
        stem_uses: Counter[str] = Counter()
        for spelling, stem in zip(uses, stems_of(list(uses)), strict=True):
            families[stem][spelling] += uses[spelling]
            stem_uses[stem] += uses[spelling]
        for stem, count in stem_uses.items():
            scores[stem] += (count * min(len(stem), LONG_STEM)) ** 0.5
    stems = sorted(scores, key=lambda stem: (-scores[stem], stem))[:size]
    return Vocabulary(stems, [_usual_spellings(families[stem]) for stem in stems])


def _usual_spellings(uses: Counter[str]) -> dict[str, float]:
    commonest = uses.most_common(SPELLINGS)
    usual = {word: n for word, n in commonest if n >= LEAST_SPELLING_SHARE * commonest[0][1]}
    return {word: n / sum(usual.values()) for word, n in usual.items()}


def count_stems(texts: list[str], stems: list[str]) -> csr_array:
    """(texts, stems) float32: how often each text has each stem, outside its stop words."""
    tokens = tokenize(texts)
    spellings, column_of = fold(tokens.forms), {stem: n for n, stem in enumerate(stems)}
    form_columns = np.array([column_of.get(stem, -1) for stem in stems_of(spellings)])
    form_columns[np.isin(spellings, STOP_WORDS)] = -1
    columns = form_columns[tokens.ids]
    rows = np.repeat(np.arange(len(texts)), np.diff(tokens.runs))
    known = columns >= 0
    ones = np.ones(known.sum(), np.float32)
    return csr_array((ones, (rows[known], columns[known])), shape=(len(texts), len(stems)))
