"""JSON Lines, and JSON that holds a list of records. The content tells which, not the name."""

import json
from collections.abc import Iterator

import orjson

from lsa_search.sources.decoding import Unreadable, decode, describe, storable
from lsa_search.sources.dividing import HEAD_BYTES, whole_lines
from lsa_search.sources.document import Document
from lsa_search.sources.parts import Divider, Fault, Findings, Part, ReadOptions
from lsa_search.sources.records import (
    choose_fields,
    record_document,
)


def find_divider(head: bytes, options: ReadOptions) -> Divider | None:
    return Divider(whole_lines) if _has_record_lines(head) else None


def read(part: Part, options: ReadOptions) -> Findings:
    data = part.read_bytes()
    if not part.whole:
        yield from _read_lines(data, part, options)
        return
    if not data.startswith((b"{", b"[")) or b"\0" in data:
        data = decode(data).encode()
    if _has_record_lines(data[:HEAD_BYTES]):
        yield from _read_lines(data, part, options)
    elif data.strip():
        yield from _read_value(_parse(data), part, options)


def _has_record_lines(head: bytes) -> bool:
    """Whether two of the first lines each start a record, or a very long one may hide the rest.

    The records of an array are indented, or come after a line that opens it.
    """
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    lines = [line.rstrip() for line in head.splitlines()[:100] if line.strip()]
    if not lines or lines[0].startswith(b"[") or lines[0].endswith((b"{", b"[")):
        return False
    return len(lines) > 1 and any(
        line.lstrip().startswith(b"{") and line.endswith(b"}") for line in lines
    )


def _read_lines(data: bytes, part: Part, options: ReadOptions) -> Findings:
    lines = data.splitlines() if b"\r" in data else data.split(b"\n")
    for number, line in enumerate(lines, part.line):
        try:
            if line and not line.isspace():
                yield _document(_parse(line), options, f"{part.name}:{number}", number)
        except (Unreadable, RecursionError) as error:
            yield Fault(number, describe(error))


def _read_value(value: object, part: Part, options: ReadOptions) -> Findings:
    for number, record in enumerate(_records(value, options), 1):
        try:
            found = _document(record, options, f"{part.name}:{number}", 0)
        except (Unreadable, RecursionError) as error:
            found = Fault(0, describe(error))
        yield found


def _records(value: object, options: ReadOptions) -> Iterator[object]:
    if isinstance(value, list):
        yield from value
    else:
        yield value


def _document(record: object, options: ReadOptions, default_id: str, line: int) -> Document | Fault:
    if isinstance(record, str):
        record = {options.text_field or "text": record}
    if not isinstance(record, dict):
        raise Unreadable("is not a JSON object")
    fields = choose_fields(tuple(record), options.text_field, options.id_field)
    return record_document(list(record.values()), fields, default_id=default_id, line=line)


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
        raise Unreadable("holds a number of over 4,300 digits") from None
    return json.loads(storable(json.dumps(value, ensure_ascii=False)))
