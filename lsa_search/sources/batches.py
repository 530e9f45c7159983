"""Reading in two steps: the coordinator plans batches, and any process reads them."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lsa_search.errors import SourceError
from lsa_search.schema import Document
from lsa_search.sources import limits
from lsa_search.sources.dividing import divide
from lsa_search.sources.formats import PLAIN_TEXT, split_extensions
from lsa_search.sources.listing import NamedFile, Skipped, SourceFile, source_file
from lsa_search.sources.mailboxes import is_maildir_mail, stable_name, with_sniffed_format
from lsa_search.sources.parts import Fault, Part, ReadOptions, read_part
from lsa_search.sources.reasons import describe

__all__ = ["Batch", "ReadOptions", "Reading", "plan_batches", "read_batch", "read_path"]

# Costs are in bytes of plain text that take as long to index.
_COST_OF_OPENING = 256
_COST_OF_STARTING_A_PARSER = 8192
_USUAL_EXPANSION = 4


class Batch(NamedTuple):
    parts: list[Part]
    files: list[int]  # For each part, its file's position in the plan.
    size: int  # Bytes on disk. The batches of a plan add up to its files' sizes.
    options: ReadOptions


class Reading(NamedTuple):
    documents: list[Document]
    files: list[int]  # For each document, its file's position in the plan.
    skipped: list[Skipped]


def plan_batches(
    files: Sequence[SourceFile], options: ReadOptions, *, size: int
) -> Iterator[Batch]:
    """Batches that each take about as long to index as `size` bytes of text, in file order."""
    parts: list[Part] = []
    positions: list[int] = []
    total_cost = total_size = 0
    for position, file in enumerate(files):
        for part, cost, size_on_disk in _weighed_parts(file, options, size):
            if parts and total_cost + cost > size:
                yield Batch(parts, positions, total_size, options)
                parts, positions, total_cost, total_size = [], [], 0, 0
            parts.append(part)
            positions.append(position)
            total_cost += cost
            total_size += size_on_disk
    if parts:
        yield Batch(parts, positions, total_size, options)


def read_batch(batch: Batch) -> Reading:
    """The documents of a batch, and what could not be read. A bad file raises nothing."""
    reading = Reading([], [], [])
    for part, position in zip(batch.parts, batch.files, strict=True):
        findings = _findings(part, batch.options)
        documents = [found for found in findings if isinstance(found, Document)]
        reading.documents.extend(documents)
        reading.files.extend([position] * len(documents))
        faults = []
        if len(documents) < len(findings):
            faults = [found for found in findings if isinstance(found, Fault)]
        if part.whole and not documents and all(fault.note for fault in faults):
            faults.append(Fault("has no text"))
        if faults:
            reading.skipped.extend(_summarise(part.path, faults))
    return reading


def read_path(path: str | os.PathLike[str], options: ReadOptions | None = None) -> list[Document]:
    """All the documents of one file. Any fault in it raises SourceError."""
    location = Path(path).absolute()
    try:
        file = NamedFile(*source_file(str(location), location.name, location.stat()))
    except OSError as error:
        raise SourceError(f"{path}: {describe(error)}.") from None
    documents = []
    for batch in plan_batches([file], options or ReadOptions(), size=limits.RECORD_BYTES):
        reading = read_batch(batch)
        if faults := [skipped for skipped in reading.skipped if not skipped.note]:
            raise SourceError(f"{path}: {faults[0].reason}.")
        documents += reading.documents
    return documents


def _weighed_parts(
    file: SourceFile, options: ReadOptions, size: int
) -> Iterator[tuple[Part, int, int]]:
    """A file's parts, each with its cost and its share of the bytes on disk."""
    whole = Part(file.path, file.name, named=isinstance(file, NamedFile))
    if is_maildir_mail(file.path):
        whole = whole._replace(name=stable_name(file.name), format="eml")
    length = file.size * (_USUAL_EXPANSION if split_extensions(file.name)[1] else 1)
    large = length > min(size, limits.RECORD_BYTES)
    if large and whole.kind is PLAIN_TEXT:  # A small file waits for the process that reads it.
        whole = with_sniffed_format(whole)
    kind = whole.kind
    if not (large and kind.divisible):
        opening = _COST_OF_STARTING_A_PARSER if kind.isolated else _COST_OF_OPENING
        yield whole, kind.cost * (length + opening), file.size
        return
    parts = divide(whole, options, size)
    current, counted = next(parts), 0
    for following in parts:
        reach = min(current[1], file.size)
        yield current[0], size, reach - counted
        current, counted = following, reach
    yield current[0], size, file.size - counted


def _findings(part: Part, options: ReadOptions) -> list[Document | Fault]:
    if part.fault:
        return [part.fault]
    if part.kind is PLAIN_TEXT:
        with suppress(Exception):  # The reader will say what is wrong with the file.
            part = with_sniffed_format(part._replace(data=part.read_bytes()))
    if not part.kind.isolated:
        return read_part(part, options)
    from lsa_search.sources.isolation import reader_process

    return reader_process.read(part, options)


def _summarise(path: str, faults: list[Fault]) -> list[Skipped]:
    """One report for each kind of fault, with its first places, and a count of any other kinds."""
    kinds = defaultdict(list)
    for fault in faults:
        kinds[fault._replace(number=0)].append(fault.number)
    groups = [(kind, numbers) for kind, numbers in kinds.items() if numbers[0] and not kind.note]
    if rest := groups[limits.REASONS_PER_PART :]:
        transient = any(kind.transient for kind, _ in rest)
        other = Fault("cannot be read either", unit=rest[0][0].unit, transient=transient)
        places = sorted(number for _, numbers in rest for number in numbers)
        groups[limits.REASONS_PER_PART :] = [(other, places)]
    groups += [(kind, numbers) for kind, numbers in kinds.items() if numbers[0] and kind.note]
    groups += [(kind, [0]) for kind, numbers in kinds.items() if not numbers[0]]
    return [
        Skipped(path, _located(kind.reason, kind.unit, numbers), kind.transient, kind.note)
        for kind, numbers in groups
    ]


def _located(reason: str, unit: str, numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"{unit} {numbers[0]} {reason}" if numbers[0] else reason
    more = f" and {len(numbers) - 3:,} more" if len(numbers) > 3 else ""
    return f"each of {unit}s {', '.join(map(str, numbers[:3]))}{more} {reason}"
