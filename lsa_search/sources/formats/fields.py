"""What the names of a record's fields say about them, in JSON and tables alike."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from lsa_search.sources.cleaning import one_line
from lsa_search.sources.parts import ReadOptions
from lsa_search.sources.reasons import Unreadable

# Names in their plain form (see `plain_name`), the preferred one first.
ID_NAMES = ("_id", "id", "docid", "documentid", "docno")
TITLE_NAMES = ("title", "subject", "headline", "heading", "name")
LABEL_NAMES = ("label", "category", "class")
DATE_NAMES = ("date", "published", "publishedat", "created", "createdat", "timestamp", "datetime")
AUTHOR_NAMES = ("author", "authors", "from", "sender", "creator", "byline")
RECIPIENT_NAMES = ("to", "recipients", "recipient")
BODY_NAMES = ("text", "body", "content", "contents", "fulltext", "article", "passage")
TEXT_NAMES = (
    *BODY_NAMES,
    *("abstract", "summary", "description", "review", "comment", "comments", "message"),
    *("note", "notes", "question", "answer", "transcript", "tags", "keywords"),
)
USUAL_NAMES = frozenset(
    ID_NAMES + TITLE_NAMES + LABEL_NAMES + DATE_NAMES + AUTHOR_NAMES + RECIPIENT_NAMES + TEXT_NAMES
)

_NOT_IN_NAMES = re.compile(r"[\W_]+")
_SECRET_NAME = re.compile(
    r".*(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|private|secret)key)|pwd|pin|totp"
)


class Roles(NamedTuple):
    """The positions among a record's values of those that become a document's fields."""

    id: int | None
    title: int | None
    label: int | None
    date: int | None
    author: int | None
    recipients: int | None


class Fields(NamedTuple):
    """Positions among a record's values."""

    texts: tuple[int, ...]  # always indexed
    others: tuple[int, ...]  # indexed where they hold words
    secrets: tuple[int, ...]  # never indexed
    has_body: bool  # The record is a text, and its other fields are only about it.
    roles: Roles


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """`Full Text`, `full_text` and `fullText` are one name; `_id` and `id` are two."""
    name = name.strip().casefold()
    return name if name == "_id" else _NOT_IN_NAMES.sub("", name)


def is_text_name(name: str, options: ReadOptions) -> bool:
    """Whether a field called `name` is indexed whatever it holds."""
    return plain_name(name) in (_given_names(options.text_field) or TEXT_NAMES)


def is_usual_name(name: str, options: ReadOptions) -> bool:
    """Whether a field called `name` has a part to play, by custom or by `options`."""
    plain = plain_name(name)
    given = _given_names(options.text_field) + _given_names(options.id_field)
    return plain in USUAL_NAMES or plain in given


def is_secret_name(name: str) -> bool:
    """Whether a field called `name` holds a password or a key."""
    return bool(_SECRET_NAME.fullmatch(plain_name(name)))


@lru_cache(maxsize=256)
def choose_fields(names: tuple[str, ...], text_field: str | None, id_field: str | None) -> Fields:
    """Which of the fields `names` play which part. Raises Unreadable if a chosen one is absent."""
    plain = [plain_name(name) for name in names]

    def first(wanted: Sequence[str]) -> int | None:
        return next((plain.index(name) for name in wanted if name in plain), None)

    identifier = first(_given_names(id_field) or ID_NAMES)
    if id_field and identifier is None:
        raise Unreadable(f'has no field "{id_field}" to take ids from, only {listed(names)}')
    wanted = _given_names(text_field) or TEXT_NAMES
    texts = tuple(at for at, name in enumerate(plain) if name in wanted)
    if text_field and not texts:
        raise Unreadable(f'has no field "{text_field}" to take text from, only {listed(names)}')
    roles = identifier, first(TITLE_NAMES), first(LABEL_NAMES), first(DATE_NAMES)
    taken = {*roles, *texts}
    rest = [] if text_field else [at for at in range(len(names)) if at not in taken]
    secrets = {at for at in rest if is_secret_name(names[at])}
    others = tuple(at for at in rest if at not in secrets)
    named = tuple(at for at in others if plain[at])
    if not texts and len(named) == 1 and any(role is not None for role in roles):
        texts, others = named, tuple(at for at in others if not plain[at])
    has_body = first(BODY_NAMES) is not None
    people = first(AUTHOR_NAMES), first(RECIPIENT_NAMES)
    return Fields(texts, others, tuple(sorted(secrets)), has_body, Roles(*roles, *people))


def listed(names: Sequence[str]) -> str:
    """The first of `names`, quoted for a message."""
    shown = [f'"{one_line(name)[:40]}"' for name in names[:20]]
    return ", ".join([*shown, "..."] if len(names) > 20 else shown) or "no fields at all"


def _given_names(option: str | None) -> list[str]:
    return [plain_name(name) for name in (option, *option.split(","))] if option else []
