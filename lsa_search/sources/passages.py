"""Cuts a long text into passages, which are the columns of the term-document matrix."""

import re
from collections.abc import Iterator

WHOLE_WORDS = 1000
PASSAGE_WORDS = 300

# The best place to cut comes first: a paragraph's or page's end, a sentence's, a line's, a word's.
_BREAKS = [
    re.compile(kind)
    for kind in (r"(?:\n[^\S\n]*+\n|\f)\s*+", r"[.!?][\"”’)]?\s++", r"\n\s*+", r"\s++")
]


def cut_passages(text: str, words: int | None) -> list[str]:
    """Slices of `text`, of about `words` words each, that add up to it.

    With None, a text of up to WHOLE_WORDS stays whole. With 0, every text does.
    """
    size = words or PASSAGE_WORDS
    longest = WHOLE_WORDS if words is None else size * 3 // 2
    if words == 0 or len(text) <= 2 * longest or sum(map(text.count, " \n\t")) < longest:
        return [text]
    *counted, last = text.split(None, longest) or [""]
    if len(counted) < longest:
        return [text]
    return list(_slices(text, (len(text) - len(last)) * size // longest))


def _slices(text: str, size: int) -> Iterator[str]:
    """Slices of about `size` characters."""
    start = 0
    while (latest := start + size * 3 // 2) < len(text):
        earliest, ideal = start + size // 2, start + size
        candidates = ([m.end() for m in kind.finditer(text, earliest, latest)] for kind in _BREAKS)
        if cuts := next(filter(None, candidates), None):
            end = min(cuts, key=lambda cut: abs(cut - ideal))
        elif space := _BREAKS[-1].search(text, latest):
            end = space.end()
        else:
            break
        yield text[start:end]
        start = end
    if start < len(text):
        yield text[start:]
