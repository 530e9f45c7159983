"""The files of retrieval experiments: queries in, runs out."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote

from lsa_search.errors import SourceError
from lsa_search.sources.decoding import read_text

_ID_FIELDS = ("_id", "id", "qid", "query_id", "query-id")
_TEXT_FIELDS = ("text", "query", "title", "question")


def read_queries(path: str | os.PathLike[str]) -> dict[str, str]:
    """Each query's text by its id, from BEIR's JSON Lines or from `id<TAB>text` lines."""
    queries: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            name, text = _from_json(line) if line.lstrip().startswith("{") else _from_tabs(line)
            if name in queries:
                raise ValueError(f'the id "{name}" is used twice')
        except (ValueError, RecursionError) as error:
            raise SourceError(f"{path}, line {number}: {error}.") from None
        if queries or name.lower() not in _ID_FIELDS:  # Otherwise it is a header.
            queries[name] = text
    if not queries:
        raise SourceError(f"{path} holds no queries.")
    return queries


def _from_json(line: str) -> tuple[str, str]:
    try:
        record = {key.lower(): value for key, value in json.loads(line).items()}
    except json.JSONDecodeError as error:
        raise ValueError(f"this is not valid JSON ({error.msg})") from None
    name, text = (
        next((record[field] for field in fields if field in record), None)
        for fields in (_ID_FIELDS, _TEXT_FIELDS)
    )
    if not isinstance(name, str | int) or name == "" or not isinstance(text, str):
        raise ValueError('a query needs an "_id" and a "text"')
    return str(name), text


def _from_tabs(line: str) -> tuple[str, str]:
    name, tab, text = line.partition("\t")
    if not tab or not name.strip():
        raise ValueError("expected an id, a tab and the query, or else a JSON object")
    return name.strip().strip('"'), text.strip()


def run_id(name: str) -> str:
    """An id as a run has it: white space separates the columns, so `a b` becomes `a%20b`."""
    return name if name.isalnum() else re.sub(r"\s", lambda space: quote(space[0]), name)


def write_run(
    path: Path, rankings: Iterable[tuple[str, Mapping[str, float]]], system: str = "lsa-search"
) -> int:
    """Write each query's scores by document id, best first. Returns the number of lines."""
    total = 0
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        for query, scores in rankings:
            start = f"{run_id(query)} Q0"
            ranked = enumerate(scores.items(), 1)
            lines = [
                f"{start} {run_id(name)} {n} {score:.7f} {system}\n" for n, (name, score) in ranked
            ]
            file.write("".join(lines))
            total += len(lines)
    return total
