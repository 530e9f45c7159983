"""The text that a browser would show of a page, with its sections.

The parser can join all of a page's text in one call. So the structure is first written into the
tree as marks, which are Unicode noncharacters, and is then read back from that one string.
"""

import html
import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from lsa_search.sources.formats.html_landmarks import (
    CONTAINERS,
    find_boilerplate,
    has_text,
    landmark_of,
)
from lsa_search.sources.formats.outline import LONGEST_HEADING, Outline

_PARAGRAPH, _LINE = "\ufdd0", "\ufdd1"
_HEADING_END, _TERMS_END, _ASIDE, _ASIDE_END = "\ufdd2", "\ufdd3", "\ufdd4", "\ufdd5"
_HEADING = "\ufdd6"  # On either side of the heading's number.
_STRUCTURE = re.compile(r"([\ufdd3-\ufdd6](?:(?<=\ufdd6)\d+\ufdd6)?)")

_BLOCKS = (
    "address article aside blockquote caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p "
    "pre search section summary table tr ul"
)
_BREAKS = {
    **dict.fromkeys(_BLOCKS.split(), _PARAGRAPH),
    **dict.fromkeys(["br", "td", "th", "option"], _LINE),
    **dict.fromkeys(["button", "img", "input", "label", "rt", "text", "textarea"], " "),
}
# What follows one of these brings its own break, so one mark will do.
_ENDED_BY_NEXT = frozenset(["br", "hr", "img", "input", "td", "th", "tr"])
_INVISIBLE_TAGS = frozenset(
    {"script", "style", "template", "noembed", "noframes", "iframe", "title"}
    | {"datalist", "rp", "desc", "metadata", "annotation"}
)
_NOTED_TAGS = _INVISIBLE_TAGS.union(_BREAKS)
_MAYBE_HIDDEN = "[hidden], [style], .headerlink, noscript"
_NO_DISPLAY = re.compile(r"(?<![\w-])display\s*:\s*none", re.I)
_PERMALINK_SIGNS = frozenset(["¶", "#", "§", "🔗", "⚓", "\uf0c1"])
_STEPS_TO_ANCHOR = 20  # from a heading, back through empty nodes and up through its wrappers
_BOXES = frozenset(["admonition", "caution", "important", "tip", "warning", "note"])
_TERM_LEVEL = 7
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_TERM_NAME = re.compile(r".+?(?= ?\(| = |: |$)")

_VOID_TAGS = frozenset(
    [b"area", b"base", b"br", b"col", b"embed", b"hr", b"img", b"input", b"link", b"meta", b"wbr"]
)
_TAG_NAME = re.compile(rb"""(?<!["'])<([a-zA-Z][\w:-]*)""")  # After a quote, it is a string.
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)


_Elements = list[tuple[Node, str]]  # with their tags


class _Heading(NamedTuple):
    level: int
    anchor: str


def parse(markup: str) -> LexborHTMLParser:
    """Parse HTML or XHTML. To an HTML parser, `<script/>` would open a script that never ends."""
    if markup.startswith("<?xml"):
        markup = _CDATA.sub(lambda found: html.escape(found[1]), markup)
    *pieces, last = markup.encode(errors="replace").split(b"/>")
    return LexborHTMLParser(b"".join([*map(_closed, pieces), last]))


def _closed(markup: bytes) -> bytes:
    """`markup`, which came before a "/>", with an end tag in place of that."""
    start = markup.rfind(b"<")
    found = _TAG_NAME.match(markup, start) if start > markup.rfind(b">") else None
    if found and found[1].lower() not in _VOID_TAGS:
        return b"%b></%b>" % (markup, found[1])
    return markup + b"/>"


def whole_text(body: Node) -> tuple[str, str]:
    """The first main heading and all the paragraphs of a page's `body`, which this modifies."""
    elements = _visible_elements(body)
    _mark_breaks(elements)
    headings = (_paragraphs(node.text()) for node, tag in elements if tag == "h1")
    return " ".join(next(headings, "").split()), _paragraphs(body.text())


def add_content(body: Node, outline: Outline, *, anchors: bool = True) -> str:
    """Add a page's `body` to `outline`, and give its first main heading. This modifies `body`.

    Without `anchors`, the sections have none, as for a page that no link can reach.
    """
    elements = _visible_elements(body)
    landmarks = ((node, landmark_of(node, tag)) for node, tag in elements if tag in CONTAINERS)
    removed, aside = find_boilerplate(body, [(node, kind) for node, kind in landmarks if kind])
    headings = _mark_headings(elements)
    if not anchors:
        headings = [heading._replace(anchor="") for heading in headings]
    _mark_breaks(elements)
    for node in aside:
        node.insert_before(_ASIDE)
        node.insert_after(_ASIDE_END)
    for node in removed:
        node.decompose(recursive=False)
    return _read_marks(body.text(), headings, outline)


