"""Compares an index's inventory with its sources as they are now."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lsa_search.building.inventory import Inventory, digest_scans, list_sources, look_at_folder
from lsa_search.errors import SourceError
from lsa_search.reader.moves import enclosing
from lsa_search.settings import Settings
from lsa_search.sources.listing import Listing, SourceFile
from lsa_search.sources.mailboxes import stable_name

_UNMOUNTED = "is now empty, as an unmounted drive's folder would be"
_MISSING = "is missing, as it would be if its drive were unmounted"


@dataclass
class Differences:
    """The keys are rows of the old files. One that is in none of the first three was deleted."""

    now: Inventory
    unchanged: dict[int, SourceFile] = field(default_factory=dict)  # each as it is listed now
    changed: dict[int, SourceFile] = field(default_factory=dict)
    absent: dict[int, str] = field(default_factory=dict)  # each with the path that is out of reach
    added: list[SourceFile] = field(default_factory=list)
    causes: dict[str, str] = field(default_factory=dict)  # why each such path is out of reach


def compare(before: Inventory, settings: Settings, folder: Path | None, moved: bool) -> Differences:
    """List the sources of the index in `folder` again. They may have `moved` since."""
    if not before.sources:
        raise SourceError("This index was built from Python objects, so it has no files to read.")
    listing = list_present(before.sources, settings)
    found = Differences(Inventory.listed(listing, before.sources, folder))
    found.causes = _out_of_reach(before, found.now, listing, moved)
    twins, found.added = _pair(before.files, listing.files)
    for row, (old, new) in enumerate(zip(before.files, twins, strict=True)):
        if new is None:
            if place := enclosing(old.path, found.causes):
                found.absent[row] = place
        elif old == new or _same_content(old, new, before, settings, moved):
            found.unchanged[row] = new
        else:
            found.changed[row] = new
    if found.absent and not listing.files:
        place = next(iter(found.absent.values()))
        raise SourceError(
            f"{place} {found.causes[place]}. The index is unchanged. "
            "If the files are gone for good, build it again."
        )
    return found


def list_present(sources: list[str], settings: Settings) -> Listing:
    """The listing of those `sources` that exist. It is an error if none does."""
    return list_sources(list(filter(os.path.exists, sources)) or sources, settings)


def _pair(
    before: list[SourceFile], now: list[SourceFile]
) -> tuple[list[SourceFile | None], list[SourceFile]]:
    """For each old file the one that it is now, or None; and the files that are new."""
    unmatched = {file.path: file for file in now}
    twins = [unmatched.pop(file.path, None) for file in before]
    lost = {_without_flags(before[row]): row for row, twin in enumerate(twins) if not twin}
    for file in list(unmatched.values()) if lost else ():
        if (row := lost.pop(_without_flags(file), None)) is not None:
            twins[row] = unmatched.pop(file.path)
    return twins, list(unmatched.values())


def _without_flags(file: SourceFile) -> str:
    return stable_name(file.path.replace(os.sep, "/"))


def _same_content(
    old: SourceFile, new: SourceFile, before: Inventory, settings: Settings, moved: bool
) -> bool:
    if (stable_name(old.name), old.size) != (stable_name(new.name), new.size):
        return False
    if old.path != new.path:  # A Maildir's mail never changes, but its flags do.
        return True
    if moved and old.mtime_ns == new.mtime_ns:  # No copy keeps the status change time.
        return True
    digest = before.digests.get(old.path)
    return bool(digest) and digest == digest_scans([new], settings).get(new.path)


def _out_of_reach(
    before: Inventory, now: Inventory, listing: Listing, moved: bool
) -> dict[str, str]:
    """The paths below which a file that is not listed may still exist, each with the cause."""
    reasons = {fault.path: fault.reason for fault in listing.skipped}
    causes = {} if moved else dict(_unmounted(before, now))
    causes |= {path: reasons.get(path, _MISSING) for path in listing.unreachable}
    for source in before.sources:
        if not Path(source).exists():
            causes[source] = _MISSING
        elif source in before.folders and source not in now.folders:
            causes[source] = _UNMOUNTED
    return causes


def _unmounted(before: Inventory, now: Inventory) -> Iterator[tuple[str, str]]:
    """Deleting a folder's files leaves that folder. Unmounting leaves another one, or none."""
    for path, then in before.folders.items():
        present = now.folders.get(path) or look_at_folder(path)
        if present is None:
            if then.mounted:
                yield path, _MISSING
        elif present != then and _is_empty(path):
            yield path, _UNMOUNTED
        elif then.mounted and not present.mounted:
            yield path, "no longer has a drive mounted on it"


def _is_empty(folder: str) -> bool:
    with suppress(OSError), os.scandir(folder) as entries:
        return next(entries, None) is None
    return False
