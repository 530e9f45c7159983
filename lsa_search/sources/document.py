"""The unit that a search returns."""

from dataclasses import dataclass
from typing import Literal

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
