"""Web pages: their main content, and what their `<title>` and `<meta>` elements say of them."""

from collections import defaultdict

from selectolax.lexbor import LexborHTMLParser

from lsa_search.schema import Document
from lsa_search.sources.cleaning import one_line
from lsa_search.sources.decoding import decode_html
from lsa_search.sources.formats.html_text import add_content, parse, whole_text
from lsa_search.sources.formats.metadata import properties
from lsa_search.sources.formats.outline import Outline, Properties
from lsa_search.sources.parts import Findings, Part, ReadOptions

# The preferred name comes first.
_AUTHOR_NAMES = ("citation_author", "author", "dc.creator", "dcterms.creator", "article:author")
_DATE_NAMES = (
    *("citation_publication_date", "citation_date", "article:published_time", "datepublished"),
    *("date", "dc.date", "dcterms.date", "dc.date.issued", "dcterms.issued"),
    *("article:modified_time", "dcterms.modified", "changed", "dcterms.created", "created"),
)


def read(part: Part, options: ReadOptions) -> Findings:
    page = parse(decode_html(part.read_bytes()))
    stored = _properties(page)
    outline = Outline()
    heading = add_content(page.body, outline) if page.body else ""
    stored = stored._replace(title=stored.title or heading)
    if documents := list(outline.document(part.name, stored)):
        yield from documents
    elif stored.title:  # A script writes the rest.
        yield Document(part.name, "", stored.title, date=stored.date, author=stored.author)


def title_and_text(markup: str) -> tuple[str, str]:
    """A page's title, or else its first main heading, and the paragraphs of its whole body."""
    page = parse(markup)
    title = _title(page)
    heading, text = whole_text(page.body) if page.body else ("", "")
    return title or heading, text


def _title(page: LexborHTMLParser) -> str:
    title = page.css_first("title:not(svg title)")
    return one_line(title.text()) if title else ""


def _properties(page: LexborHTMLParser) -> Properties:
    values = defaultdict(list)
    for meta in page.head.css("meta") if page.head else []:
        attributes = meta.attributes
        name = attributes.get("name") or attributes.get("property") or attributes.get("itemprop")
        value = one_line(attributes.get("content") or "")
        if name and value and "://" not in value:
            values[name.lower()].append(value)
    authors = next((values[name] for name in _AUTHOR_NAMES if name in values), [])
    dates = (value for name in _DATE_NAMES for value in values[name])
    return properties([_title(page)], authors, dates)