def _visible_elements(body: Node) -> _Elements:
    """Take out what is not shown, and give the elements that break the text, in their order."""
    for node in body.css(_MAYBE_HIDDEN):
        attributes = node.attributes
        # A body that is hidden waits for a script to show it.
        if node.tag != "body" and (
            node.tag == "noscript"
            or attributes.get("hidden", "until-found") != "until-found"
            or _NO_DISPLAY.search(attributes.get("style") or "")
            or (attributes.get("class") == "headerlink" and len(node.text(strip=True)) < 2)
        ):
            node.decompose(recursive=False)
    elements = [(node, tag) for node in body.traverse() if (tag := node.tag) in _NOTED_TAGS]
    for node, tag in elements:
        if tag in _INVISIBLE_TAGS:
            node.decompose(recursive=False)
    return [(node, tag) for node, tag in elements if tag in _BREAKS]


def _mark_breaks(elements: _Elements) -> None:
    for node, tag in elements:
        node.insert_before(_BREAKS[tag])
        if tag not in _ENDED_BY_NEXT:
            node.insert_after(_BREAKS[tag])


def _mark_headings(elements: _Elements) -> list[_Heading]:
    """Mark the headings, and the terms that have an anchor. Take out the signs of permalinks."""
    found = []
    for node, tag in elements:
        if tag in _LEVELS and not _labels_a_box(node):
            found.append((node, _Heading(_LEVELS[tag], _heading_anchor(node))))
        elif tag == "dt" and (anchor := _own_anchor(node)):
            found.append((node, _Heading(_TERM_LEVEL, anchor)))
    for number, (node, heading) in enumerate(found):
        for link in [child for child in node.iter() if child.tag == "a"]:
            if link.text(strip=True) in _PERMALINK_SIGNS:
                link.decompose(recursive=False)
        node.insert_before(f"{_HEADING}{number}{_HEADING}")
        node.insert_after(_HEADING_END)
        if heading.level == _TERM_LEVEL and (terms := node.parent) and terms.tag == "dl":
            terms.insert_child(_TERMS_END)
    return [heading for _, heading in found]


def _labels_a_box(heading: Node) -> bool:
    """Whether it is the "Note" or "Tip" of a box, after which the section goes on."""
    box = heading.parent
    if box is None or _BOXES.isdisjoint((box.attrs.get("class") or "").split()):
        return False
    return heading.text(strip=True).lower().rstrip(":") in _BOXES


def _anchor(node: Node) -> str:
    return node.id or (node.tag == "a" and node.attrs.get("name")) or ""


def _own_anchor(node: Node) -> str:
    """The id of an element, or of the one that it opens with."""
    first = node.child
    opens_with_anchor = first is not None and first.tag in ("a", "span")
    return node.id or (_anchor(first) if first and opens_with_anchor else "")


def _heading_anchor(heading: Node) -> str:
    """The heading's own, or else that of the section that it opens or of an empty element there."""
    if own := _own_anchor(heading):
        return own
    node, nearest = heading, ""
    for _ in range(_STEPS_TO_ANCHOR):
        if (before := node.prev) is not None:
            if has_text(before):
                return nearest
            node = before
            nearest = nearest or (_anchor(node) if node.is_element_node else "")
        elif (parent := node.parent) is None or parent.tag == "body":
            return nearest
        elif anchor := _anchor(parent):
            return anchor
        else:
            node = parent
    return nearest


def _read_marks(marked: str, headings: list[_Heading], outline: Outline) -> str:
    """Add the text between the marks to `outline`, and give the first main heading."""
    main_heading = ""
    section = ("", _Heading(1, ""))  # The last one that is no term.
    aside_depth = 0
    pieces = _STRUCTURE.split(marked)
    for mark, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if mark == _ASIDE:
            aside_depth += 1
        elif mark == _ASIDE_END:
            aside_depth -= 1
        if aside_depth:
            outline.set_aside(_paragraphs(piece))
            continue
        if mark == _TERMS_END:
            outline.start_section(section[0], section[1].anchor, level=_TERM_LEVEL)
        elif mark.startswith(_HEADING):
            heading = headings[int(mark[1:-1])]
            inside, _, after = piece.partition(_HEADING_END)
            # A heading that is never closed holds the paragraphs after it too.
            line, _, rest = _paragraphs(inside).partition("\n\n")
            line = line.replace("\n", " ")
            name = _term_name(line) if heading.level == _TERM_LEVEL else line
            if 0 < len(name) <= LONGEST_HEADING:
                outline.start_section(name, heading.anchor, level=heading.level)
                section = section if heading.level == _TERM_LEVEL else (name, heading)
                main_heading = main_heading or (name if heading.level == 1 else "")
            outline.add(line)
            outline.add(rest)
            piece = after
        outline.add(_paragraphs(piece))
    return main_heading


def _term_name(term: str) -> str:
    """`time.sleep` for `time.sleep(secs)`, and `port` for `port (integer)`."""
    found = _TERM_NAME.match(term)
    return found[0] if found else ""


def _paragraphs(marked: str) -> str:
    text = " ".join(marked.replace(_HEADING_END, "").split())
    paragraphs = filter(None, map(str.strip, text.split(_PARAGRAPH)))
    if _LINE in text:
        paragraphs = filter(None, map(_lines, paragraphs))
    return "\n\n".join(paragraphs)


def _lines(paragraph: str) -> str:
    return "\n".join(filter(None, map(str.strip, paragraph.split(_LINE))))
