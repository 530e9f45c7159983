"""A stretch of a document's stored text, with the words of a query marked."""

import re
from typing import Any

from lsa_search.reader.corpus import LAYOUTS
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.search import Search
from lsa_search.search.snippets import Marks, piece_spans

_CHUNK = re.compile(r"\S+")
_FIRST_LINE = re.compile(r"\s*[^\n]*")


def read_passages(
    contents: IndexReader, row: int, numbers: range, marking: Search | None
) -> dict[str, Any]:
    corpus, documents = contents.corpus, contents.corpus.documents
    first, title = corpus.passage_offsets.item(row), documents.titles[row]
    paged = LAYOUTS[documents.layouts[row]] == "pages"
    texts = corpus.texts.read(first + numbers.start, first + numbers.stop)
    passages = []
    for number, text in zip(numbers, texts, strict=True):
        passage = first + number
        # A title is always the first line of the first passage, and is shown apart from it.
        line = _FIRST_LINE.match(text) if title and number == 0 else None
        start = line.end() if line else 0
        spans = _marked_spans(text, passage, marking) if marking else []
        page = 1 + corpus.passages.breaks.item(passage) + text.count("\f", 0, start)
        passages.append(
            {
                "number": number,
                "page": page if paged else None,
                "text": text[start:],
                "highlights": [(a - start, b - start) for a, b in spans if a >= start],
            }
        )
    return {
        "id": documents.ids[row],
        "title": title,
        "path": contents.path(row),
        "length": documents.passages.item(row),
        "passages": passages,
    }


def _marked_spans(text: str, passage: int, search: Search) -> list[tuple[int, int]]:
    """The start and end, in a passage's text, of each token that matches."""
    pieces = Marks.of(search.reader.corpus, passage, search.token_weights(passage)).pieces
    return [
        (chunk.start() + start, chunk.start() + end)
        for number, chunk in enumerate(_CHUNK.finditer(text) if pieces else ())
        if number in pieces
        for start, end in piece_spans(chunk[0], pieces[number])
    ]
