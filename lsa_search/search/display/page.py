"""One page of an answer: which passages of each result are shown, and what they say."""

from functools import cached_property, partial
from typing import Any

import numpy as np

from lsa_search.reader.corpus import Corpus
from lsa_search.search.display.highlights import Highlighter
from lsa_search.search.display.snippets import SNIPPET_TOKENS, Snippet, make_snippet, page_and_line
from lsa_search.search.ranking import Answer
from lsa_search.search.search import Search

_FIELDS = ("page", "line", "section", "anchor", "cosine", "snippet", "highlights", "number")


def snippet_of(search: Search, highlighter: Highlighter, passage: int) -> Snippet:
    """A passage's snippet. If it shows a phrase that was asked for, that is where it stands."""
    corpus = search.reader.corpus
    snippet = make_snippet(corpus, passage, highlighter.token_weights(passage))
    if len(search.marked):
        end = min(snippet.position + SNIPPET_TOKENS, corpus.token_offsets.item(passage + 1))
        first, last = search.marked.searchsorted([snippet.position, end])
        if first < last:
            return snippet._replace(position=search.marked.item(first))
    return snippet


class Passage:
    """A matching passage, at the stretch that its snippet shows.

    `number` is its place in `Index.passages`. `page`, `line` and `section` are those of the
    snippet's first match, and `anchor` is what follows "#" in a link to that section.
    """

    def __init__(self, corpus: Corpus, passage: int, cosine: float, snippet: Snippet) -> None:
        document = corpus.document_of.item(passage)
        self.number, self.cosine = passage - corpus.passage_offsets.item(document), cosine
        self.snippet, self.highlights, position = snippet
        section = corpus.section_at(document, position)
        self.section, self.anchor = (section.heading, section.anchor) if section else ("", "")
        self._place = corpus, passage, position

    @cached_property
    def _page_and_line(self) -> tuple[int | None, int | None]:
        return page_and_line(*self._place)  # This alone has to decompress the text.

    @property
    def page(self) -> int | None:
        return self._page_and_line[0]

    @property
    def line(self) -> int | None:
        return self._page_and_line[1]

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_page_and_line": self._page_and_line, "_place": None}

    def __repr__(self) -> str:
        return f"Passage(number={self.number}, cosine={self.cosine:.4f}, snippet={self.snippet!r})"


class Page:
    """The first `top` results of an answer, with up to `passages_each` passages each."""

    def __init__(self, answer: Answer, top: int, passages_each: int = 1) -> None:
        self.answer, self.search, self.reader = answer, answer.search, answer.search.reader
        self._top, self._passages_each = top, passages_each

    @cached_property
    def highlighter(self) -> Highlighter:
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
        chosen = list(found.items())[: self._passages_each]
        corpus, snippet = self.reader.corpus, partial(snippet_of, self.search, self.highlighter)
        return [Passage(corpus, passage, value, snippet(passage)) for passage, value in chosen]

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
