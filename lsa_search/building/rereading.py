"""Reads what an update has to read, and settles which of the old files stay."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec

import numpy as np

from lsa_search.building.analysing import analyse
from lsa_search.building.comparing import Differences
from lsa_search.building.counting import count_terms
from lsa_search.building.inventory import Inventory, digest_scans
from lsa_search.building.pipeline import Build
from lsa_search.building.shards import Shard, first_names
from lsa_search.errors import TaggerError
from lsa_search.reader.files import KEPT
from lsa_search.reader.index_reader import IndexReader
from lsa_search.sources.listing import Skipped, SourceFile


@dataclass(frozen=True)
class Revision:
    """The index after an update: the old files that stay, and then those that were read."""

    inventory: Inventory
    kept: np.ndarray  # a mask of the old files
    shards: list[Shard]  # Their documents know their files by rows of `fresh`.
    fresh: np.ndarray  # a mask of the files that were read, set where that reading counts
    added: int


def reread(
    job: Build, old: IndexReader, before: Inventory, found: Differences, model: str | None
) -> Revision:
    """Read the new and changed files, and those that failed before or were read by an old release.

    A file that fails for a passing cause keeps the documents that it had.
    """
    faults = _by_path(fault for fault in before.skipped if not fault.reason.endswith(KEPT))
    failed = {path for path, some in faults.items() if any(fault.transient for fault in some)}
    again, wanting = dict(found.changed), failed | before.outdated
    if _can_tag(old, model, must=bool(found.changed or found.added)):
        again |= {r: f for r, f in found.unchanged.items() if before.files[r].path in wanting}
    again = dict(sorted(again.items()))
    files = [*again.values(), *found.added]
    digests = digest_scans(files, job.settings)
    renamed = _renamed_scans(before, digests, wanting) if old.settings.tagger != "pretagged" else {}
    shards = list(job.read({row: f for row, f in enumerate(files) if f.path not in renamed}))
    shards += _rename(job, old, files, renamed, faults)

    new_faults = _by_path(fault for shard in shards for fault in shard.skipped)
    had = np.bincount(old.corpus.documents.files, minlength=len(before.files))
    have = Counter(row for shard in shards for row in shard.corpus.documents.files.tolist())
    kept = {row: file for row, file in found.unchanged.items() if row not in again}
    kept |= {row: before.files[row] for row in found.absent}
    fresh, added = np.ones(len(files), bool), len(found.added)
    reports = [Skipped(path, found.causes[path] + KEPT, True) for path in {*found.absent.values()}]
    for position, (row, file) in enumerate(again.items()):
        earlier = before.files[row]
        passing = [fault for fault in new_faults[file.path] if fault.transient]
        if passing and row in found.unchanged and new_faults[file.path] == faults[earlier.path]:
            kept[row], fresh[position] = file, False
        elif passing and have[position] < had[row]:
            kept[row], fresh[position] = earlier, False
            reports += [fault._replace(reason=fault.reason + KEPT) for fault in passing]
        elif earlier.path in failed and not had[row]:
            added += 1

    paths = {before.files[row].path: kept[row].path for row in sorted(kept)}
    read = [file for file, counts in zip(files, fresh, strict=True) if counts]
    absent = set(found.absent.values())
    reports += [f._replace(path=now) for then, now in paths.items() for f in faults.get(then, ())]
    reports += [fault for file in read for fault in new_faults[file.path]]
    inventory = replace(
        found.now,
        files=[*(kept[row] for row in sorted(kept)), *read],
        skipped=[fault for fault in found.now.skipped if fault.path not in absent],
        folders=found.now.folders | {p: before.folders[p] for p in absent & before.folders.keys()},
        digests={paths[p]: digest for p, digest in before.digests.items() if p in paths}
        | {file.path: digests[file.path] for file in read if file.path in digests},
        outdated=frozenset(paths[path] for path in before.outdated if path in paths),
    )
    mask = np.isin(np.arange(len(before.files)), list(kept))
    return Revision(inventory.with_skipped(reports), mask, shards, fresh, added)


def _by_path(faults: Iterable[Skipped]) -> defaultdict[str, set[Skipped]]:
    grouped = defaultdict(set)
    for fault in faults:
        grouped[fault.path].add(fault)
    return grouped


def _can_tag(old: IndexReader, model: str | None, must: bool) -> bool:
    """Whether the index's tagger is at hand. If it is not, unchanged files keep their tags."""
    if old.settings.model and not model:
        if must:
            raise TaggerError(
                "This index was tagged with a flair model of your choice, and an index is never "
                f"trusted to load one. Name it again with the option model: {old.settings.model}"
            )
        return False
    return old.settings.tagger != "flair" or find_spec("flair") is not None


def _renamed_scans(before: Inventory, digests: dict[str, int], wanting: set[str]) -> dict[str, int]:
    """For each file to read that is an indexed scan under another name, that one's row."""
    rows = {
        before.digests[file.path]: row
        for row, file in enumerate(before.files)
        if file.path in before.digests and file.path not in wanting
    }
    return {path: rows[digest] for path, digest in digests.items() if digest in rows}


def _rename(
    job: Build,
    old: IndexReader,
    files: list[SourceFile],
    renamed: dict[str, int],
    faults: dict[str, set[Skipped]],
) -> Iterator[Shard]:
    """A shard for each renamed scan, from its stored text."""
    for position, file in enumerate(files):
        if (row := renamed.get(file.path)) is not None:
            rows = np.flatnonzero(old.corpus.documents.files == row).tolist()
            documents = [replace(old.corpus.document(each), id=file.name) for each in rows]
            corpus = analyse(documents, [position] * len(rows), job.settings)
            names = first_names([position] * len(rows), {position: file.name})
            skipped = [f._replace(path=file.path) for f in faults.get(old.files.paths[row], ())]
            yield Shard(corpus, count_terms(corpus, names, job.settings), skipped)
