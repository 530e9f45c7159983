"""Finds the functions that an entry of a reference manual defines besides the one it is named for.

An outline has `read.table` but not `read.csv`, which only a line under "Usage" defines.
"""

import re
from collections.abc import Iterator, Sequence

from lsa_search.schema import Section

_USAGE = re.compile(r"[\n\f](?:Usage|Synopsis|SYNOPSIS)[\n\f]")
_LABEL = re.compile(r"[\n\f][A-Z][A-Za-z]+(?: [A-Za-z]+)?[\n\f]")  # such as "Arguments"
_SIGNATURE = re.compile(r"[\n\f]([A-Za-z_.][\w.]+)\(")
_LONGEST_USAGE = 5000


def with_definitions(text: str, sections: Sequence[Section]) -> Iterator[Section]:
    """The sections, and within such an entry one for each function's signature."""
    stops = [*(section.start for section in sections), len(text)][1:]
    for section, stop in zip(sections, stops, strict=True):
        yield section
        if section.heading and not section.minor:
            yield from _definitions(text, section, stop)


def _definitions(text: str, entry: Section, stop: int) -> Iterator[Section]:
    if not (usage := _USAGE.search(text, entry.start, stop)):
        return
    start = usage.end() - 1
    if not (label := _LABEL.search(text, start, min(stop, start + _LONGEST_USAGE))):
        return
    starts: dict[str, int] = {}
    for signature in _SIGNATURE.finditer(text, start, label.start()):
        starts.setdefault(signature[1], signature.start(1))
    if starts.keys() - {entry.heading.split()[0]}:
        yield from (Section(start, name) for name, start in starts.items())
        yield entry._replace(start=label.start() + 1)  # What follows describes them all.
