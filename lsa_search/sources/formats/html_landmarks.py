"""Tells a page's own text from the menus, margins and lists of links around it.

Names in markup mislead: a "menu" may list dishes, and a `<nav>` that is never closed holds the
whole page. So only links and their labels are removed, and navigation beside a declared main part.
Other text is at most set aside.
"""

import math
import re
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode as Node

_HEADINGS = "h1, h2, h3, h4, h5, h6"
# An address or a telephone number is text, though it is a link.
_LINKS = "a[href]:not([href^='mailto:'], [href^='tel:'])"


class Landmark(Enum):
    MAIN = auto()
    NAVIGATION = auto()  # declared as such
    MENU = auto()  # navigation, to judge by its name
    HEADER = auto()
    MARGIN = auto()  # a footer or a sidebar
    LINK_LIST = auto()  # contents or an index, to judge by its name
    LISTING = auto()  # contents, an index or a bibliography, declared as such


_BY_TAG = {
    "main": Landmark.MAIN,
    "nav": Landmark.NAVIGATION,
    "header": Landmark.HEADER,
    "footer": Landmark.MARGIN,
    "aside": Landmark.MARGIN,
}
_BY_ROLE = {
    "main": Landmark.MAIN,
    "navigation": Landmark.NAVIGATION,
    "search": Landmark.NAVIGATION,
    "banner": Landmark.HEADER,
    "contentinfo": Landmark.MARGIN,
    "complementary": Landmark.MARGIN,
    "doc-toc": Landmark.LISTING,
    "doc-index": Landmark.LISTING,
    "doc-bibliography": Landmark.LISTING,
    **dict.fromkeys(["note", "doc-footnote", "doc-endnote", "doc-tip", "doc-notice"]),
}
_PLACE = r"(?:site|page|global|main|primary|top|bottom|left|right|side|sub|sphinx)?"
# Classes and ids, in lower case and without hyphens or underscores.
_BY_NAME = {
    Landmark.NAVIGATION: re.compile(r"navheader|navfooter|navpanel"),
    Landmark.MENU: re.compile(
        _PLACE + r"(nav|navbar|navigation|navlinks|menu|menubar)|breadcrumbs?|pagination|skiplinks?"
    ),
    Landmark.HEADER: re.compile(_PLACE + r"(header|masthead)"),
    Landmark.MARGIN: re.compile(_PLACE + r"(footer|sidebar)|cookie(banner|consent|notice)"),
    Landmark.LINK_LIST: re.compile(
        r"(page|local|fancy)?toc|toctreewrapper|(tableof|short)?contents|index(cp|fn|vr)?"
        r"|listof(figures|tables|examples)"
    ),
    Landmark.LISTING: re.compile(r"indextable|indexdiv|bibliodiv|bibliolist|reflist|cslbibbody"),
}
CONTAINERS = frozenset([*_BY_TAG, "div", "section", "ul", "ol", "dl", "table", "form"])
# A header or an aside in one of these belongs to the text.
_CONTENT = frozenset(["article", "section", "blockquote", "figure", "li", "dd"])
_LONGEST_LABELS = 300  # characters that navigation may have beside its links


def landmark_of(node: Node, tag: str) -> Landmark | None:
    """What an element of one of the CONTAINERS claims to be."""
    attributes = node.attributes
    role = attributes.get("role") or ""
    if role in _BY_ROLE:
        return _BY_ROLE[role]
    # The id of a section is made from its heading, such as "Navigation".
    names = attributes.get("class") or ""
    if tag != "section" and "sect" not in names:
        names += " " + (attributes.get("id") or "")
    return _BY_TAG.get(tag) or _named(names)


@lru_cache(maxsize=4096)
def _named(names: str) -> Landmark | None:
    plain = names.lower().replace("-", "").replace("_", "").split()
    return next(
        (kind for kind, pattern in _BY_NAME.items() if any(map(pattern.fullmatch, plain))), None
    )


