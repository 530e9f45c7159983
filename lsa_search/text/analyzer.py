"""`Analyzer`: what a token counts as. Documents, queries and the studies all ask this one."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lsa_search.settings import Settings
from lsa_search.text.stems import stems_of
from lsa_search.text.tags import codes_of
from lsa_search.text.words import MAX_WORD_LENGTH, fold, keys_of

# The roles of a token. The untagged matrix counts the first two, and the tagged one the first.
CONTENT = 0
GRAMMATICAL = 1  # a use that the stop list names with its tag: can_md
CAPITALS = 2  # a stop word in capitals, which may be a name or a keyword: IT, WHO, BY
STOP = 3
PUNCTUATION = 4

_CJK = "\u3040-\u30ff\u3400-\u4dbf\uac00-\ud7af\u0e00-\u0e7f"  # kana, hangul and Thai
_SEAM = re.compile(
    rf"""
      [_'’]++
    | (?<=[a-z])(?=[A-Z]) | (?<=[A-Z])(?=[A-Z][a-z]{{2}})  # fetchInvoice, HTTPServer
    | (?<=[A-Za-z]{{3}})(?=\d) | (?<=\d)(?=[A-Za-z]{{3}}) | (?<=[A-Za-z])(?=\d++\.\d)  # v2.7
    | (?<=[{_CJK}])(?=[A-Za-z\d]) | (?<=[A-Za-z\d])(?=[{_CJK}])
    """,
    re.VERBOSE,
)


def _stem_of_mark(mark: str) -> str:
    return ascii(mark[:MAX_WORD_LENGTH])


SENTENCE_ENDS = tuple(keys_of(map(_stem_of_mark, ".!?")))  # the keys of their stems


class Analysis(NamedTuple):
    """One entry for each form."""

    spellings: list[str]  # without case or accents; "" for punctuation
    stems: list[str]  # A stop word's is its spelling, and a punctuation mark's is the mark.
    roles: list[int]  # never GRAMMATICAL, which takes a tag


class Analyzer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.stop_list = frozenset(fold(settings.stop_words))

    def analyze(self, forms: Sequence[str]) -> Analysis:
        """The spelling, the stem and the role of tokens as they are written."""
        spellings, stop_list = fold(forms), self.stop_list
        stems = stems_of(spellings) if self._settings.stem else spellings.copy()
        roles = [CONTENT] * len(forms)
        for place, spelling in enumerate(spellings):
            if not spelling:
                stems[place], roles[place] = _stem_of_mark(forms[place]), PUNCTUATION
            elif spelling in stop_list:
                capitals = forms[place].isupper() and len(spelling) > 1 and spelling.isalpha()
                stems[place], roles[place] = spelling, CAPITALS if capitals else STOP
        return Analysis(spellings, stems, roles)

    def terms(self, forms: Sequence[str]) -> np.ndarray:
        """The untagged key of each form, or 0 where it is a stop word or punctuation."""
        _, stems, roles = self.analyze(forms)
        return keys_of(stems) * (np.array(roles, np.uint8) == CONTENT)

    @cached_property
    def grammatical_keys(self) -> np.ndarray:
        """The spellings' keys, with their tags, of the stop list's entries such as can_md."""
        entries = (entry.rpartition("_") for entry in self.stop_list)
        uses = [(word, code) for word, _, tag in entries if word for code in codes_of(tag) or ()]
        return keys_of([word for word, _ in uses]) | np.array([c for _, c in uses], np.uint64)


def parts_of(form: str) -> list[str]:
    """The words within a compound: max_size, fetchInvoice, d'Azur. A simple word has none."""
    if len(form) > MAX_WORD_LENGTH or (form.isalpha() and form.isascii() and form[1:].islower()):
        return []
    parts = _SEAM.split(form)
    return [part for part in parts if len(part) > 1] if len(parts) > 1 and parts[0] else []


def capitals_key(stem: str) -> str:
    """What a stop word in capitals is indexed as. No stem has capitals, so it is like none."""
    return stem.upper()
