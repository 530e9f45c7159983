"""JSON Lines, and JSON that holds records. People mix up their extensions, so content decides."""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import orjson

from lsa_search.sources.cleaning import storable
from lsa_search.sources.decoding import decode
from lsa_search.sources.dividing import HEAD_BYTES, whole_lines
from lsa_search.sources.formats import split_extensions
from lsa_search.sources.formats.fields import choose_fields
from lsa_search.sources.formats.json_shapes import records_in
from lsa_search.sources.formats.records import Record, check_for_prose, date_orders, read_records
from lsa_search.sources.parts import Divider, Fault, Findings, Header, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable, describe

_DATE_IN_SOME_ORDER = re.compile(rb'"\d\d?[-/.\\]+\d\d?[-/.\\]+\d\d')
# orjson rounds a whole number beyond 64 bits to a float, and so would join different ids.
_LONG_NUMBER = re.compile(rb"[:,\[]\s*+-?\d{19}")
_ROUNDED_FROM = 2.0**63


def find_divider(head: bytes, name: str, options: ReadOptions) -> Divider | None:
    if not _has_record_lines(head, name):
        return None
    if not _DATE_IN_SOME_ORDER.search(head):
        return Divider(whole_lines)
    lines = head.removeprefix(codecs.BOM_UTF8).splitlines()
    orders = date_orders(_records(lines, 1, "line", options))
    return Divider(whole_lines, header=Header((), 0, date_orders=orders))


def read(part: Part, options: ReadOptions) -> Findings:
    data = part.read_bytes().removeprefix(codecs.BOM_UTF8)
    if part.whole and b"\0" in data:  # UTF-16, or no text at all.
        data = decode(data).encode()
    items: Iterable[Any]
    if not part.whole or _has_record_lines(data[:HEAD_BYTES], part.name):
        items, unit = data.splitlines() if b"\r" in data else io.BytesIO(data), "line"
    elif data.strip():
        value = _parse_leniently(data) if _LONG_NUMBER.search(data) else parse_json(data)
        items, unit = records_in(value, options), "record"
    else:
        return
    yield from read_records(_records(items, part.line, unit, options), part, options, unit=unit)


def _records(
    items: Iterable[Any], first: int, unit: str, options: ReadOptions
) -> Iterator[Record | Fault]:
    """The record in each of `items`, which are lines of JSON or else parsed already."""
    by_line = unit == "line"
    known_names = None
    for number, item in enumerate(items, first):
        try:
            try:
                record = orjson.loads(item) if by_line else item
            except orjson.JSONDecodeError:
                if not item.strip():
                    continue
                record = _parse_leniently(item.rstrip(b"\n"))
            if not isinstance(record, dict):
                record = _as_object(record, options)
            names, values = tuple(record), [*record.values()]
            if names != known_names:
                fields = choose_fields(names, options.text_field, options.id_field)
                known_names, has_text, id_at = names, bool(fields.texts), fields.roles.id
            if (
                by_line
                and id_at is not None
                and type(value := values[id_at]) is float
                and abs(value) >= _ROUNDED_FROM
            ):
                values = [*_parse_leniently(item).values()]
            if not has_text:
                check_for_prose(names, [record], options)
            yield number, names, values
        except (Unreadable, RecursionError) as error:
            yield Fault(describe(error), number, unit)


def _has_record_lines(head: bytes, name: str) -> bool:
    lines = [line.rstrip() for line in head.lstrip().split(b"\n", 100)[:100]]
    objects = [line.startswith(b"{") and line.endswith(b"}") for line in lines if line]
    # Within a larger value, a comma or a bracket stands between two objects.
    if sum(objects) > 1 and (objects[0] or (True, True) in pairwise(objects)):
        return True
    return split_extensions(name)[0] != ".json" and lines[0] != b"{" and lines[0][:1] != b"["


def _as_object(record: object, options: ReadOptions) -> dict[str, str]:
    if not isinstance(record, str):
        raise Unreadable("is not a JSON object")
    return {options.text_field or "text": record}


def parse_json(data: bytes) -> Any:
    """The value in `data`. Raises Unreadable, with the place, if that is not JSON."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return _parse_leniently(data)


def _parse_leniently(data: bytes) -> Any:
    """Python's own writer emits what orjson refuses: NaN, and half of a surrogate pair."""
    try:
        value = json.loads(decode(data), strict=False)
    except json.JSONDecodeError as error:
        where = f" on line {error.lineno}" if error.lineno > 1 else ""
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise Unreadable(f"is not valid JSON: {cause}{where}") from None
    except ValueError:
        raise Unreadable("holds a number with too many digits") from None
    return json.loads(storable(json.dumps(value, ensure_ascii=False)))
