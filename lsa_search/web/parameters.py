"""Reads and bounds the parameters of a request."""

from collections.abc import Mapping
from typing import Any

from starlette.exceptions import HTTPException

from lsa_search.errors import OptionError
from lsa_search.index import Index

MAX_TOP = 200
MAX_PASSAGES = 1000
MAX_OFFSET = 10**9
MAX_TEXT = 2000


class Parameters:
    def __init__(self, given: Mapping[str, str]) -> None:
        self._given = given

    def __contains__(self, name: str) -> bool:
        return name in self._given

    def text(self, name: str, default: str | None = None) -> str:
        if (text := self._given.get(name, default)) is None:
            raise OptionError(f"The parameter {name} is missing.")
        if len(text) > MAX_TEXT:
            raise OptionError(f"{name} has {len(text):,} characters; the limit is {MAX_TEXT:,}.")
        return text

    def number(self, name: str, default: int, low: int, high: int) -> int:
        text = self.text(name, str(default))
        if not (text.isdecimal() and low <= int(text) <= high):
            raise OptionError(f'{name} is a whole number from {low} to {high}, not "{text}".')
        return int(text)

    def document(self, name: str, index: Index) -> str:
        """The id of a document that the index has."""
        if (id := self.text(name)) not in index:
            raise HTTPException(404, f'The index has no document with the id "{id}".')
        return id

    @property
    def query(self) -> str:
        """The parameter q, narrowed by the parameter filters. Either may stand alone."""
        filters = self.text("filters", "")
        return f"{filters} {self.text('q', '')}".strip() if filters else self.text("q")

    @property
    def top(self) -> int:
        return self.number("top", 20, 1, MAX_TOP)

    def choices(self, *names: str) -> dict[str, Any]:
        """Those of these options that were given. `Index` checks their values."""
        return {name: self.text(name) for name in names if name in self}
