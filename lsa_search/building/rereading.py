"""Reads what an update has to read, and settles which of the old files stay."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import compress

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

Faults = defaultdict[str, set[Skipped]]  # by path


@dataclass(frozen=True)
class Revision:
    """An index after an update. It has the old files that stay, and then the fresh ones."""

    inventory: Inventory
    kept: np.ndarray  # a mask of the old files
    fresh: np.ndarray  # a mask of the files that were read: where that reading counts
    shards: list[Shard]  # Their documents know their files by places in `fresh`.
    added: int  # the fresh files that are new, or that could not be read before


@dataclass
class _Plan:
    """Which files an updated index has. The keys are rows of the old files."""

    kept: dict[int, SourceFile]
    again: dict[int, SourceFile]  # to be read again
    new: list[SourceFile]
    reports: list[Skipped]  # of what is kept although it could not be read

    @property
    def to_read(self) -> list[SourceFile]:
        return [*self.again.values(), *self.new]


def reread(
    job: Build, old: IndexReader, before: Inventory, found: Differences, model: str | None
) -> Revision:
    """Read the new and changed files, those that failed, and those that an old release read."""
    faults = _by_path(fault for fault in before.skipped if not fault.reason.endswith(KEPT))
    failed = {path for path, some in faults.items() if any(fault.transient for fault in some)}
    wanting = failed | before.outdated
    can_tag = _can_tag(old, model, must=bool(found.changed or found.added))
    plan = _plan(before, found, wanting if can_tag else set())

    files = plan.to_read
    digests = digest_scans(files, job.settings)
    renamed = {} if old.settings.tagger == "pretagged" else _renamed_scans(before, digests, wanting)
    shards = list(job.read({n: file for n, file in enumerate(files) if file.path not in renamed}))
    shards += _rename(job, old, files, renamed, faults)

    new_faults = _by_path(fault for shard in shards for fault in shard.skipped)
    had = np.bincount(old.corpus.documents.files, minlength=len(before.files))
    have = Counter(place for shard in shards for place in shard.corpus.documents.files.tolist())
    fresh, added = np.ones(len(files), bool), len(plan.new)
    for place, (row, file) in enumerate(plan.again.items()):
        earlier = before.files[row]
        passing = [fault for fault in new_faults[file.path] if fault.transient]
        if passing and row in found.unchanged and new_faults[file.path] == faults[earlier.path]:
            plan.kept[row], fresh[place] = file, False  # It failed just as before.
        elif passing and have[place] < had[row]:
            plan.kept[row], fresh[place] = earlier, False
            plan.reports += [fault._replace(reason=fault.reason + KEPT) for fault in passing]
        elif earlier.path in failed and not had[row]:
            added += 1

    read = list(compress(files, fresh))
    inventory = _with_kept_files(before, found, plan.kept, faults)
    inventory = replace(
        inventory.with_skipped(plan.reports + [f for file in read for f in new_faults[file.path]]),
        files=inventory.files + read,
        digests=inventory.digests | {f.path: digests[f.path] for f in read if f.path in digests},
    )
    kept = np.isin(np.arange(len(before.files)), list(plan.kept))
    return Revision(inventory, kept, fresh, shards, added)


def _plan(before: Inventory, found: Differences, retried: Container[str]) -> _Plan:
    """`retried` has the paths of files to read even if they are unchanged."""
    same = {row: file for row, file in found.unchanged.items() if before.files[row].path in retried}
    again = dict(sorted((found.changed | same).items()))
    kept = {row: file for row, file in found.unchanged.items() if row not in same}
    kept |= {row: before.files[row] for row in found.absent}
    reports = [Skipped(path, found.causes[path] + KEPT, True) for path in {*found.absent.values()}]
    return _Plan(kept, again, found.added, reports)


def _with_kept_files(
    before: Inventory, found: Differences, kept: dict[int, SourceFile], faults: Faults
) -> Inventory:
    """Today's listing, but with only the `kept` files, and with what was known of those."""
    rows, absent, now = sorted(kept), set(found.absent.values()), found.now
    paths = {before.files[row].path: kept[row].path for row in rows}  # A mail's may have changed.
    return replace(
        now,
        files=[kept[row] for row in rows],
        skipped=[fault for fault in now.skipped if fault.path not in absent]
        + [f._replace(path=paths[path]) for path in faults.keys() & paths for f in faults[path]],
        folders=now.folders | {path: before.folders[path] for path in absent & {*before.folders}},
        digests={paths[path]: digest for path, digest in before.digests.items() if path in paths},
        outdated=frozenset(paths[path] for path in before.outdated if path in paths),
    )


def _by_path(faults: Iterable[Skipped]) -> Faults:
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
    faults: Faults,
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
