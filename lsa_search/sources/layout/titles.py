"""A document's title: the stored one if it is a title at all, or else the printed one."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from lsa_search.sources.layout.lines import LARGER, SMALLER, Lines

_LINES_SEARCHED, _MOST_LINES, _LONGEST = 60, 5, 250
_OPENING_CHARACTERS = 100_000

# What programs put when the author gave no title.
_PLACEHOLDER = re.compile(
    r"(untitled|microsoft \w+ - |scanned (by|from|with|image|document)|https?://|file:).*"
    r"|\(?(unspecified|anonymous|unknown|none|null|(no )?title|about:blank|main|print)\)?"
    r"|(powerpoint |new |word |pdf )?(presentation|document|slide|layout|book|sheet|scan) ?\d*"
    r"|(r graphics|gnuplot|matplotlib) (output|plot|figure)"
    r"|.*\.(ai|cdr|docx?|dvi|eps|fm|html?|indd|jpe?g|md|od[pst]|pages|pdf|png|pptx?|ps|qx[dp]"
    r"|rtf|svg|tex|tiff?|txt|vsdx?|xlsx?)"
    r"|([a-z]:\\|/\w+/|doi:|pii:).*|\S*(_|\d{5})\S*|[\W\d]*",
    re.I,
)
# Large type on a first page that does not name the document.
_NO_TITLE = re.compile(
    r"((table of )?contents|abstract|introduction|draft|confidential|arxiv:.*|(chapter|part) \w+"
    r"|(research |original |review )?article|(\w+ ){0,2}journal of .*|\d(\.\d+)*\.? .*)\W*",
    re.I,
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_FOOTNOTE_MARKS = " *∗⋆†‡§"


class TitleCandidate(NamedTuple):
    """The lines of a page that are set most like a title."""

    lines: range
    text: str
    size: float
    stands_out: bool  # by its weight or its capitals, at the top of the page


def find_title_candidate(lines: Lines) -> TitleCandidate | None:
    """The first block of lines in the largest type that could be a title."""
    sizes = [lines.size(line) for line in range(min(len(lines.texts), _LINES_SEARCHED))]
    blocks, start = [], 0
    while start < len(sizes):
        block = _block(lines, sizes, start)
        text = " ".join(
            lines.texts[line] for line in block if _is_similar_size(sizes[line], sizes[start])
        )
        if _WORD.search(text) and len(text) <= _LONGEST and not _NO_TITLE.fullmatch(text):
            stands_out = start < 2 and (text.isupper() or lines.is_bold(start))
            blocks.append(
                TitleCandidate(block, text.strip(_FOOTNOTE_MARKS), sizes[start], stands_out)
            )
        start = block.stop
    largest = max((block.size for block in blocks), default=0)
    return next((block for block in blocks if block.size >= SMALLER * largest), None)


def _block(lines: Lines, sizes: list[float], start: int) -> range:
    """The lines from `start` on that follow each other closely, in the same type."""
    last = start
    for line in range(start + 1, len(sizes)):
        if len(lines.texts[line]) < 2:  # a raised mark
            continue
        drop = lines.baseline(last) - lines.baseline(line)
        if not (
            _is_similar_size(sizes[line], sizes[start])
            and -1 < drop < 2.1 * sizes[start]
            and lines.is_bold(line) == lines.is_bold(start)
        ):
            break
        last = line
    return range(start, last + 1)


def _is_similar_size(size: float, other: float) -> bool:
    return max(size, other) < LARGER * min(size, other)


def is_title(candidate: TitleCandidate, body_size: float) -> bool:
    if len(candidate.lines) > _MOST_LINES:
        return False
    return candidate.size >= LARGER * body_size or candidate.stands_out


def choose_title(stored: str, printed: str, name: str, text: str) -> str:
    """The `stored` title, unless it repeats the file's `name` or is left from a template."""
    if _PLACEHOLDER.fullmatch(stored):
        return printed
    if printed and stored == PurePosixPath(name).stem:
        return printed
    if not printed or stored.lower() in printed.lower():
        return stored
    words, opening = _WORD.findall(stored.lower())[:20], text[:_OPENING_CHARACTERS].lower()
    return stored if any(len(word) > 3 and word in opening for word in words) else printed
