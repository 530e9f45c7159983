"""Brings an index of an earlier release up to date, from its stored text and tags alone.

Nothing is read from the sources or tagged again, so the tags of flair or of tagged text stay.
"""

import os
import stat
from contextlib import suppress
from pathlib import Path

from lsa_search.building.format_1 import Format1
from lsa_search.building.pipeline import Build
from lsa_search.building.starting import start_workers
from lsa_search.errors import StoreError
from lsa_search.progress import quiet
from lsa_search.reader.index_reader import english_edition, is_current
from lsa_search.settings import Settings
from lsa_search.store.reading import FORMAT, Stored, open_stored, verify
from lsa_search.store.writing import Draft, MemoryDraft, writing


def migrate(stored: Stored, folder: Path) -> Stored:
    """The index as this release reads it: in its folder if that can be written, or in memory."""
    verify(folder)  # New checksums must not vouch for old damage.
    if folder.stat().st_mode & stat.S_IWUSR and os.access(folder, os.W_OK):
        with suppress(StoreError), writing(folder) as draft:  # It may be locked, or full.
            present = open_stored(folder)
            return present if is_current(present) else _convert(present, draft)
    return in_memory(stored)


def in_memory(stored: Stored) -> Stored:
    """The migrated index, which leaves the stored one as it is."""
    return _convert(stored, MemoryDraft())


def _convert(stored: Stored, draft: Draft) -> Stored:
    with start_workers(None, None) as pool:
        job = Build(Settings(**stored.about["settings"]), draft, pool, quiet)
        new = _from_format_1(stored, job) if stored.format == 1 else _with_new_english(stored, job)
    return new._replace(folder=stored.folder, migrated=stored.format < FORMAT)


def _from_format_1(stored: Stored, job: Build) -> Stored:
    old = Format1(stored)
    inventory = old.inventory()
    job.store_corpus(old.shards(job.settings), inventory)
    job.factor()
    return job.commit(inventory, built=stored.about["built"])


def _with_new_english(stored: Stored, job: Build) -> Stored:
    """Passages can be compared only with queries whose vectors come from the same table."""
    for name in sorted(stored.tables.keys() - {"english"}):
        job.draft.carry(name, stored)
    job.make_english()
    return job.draft.commit(stored.about | {"english": english_edition()})
