"""Puts a document together from its pages."""

import re
from collections.abc import Sequence
from statistics import median_high

from lsa_search.schema import Document, Section
from lsa_search.sources.layout.definitions import with_definitions
from lsa_search.sources.layout.headings import Heading, stands_out
from lsa_search.sources.layout.hyphens import mark_breaks, mend_breaks
from lsa_search.sources.layout.lines import LARGER, SHORT_LINE, ends_sentence, full_length
from lsa_search.sources.layout.margins import running_lines, without_page_number
from lsa_search.sources.layout.minor import MINOR_HEADING, minor_length
from lsa_search.sources.layout.pages import Page
from lsa_search.sources.layout.titles import choose_title, is_title

# Stands before and after each printed heading while the text still changes. It is a noncharacter.
MARK = "\ufdd0"

_BYLINE_LINES = 8
_LONGEST_LETTER_HEADING = 7  # within an index: "A", "Symbols"
_FEW_WORDS = 60  # Searching a page for so many takes as long as listing its words.
_BLANK_LINES = re.compile(r"\n\n\n+")
_WORD = re.compile(r"[^\W\d_]{3,}|\w*\d\w{4,}")


def assemble(name: str, pages: Sequence[Page], stored_title: str = "") -> Document:
    """The running text of `pages`, with its title and its sections. This modifies `pages`."""
    body_size = median_high([page.body_size for page in pages if page.texts] or [0])
    printed_title = _take_title(pages, body_size)
    running = running_lines([page.edges for page in pages], body_size)
    headings = _headings(pages, running, body_size)
    _drop_running_lines(pages, running)

    text = mark_breaks("\f".join(map(_page_text, pages, headings)))
    text, sections = _sections(mend_breaks(text), [h for page in headings for h in page])
    title = choose_title(stored_title, mend_breaks(printed_title), name, text)
    return Document(name, text, title, layout="pages", sections=sections)


def _take_title(pages: Sequence[Page], body_size: float) -> str:
    """The title on the first page that has text. It becomes one paragraph, and is no heading."""
    page = next((page for page in pages if page.title_candidate), None)
    if not page or not page.title_candidate or not is_title(page.title_candidate, body_size):
        return ""
    lines = page.title_candidate.lines
    _join_lines(page.texts, lines, "{}\n")
    page.edges = [[edge for edge in side if edge.line not in lines] for side in page.edges]
    page.headings = [heading for heading in page.headings if _is_below_byline(heading, page, lines)]
    return page.title_candidate.text


def _is_below_byline(heading: Heading, page: Page, title: range) -> bool:
    """Whether `heading` is a real one, below the title and the authors' names.

    Those names are in large type too, but no full line follows them.
    """
    if heading.lines.start < title.stop:
        return False
    if heading.lines.start > title.stop + _BYLINE_LINES:
        return True
    following = page.texts[heading.lines.stop]
    return (
        ends_sentence(following)
        or len(following) >= SHORT_LINE * full_length(page.texts)
        or bool(MINOR_HEADING.fullmatch(page.texts[heading.lines.start]))
        or (heading.numbered and (heading.bold or heading.size > LARGER**2 * page.body_size))
    )


def _headings(
    pages: Sequence[Page], running: list[set[int]], body_size: float
) -> list[list[Heading]]:
    """Each page's headings, in order. Where two share a line, the first keeps it."""
    outlined = any(page.bookmarks for page in pages)
    chosen = []
    for page, margin in zip(pages, running, strict=True):
        margin -= {line for heading in page.bookmarks for line in heading.lines}
        printed = [
            heading
            for heading in page.headings
            if stands_out(heading, body_size, outlined=outlined)
            and margin.isdisjoint(heading.lines)
        ]
        distinct: list[Heading] = []
        for heading in sorted(page.bookmarks + printed, key=lambda heading: heading.lines.start):
            if not distinct or heading.lines.start >= distinct[-1].lines.stop:
                distinct.append(heading)
        chosen.append(distinct)
    return chosen


