"""The merge step: joins shards into one corpus. Text and tokens go straight to the draft."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

from lsa_search.building.shards import Shard
from lsa_search.corpus.columns import Strings
from lsa_search.corpus.corpus import Documents, Passages
from lsa_search.corpus.growing import GrowingLexicon
from lsa_search.corpus.texts import Blocks
from lsa_search.settings import SpaceName
from lsa_search.sources.listing import Skipped
from lsa_search.space.counts import Counts
from lsa_search.store.tables import flatten
from lsa_search.store.writing import Draft


class Merger:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._documents: list[Documents] = []
        self._passages: list[Passages] = []
        self._blocks: list[Blocks] = []
        self._counts: dict[SpaceName, list[Counts]] = defaultdict(list)
        self._lexicon = GrowingLexicon()
        self.skipped: list[Skipped] = []
        self.documents = self.passages = 0

    def add(self, shard: Shard) -> None:
        corpus = shard.corpus
        self._draft.append("tokens", self._lexicon.add(corpus.lexicon, corpus.tokens))
        self._draft.append("text", corpus.texts.data)
        self._blocks.append(corpus.texts.blocks)
        self._documents.append(corpus.documents)
        self._passages.append(corpus.passages)
        for name, counts in shard.counts.items():
            self._counts[name].append(counts)
        self.skipped += shard.skipped
        self.documents += len(corpus.documents)
        self.passages += len(corpus.passages)

    @property
    def has_terms(self) -> bool:
        spaces = self._counts.values()
        return bool(spaces) and all(any(len(part.keys) for part in parts) for parts in spaces)

    def finish_corpus(self) -> None:
        documents = Documents.join(self._documents)
        ids = _distinct(documents.ids)
        self._draft.put("documents", flatten(replace(documents, ids=ids)))
        self._draft.put("passages", flatten(Passages.join(self._passages)))
        self._draft.put("blocks", flatten(Blocks.join(self._blocks)))
        self._draft.put("lexicon", flatten(self._lexicon.whole()))
        self._documents.clear()
        self._lexicon = GrowingLexicon()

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
