"""The merge step: joins shards into one corpus. Text and tokens go straight to the draft."""

from collections import defaultdict
from itertools import count

from lsa_search.arrays.columns import Strings
from lsa_search.building.growing import GrowingLexicon
from lsa_search.building.shards import Shard
from lsa_search.reader.corpus import Documents, Passages, Sections
from lsa_search.reader.fields import Fields
from lsa_search.reader.lexicon import StemIndex
from lsa_search.reader.relations import Relations
from lsa_search.reader.texts import Blocks
from lsa_search.sources.listing import Skipped
from lsa_search.space.counts import Counts
from lsa_search.store.tables import flatten
from lsa_search.store.writing import Draft


class Merger:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._documents: list[Documents] = []
        self._fields: list[Fields] = []
        self._sections: list[Sections] = []
        self._passages: list[Passages] = []
        self._blocks: list[Blocks] = []
        self._counts: dict[str, list[Counts]] = defaultdict(list)
        self._lexicon = GrowingLexicon()
        self.skipped: list[Skipped] = []
        self.documents = self.passages = 0

    def add(self, shard: Shard) -> None:
        corpus = shard.corpus
        self._draft.append("tokens", self._lexicon.add(corpus.lexicon, corpus.tokens))
        self._draft.append("text", corpus.texts.data)
        self._blocks.append(corpus.texts.blocks)
        self._documents.append(corpus.documents)
        self._fields.append(corpus.fields)
        self._sections.append(corpus.sections)
        self._passages.append(corpus.passages)
        for name, counts in shard.counts.items():
            self._counts[name].append(counts)
        self.skipped += shard.skipped
        self.documents += len(corpus.documents)
        self.passages += len(corpus.passages)

    @property
    def has_terms(self) -> bool:
        spaces = [parts for name, parts in self._counts.items() if name.endswith(".counts")]
        return bool(spaces) and all(any(len(part.keys) for part in parts) for parts in spaces)

    def finish_corpus(self) -> None:
        """Store every table but the counts of the spaces."""
        documents, fields = Documents.join(self._documents), Fields.join(self._fields)
        fields["id"] = _distinct(fields["id"].tolist())
        lexicon = self._lexicon.whole()
        tables = {
            "documents": documents,
            "relations": Relations.of(documents.fingerprints, fields["thread"].tolist()),
            "passages": Passages.join(self._passages),
            "sections": Sections.join(self._sections),
            "blocks": Blocks.join(self._blocks),
            "lexicon": lexicon,
            "stems": StemIndex.of(lexicon),
        }
        for name, table in tables.items():
            self._draft.put(name, flatten(table))
        self._draft.put("fields", fields.flatten())
        for name in [name for name in self._counts if not name.endswith(".counts")]:
            self.finish_counts(name)
        self._documents.clear()
        self._fields.clear()
        self._lexicon = GrowingLexicon()

    def finish_counts(self, table: str) -> Counts:
        """Join and store one table of counts."""
        counts = Counts.join(self._counts.pop(table))
        self._draft.put(table, flatten(counts))
        return counts


def _distinct(ids: list[str]) -> Strings:
    """The same ids, but the second "a" becomes "a#2"."""
    taken = set(ids)
    if len(taken) == len(ids):
        return Strings.of(ids)
    numbers: dict[str, count[int]] = {}
    for row, name in enumerate(ids):
        if name in numbers:
            ids[row] = next(f"{name}#{n}" for n in numbers[name] if f"{name}#{n}" not in taken)
        else:
            numbers[name] = count(2)
    return Strings.of(ids)
