"""One page of an answer: which passages of each result are shown, and what they say."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from lsa_search.reader.corpus import Corpus
from lsa_search.search.display.highlights import Highlighter
from lsa_search.search.display.snippets import Snippet, make_snippets, page_and_line
from lsa_search.search.ranking import Answer

_FIELDS = ("page", "line", "section", "anchor", "cosine", "snippet", "highlights", "number")
_SNIPPETS_AT_ONCE = 20


class Passage:
    """A matching passage, at the stretch that its snippet shows.

    `number` is its place in `Index.passages`. `page`, `line` and `section` are those of the
    snippet's first match, and `anchor` is what follows "#" in a link to that section.
    """

    def __init__(self, corpus: Corpus, passage: int, cosine: float, snippet: Snippet) -> None:
        document = corpus.document_of.item(passage)
        self.number, self.cosine = passage - corpus.passage_offsets.item(document), cosine
        self.snippet, self.highlights, position = snippet
        self._place = corpus, passage, position

    @cached_property
    def _heading_and_anchor(self) -> tuple[str, str]:
        corpus, passage, position = self._place
        section = corpus.section_at(corpus.document_of.item(passage), position)
        return (section.heading, section.anchor) if section else ("", "")

    @cached_property
    def _page_and_line(self) -> tuple[int | None, int | None]:
        return page_and_line(*self._place)  # This alone has to decompress the text.

    @property
    def section(self) -> str:
        return self._heading_and_anchor[0]

    @property
    def anchor(self) -> str:
        return self._heading_and_anchor[1]

    @property
    def page(self) -> int | None:
        return self._page_and_line[0]

    @property
    def line(self) -> int | None:
        return self._page_and_line[1]

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS}

    def __getstate__(self) -> dict[str, Any]:
        read = {name: getattr(self, name) for name in ("_heading_and_anchor", "_page_and_line")}
        return vars(self) | read | {"_place": None}

    def __repr__(self) -> str:
        return f"Passage(number={self.number}, cosine={self.cosine:.4f}, snippet={self.snippet!r})"


class Page:
    """The first `top` results of an answer, with up to `passages_each` passages each."""

    def __init__(self, answer: Answer, top: int, passages_each: int = 1) -> None:
        self.answer, self.search, self.reader = answer, answer.search, answer.search.reader
        self._top, self._passages_each = top, passages_each
        self._snippets: dict[int, Snippet] = {}

    @cached_property
    def _highlighter(self) -> Highlighter:
        return Highlighter(self.search)

    def results(self) -> list[tuple[int, str, int, float]]:
        """Each result's row, id, best passage and cosine."""
        corpus, passages = self.reader.corpus, self.answer.passages[: self._top]
        rows = corpus.document_of[passages]
        ids = corpus.fields["id"].take(rows)
        cosines = self.answer.cosines[: self._top].tolist()
        return list(zip(rows.tolist(), ids, passages.tolist(), cosines, strict=True))

    def passages(self, row: int, best: int, cosine: float) -> list[Passage]:
        """A result's passages. One with a phrase that was asked for goes before a better one."""
        found = {best: cosine}
        if self._passages_each > 1 or len(self.search.marked):
            matching = self.answer.matching_passages(row)
            if len(self.search.marked) and best not in matching and self._has_marks(matching):
                found = {}
            if len(found) < self._passages_each:
                others = zip(
                    *(each.tolist() for each in self.answer.best_passages(row)), strict=True
                )
                found |= {
                    p: c for p, c in others if self.search.passages_with_words[p] and p not in found
                }
        chosen, corpus = list(found)[: self._passages_each], self.reader.corpus
        if missing := [passage for passage in chosen if passage not in self._snippets]:
            self._make_snippets(missing)
        return [Passage(corpus, each, found[each], self._snippets[each]) for each in chosen]

    def _make_snippets(self, passages: list[int]) -> None:
        """Make these, and those of the next few results, which are likely to be asked for."""
        passages = list(dict.fromkeys([*passages, *islice(self._upcoming, _SNIPPETS_AT_ONCE)]))
        snippets = make_snippets(self._highlighter, np.array(passages))
        self._snippets.update(zip(passages, snippets, strict=True))

    @cached_property
    def _upcoming(self) -> Iterator[int]:
        return iter(self.answer.passages[: self._top].tolist())

    def _has_marks(self, passages: np.ndarray) -> bool:
        return passages[0] in self.search.marked_passages

    def count_others(self, row: int, shown: list[Passage]) -> int:
        """How many of a document's matching passages are not among those shown."""
        matching = self.answer.matching_passages(row)
        if len(matching) == 1 and not self.search.passages_with_words[matching[0]]:
            return 0
        numbers = matching - self.reader.corpus.passage_offsets[row]
        return len(set(numbers.tolist()) - {passage.number for passage in shown})

    def thread(self, row: int, best: int) -> list[tuple[int, int, float]]:
        """The row, best passage and cosine of each other matching document of a thread.

        Beside a `best` passage of the writer's own words, a mail that only quotes is left out.
        """
        if self.answer.everything or not (others := self.reader.thread(row)):
            return []
        originals, minor = self.reader.relations.originals, self.reader.corpus.passages.minor
        found = {}
        for other in others:
            if self.search.matching[other] and originals[other] not in found:
                passages, cosines = self.answer.best_passages(other)
                worthwhile = np.flatnonzero(~minor[passages] | minor[best])
                if len(worthwhile):
                    first = worthwhile[0]
                    found[originals[other]] = other, passages.item(first), cosines.item(first)
        return sorted(found.values(), key=lambda each: -each[2])
