"""The merge step: joins shards into one corpus. Text and tokens go straight to the draft."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np

from lsa_search.building.shards import Shard
from lsa_search.corpus.columns import Strings
from lsa_search.corpus.corpus import Documents, Passages, renumber
from lsa_search.corpus.lexicon import Lexicon
from lsa_search.corpus.texts import Blocks
from lsa_search.settings import SpaceName
from lsa_search.sources.listing import Skipped
from lsa_search.space.counts import Counts
from lsa_search.store.tables import flatten
from lsa_search.store.writing import Draft
from lsa_search.text.words import find_keys


class Merger:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._documents: list[Documents] = []
        self._passages: list[Passages] = []
        self._blocks: list[Blocks] = []
        self._counts: dict[SpaceName, list[Counts]] = defaultdict(list)
        self._lexicons: list[Lexicon] = []  # the uses that each shard was the first to have
        self._keys = np.zeros(0, np.uint64)  # of all uses so far, sorted
        self._rows = np.zeros(0, np.int32)  # the row of each of `_keys`
        self._totals = np.zeros(0, np.int64)  # the tokens of each row
        self.skipped: list[Skipped] = []
        self.documents = self.passages = 0

    def add(self, shard: Shard) -> None:
        corpus = shard.corpus
        first = not len(self._keys)
        rows = self._add_uses(corpus.lexicon)
        self._draft.append("tokens", corpus.tokens if first else renumber(corpus.tokens, rows))
        self._draft.append("text", corpus.texts.data)
        self._blocks.append(corpus.texts.blocks)
        self._documents.append(corpus.documents)
        self._passages.append(corpus.passages)
        for name, counts in shard.counts.items():
            self._counts[name].append(counts)
        self.skipped += shard.skipped
        self.documents += len(corpus.documents)
        self.passages += len(corpus.passages)

    def _add_uses(self, lexicon: Lexicon) -> np.ndarray:
        """Give each use of a shard its row in the whole lexicon. Rows never move."""
        places = find_keys(self._keys, lexicon.keys)
        new = places < 0
        rows = np.cumsum(new, dtype=np.int32) + np.int32(len(self._keys) - 1)
        rows[~new] = self._rows[places[~new]]
        order = np.flatnonzero(new)[np.argsort(lexicon.keys[new])]
        slots = self._keys.searchsorted(lexicon.keys[order])
        self._keys = np.insert(self._keys, slots, lexicon.keys[order])
        self._rows = np.insert(self._rows, slots, rows[order])
        self._totals = np.append(self._totals, np.zeros(len(order), np.int64))
        self._totals[rows] += lexicon.counts
        self._lexicons.append(lexicon.select(new))
        return rows

    @property
    def has_terms(self) -> bool:
        spaces = self._counts.values()
        return bool(spaces) and all(any(len(part.keys) for part in parts) for parts in spaces)

    def finish_corpus(self) -> None:
        documents = Documents.join(self._documents)
        ids = _distinct(documents.ids)
        lexicon = replace(Lexicon.join(self._lexicons), counts=self._totals)
        self._draft.put("documents", flatten(replace(documents, ids=ids)))
        self._draft.put("passages", flatten(Passages.join(self._passages)))
        self._draft.put("blocks", flatten(Blocks.join(self._blocks)))
        self._draft.put("lexicon", flatten(lexicon))
        self._documents.clear()
        self._lexicons.clear()

    def finish_counts(self, space: SpaceName) -> Counts:
        counts = Counts.join(self._counts.pop(space))
        self._draft.put(f"{space}.counts", flatten(counts))
        return counts


def _distinct(column: Strings) -> Strings:
    """The same ids, but the second "a" becomes "a#2"."""
    ids = column.tolist()
    taken = set(ids)
    if len(taken) == len(ids):
        return column
    numbers: dict[str, count[int]] = {}
    for row, name in enumerate(ids):
        if name in numbers:
            ids[row] = next(f"{name}#{n}" for n in numbers[name] if f"{name}#{n}" not in taken)
        else:
            numbers[name] = count(2)
    return Strings.of(ids)
