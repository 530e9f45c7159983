"""The lines of one printed page, and how they are set."""

import re
from collections.abc import Sequence
from typing import Protocol

# Type is clearly larger or smaller than other type from these ratios on.
LARGER, SMALLER = 1.12, 0.93
# A line with under this share of a full line's characters stops short of the margin.
SHORT_LINE = 0.85
# Baselines that are this many type sizes apart belong to different blocks.
BLOCK_GAP = 1.65

_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]]?\s*$")


class Lines(Protocol):
    """A page's lines in reading order. Measuring one takes time, so few of them are measured."""

    texts: list[str]

    def baseline(self, line: int) -> float:
        """How high the line stands on the page, in points."""

    def size(self, line: int) -> float:
        """The size of its type in points, or 0 if it is blank or runs up the page."""

    def is_bold(self, line: int) -> bool: ...


def full_length(texts: Sequence[str]) -> int:
    """How many characters a line has that reaches the margin."""
    return sorted(map(len, texts))[len(texts) * 3 // 4] if texts else 0


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-8:]) is not None


def body_size(lines: Lines) -> float:
    """The size of the page's ordinary type, judged by three of its longer lines."""
    by_length = sorted(lines.texts, key=len)
    samples = (by_length[len(by_length) * percent // 100] for percent in (55, 70, 85))
    return sorted(lines.size(lines.texts.index(text)) for text in samples)[1]
