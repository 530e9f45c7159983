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
    entries = {section.heading.partition(" ")[0] for section in sections}
    for section, stop in zip(sections, stops, strict=True):
        yield section
        if section.heading and not section.minor:
            yield from _definitions(text, section, stop, entries)


def _definitions(text: str, entry: Section, stop: int, entries: set[str]) -> Iterator[Section]:
    if not (usage := _USAGE.search(text, entry.start, stop)):
        return
    start = usage.end() - 1
    if not (label := _LABEL.search(text, start, min(stop, start + _LONGEST_USAGE))):
        return
    own_name = entry.heading.partition(" ")[0]
    starts: dict[str, int] = {}
    for signature in _SIGNATURE.finditer(text, start, label.start()):
        # A function with an entry of its own, such as `print`, only has a method here.
        if signature[1] == own_name or signature[1] not in entries:
            starts.setdefault(signature[1], signature.start(1))
    if starts.keys() - {own_name}:
        yield from (Section(start, name) for name, start in starts.items())
        yield entry._replace(start=label.start() + 1)  # What follows describes them all.