class _Action(Enum):
    KEEP = auto()
    SET_ASIDE = auto()
    UNLINK = auto()  # Remove its links, and set the rest aside.
    REMOVE = auto()


def find_boilerplate(
    body: Node, landmarks: list[tuple[Node, Landmark]]
) -> tuple[list[Node], list[Node]]:
    """The elements to remove and those to set aside, from a page's `landmarks` in its order."""
    mains = [node for node, kind in landmarks if kind is Landmark.MAIN and has_text(node)]
    main_ids = {main.mem_id for main in mains}
    holding_main = main_ids | {node.mem_id for main in mains for node in _ancestors(main)}
    page_size = _size(body) if landmarks and not mains else math.inf
    removed: list[Node] = []
    aside: list[Node] = []
    actions: dict[int, _Action] = {}
    for node, kind in landmarks:
        if kind is Landmark.MAIN or node.mem_id in holding_main:
            continue
        ancestors = _ancestors(node)
        if any(actions.get(ancestor.mem_id) is _Action.REMOVE for ancestor in ancestors):
            continue
        in_content = any(above.tag in _CONTENT or above.mem_id in main_ids for above in ancestors)
        action = actions[node.mem_id] = _choose_action(node, kind, in_content, page_size)
        if action is _Action.REMOVE:
            removed.append(node)
        elif action is not _Action.KEEP:
            aside.append(node)
            removed += node.css(_LINKS) if action is _Action.UNLINK else []
    if mains:
        settled = holding_main | {node.mem_id for node in [*aside, *removed]}
        outside = _outside(mains[0], settled)
        if outside and sum(map(_size, outside)) < _size(mains[0]):
            aside += outside
    return removed, aside


def _choose_action(node: Node, kind: Landmark, in_content: bool, page_size: float) -> _Action:
    """`page_size` is infinite for a page that says where its main content is."""
    if kind is Landmark.LISTING:
        return _Action.SET_ASIDE
    if kind in (Landmark.HEADER, Landmark.MARGIN) and in_content:
        return _Action.KEEP
    if kind is Landmark.HEADER and node.css_first(_HEADINGS):
        return _Action.KEEP
    if kind is Landmark.NAVIGATION and page_size == math.inf and not in_content:
        return _Action.REMOVE
    size = _size(node)
    unlinked = size - sum(map(_size, node.css(_LINKS)))
    mostly_links = 2 * unlinked < size
    if kind is Landmark.LINK_LIST or (kind is Landmark.MENU and (in_content or not mostly_links)):
        return _Action.SET_ASIDE if mostly_links else _Action.KEEP
    if kind is Landmark.NAVIGATION and unlinked <= _LONGEST_LABELS and size < page_size:
        return _Action.REMOVE
    if 2 * size > page_size:
        return _Action.SET_ASIDE if mostly_links else _Action.KEEP
    if kind is Landmark.MARGIN and page_size < math.inf:
        return _Action.SET_ASIDE  # It may be a box that belongs to the text.
    return _Action.UNLINK if mostly_links else _Action.SET_ASIDE


def has_text(node: Node) -> bool:
    """Whether `node` holds more than white space. It looks no further than the first word."""
    inside = node.traverse(include_text=True)
    return any(text.is_text_node and text.text(strip=True) for text in inside)


def _outside(main: Node, kept: set[int]) -> list[Node]:
    """The elements beside the main content, but for articles and the page's own heading."""
    wanted = "article" if main.css_first("h1") else "article, h1"
    return [
        sibling
        for ancestor in _ancestors(main)
        for sibling in ancestor.iter()
        if sibling.mem_id not in kept and has_text(sibling) and not sibling.css_first(wanted)
    ]


def _ancestors(node: Node) -> list[Node]:
    """From the parent up to the body."""
    ancestors = []
    while node.tag != "body" and (parent := node.parent) is not None:
        ancestors.append(node := parent)
    return ancestors


def _size(node: Node) -> int:
    return len(node.text(strip=True))
