"""A collection's queries, with tags and without."""

from collections.abc import Mapping
from itertools import pairwise

from lsa_search.schema import Document
from lsa_search.search.query.syntax import read_words
from lsa_search.settings import Settings
from lsa_search.taggers.tagging import tag_text
from lsa_search.text.pretagged import strip_tags, with_tags_throughout
from lsa_search.text.tags import TAGS


def tagged_queries(queries: Mapping[str, str], settings: Settings) -> list[str]:
    """Each query as `word_tag` text, by the documents' tagger. A tag that it has already stays."""
    if settings.tagger == "pretagged":
        for name, text in queries.items():
            with_tags_throughout(Document(f"The query {name}", text))
    tokens, tags = tag_text(queries.values(), settings.tagger, settings.model)
    written = [tokens.forms[form] for form in tokens.ids.tolist()]
    words = list(map(_with_tag, written, tags.tolist()))
    return [" ".join(filter(None, words[a:b])) for a, b in pairwise(tokens.runs.tolist())]


def _with_tag(form: str, tag: int) -> str:
    words = read_words(form)
    if not words:  # punctuation
        return ""
    return form if words[-1].suffix else f"{form}_{TAGS[tag]}"


def bare_queries(queries: Mapping[str, str], settings: Settings) -> list[str]:
    """Each query without any tags that it was written with."""
    return list(map(strip_tags if settings.tagger == "pretagged" else _bare, queries.values()))


def _bare(text: str) -> str:
    words = read_words(text)
    return " ".join(w.spelling for w in words) if any(w.suffix for w in words) else text