def _drop_running_lines(pages: Sequence[Page], running: list[set[int]]) -> None:
    """Remove the running headers and footers from `pages`.

    One that has a word that is nowhere else is kept once, as an aside, so that it can be found.
    """
    dropped: dict[str, Page] = {}
    for page, lines in zip(pages, running, strict=True):
        for line in sorted(lines):
            dropped.setdefault(without_page_number(page.texts[line]), page)
            page.texts[line] = ""
    words = {text: set(_WORD.findall(text.lower())) for text in dropped}
    missing = set().union(*words.values())
    for page in pages:  # Most are found at once, which spares a look at the later pages.
        if not missing:
            return
        body = " ".join(page.texts).lower()
        if len(missing) < _FEW_WORDS:
            missing = {word for word in missing if word not in body}
        else:
            missing.difference_update(_WORD.findall(body))
    for text, page in dropped.items():
        if not missing.isdisjoint(words[text]):
            page.asides.append(text)
            missing -= words[text]


def _page_text(page: Page, headings: list[Heading]) -> str:
    """A page's text, with MARK around its headings.

    A line that ends a sentence short of the margin is taken to end a paragraph.
    """
    short = SHORT_LINE * full_length(page.texts)
    texts = [f"{t}\n" if len(t) < short and ends_sentence(t) else t for t in page.texts] + [""]
    for heading in reversed(headings):
        if heading.lines:
            _join_lines(texts, heading.lines, f"\n{MARK}{{}}{MARK}\n")
        else:
            texts[heading.lines.start] = f"\n{MARK}{MARK}{texts[heading.lines.start].lstrip()}"
    asides, notes = page.asides, slice(page.footnotes.start, page.footnotes.stop)
    if (footnotes := "\n".join(filter(None, texts[notes]))) and MARK not in footnotes:
        asides, texts[notes] = [footnotes, *asides], []
    text = "\n".join(filter(None, texts))
    if asides:
        text = _with_asides(text.rstrip(), "\n\n".join(asides))
    return _BLANK_LINES.sub("\n\n", text).strip()


def _join_lines(texts: list[str], lines: range, template: str) -> None:
    joined = " ".join(" ".join(texts[lines.start : lines.stop]).split())
    texts[lines.start : lines.stop] = [template.format(joined)] + [""] * (len(lines) - 1)


def _with_asides(text: str, asides: str) -> str:
    """Put asides at the end of a page, but before a sentence that runs on to the next page."""
    if ends_sentence(text):
        return f"{text}\n\n{asides}"
    cut = max(text.rfind(end) for end in (". ", ".\n", "\n\n")) + 1
    if (heading := text.rfind(f"\n{MARK}")) >= 0 and text.rfind(MARK) + 2 >= cut:
        cut = heading  # not inside a heading, or between it and its text
    if not cut:
        return f"{text}\n\n{asides}"
    return f"{text[:cut]}\n\n{asides}\n\n{text[cut:].lstrip()}"


def _sections(marked: str, headings: list[Heading]) -> tuple[str, tuple[Section, ...]]:
    """The text without its marks, and the sections that they stood for."""
    pieces = marked.split(MARK)
    # The pieces alternate between text and printed headings. The first text has no heading.
    parts = zip([Heading(range(0)), *headings], ["", *pieces[1::2]], pieces[::2], strict=True)
    sections: dict[int, Section] = {}
    start, minor_level = 0, None
    for heading, printed, text in parts:
        words, stop = printed or heading.label, start + len(printed) + len(text)
        if (
            minor_level is not None
            and heading.level > minor_level
            and len(words) <= _LONGEST_LETTER_HEADING
        ):
            minor = len(text)  # The letters of an index are entries below it in the outline.
        else:
            minor = minor_length(words, text)
            minor_level = heading.level if minor or words.lower() == "index" else None
        if words or minor:
            sections[start] = Section(start, words, minor=minor > 0)
        if 0 < minor < len(text):
            resumed = stop - len(text) + minor
            sections[resumed] = Section(resumed)
        start = stop
    whole = "".join(pieces)
    return whole, tuple(with_definitions(whole, list(sections.values())))
