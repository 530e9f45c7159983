"""JSON Lines, and JSON that holds records. People mix up their extensions, so content decides."""

import codecs
import json
from collections.abc import Iterable
from typing import Any

import orjson

from lsa_search.sources.decoding import Unreadable, decode, describe, storable
from lsa_search.sources.dividing import HEAD_BYTES, whole_lines
from lsa_search.sources.formats import split_extensions
from lsa_search.sources.formats.records import choose_fields, is_text_name, record_document
from lsa_search.sources.parts import Divider, Fault, Findings, Part, ReadOptions


def find_divider(head: bytes, name: str, options: ReadOptions) -> Divider | None:
    return Divider(whole_lines) if _has_record_lines(head, name) else None


def read(part: Part, options: ReadOptions) -> Findings:
    data = part.read_bytes().removeprefix(codecs.BOM_UTF8)
    if part.whole and b"\0" in data:  # UTF-16, or no text at all.
        data = decode(data).encode()
    by_line = not part.whole or _has_record_lines(data[:HEAD_BYTES], part.name)
    if by_line:
        records: Iterable[Any] = data.splitlines() if b"\r" in data else data.split(b"\n")
    else:
        records = _records(_parse(data), options) if data.strip() else ()
    for number, record in enumerate(records, part.line):
        try:
            if by_line:
                if not record or record.isspace():
                    continue
                record = _parse(record)
            if not isinstance(record, dict):
                record = _as_object(record, options)
            fields = choose_fields(tuple(record), options.text_field, options.id_field)
            yield record_document(
                [*record.values()], fields, part.name, number, by_line=by_line, format="json"
            )
        except (Unreadable, RecursionError) as error:
            yield Fault(describe(error), number, "line" if by_line else "record")


def _has_record_lines(head: bytes, name: str) -> bool:
    lines = [line.rstrip() for line in head.lstrip().split(b"\n", 100)[:100]]
    # In an array, every record but the last is followed by a comma.
    if sum(line.startswith(b"{") and line.endswith(b"}") for line in lines) > 1:
        return True
    return split_extensions(name)[0] != ".json" and lines[0] != b"{" and lines[0][:1] != b"["


def _records(value: object, options: ReadOptions) -> list[Any]:
    """The records in an array, in an object of arrays, of ids or of columns, or the one record."""

    def has_text(record: object) -> bool:
        return isinstance(record, dict) and any(is_text_name(name, options) for name in record)

    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if value and all(map(has_text, value.values())):
        return [{"id": key, **record} for key, record in value.items()]
    if has_text(value) and all(isinstance(column, dict) for column in value.values()):
        rows: dict[str, dict[str, object]] = {}  # pandas writes {column: {row: cell}}.
        for name, column in value.items():
            for row, cell in column.items():
                rows.setdefault(row, {})[name] = cell
        return list(rows.values())
    arrays = [
        name
        for name, items in value.items()
        if isinstance(items, list) and any(map(has_text, items))
    ]
    inner = [record for name in arrays for record in value.pop(name)]
    return [value, *inner] if has_text(value) or not inner else inner


def _as_object(record: object, options: ReadOptions) -> dict[str, str]:
    if not isinstance(record, str):
        raise Unreadable("is not a JSON object")
    return {options.text_field or "text": record}


def _parse(data: bytes) -> object:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        pass
    # Python's own writer emits what orjson refuses: NaN, and half of a surrogate pair.
    try:
        value = json.loads(decode(data), strict=False)
    except json.JSONDecodeError as error:
        where = f" on line {error.lineno}" if error.lineno > 1 else ""
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise Unreadable(f"is not valid JSON: {cause}{where}") from None
    except ValueError:
        raise Unreadable("holds a number with too many digits") from None
    return json.loads(storable(json.dumps(value, ensure_ascii=False)))
