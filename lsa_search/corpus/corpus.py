"""A tagged corpus. A shard of a build and a whole index are both one of these."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

import numpy as np

from lsa_search.arrays.ragged import offsets_of, ranges, row_numbers
from lsa_search.corpus.columns import Strings, Table
from lsa_search.corpus.lexicon import Lexicon
from lsa_search.corpus.texts import Texts
from lsa_search.schema import Document, Layout

LAYOUTS: tuple[Layout, ...] = get_args(Layout)
NO_FILE = -1


@dataclass(frozen=True)
class Documents(Table):
    ids: Strings
    titles: Strings
    labels: Strings
    files: np.ndarray  # int32: a row of the index's files, or NO_FILE
    dates: np.ndarray  # datetime64[D]; NaT where the document has none of its own
    lines: np.ndarray  # int64: where it starts in its file; 0 if unknown
    layouts: np.ndarray  # uint8: a place in LAYOUTS
    headings: np.ndarray  # int32: characters (the title) put before the document's own text
    passages: np.ndarray  # int32: how many it has, at least one
    fingerprints: np.ndarray  # uint64: equal for copies


@dataclass(frozen=True)
class Passages(Table):
    tokens: np.ndarray  # int32: how many it has
    title_tokens: np.ndarray  # int32: how many of those, from the first, are the title
    breaks: np.ndarray  # int32: the line or page breaks of the document before it


@dataclass(frozen=True)
class Corpus:
    documents: Documents
    passages: Passages
    texts: Texts
    lexicon: Lexicon
    # uint32: twice the token's row in the lexicon, plus 1 if no white space stands before it.
    # Counting the even ones leads from a token back to its place in the text.
    tokens: np.ndarray

    @cached_property
    def token_offsets(self) -> np.ndarray:
        """Passage i is tokens[token_offsets[i]:token_offsets[i + 1]]."""
        return offsets_of(self.passages.tokens)

    @cached_property
    def passage_offsets(self) -> np.ndarray:
        """Document i is the passages from passage_offsets[i] up to passage_offsets[i + 1]."""
        return offsets_of(self.documents.passages)

    @cached_property
    def document_of(self) -> np.ndarray:
        """Each passage's document."""
        return row_numbers(self.passage_offsets)

    @cached_property
    def fingerprint_of(self) -> np.ndarray:
        """The fingerprint of each passage's document."""
        return np.repeat(self.documents.fingerprints, self.documents.passages)

    @cached_property
    def row_of_id(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.documents.ids.tolist())}

    def document_tokens(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions in `tokens` of these documents' tokens, and how many each one has."""
        starts = self.token_offsets[self.passage_offsets[rows]]
        sizes = self.token_offsets[self.passage_offsets[rows + 1]] - starts
        return ranges(starts, sizes), sizes

    def passage_texts(self, row: int) -> list[str]:
        """A document's passages, which add up to its title and text as they were indexed."""
        return self.texts.read(self.passage_offsets[row], self.passage_offsets[row + 1])

    def document(self, row: int) -> Document:
        documents = self.documents
        return Document(
            id=documents.ids[row],
            text="".join(self.passage_texts(row))[documents.headings[row] :],
            title=documents.titles[row],
            label=documents.labels[row],
            date="" if np.isnat(documents.dates[row]) else str(documents.dates[row]),
            line=int(documents.lines[row]),
            layout=LAYOUTS[documents.layouts[row]],
        )

    def select(self, keep: np.ndarray) -> "Corpus":
        """Only the documents in the mask. Nothing of the others stays, not even their words."""
        if keep.all():
            return self
        passages = keep[self.document_of]
        kept = np.repeat(passages, self.passages.tokens)
        lost = np.bincount(self.tokens[~kept] >> 1, minlength=len(self.lexicon))
        lexicon = replace(self.lexicon, counts=self.lexicon.counts - lost)
        used = lexicon.counts > 0
        return Corpus(
            self.documents.select(keep),
            self.passages.select(passages),
            self.texts.select(passages),
            lexicon.select(used),
            renumber(self.tokens[kept], np.cumsum(used) - 1),
        )


def renumber(tokens: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The same tokens for another lexicon, in which the use i is in row rows[i]."""
    return (rows[:, None] * 2 + (0, 1)).astype(np.uint32).ravel()[tokens]
