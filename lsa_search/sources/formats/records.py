"""From a record's fields to a document, for JSON and tables alike."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from lsa_search.schema import Document
from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.decoding import Unreadable, one_line, with_line_feeds
from lsa_search.sources.parts import ReadOptions

# Names in their plain form (see `_plain_name`), the preferred one first.
ID_NAMES = ("_id", "id", "docid", "documentid", "docno")
TITLE_NAMES = ("title", "subject", "headline", "heading", "name")
LABEL_NAMES = ("label", "category", "class")
DATE_NAMES = ("date", "published", "publishedat", "created", "createdat", "timestamp")
TEXT_NAMES = (
    *("text", "body", "content", "contents", "fulltext", "abstract", "summary", "description"),
    *("article", "passage", "review", "comment", "comments", "message", "note", "notes"),
)
USUAL_NAMES = frozenset(ID_NAMES + TITLE_NAMES + LABEL_NAMES + DATE_NAMES + TEXT_NAMES)

_NOT_IN_NAMES = re.compile(r"[\W_]+")


class Fields(NamedTuple):
    """Positions among a record's values."""

    texts: tuple[int, ...]
    id: int | None
    title: int | None
    label: int | None
    date: int | None


def _plain_name(name: str) -> str:
    """`Full Text`, `full_text` and `fullText` are one name; `_id` and `id` are two."""
    name = name.strip().casefold()
    return name if name == "_id" else _NOT_IN_NAMES.sub("", name)


def _given_names(option: str | None) -> list[str]:
    return [_plain_name(name) for name in (option, *option.split(","))] if option else []


def is_text_name(name: str, options: ReadOptions) -> bool:
    return _plain_name(name) in (_given_names(options.text_field) or TEXT_NAMES)


def is_usual_name(name: str, options: ReadOptions) -> bool:
    given = _given_names(options.text_field) + _given_names(options.id_field)
    return _plain_name(name) in (*USUAL_NAMES, *given)


@lru_cache(maxsize=256)
def choose_fields(names: tuple[str, ...], text_field: str | None, id_field: str | None) -> Fields:
    """Which of a record's fields play which part. Raises Unreadable where that is not clear."""
    plain = [_plain_name(name) for name in names]

    def first(wanted: Sequence[str]) -> int | None:
        return next((plain.index(name) for name in wanted if name in plain), None)

    identifier = first(_given_names(id_field) or ID_NAMES)
    if id_field and identifier is None:
        raise Unreadable(f'has no field "{id_field}" for --id-field, only {_listed(names)}')
    roles = identifier, first(TITLE_NAMES), first(LABEL_NAMES), first(DATE_NAMES)
    wanted = _given_names(text_field) or TEXT_NAMES
    texts = tuple(position for position, name in enumerate(plain) if name in wanted)
    if text_field and not texts:
        raise Unreadable(f'has no field "{text_field}" for --text-field, only {_listed(names)}')
    if not texts:
        texts = tuple(at for at, name in enumerate(plain) if name and at not in roles)
        if len(texts) > 1 or all(role is None for role in roles):
            raise Unreadable(
                f"has no usual text field among {_listed(names)}; choose with --text-field"
            )
    return Fields(texts, *roles)


def record_document(
    values: Sequence[object],
    fields: Fields,
    file: str,
    number: int,
    *,
    by_line: bool = True,
    format: str = "",
) -> Document:
    """The record that is line `number` of `file`, or unless `by_line` that item of its array."""
    texts, identifier, title_at, label_at, date_at = fields
    if len(texts) == 1:
        text = _as_text(values[texts[0]])
    else:
        text = _as_text(list(dict.fromkeys(_as_text(values[at]) for at in texts)))
    title = "" if title_at is None else " ".join(_as_name(values[title_at]).split())
    if not text and not title:
        raise Unreadable("has no text")
    return Document(
        (identifier is not None and _as_name(values[identifier])) or f"{file}:{number}",
        text,
        title,
        "" if label_at is None else _as_name(values[label_at]),
        "" if date_at is None else unambiguous_date(_as_name(values[date_at])),
        number if by_line else 0,
        format=format,
    )


def _as_text(value: object) -> str:
    """The words in a value; each string of a list or an object is a paragraph."""
    if isinstance(value, str):
        return with_line_feeds(value).replace("\0", " ").strip()
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(_as_text, value)))
    return "" if value is None or value != value else str(value)  # NaN is pandas' missing value.


def _as_name(value: object) -> str:
    if isinstance(value, str) and value.isprintable():
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _as_text(value).replace("\n\n", ", ")


def _listed(names: tuple[str, ...]) -> str:
    shown = [f'"{one_line(name)[:40]}"' for name in names[:20]]
    return ", ".join([*shown, "..."] if len(names) > 20 else shown) or "no fields at all"
