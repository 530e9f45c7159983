"""Cuts a long text into passages, which are the columns of the term-document matrix."""

import re
from collections.abc import Iterator
from functools import cache

WHOLE_WORDS = 1000
PASSAGE_WORDS = 300

# The best place to cut comes first: a paragraph's or page's end, a sentence's, a line's.
_BREAKS = tuple(map(re.compile, (r"(?:\n[^\S\n]*+\n|\f)\s*+", r"[.!?][\"”’)]?\s++", r"\n\s*+")))


def cut_passages(text: str, words: int | None) -> list[str]:
    """Slices of `text`, of about `words` words each, that add up to it.

    With None, a text of up to WHOLE_WORDS stays whole. With 0, every text does.
    """
    size = words or PASSAGE_WORDS
    longest = WHOLE_WORDS if words is None else size * 3 // 2
    if words == 0 or len(text) <= 2 * longest or len(text.split(None, longest)) <= longest:
        return [text]
    return list(_slices(text, size))


def _slices(text: str, size: int) -> Iterator[str]:
    start = 0
    while (latest := _after_words(text, start, size * 3 // 2)) < len(text):
        earliest = _after_words(text, start, size // 2)
        ideal = _after_words(text, start, size)
        candidates = ([m.end() for m in kind.finditer(text, earliest, latest)] for kind in _BREAKS)
        end = min(next(filter(None, candidates), [ideal]), key=lambda cut: abs(cut - ideal))
        yield text[start:end]
        start = end
    yield text[start:]


def _after_words(text: str, start: int, count: int) -> int:
    match = _words(count).match(text, start)
    return match.end() if match else len(text)


@cache
def _words(count: int) -> re.Pattern[str]:
    return re.compile(rf"\s*+(?:\S++\s*+){{0,{count}}}+")
