"""From records to documents, for JSON and tables alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from lsa_search.schema import Document
from lsa_search.sources.cleaning import with_line_feeds
from lsa_search.sources.dates import (
    ANY_ORDER,
    Orders,
    orders_that_fit,
    unambiguous_date,
    why_undated,
)
from lsa_search.sources.formats.fields import Fields, choose_fields, is_secret_name, listed
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable, describe

Record = tuple[int, tuple[str, ...], Sequence[object]]  # its number, names and values

_WORD = re.compile(r"[^\W\d_]{2}")
# Letters on both sides of white space, or a script that has no spaces.
_PROSE = re.compile(
    r"[^\W\d_](?:[^\w\s]|[\d_])*+\s[\W\d_]*+[^\W\d_]|[\u0e00-\u0eff\u3040-\u9fff]{4}"
)
_CODE = re.compile(
    r"""(?:[a-z]++://|data:)\S* | [-0-9a-f]{16,} | [\w+/=-]{60,}  # an address, a hash or a blob
    | true | false | nan? | null | -?inf | \#[a-z/0]+[!?]  # what programs write for no number
    """,
    re.I | re.A | re.X,
)


def read_records(
    records: Iterable[Record | Fault], part: Part, options: ReadOptions, *, unit: str = "line"
) -> Findings:
    """A document or a fault for each of the `records` of `part`, and notes on what is left out.

    `unit` is what their numbers count, such as "line" or "row". Faults are passed on.
    """
    records = iter(records)
    dates_so_far: set[str] = set()
    read_ahead: list[Record | Fault] = []

    @cache
    def orders() -> Orders:
        """Asked for at the first date with two readings, which later records may settle."""
        read_ahead.extend(records)
        in_head = part.header.date_orders if part.header else ANY_ORDER
        return in_head & orders_that_fit(dates_so_far) & date_orders(read_ahead)

    file, kind, by_line = part.name, part.kind.name, unit != "record"
    left_out: set[str] = set()
    known_names = None
    for record in chain(records, read_ahead):
        if isinstance(record, Fault):
            yield record
            continue
        number, names, values = record
        try:
            if names != known_names:
                fields = choose_fields(names, options.text_field, options.id_field)
                id_at, title_at, label_at, date_at, author_at, recipients_at = fields.roles
                is_plain = len(fields.texts) == 1 and not (fields.others or fields.secrets)
                known_names = names
            if is_plain:
                text = _as_text(values[fields.texts[0]])
            else:
                text = _text_of(names, values, fields, left_out)
            title = "" if title_at is None else values[title_at]
            if not (type(title) is str and title.isprintable()) or "  " in title:
                title = " ".join(_as_name(title).split())
            title = title.strip()
            if not text and not title:
                raise Unreadable("has no text")
            date = written = "" if date_at is None else _as_name(values[date_at])
            if written:
                dates_so_far.add(written)
                date = unambiguous_date(written) or unambiguous_date(written, orders())
            yield Document(
                id=(id_at is not None and _as_name(values[id_at])) or f"{file}:{number}",
                text=text,
                title=title,
                label="" if label_at is None else _as_name(values[label_at]),
                date=date,
                line=number if by_line else 0,
                author="" if author_at is None else _as_name(values[author_at]),
                recipients="" if recipients_at is None else _as_name(values[recipients_at]),
                format=kind,
            )
            if written and not date:
                yield Fault(why_undated(written), number, unit, note=True)
        except (Unreadable, RecursionError) as error:
            yield Fault(describe(error), number, unit)
    if left_out:
        reason = f"has values that are no prose, and are not indexed, in {listed(sorted(left_out))}"
        yield Fault(reason, note=True)


def date_orders(records: Iterable[Record | Fault]) -> Orders:
    """The orders of day, month and year that fit all the dates of `records`."""
    dates = []
    for _, names, values in (each for each in records if not isinstance(each, Fault)):
        at = choose_fields(names, None, None).roles.date
        if at is not None and isinstance(written := values[at], str):
            dates.append(written)
    return orders_that_fit(dates)


def check_for_prose(names: tuple[str, ...], values: Iterable[object], options: ReadOptions) -> None:
    """Refuse mere data: no field among `names` for text or a title, and no prose in `values`."""
    fields = choose_fields(names, options.text_field, options.id_field)
    if not fields.texts and fields.roles.title is None and not any(map(holds_prose, values)):
        raise Unreadable(
            f"has no prose in {listed(names)}; "
            "to index it all the same, choose fields with the option text_field"
        )


def holds_prose(value: object) -> bool:
    """Whether a string anywhere in `value` has several words."""
    return any(map(_is_prose, _strings(value)))


def _is_prose(text: str) -> bool:
    return bool(_WORD.search(text) and _PROSE.search(text))


def _has_a_word(text: str) -> bool:
    return bool(_WORD.search(text)) and not _CODE.fullmatch(text.strip())


def _text_of(
    names: tuple[str, ...], values: Sequence[object], fields: Fields, left_out: set[str]
) -> str:
    """A record's paragraphs, each once. The names of fields that give none join `left_out`."""
    texts, others, secrets, has_body, roles = fields
    paragraphs = [_as_text(values[at]) for at in texts]
    # Beside a whole text, a single word is a code such as a language or a state. In a row of a
    # register, it is what people look for.
    wanted = _is_prose if has_body else _has_a_word
    for at in others:
        value, name = values[at], names[at]
        if isinstance(value, str):
            strings = [value] if wanted(value) else []
        else:
            strings = list(filter(wanted, _strings(value)))
        if strings:
            paragraphs += map(_as_text, strings)
        elif name not in left_out and name.strip() and at not in roles and _as_text(value):
            left_out.add(name)
    left_out.update(names[at] for at in secrets)
    return "\n\n".join(filter(None, dict.fromkeys(paragraphs)))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in _items(value):
            yield from _strings(item)


def _items(value: dict[str, object] | list[object]) -> list[object]:
    if isinstance(value, list):
        return value
    return [item for name, item in value.items() if not is_secret_name(name)]


def _as_text(value: object) -> str:
    """The words in a value; each string of a list or an object is a paragraph."""
    if isinstance(value, str):
        if "\r" in value or "\0" in value:
            value = with_line_feeds(value).replace("\0", " ")
        return value.strip()
    if isinstance(value, dict | list):
        return "\n\n".join(filter(None, map(_as_text, _items(value))))
    return "" if value is None or value != value else str(value)  # NaN is pandas' missing value.


def _as_name(value: object) -> str:
    if isinstance(value, str) and value.isprintable():
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _as_text(value).replace("\n\n", ", ")
