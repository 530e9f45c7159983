"""A tagged corpus. A shard of a build and a whole index are both one of these."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

import numpy as np

from lsa_search.arrays.columns import Strings, Table
from lsa_search.arrays.ragged import offsets_of, ranges, row_numbers
from lsa_search.reader.fields import Fields
from lsa_search.reader.lexicon import Lexicon
from lsa_search.reader.texts import Texts
from lsa_search.reader.tokens import in_heading, lexicon_rows, renumber
from lsa_search.schema import Document, Layout, Section

LAYOUTS: tuple[Layout, ...] = get_args(Layout)
NO_FILE = -1
# Tables of numbers are kept out of the factors once they are this share of the passages.
_HARMFUL_SHARE = 0.02
_FEW_DOCUMENTS = 16  # Up to one in this many are quicker to visit than all the passages.


@dataclass(frozen=True)
class Documents(Table):
    files: np.ndarray  # int32: a row of the index's files, or NO_FILE
    dates: np.ndarray  # datetime64[D]; NaT where the document has none of its own
    lines: np.ndarray  # int64: where it starts in its file; 0 if unknown
    layouts: np.ndarray  # uint8: a place in LAYOUTS
    headings: np.ndarray  # int32: characters (the title) put before the document's own text
    passages: np.ndarray  # int32: how many it has, at least one
    sections: np.ndarray  # int32: how many it has
    fingerprints: np.ndarray  # uint64: equal for copies


@dataclass(frozen=True)
class Passages(Table):
    tokens: np.ndarray  # int32: how many it has
    breaks: np.ndarray  # int32: the line or page breaks of the document before it
    minor: np.ndarray  # bool: it lies in a minor section
    numeric: np.ndarray  # bool: it is numbers rather than prose

    @property
    def prose(self) -> np.ndarray:
        """A mask of the passages that shape the factors."""
        harmful = _HARMFUL_SHARE <= self.numeric.mean() < 1
        prose = ~(self.minor | self.numeric) if harmful else ~self.minor
        return prose if prose.any() else ~prose


@dataclass(frozen=True)
class Sections(Table):
    starts: np.ndarray  # int64: characters of its document's text before it
    tokens: np.ndarray  # int64: tokens of its document before it
    headings: Strings
    anchors: Strings
    minor: np.ndarray  # bool

    def __getitem__(self, row: int) -> Section:
        start, minor = self.starts.item(row), self.minor.item(row)
        return Section(start, self.headings[row], self.anchors[row], minor)


@dataclass(frozen=True)
class Corpus:
    documents: Documents
    fields: Fields
    passages: Passages
    sections: Sections
    texts: Texts
    lexicon: Lexicon
    tokens: np.ndarray  # uint32: see reader/tokens.py

    @cached_property
    def token_offsets(self) -> np.ndarray:
        """Passage i is tokens[token_offsets[i]:token_offsets[i + 1]]."""
        return offsets_of(self.passages.tokens)

    @cached_property
    def passage_offsets(self) -> np.ndarray:
        """Document i is the passages from passage_offsets[i] up to passage_offsets[i + 1]."""
        return offsets_of(self.documents.passages)

    @cached_property
    def section_offsets(self) -> np.ndarray:
        return offsets_of(self.documents.sections)

    @cached_property
    def document_of(self) -> np.ndarray:
        """Each passage's document."""
        return row_numbers(self.passage_offsets)

    def documents_with(self, passages: np.ndarray) -> np.ndarray:
        """A mask of the documents that have any of these passages."""
        documents = np.zeros(len(self.documents.passages), bool)
        documents[self.document_of[passages]] = True
        return documents

    def passages_of(self, documents: np.ndarray) -> np.ndarray:
        """A mask of the passages of the documents in a mask."""
        if np.count_nonzero(documents) * _FEW_DOCUMENTS > len(documents):
            return documents.take(self.document_of)
        rows, passages = np.flatnonzero(documents), np.zeros(len(self.passages), bool)
        passages[ranges(self.passage_offsets[rows], self.documents.passages[rows])] = True
        return passages

    def passages_at(self, positions: np.ndarray) -> np.ndarray:
        """The passage of each of these token positions."""
        return self.token_offsets.searchsorted(positions, "right") - 1

    def uses_at(self, positions: np.ndarray | slice) -> np.ndarray:
        """The lexicon's row for the token at each of these positions."""
        return lexicon_rows(self.tokens[positions])

    def in_headings(self, positions: np.ndarray) -> np.ndarray:
        """A mask of the token positions that lie in a title or a heading."""
        return in_heading(self.tokens[positions])

    def count_documents(self, positions: np.ndarray) -> int:
        """In how many documents some ascending token positions lie."""
        edges = self.token_offsets[self.passage_offsets]
        return int(np.count_nonzero(np.diff(positions.searchsorted(edges))))

    def passage_of(self, row: int, number: int) -> int:
        """A document's passage, counted from 0 within it, among all the index's."""
        return self.passage_offsets.item(row) + number

    def passage_tokens(self, passages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of these passages' tokens, and how many each one has."""
        sizes = self.passages.tokens[passages]
        return ranges(self.token_offsets[passages], sizes), sizes

    def document_tokens(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of these documents' tokens, and how many each one has."""
        starts = self.token_offsets[self.passage_offsets[rows]]
        sizes = self.token_offsets[self.passage_offsets[rows + 1]] - starts
        return ranges(starts, sizes), sizes

    def section_at(self, row: int, position: int) -> Section | None:
        """The section of a document in which the token at `position` lies."""
        first, last = self.section_offsets[row : row + 2].tolist()
        within = position - self.token_offsets.item(self.passage_offsets.item(row))
        earlier = int(self.sections.tokens[first:last].searchsorted(within, "right"))
        return self.sections[first + earlier - 1] if earlier else None

    def passage_texts(self, row: int) -> list[str]:
        """A document's passages, which add up to its title and text as they were indexed."""
        return self.texts.read(self.passage_offsets[row], self.passage_offsets[row + 1])

    def document(self, row: int) -> Document:
        documents = self.documents
        sections = range(*self.section_offsets[row : row + 2].tolist())
        return Document(
            text="".join(self.passage_texts(row))[documents.headings[row] :],
            date="" if np.isnat(documents.dates[row]) else str(documents.dates[row]),
            line=int(documents.lines[row]),
            layout=LAYOUTS[documents.layouts[row]],
            sections=tuple(self.sections[section] for section in sections),
            **{name: column[row] for name, column in self.fields.items()},
        )

    def select(self, keep: np.ndarray) -> "Corpus":
        """Only the documents in the mask. Nothing of the others stays, not even their words."""
        if keep.all():
            return self
        passages = self.passages_of(keep)
        kept = np.repeat(passages, self.passages.tokens)
        lost = np.bincount(lexicon_rows(self.tokens[~kept]), minlength=len(self.lexicon))
        lexicon = replace(self.lexicon, counts=self.lexicon.counts - lost)
        used = lexicon.counts > 0
        return Corpus(
            self.documents.select(keep),
            self.fields.select(keep),
            self.passages.select(passages),
            self.sections.select(np.repeat(keep, self.documents.sections)),
            self.texts.select(passages),
            lexicon.select(used),
            renumber(self.tokens[kept], np.cumsum(used) - 1),
        )
