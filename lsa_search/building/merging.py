"""The merge step: joins shards into one corpus. Text and tokens go straight to the draft."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import numpy as np

from lsa_search.arrays.columns import Strings
from lsa_search.building.growing import GrowingLexicon
from lsa_search.building.shards import Shard
from lsa_search.reader.corpus import Corpus, Documents, Passages, Sections
from lsa_search.reader.fields import Column, Fields
from lsa_search.reader.index_reader import IndexReader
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

    def finish_corpus(self, file_names: list[str]) -> None:
        """Store every table but the counts of the spaces."""
        with ThreadPoolExecutor(1) as thread:
            terms = thread.submit(self._finish_terms)
            self._finish_documents(file_names)
        terms.result()

    def _finish_documents(self, file_names: list[str]) -> None:
        documents, fields = Documents.join(self._documents), Fields.join(self._fields)
        fields["id"], numbered = _distinct(fields["id"], documents.files, file_names)
        self._draft.put("numbered", {"rows": np.array(numbered, np.int32)})
        tables = {
            "documents": documents,
            "relations": Relations.of(documents.fingerprints, fields["thread"].tolist()),
            "passages": Passages.join(self._passages),
            "sections": Sections.join(self._sections),
            "blocks": Blocks.join(self._blocks),
        }
        for name, table in tables.items():
            self._draft.put(name, flatten(table))
        self._draft.put("fields", fields.flatten())
        self._documents.clear()
        self._fields.clear()

    def _finish_terms(self) -> None:
        lexicon, self._lexicon = self._lexicon.whole(), GrowingLexicon()
        self._draft.put("lexicon", flatten(lexicon))
        self._draft.put("stems", flatten(StemIndex.of(lexicon)))
        for name in [name for name in self._counts if not name.endswith(".counts")]:
            self.finish_counts(name)

    def finish_counts(self, table: str) -> Counts:
        """Join and store one table of counts."""
        counts = Counts.join(self._counts.pop(table))
        self._draft.put(table, flatten(counts))
        return counts


def _distinct(column: Column, files: np.ndarray, names: list[str]) -> tuple[Column, list[int]]:
    """The same ids, but the second "a" becomes "a#2"; and the rows that got such a number.

    They are counted in the order of their files' `names`, whenever each file was read.
    """
    ids = column.tolist()
    taken = set(ids)
    if len(taken) == len(ids):
        return column, []
    name_of_row = [names[file] for file in files.tolist()] if names else [""] * len(ids)
    numbers: dict[str, count[int]] = {}
    numbered = []
    for row in sorted(range(len(ids)), key=name_of_row.__getitem__):
        if (name := ids[row]) in numbers:
            ids[row] = next(f"{name}#{n}" for n in numbers[name] if f"{name}#{n}" not in taken)
            numbered.append(row)
        else:
            numbers[name] = count(2)
    return Strings.of(ids), numbered


def with_own_ids(reader: IndexReader) -> Corpus:
    """An index's corpus as it was read, before equal ids were numbered."""
    corpus, numbered = reader.corpus, reader.stored.tables["numbered"]["rows"].tolist()
    if not numbered:
        return corpus
    ids = corpus.fields["id"].tolist()
    for row in numbered:
        ids[row] = ids[row].rpartition("#")[0]
    return replace(corpus, fields=Fields(corpus.fields | {"id": Strings.of(ids)}))
