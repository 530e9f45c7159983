"""`Document`, the unit that a search returns, and the fields that an index keeps of it."""

from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from lsa_search.errors import OptionError

Layout = Literal["flow", "lines", "pages"]


class Section(NamedTuple):
    """A part of a document's text, from `start` up to the next section.

    Where the text at `start` begins with `heading`, those words count as the section's title.
    A `minor` section repeats or points at other text, as a contents page, an index, a
    bibliography, a quoted mail or a signature does. It can be found, but ranks lower, and it
    does not shape the factors.
    """

    start: int
    heading: str = ""
    anchor: str = ""  # what follows "#" in a link to it
    minor: bool = False


class Field(NamedTuple):
    """An attribute of `Document` that is stored as a column of strings.

    An index that was stored before the field existed has "" for it.
    """

    name: str
    filters: tuple[str, ...] = ()  # the names that a query may put before a colon
    # What of a value a filter gives: all of it, some of its words, or their beginnings.
    match: Literal["whole", "words", "beginnings"] = "words"
    repeats: bool = True  # Many documents share a value, so each is stored once.


FIELDS = (
    Field("id", repeats=False),
    Field("title", ("title", "subject"), match="beginnings", repeats=False),
    Field("label", ("label",), match="whole"),
    Field("author", ("from", "author")),
    Field("recipients", ("to",)),
    Field("thread"),
    Field("attachment"),
    Field("format"),
)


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
    author: str = ""  # or a mail's sender
    recipients: str = ""
    thread: str = ""  # Documents that share one take one place in a list of results.
    attachment: str = ""  # its file name, if it is attached to a mail
    format: str = ""  # its name in the registry of formats
    sections: tuple[Section, ...] = ()  # by ascending start

    @property
    def title_leads(self) -> bool:
        """Whether its title opens what is indexed. A reply's subject opens a minor section."""
        minor = (section.start for section in self.sections if section.minor)
        repeated = self.sections and any(
            self.text.startswith(f"{self.title}\n", s) for s in minor if s
        )
        return bool(self.title) and not repeated

    @property
    def heading(self) -> str:
        """What is indexed before the text: the title, unless that is the text's first line."""
        if not self.title_leads:
            return ""
        opening = self.text[: len(self.title) + 200].lstrip().partition("\n")[0]
        return "" if opening.rstrip() == self.title else " ".join(self.title.split()) + "\n\n"

    def check(self) -> None:
        """Raise OptionError for fields that an index cannot store."""
        try:
            for name in ("text", "date", *(field.name for field in FIELDS)):
                if not isinstance(value := getattr(self, name), str):
                    raise ValueError(f"its {name} is {type(value).__name__}, not str")
            if self.date and date.fromisoformat(self.date).isoformat() != self.date:
                raise ValueError("its date is not written as YYYY-MM-DD")
            if self.layout not in get_args(Layout):
                raise ValueError(f"its layout is not one of {get_args(Layout)}")
            if not all(isinstance(section, Section) for section in self.sections):
                raise ValueError("its sections are not all of the class Section")
            starts = [0, *(section.start for section in self.sections), len(self.text)]
            if any(earlier > later for earlier, later in pairwise(starts)):
                raise ValueError("its sections do not start in order, within its text")
        except ValueError as error:
            raise OptionError(f"The document {self.id!r} cannot be indexed: {error}.") from None
