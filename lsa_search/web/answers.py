"""What each path under /api answers. docs/web.md lists the parameters."""

from collections.abc import Callable
from typing import Any

from lsa_search.index import Index
from lsa_search.results import Hit, Results
from lsa_search.search.search import run_searches
from lsa_search.search.syntax import parse
from lsa_search.web.completion import complete
from lsa_search.web.examples import example_queries
from lsa_search.web.parameters import Parameters
from lsa_search.web.plane import map_of
from lsa_search.web.reader import read_passages

MAX_PASSAGES = 50

Answer = Callable[[Index, Parameters], dict[str, Any]]


def _hits(index: Index, asked: Parameters) -> Results[Hit]:
    options = asked.choices("rank", "space")
    if "like" in asked:
        return index.like(asked.document("like", index), top=asked.top, **options)
    return index.search(asked.text("q"), top=asked.top, **options)


def search(index: Index, asked: Parameters) -> dict[str, Any]:
    return _hits(index, asked).to_dict()


def terms(index: Index, asked: Parameters) -> dict[str, Any]:
    return index.terms(asked.text("q"), top=asked.top, **asked.choices("space")).to_dict()


def compare(index: Index, asked: Parameters) -> dict[str, Any]:
    return index.compare(asked.text("q"), top=asked.top).to_dict()


def plane(index: Index, asked: Parameters) -> dict[str, Any]:
    return map_of(_hits(index, asked), index.reader)


def uses(index: Index, asked: Parameters) -> dict[str, Any]:
    return complete(asked.text("word"), index)


def examples(index: Index, asked: Parameters) -> dict[str, Any]:
    return example_queries(index)


def document(index: Index, asked: Parameters) -> dict[str, Any]:
    corpus = index.reader.corpus
    row = corpus.row_of_id[asked.document("id", index)]
    passages = corpus.documents.passages.item(row)
    start = asked.number("start", 0, 0, passages - 1)
    stop = min(start + asked.number("count", 8, 1, MAX_PASSAGES), passages)
    marking = None
    if "q" in asked:
        query, space = parse(asked.text("q")), asked.choices("space").get("space", "auto")
        marking, _ = next(run_searches(index.reader, [query], 1, "keyword", space))
    return read_passages(index.reader, row, range(start, stop), marking)


ANSWERS: dict[str, Answer] = {
    "search": search,
    "terms": terms,
    "compare": compare,
    "map": plane,
    "uses": uses,
    "examples": examples,
    "document": document,
}
