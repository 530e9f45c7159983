"""Finds the character that separates the cells of a table saved as text."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

# The rarer a character is in prose and in numbers, the earlier it stands, and so wins a tie.
DELIMITERS = "\t|;,"
DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.I)  # Excel's first line

_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 1 << 20


def sniff_delimiter(text: str, delimiters: str = DELIMITERS) -> str:
    """The one of `delimiters` that splits most of the first rows of `text`, and most evenly.

    A first line such as `sep=;` decides. Where none splits any row, it is the last of them.
    """
    if declared := DECLARED_DELIMITER.match(text):
        return declared[1]
    sample = text[:_SAMPLE_CHARACTERS]
    scores = {delimiter: _evenness(sample, delimiter) for delimiter in delimiters}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else delimiters[-1]


def _evenness(sample: str, delimiter: str) -> float:
    """The share of rows that have several cells, plus the share that has the commonest number."""
    if delimiter not in sample:
        return 0
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths: list[int] = []
    with suppress(csv.Error):  # A cell is too long for the module: the rows before it must do.
        widths += islice(filter(None, map(len, reader)), _SAMPLE_ROWS)
    split = Counter(width for width in widths if width > 1)
    return (split.total() + max(split.values())) / len(widths) if split else 0
