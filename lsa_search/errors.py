"""The errors that a user can cause. Each message says what happened and what to do."""

from typing import Any


class LsaSearchError(Exception):
    """The base of every error that this package raises on purpose."""


class SourceError(LsaSearchError):
    """An input (a folder, a document, a query or judgement file) cannot be used."""


class StoreError(LsaSearchError):
    """An index is missing, damaged, locked, or cannot be written."""


class MissingIndexError(StoreError):
    """There is no index at that place."""


class DamagedIndexError(StoreError):
    """An index's files are not as they were written."""


class QueryError(LsaSearchError):
    """A query cannot be answered as it is written."""


class TaggerError(LsaSearchError):
    """A tagger or its model cannot be loaded."""


class OptionError(LsaSearchError, ValueError):
    """An argument has a value that is not allowed."""


def check_range(lowest: int, highest: int | None = None, **numbers: object) -> None:
    """Refuse any of these options that is given, and is not a whole number in the range."""
    for name, number in numbers.items():
        whole = number.__index__() if hasattr(number, "__index__") else None
        if number is not None and (whole is None or not lowest <= whole <= (highest or whole)):
            span = f"from {lowest} to {highest}" if highest else f"{lowest} or more"
            raise OptionError(f"{name} is a whole number, {span}, not {number!r}.")


def check_choice(name: str, value: object, choices: Any) -> None:
    """Refuse a value that the `Literal` type `choices` does not hold."""
    if value not in (allowed := choices.__args__):
        raise OptionError(f"{name} is one of {', '.join(allowed)}, not {value!r}.")
