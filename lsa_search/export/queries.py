"""Files of queries: BEIR's JSON Lines, TREC topics, or a table of ids and texts."""

import json
import re
from collections.abc import Iterator
from html import unescape

from lsa_search.errors import SourceError
from lsa_search.export.delimited import (
    COMMENT,
    LineError,
    Row,
    find_columns,
    find_header,
    read_rows,
)
from lsa_search.settings import Location
from lsa_search.sources.decoding import read_text
from lsa_search.sources.delimiters import DELIMITERS

Queries = Iterator[tuple[int, str, str]]  # line, id and text

QUERY_ID = r"(q|query|topic|question)(id|no|num|number)"
_COLUMNS = (
    (QUERY_ID, "id", "num|number|no|nr"),
    ("(query|question)?text", "query", "title", "question|topic|search|description|desc"),
)
_NUMBERED = re.compile(r"[^\s\d]*\d\S*")  # 7, q7 and 2019-7 look like ids.
_JSON = re.compile(r"[\s\[]*\{")
_TOPIC = re.compile(r"<top(?:\s[^<>]*)?>", re.I)
_TOPIC_FIELD = re.compile(
    r"<(?:\w\w-)?(num|title|desc)>\s*(?:(?:Number|Topic|Description):)?((?:[^<]|<(?![/\w]))*)", re.I
)


def read_queries(path: Location) -> dict[str, str]:
    """Each query's text by its id, from the file at `path`."""
    text, queries = COMMENT.sub("", read_text(path)), dict[str, str]()
    if _JSON.match(text):
        read = _from_json
    elif _TOPIC.search(text) and "<num>" in text.lower():
        read = _from_topics
    else:
        read = _from_table
    try:
        for line, name, query in read(text):
            if not name:
                raise LineError(line, "the query has no id")
            if name in queries:
                raise LineError(line, f'the id "{name}" is used twice')
            queries[name] = query
    except LineError as error:
        raise SourceError(f"{path}, {error}.") from None
    if not any(queries.values()):
        raise SourceError(f"{path} holds no queries.")
    return queries


def _from_json(text: str) -> Queries:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            raise LineError(
                number, "this is not one whole JSON object, as JSON Lines has"
            ) from None
        places = find_columns(list(record), _COLUMNS) if isinstance(record, dict) else None
        name, query = [[*record.values()][place] for place in places] if places else (None, None)
        if not isinstance(name, str | int) or not isinstance(query, str):
            raise LineError(number, 'a query needs an "_id" and a "text"')
        yield number, str(name).strip(), query


def _from_topics(text: str) -> Queries:
    """A topic's query is its title. TREC's judgements call the topic 051 just 51."""
    before, *topics = _TOPIC.split(text)
    line = before.count("\n") + 1
    for topic in topics:
        found = _TOPIC_FIELD.findall(topic)
        fields = {name.lower(): " ".join(unescape(value).split()) for name, value in found}
        if not (query := fields.get("title") or fields.get("desc")):
            raise LineError(line, "the topic has no <title> or <desc>")
        yield line, re.sub(r"^0+(?=\d+$)", "", fields.get("num", "")), query
        line += topic.count("\n")


def _from_table(text: str) -> Queries:
    rows, delimiter = read_rows(text, DELIMITERS)
    if not (header := find_header(rows, _COLUMNS)):
        yield from _without_header(rows, delimiter)
        return
    name, query = header.places
    for line, cells in header.rows:
        if len(cells) > header.width and query < header.width - 1:
            raise LineError(line, f"expected {header.width} columns, but there are {len(cells)}")
        if len(cells) == 1 and not _NUMBERED.fullmatch(cells[0]):
            raise LineError(line, "expected an id and a query")
        cells = cells + [""] * header.width
        last = len(cells) if query == header.width - 1 else query + 1  # It may hold the delimiter.
        yield line, cells[name], " ".join(filter(None, cells[query:last]))


def _without_header(rows: list[Row], delimiter: str) -> Queries:
    """The id comes first, unless only the second column looks like ids."""

    def numbered(column: int) -> bool:
        return all(_NUMBERED.fullmatch(cells[column]) for _, cells in rows)

    if _has_unknown_header(rows):
        raise LineError(rows[0].line, "this looks like a header. Name its columns id and text")
    some_text = any(len(cells) > 1 for _, cells in rows)
    pairs = all(len(cells) == 2 for _, cells in rows)
    if pairs and numbered(1) and any(" " in cells[0] for _, cells in rows):
        yield from ((line, name, query) for line, (query, name) in rows)
        return
    for line, (name, *query) in rows:
        # Only a tab shows that "china, porcelain" is not one query that lacks its id.
        has_id = _NUMBERED.fullmatch(name) or (delimiter == "\t" and query)
        if not (has_id and some_text):
            raise LineError(line, "expected an id, a tab and the query, or a header: id, text")
        yield line, name, " ".join(query)


def _has_unknown_header(rows: list[Row]) -> bool:
    """Whether single words stand above rows that begin with numbers."""
    names_only = len(rows) > 1 and len(rows[0].cells) > 1 and all(map(str.isalpha, rows[0].cells))
    return names_only and all(cells[0].isdecimal() for _, cells in rows[1:])
