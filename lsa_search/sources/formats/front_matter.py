"""The settings in YAML or TOML at the top of a Markdown file."""

import re
from typing import Any, NamedTuple

from lsa_search.sources.cleaning import one_line

_BLOCK = re.compile(
    r"\s*?(---|\+\+\+)[ \t]*\n(?=\n?[^\n:=]{1,80}[:=]|#)(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)
_SETTING = re.compile(r"^([\w-]+)[ \t]*[:=](.*)", re.M)
_KEYWORD_NAMES = (
    *("subtitle", "aliases", "alias", "tags", "tag", "keywords", "categories", "category"),
    *("description", "summary", "abstract"),
)
# Past these, the block is indexed as text: the parser recurses, and is slow beside the rest.
_LONGEST_BLOCK = 1 << 16
_MOST_NESTING_MARKS = 500


class FrontMatter(NamedTuple):
    title: str = ""
    author: str = ""
    date: str = ""  # as it is written
    keywords: str = ""  # its tags, aliases and summary, on one line


def split_front_matter(source: str) -> tuple[FrontMatter, str]:
    """The front matter of `source`, and `source` with empty lines in its place."""
    block = _BLOCK.match(source, 0, _LONGEST_BLOCK)
    if not block or not (settings := _settings(block[2], toml=block[1] == "+++")):
        return FrontMatter(), source
    settings = {str(name).lower(): value for name, value in settings.items()}

    def first(*names: str) -> str:
        return next(filter(None, (as_line(settings.get(name)) for name in names)), "")

    keywords = filter(None, (as_line(settings.get(name)) for name in _KEYWORD_NAMES))
    front = FrontMatter(
        first("title"),
        first("author", "authors"),
        first("date", "created", "pubdate"),
        ", ".join(dict.fromkeys(keywords)),
    )
    return front, "\n" * block[0].count("\n") + source[block.end() :]


def _settings(block: str, *, toml: bool) -> dict[Any, Any]:
    """The settings in `block`; none if it is prose between two rules."""
    if sum(map(block.count, ("[", "{", "- -", "? "))) > _MOST_NESTING_MARKS:
        return {}
    try:
        if toml:
            import tomllib

            return tomllib.loads(block)
        import yaml

        # The base loader leaves every value a string: "No" and 1.10 stay as they are typed.
        settings = yaml.load(block, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except Exception:  # Typed by hand, it is often not valid, as with a colon in a title.
        typed = {name: value.strip(" \t\"'") for name, value in _SETTING.findall(block)}
        return typed if any(name.lower() in ("title", "tags", "date") for name in typed) else {}
    # "Note: this is prose" is valid YAML too.
    names = settings if isinstance(settings, dict) else {}
    is_named = any(
        name.lower() in (*FrontMatter._fields, *_KEYWORD_NAMES) or name[:1].islower()
        for name in names
    )
    return names if is_named else {}


def as_line(value: object) -> str:
    """A value, a list of them, or the names in a list of people. Nothing deeper is read."""
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    distinct = dict.fromkeys(name for name in names if not isinstance(name, dict | list | None))
    lines = (one_line(str(name)) for name in distinct)
    return ", ".join(line for line in lines if line not in ("", "~", "null"))
