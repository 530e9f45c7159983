"""Finds the records in a JSON value, in whichever shape a program has saved them."""

from typing import Any

from lsa_search.sources.formats.fields import ID_NAMES, is_text_name, is_usual_name, plain_name
from lsa_search.sources.formats.records import holds_prose
from lsa_search.sources.parts import ReadOptions

Object = dict[str, Any]


def records_in(value: Any, options: ReadOptions) -> list[Any]:
    """The records in an array, in an object of columns, of ids or of arrays, or the one record."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if rows := _split_frame(value) or _column_objects(value, options) or _column_lists(value):
        return rows
    if value and all(_is_record(record, options) for record in value.values()):
        return [{"id": key, **record} for key, record in value.items()]
    inner = _take_arrays(value, options)
    return (
        [value, *inner] if not inner or _is_record(value, options) or holds_prose(value) else inner
    )


def _is_record(value: object, options: ReadOptions) -> bool:
    if not isinstance(value, dict):
        return False
    strings = [item for item in value.values() if isinstance(item, str)]
    return any(is_text_name(name, options) for name in value) or holds_prose(strings)


def _take_arrays(value: Object, options: ReadOptions) -> list[Any]:
    """Remove the arrays of records from `value` and the objects in it, and return their items."""
    records = []
    for name, item in list(value.items()):
        if isinstance(item, list) and any(_is_record(record, options) for record in item):
            records += value.pop(name)
        elif isinstance(item, dict):
            records += _take_arrays(item, options)
    return records


def _split_frame(value: Object) -> list[Object]:
    """The rows of {"columns": [name], "data": [[cell]]}."""
    names, rows = value.get("columns"), value.get("data")
    if not (isinstance(names, list) and isinstance(rows, list)):
        return []
    regular = all(isinstance(row, list) and len(row) == len(names) for row in rows)
    if not regular or value.keys() - {"columns", "index", "data"}:
        return []
    return [dict(zip(map(str, names), row, strict=True)) for row in rows]


def _column_objects(value: Object, options: ReadOptions) -> list[Object]:
    """The rows of {name: {row: cell}}, which pandas writes."""
    if not all(isinstance(column, dict) for column in value.values()):
        return []
    labels = {label for column in value.values() for label in column}
    if not all(map(str.isdigit, labels)) and (
        any(is_usual_name(label, options) for label in labels)
        or not any(is_usual_name(name, options) for name in value)
    ):
        return []
    rows: dict[str, Object] = {}
    for name, column in value.items():
        for label, cell in column.items():
            rows.setdefault(label, {})[name] = cell
    return list(rows.values())


def _column_lists(value: Object) -> list[Object]:
    """The rows of {name: [cell]}. Beside a single title or id, such a list is one text."""
    lists = {name: column for name, column in value.items() if isinstance(column, list)}
    constants = {name: cell for name, cell in value.items() if name not in lists}
    if constants and not any(plain_name(name) in ID_NAMES for name in lists):
        return []
    has_strings = any(isinstance(cell, str) for column in lists.values() for cell in column)
    if not has_strings or len(set(map(len, lists.values()))) > 1:
        return []
    rows = zip(*lists.values(), strict=True)
    return [constants | dict(zip(lists, row, strict=True)) for row in rows]
