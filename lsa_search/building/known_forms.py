"""Remembers what the common forms count as, so that each shard need not stem them again."""

from functools import lru_cache

import numpy as np

from lsa_search.reader.lexicon import Lexicon, keys_of_forms
from lsa_search.settings import Settings
from lsa_search.text.analyzer import Analyzer
from lsa_search.text.words import find_keys

ENOUGH_FORMS = 100_000  # Those that turn up later are rare, and seldom come again.


class KnownForms:
    def __init__(self, settings: Settings) -> None:
        self.analyzer = Analyzer(settings)
        # The forms, their keys in order, and the row of each. Threads replace all three at once.
        self._known = Lexicon.of([], self.analyzer), np.zeros(0, np.uint64), np.zeros(0, np.int64)

    def look_up(self, forms: list[str]) -> tuple[Lexicon, np.ndarray]:
        """An untagged lexicon that has these distinct forms among others, and each one's row."""
        known, keys, row_of_key = self._known
        rows = find_keys(keys, keys_of_forms(forms))
        new = np.flatnonzero(rows < 0)
        rows[rows >= 0] = row_of_key[rows[rows >= 0]]
        rows[new] = len(known) + np.arange(len(new))
        added = Lexicon.of([forms[place] for place in new.tolist()], self.analyzer)
        lexicon = Lexicon.join([known, added])
        if len(known) < ENOUGH_FORMS and len(added) < ENOUGH_FORMS:
            order = np.argsort(lexicon.keys)
            self._known = lexicon, lexicon.keys[order], order
        return lexicon, rows


@lru_cache(1)
def known_forms(settings: Settings) -> KnownForms:
    """The one that this process keeps from shard to shard."""
    return KnownForms(settings)
