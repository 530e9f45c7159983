"""The unit that a search returns."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, get_args

from lsa_search.errors import OptionError

Layout = Literal["flow", "lines", "pages"]


@dataclass(frozen=True, slots=True)
class Document:
    """A text to index. Paragraphs are separated by a blank line.

    `layout` says how a place in `text` maps to a place in the file: "lines" when the text's
    lines are the file's lines from `line` on, "pages" when form feeds separate its pages, and
    "flow" when only the line where the document starts is known (0 if not even that).
    """

    id: str
    text: str
    title: str = ""
    label: str = ""
    date: str = ""  # YYYY-MM-DD
    line: int = 0
    layout: Layout = "flow"

    @property
    def heading(self) -> str:
        """What is indexed before the text: the title, unless that is the text's first line."""
        if not self.title:
            return ""
        opening = self.text[: len(self.title) + 200].lstrip().partition("\n")[0]
        return "" if opening.rstrip() == self.title else " ".join(self.title.split()) + "\n\n"

    def check(self) -> None:
        """Refuse fields that an index cannot store."""
        try:
            for name in ("id", "text", "title", "label", "date"):
                if not isinstance(value := getattr(self, name), str):
                    raise ValueError(f"its {name} is {type(value).__name__}, not str")
            if self.date and date.fromisoformat(self.date).isoformat() != self.date:
                raise ValueError("its date is not written as YYYY-MM-DD")
            if self.layout not in get_args(Layout):
                raise ValueError(f"its layout is not one of {get_args(Layout)}")
        except ValueError as error:
            raise OptionError(f"The document {self.id!r} cannot be indexed: {error}.") from None
