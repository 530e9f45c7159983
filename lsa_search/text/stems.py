"""Snowball's English stems, mended so that the ways of writing one word share a stem.

Snowball parts `colour` from `color`, `bus` from `buses` and `o'donnell` from `odonnell`. Two
tables in `variants/`, written by scripts/list_variants.py, join the first two kinds.
"""

import re
from functools import cache
from pathlib import Path

from Stemmer import Stemmer

VARIANTS = Path(__file__).with_name("variants")

# A contraction keeps its apostrophe: "we'll" is not "well".
_APOSTROPHE_IN_WORD = re.compile(r"'(?<=[^\W\d]')(?!(?:s|t|d|m|ll|re|ve)\b)(?=[^\W\d])")


def stems_of(spellings: list[str]) -> list[str]:
    """The stem of each spelling. `spellings` come from `words.fold`; "" stays ""."""
    if "'" in "".join(spellings):
        spellings = [_APOSTROPHE_IN_WORD.sub("", s) if "'" in s else s for s in spellings]
    by_stem, by_spelling = _tables()
    stems = Stemmer("english", 0).stemWords(spellings)  # Threads may not share a stemmer.
    mended = map(by_stem.get, stems, stems)
    return list(map(by_spelling.get, spellings, mended))  # type: ignore[arg-type]


@cache
def _tables() -> tuple[dict[str, str], dict[str, str]]:
    """The right stem for one of Snowball's, and for single words where that would join too much."""
    return _read_pairs("stems.txt"), _read_pairs("spellings.txt")


def _read_pairs(name: str) -> dict[str, str]:
    words = (VARIANTS / name).read_text(encoding="utf-8").split()
    return dict(zip(words[::2], words[1::2], strict=True))
