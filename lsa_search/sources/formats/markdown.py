"""Markdown without its markup, line for line, as a CommonMark parser reads it."""

import html
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import pyromark
from pyromark import Options

from lsa_search.schema import Document, Section
from lsa_search.sources.cleaning import one_line
from lsa_search.sources.dates import unambiguous_date, why_undated
from lsa_search.sources.decoding import decode
from lsa_search.sources.formats.front_matter import split_front_matter
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions

_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
)
_HTML = re.compile(
    r"""<!--(?:.*?-->|(?P<unclosed>.*))
    | <(?P<unseen>script|style)\b(?:.*?</(?P=unseen)>|(?P<unended>.*))
    | </?(?P<tag>[a-z][\w:.-]*+)(?:\s[^<>]*+|/)?>""",
    re.X | re.S | re.I,
)
_ENTITY = re.compile(r"&#?\w{1,32};")
_TAGS_WITHIN_WORDS = frozenset({"a", "b", "code", "em", "i", "mark", "span", "strong", "sub", "u"})
_OWN_ANCHOR = re.compile(r"\{ ?#([^\s{}]++)[^{}]*+\}\s*$")
_NOT_IN_ANCHORS = re.compile(r"[^\w -]")


def read(part: Part, options: ReadOptions) -> Findings:
    front, body = split_front_matter(decode(part.read_bytes()))
    text, sections = text_and_sections(body)
    title = front.title
    if not title and sections and not text[: sections[0].start].strip():
        title = sections[0].heading
    # The keywords take the first line of the front matter, so that no line moves.
    text = front.keywords + text
    sections = [each._replace(start=each.start + len(front.keywords)) for each in sections]
    if title or text.strip():
        date = unambiguous_date(front.date)
        yield Document(
            part.name,
            text,
            title,
            date=date,
            line=1,
            layout="lines",
            author=front.author,
            format=part.kind.name,
            sections=with_anchors(sections),
        )
        if front.date and not date:
            yield Fault(why_undated(front.date), note=True)


def text_and_sections(markdown: str) -> tuple[str, list[Section]]:
    """What a reader sees of `markdown`, and its headings. Each word keeps its line number."""
    source = markdown.encode()  # The parser's offsets count bytes.
    pieces: list[str] = []
    headings: list[tuple[int, int, str]] = []  # the first piece, the last, and any anchor
    done = heading_start = cell_end = 0  # The pieces stand for the source up to `done`.
    events: Any = _PARSER.events_with_range(markdown)
    for event, place in events:
        if type(event) is str:  # a line break or a rule
            continue
        ((kind, value),) = event.items()
        start, stop = place["start"], place["end"]
        if kind in ("Text", "Code"):
            pass
        elif kind == "InlineHtml" or (kind == "Start" and value == "HtmlBlock"):
            value = _without_html(source[start:stop].decode())
        elif kind == "Start" and value == "TableCell":
            pieces.append(" ")
            cell_end = stop
            continue
        elif kind == "End" and value == "TableRow":
            # The parser drops the cells that the header has no column for.
            start = min(max(cell_end, done), stop)
            value = source[start:stop].decode().replace("|", " ").rstrip()
        else:
            if type(value) is dict and "Heading" in value:
                if kind == "Start":
                    heading_start = len(pieces)
                elif heading_start < len(pieces):
                    pieces[-1], anchor = _without_anchor(pieces[-1])
                    headings.append((heading_start, len(pieces), anchor))
            continue
        if start < done:  # inside a block of HTML, which was taken whole
            continue
        if start > done and (line_ends := source.count(b"\n", done, start)):
            pieces.append("\n" * line_ends)
        done = stop
        if (line_ends := source.count(b"\n", start, stop)) or "\n" in value:
            value = _with_line_ends(value, line_ends)
        pieces.append(value)
    pieces.append("\n" * source.count(b"\n", done))
    return _joined(pieces, headings)


def with_anchors(sections: Iterable[Section]) -> tuple[Section, ...]:
    """`sections`, where those without an anchor have the one that GitHub gives their heading."""
    used: Counter[str] = Counter()
    anchored = []
    for section in sections:
        slug = _NOT_IN_ANCHORS.sub("", section.heading.lower()).replace(" ", "-")
        anchor = f"{slug}-{used[slug]}" if used[slug] else slug
        used[slug] += 1
        anchored.append(Section(section.start, section.heading, section.anchor or anchor))
    return tuple(anchored)


def _without_anchor(heading: str) -> tuple[str, str]:
    """A heading's words, and the anchor that is given after them as {#anchor}."""
    anchor = _OWN_ANCHOR.search(heading)
    return (heading[: anchor.start()], anchor[1]) if anchor else (heading, "")


def _joined(pieces: list[str], headings: list[tuple[int, int, str]]) -> tuple[str, list[Section]]:
    blocks: list[str] = []
    sections = []
    done = length = 0
    for first, last, anchor in headings:
        before, printed = "".join(pieces[done:first]), "".join(pieces[first:last])
        if heading := one_line(printed):
            # The text has to begin with the heading, also where that has several lines.
            ends_before = printed.count("\n", 0, len(printed) - len(printed.lstrip()))
            before += "\n" * ends_before
            printed = heading + "\n" * (printed.count("\n") - ends_before)
            sections.append(Section(length + len(before), heading, anchor))
        blocks += before, printed
        done, length = last, length + len(before) + len(printed)
    return "".join([*blocks, *pieces[done:]]), sections


def _with_line_ends(text: str, count: int) -> str:
    """`text` with `count` line ends. Code loses those of its source, and an entity may add one."""
    missing = count - text.count("\n")
    return text + "\n" * missing if missing >= 0 else text.replace("\n", " ", -missing)


def _without_html(markup: str) -> str:
    visible = _HTML.sub(_visible_part, markup)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\n", " "), visible)


def _visible_part(markup: re.Match[str]) -> str:
    if markup["unclosed"] or markup["unended"]:
        return markup[0]
    separates_words = markup["tag"] and markup["tag"].lower() not in _TAGS_WITHIN_WORDS
    return (" " if separates_words else "") + "\n" * markup[0].count("\n")
