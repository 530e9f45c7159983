"""Finds the functions that an entry of a reference manual defines besides the one it is named for.

An outline has `read.table` but not `read.csv`, which only a line under "Usage" defines.
"""

import re
from collections.abc import Iterator, Sequence

from lsa_search.schema import Section

_USAGE = re.compile(r"\n(?:Usage|Synopsis|SYNOPSIS)[\n\f]")
_LABEL = re.compile(r"[\n\f][A-Z][A-Za-z]+(?: [A-Za-z]+)?[\n\f]")  # such as "Arguments"
_SIGNATURE = re.compile(r"[\n\f]([A-Za-z_.][\w.]+)\(")
_LONGEST_USAGE = 5000


def with_definitions(text: str, sections: Sequence[Section]) -> Iterator[Section]:
    """The sections, and within them one for each further signature."""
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
    names = {entry.heading.split()[0]}
    for signature in _SIGNATURE.finditer(text, start, label.start()):
        if signature[1] not in names:
            names.add(signature[1])
            yield Section(signature.start(1), signature[1])
    if len(names) > 1:  # What follows describes them all.
        yield entry._replace(start=label.start() + 1)
