"""Plain text, indexed as it is. Underlined lines are its headings, as in reStructuredText."""

import re

from lsa_search.schema import Document, Section
from lsa_search.sources.decoding import decode
from lsa_search.sources.parts import Findings, Part, ReadOptions

_UNDERLINE = re.compile(r"""\n([-=~^*#+"'`])\1{2,}+[ \t]*+(?=\n|\Z)""")
_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_HEADING = 120
_SLACK = 2  # An underline may be this much shorter than its heading.


def read(part: Part, options: ReadOptions) -> Findings:
    text = decode(part.read_bytes())
    if text.strip():
        sections = _underlined_headings(text)
        yield Document(
            part.name, text, line=1, layout="lines", format=part.kind.name, sections=sections
        )


def _underlined_headings(text: str) -> tuple[Section, ...]:
    sections = []
    for underline in _UNDERLINE.finditer(text):
        stop, marks = underline.start(), underline[0].strip()
        start = text.rfind("\n", 0, stop) + 1
        heading = text[start:stop].strip()
        above = text[text.rfind("\n", 0, start - 1) + 1 : start].strip() if start else ""
        # A rule below a paragraph or below a table's columns has another length.
        fits = -_SLACK <= len(marks) - len(heading) <= max(len(heading), 10) or above == marks
        plain = (
            len(heading) <= _LONGEST_HEADING and "   " not in heading and _LETTER.search(heading)
        )
        if fits and plain and above in ("", marks):
            sections.append(Section(text.index(heading, start), heading))
    return tuple(sections)
