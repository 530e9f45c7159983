"""Cuts a long text into passages, which are the columns of the term-document matrix."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lsa_search.schema import Document, Section

WHOLE_WORDS = 1000
PASSAGE_WORDS = 300
# Text with few spaces, such as Chinese, is measured in characters: this many stand for a word.
_LONG_WORD = 12
_SHORTEST_UNBROKEN = 2000  # Fewer characters without white space are never cut.

# The best place to cut comes first: a paragraph's or page's end, a sentence's, a line's, a word's.
_BREAKS = [
    re.compile(kind)
    for kind in (r"(?:\n[^\S\n]*+\n|\f)\s*+", r"[.!?][\"”’)]?\s++", r"\n\s*+", r"\s++")
]
_TOKEN_END = re.compile(r"[,;。，\u4e00-\u9fff]")


def cut_document(document: Document, words: int | None) -> list[str]:
    """Slices of a document's text that add up to it. `words` is as for `cut_passages`.

    A minor section never shares a passage with other text. In a text that is longer than a
    passage, every section starts a new one.
    """
    text, sections = document.text, document.sections
    if not sections or words == 0:
        return cut_passages(text, words)
    size = words or PASSAGE_WORDS
    short = len(text.split(None, size)) <= size and len(text) <= size * _LONG_WORD
    starts = [0]
    for earlier, section in pairwise([Section(0), *sections]):
        if earlier.minor != section.minor:
            starts += [section.start] if starts[-1] < section.start < len(text) else []
        elif not short and section.start < len(text) and _has_text(document, earlier, section):
            starts.append(section.start)
    parts = (text[start:end] for start, end in pairwise([*starts, len(text)]))
    return [passage for part in parts for passage in cut_passages(part, words if short else size)]


def _has_text(document: Document, section: Section, following: Section) -> bool:
    """Whether a section is more than its heading. If not, it stays with the text that follows."""
    heading = (section.heading or (document.title if section.start == 0 else "")).split()
    words = document.text[section.start : following.start].split(None, len(heading))
    return bool(words) and words != heading


def cut_passages(text: str, words: int | None) -> list[str]:
    """Slices of `text`, of about `words` words each, that add up to it.

    With None, a text of up to WHOLE_WORDS stays whole. With 0, every text does.
    """
    size = words or PASSAGE_WORDS
    longest = WHOLE_WORDS if words is None else size * 3 // 2
    if words == 0 or len(text) <= 2 * longest:
        return [text]
    characters = max(longest * _LONG_WORD, _SHORTEST_UNBROKEN)
    if len(text) <= characters and sum(map(text.count, " \n\t")) < longest:
        return [text]
    *counted, last = text[: characters + 1].split(None, longest) or [""]
    if len(counted) == longest:
        characters = min(len(text), characters + 1) - len(last)
    elif len(text) <= characters:
        return [text]
    return list(_slices(text, characters * size // longest))


def _slices(text: str, size: int) -> Iterator[str]:
    """Slices of about `size` characters."""
    start = 0
    while (latest := start + size * 3 // 2) < len(text):
        earliest, ideal = start + size // 2, start + size
        candidates = ([m.end() for m in kind.finditer(text, earliest, latest)] for kind in _BREAKS)
        if cuts := next(filter(None, candidates), None):
            end = min(cuts, key=lambda cut: abs(cut - ideal))
        else:
            end = _cut_unbroken(text, latest)
        yield text[start:end]
        start = end
    if start < len(text):
        yield text[start:]


def _cut_unbroken(text: str, place: int) -> int:
    """The first white space from `place` on. If none is near, a token's end, or any place."""
    far = place + _SHORTEST_UNBROKEN
    if space := _BREAKS[-1].search(text, place, far):
        return space.end()
    ending = _TOKEN_END.search(text, place, far) if far < len(text) else None
    return ending.end() if ending else min(far, len(text))
