"""The text of files for tagging, and tagged copies of folders that the pretagged tagger reads."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from lsa_search.errors import SourceError
from lsa_search.export.outputs import new_folder
from lsa_search.schema import Document
from lsa_search.sources.batches import ReadOptions, plan_batches, read_batch, read_path
from lsa_search.sources.decoding import decode, read_text
from lsa_search.sources.formats import PLAIN_TEXT, format_of
from lsa_search.sources.listing import Listing, Skipped, list_files
from lsa_search.sources.reasons import Unreadable

_BATCH_BYTES = 1 << 20


def readable_text(path: Path | None) -> str:
    """What a reader sees of a file, or of standard input. Plain text keeps its lines."""
    if path and path.is_file():
        if format_of(path.name) == PLAIN_TEXT:
            return read_text(path)
        return "\n\n".join(document.heading + document.text for document in read_path(path))
    try:
        return decode(path.read_bytes() if path else sys.stdin.buffer.read())
    except Unreadable as error:
        raise SourceError(f"The input {error}.") from None


def write_tagged_copy(
    source: Path, target: Path, tag: Callable[[str], str]
) -> tuple[int, list[Skipped]]:
    """Write a text file for each file, and JSON Lines for each file of records.

    Returns the number of files written, and what was skipped.
    """
    listing = list_files([str(source)])
    with new_folder(target) as draft:
        return _write_copies(listing, draft, tag)


def _write_copies(
    listing: Listing, target: Path, tag: Callable[[str], str]
) -> tuple[int, list[Skipped]]:
    skipped, copies = list(listing.skipped), dict[str, Path]()
    for batch in plan_batches(listing.files, ReadOptions(), size=_BATCH_BYTES):
        reading = read_batch(batch)
        skipped += reading.skipped
        for document, row in zip(reading.documents, reading.files, strict=True):
            name = listing.files[row].name
            whole = document.id == name
            if name not in copies:
                copies[name] = _free_name(target / name.lstrip("/"), ".txt" if whole else ".jsonl")
            tagged = tag(document.heading + document.text) if whole else _record(document, tag)
            with copies[name].open("a", encoding="utf-8", errors="replace") as file:
                print(tagged, file=file)
    return len(copies), skipped


def _free_name(path: Path, extension: str) -> Path:
    """An unused name with this `extension`: a.md becomes a.md.txt. Its folder is created."""
    path.parent.mkdir(parents=True, exist_ok=True)
    while path.suffix.lower() != extension or path.exists():
        path = path.with_name(path.name + extension)
    return path


def _record(document: Document, tag: Callable[[str], str]) -> str:
    record = {"_id": document.id, "title": tag(document.title), "text": tag(document.text)}
    extras = {"label": document.label, "date": document.date}
    return json.dumps(record | {key: value for key, value in extras.items() if value})
