"""What is kept of a page once it is closed."""

from dataclasses import dataclass, field

from lsa_search.sources.layout.headings import Heading, printed_headings
from lsa_search.sources.layout.lines import Lines, body_size
from lsa_search.sources.layout.margins import EdgeLine, edge_lines, footnotes
from lsa_search.sources.layout.titles import TitleCandidate, find_title_candidate


@dataclass(slots=True)
class Page:
    texts: list[str] = field(default_factory=list)  # its lines
    body_size: float = 0
    edges: list[list[EdgeLine]] = field(default_factory=list)  # what may be a header, or a footer
    footnotes: range = range(0)
    headings: list[Heading] = field(default_factory=list)  # lines that look like headings
    bookmarks: list[Heading] = field(default_factory=list)  # the headings that the outline names
    title_candidate: TitleCandidate | None = None
    asides: list[str] = field(default_factory=list)  # notes that are no part of the running text


def page_of(lines: Lines, *, opening: bool, outlined: bool = False) -> Page:
    """Measure a page. An `opening` one may print the title. An `outlined` PDF has bookmarks."""
    if not any(lines.texts):
        return Page()
    size = body_size(lines)
    edges = edge_lines(lines, size)
    return Page(
        lines.texts,
        size,
        edges,
        footnotes(lines, size, edges),
        printed_headings(lines, size, only_minor=outlined),
        title_candidate=find_title_candidate(lines) if opening else None,
    )
