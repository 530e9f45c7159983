"""The text that a browser would show of a page."""

from selectolax.lexbor import LexborHTMLParser

from lsa_search.schema import Document
from lsa_search.sources.decoding import decode, one_line
from lsa_search.sources.parts import Findings, Part, ReadOptions

_UNSEEN = (
    "script, style, template, noscript, noembed, noframes, iframe, title, datalist, rp, desc, "
    "metadata, annotation, [hidden]:not([hidden=until-found]), "
    "[style*='display:none' i], [style*='display: none' i]"
)
# White space in the source means nothing, so breaks are marked by two Unicode noncharacters.
_PARAGRAPH, _LINE = "\ufdd0", "\ufdd1"
_BREAKS = {
    _PARAGRAPH: "address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, "
    "fieldset, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, "
    "main, nav, ol, p, pre, section, summary, table, tr, ul",
    _LINE: "br, td, th, option",
    " ": "button, img, input, label, rt, text, textarea",
}


def read(part: Part, options: ReadOptions) -> Findings:
    title, text = title_and_text(decode(part.read_bytes(), html=True))
    if title or text:
        yield Document(part.name, text, title)


def title_and_text(markup: str) -> tuple[str, str]:
    """A page's title, or else its first main heading, and its paragraphs."""
    tree = LexborHTMLParser(markup)
    title_node = tree.css_first("title:not(svg title)")
    title = one_line(title_node.text()) if title_node else ""
    if (body := tree.body) is None:
        return title, ""
    for node in reversed(body.css(_UNSEEN)):
        # A body that is hidden waits for a script to show it.
        if node.tag != "body":
            node.decompose()
    for mark, selector in _BREAKS.items():
        for node in body.css(selector):
            node.insert_before(mark)
            node.insert_after(mark)
    if not title and (heading := body.css_first("h1")):
        title = one_line(_paragraphs(heading.text()))
    return title, _paragraphs(body.text())


def _paragraphs(marked: str) -> str:
    paragraphs = (
        "\n".join(filter(None, map(str.strip, paragraph.split(_LINE))))
        for paragraph in " ".join(marked.split()).split(_PARAGRAPH)
    )
    return "\n\n".join(filter(None, paragraphs))
