"""What each path under /api answers. docs/web.md lists the parameters."""

from collections.abc import Callable
from typing import Any

from lsa_search.analysis.examples import example_queries
from lsa_search.analysis.plane import Point, plane_of
from lsa_search.index import Index
from lsa_search.reader.vocabulary import Use
from lsa_search.results import Hit, Results
from lsa_search.search.display.marked_text import MarkedText
from lsa_search.search.query.syntax import read_words
from lsa_search.search.words.completion import offers_for
from lsa_search.search.words.meanings import meanings_of
from lsa_search.web.parameters import MAX_OFFSET, MAX_PASSAGES, Parameters

MAX_COUNT = 50

Answer = Callable[[Index, Parameters], dict[str, Any]]


def _hits(index: Index, parameters: Parameters) -> Results[Hit]:
    options: dict[str, Any] = parameters.choices("rank", "space", "sort") | {
        "top": parameters.top,
        "offset": parameters.number("offset", 0, 0, MAX_OFFSET),
        "passages": parameters.number("passages", 1, 1, MAX_PASSAGES),
    }
    if "like" in parameters:
        filters = parameters.text("filters", "")
        return index.like(parameters.document("like", index), filters=filters, **options)
    within = parameters.document("document", index) if "document" in parameters else None
    return index.search(parameters.query, document=within, **options)


def search(index: Index, parameters: Parameters) -> dict[str, Any]:
    hits = _hits(index, parameters)
    report = hits.to_dict()
    if parameters.number("facets", 0, 0, 1):
        report |= {"matching": hits.matching, "filters": hits.filters}
        report["facets"] = {
            facet: [choice._asdict() for choice in choices]
            for facet, choices in hits.facets.items()
        }
    return report


def terms(index: Index, parameters: Parameters) -> dict[str, Any]:
    return index.terms(
        parameters.query, top=parameters.top, **parameters.choices("rank", "space")
    ).to_dict()


def compare(index: Index, parameters: Parameters) -> dict[str, Any]:
    return index.compare(parameters.query, top=parameters.top).to_dict()


def plane(index: Index, parameters: Parameters) -> dict[str, Any]:
    hits = _hits(index, parameters)
    placed = plane_of(index, hits)

    def at(point: Point) -> dict[str, float]:
        return dict(zip("xy", point, strict=True))

    facts = ("query", "space", "unknown", "suggestions", "notes", "filters")
    return {name: getattr(hits, name) for name in facts} | {
        "documents": [
            {"id": hit.id, "title": hit.title, "passage": hit.passage, "cosine": hit.cosine}
            | at(point)
            for hit, point in placed.documents
        ],
        "terms": [{"term": term} | at(point) for term, point in placed.terms],
    }


def _uses(uses: list[Use]) -> list[dict[str, Any]]:
    return [
        {"term": use.term, "description": use.description, "occurrences": use.occurrences}
        for use in uses
    ]


def uses(index: Index, parameters: Parameters) -> dict[str, Any]:
    offers = offers_for(parameters.text("word"), index.reader)
    return {
        "word": offers.word,
        "uses": _uses(offers.uses),
        "current": offers.current,
        "completions": [{"term": t, "occurrences": n} for t, n in offers.completions.items()],
    }


def meanings(index: Index, parameters: Parameters) -> dict[str, Any]:
    words = read_words(parameters.text("word"))
    found = meanings_of(words[-1], index.reader) if words else []
    facts = ("number", "query", "share", "occurrences", "terms")
    return {"meanings": [{name: getattr(each, name) for name in facts} for each in found]}


def examples(index: Index, parameters: Parameters) -> dict[str, Any]:
    homographs, subjects = example_queries(index)
    return {
        "homographs": [{"word": word, "uses": _uses(uses)} for word, uses in homographs.items()],
        "subjects": subjects,
    }


def _marked_text(index: Index, parameters: Parameters) -> tuple[int, MarkedText]:
    row = index.reader.row_of_id[parameters.document("id", index)]
    return row, MarkedText(
        index.reader, row, parameters.text("q", ""), **parameters.choices("space")
    )


def document(index: Index, parameters: Parameters) -> dict[str, Any]:
    reader, (row, text) = index.reader, _marked_text(index, parameters)
    start = parameters.number("start", 0, 0, text.length - 1)
    passages = text.passages(start, start + parameters.number("count", 8, 1, MAX_COUNT))
    return {name: reader.field(name, row) for name in ("id", "author", "attachment")} | {
        "title": reader.title(row),
        "path": reader.path(row),
        "date": reader.date(row),
        "file_state": reader.file_state(row),
        "length": text.length,
        "passages": [passage._asdict() for passage in passages],
    }


def matches(index: Index, parameters: Parameters) -> dict[str, Any]:
    _, text = _marked_text(index, parameters)
    passage = parameters.number("passage", 0, 0, MAX_OFFSET) if "passage" in parameters else None
    return {"counts": list(text.match_counts.items()), "opening": text.opening(passage)._asdict()}


ANSWERS: dict[str, Answer] = {
    "search": search,
    "terms": terms,
    "compare": compare,
    "map": plane,
    "uses": uses,
    "meanings": meanings,
    "examples": examples,
    "document": document,
    "matches": matches,
}
