"""Brings an index up to date with its sources, reading only new and changed files."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lsa_search.building.comparing import compare
from lsa_search.building.inventory import Inventory
from lsa_search.building.merging import with_own_ids
from lsa_search.building.migration import in_memory
from lsa_search.building.pipeline import Build
from lsa_search.building.rereading import reread
from lsa_search.building.shards import Shard
from lsa_search.building.starting import start_workers
from lsa_search.progress import Progress
from lsa_search.reader.index_reader import IndexReader, is_current
from lsa_search.settings import SpaceName
from lsa_search.space.folding import fold_in
from lsa_search.store.reading import Stored, open_stored, verify
from lsa_search.store.tables import flatten
from lsa_search.store.writing import Draft, writing
from lsa_search.text.english import load_english

# The SVD is computed again once this share of its passages has been added, changed or removed.
REFACTOR_SHARE = 0.1


class Changes(NamedTuple):
    """What an update did. The numbers count files."""

    added: int
    changed: int
    removed: int
    refactored: bool


def update(
    old: IndexReader,
    folder: Path | None,
    *,
    model: str | None,
    workers: int | None,
    progress: Progress,
) -> tuple[Stored, Changes]:
    with writing(folder) as draft, start_workers(workers, None) as pool:
        if folder:  # It may have changed since it was opened.
            verify(folder)  # New checksums must not vouch for old damage.
            stored = open_stored(folder)
            old = IndexReader(stored if is_current(stored) else in_memory(stored))
        about, before = old.stored.about, Inventory.of(old)
        job = Build(replace(old.settings, model=model or old.settings.model), draft, pool, progress)
        found = compare(before, old.settings, folder, moved=bool(old.moves))
        revision = reread(job, old, before, found, model)
        inventory, kept_files = revision.inventory, int(revision.kept.sum())
        removed = len(before.files) + len(found.added) - len(inventory.files)
        changed = len(inventory.files) - kept_files - revision.added
        changes = Changes(revision.added, changed, removed, refactored=False)
        if not any(changes):
            written = inventory == before and not old.moves and (old.stored.files or not folder)
            return old.stored if written else _store_inventory(draft, old, inventory), changes

        kept = old.corpus.passages_of(revision.kept[old.corpus.documents.files])
        shards = [_of_files(Shard(with_own_ids(old), old.postings), revision.kept, 0)]
        shards += (_of_files(shard, revision.fresh, kept_files) for shard in revision.shards)
        draft.build_on(old.stored)
        job.store_corpus(shards, inventory)

        drift = about["changed_passages"] + max(job.merger.passages, len(kept)) - int(kept.sum())
        if drift > REFACTOR_SHARE * about["factored_passages"]:
            job.factor()
            return job.commit(inventory, built=about["built"]), changes._replace(refactored=True)
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda name: _fold_in(job, name, old, kept), old.spaces))
        earlier = {key: about[key] for key in ("built", "factored_passages")}
        return job.commit(inventory, changed_passages=drift, **earlier), changes


def _store_inventory(draft: Draft, old: IndexReader, inventory: Inventory) -> Stored:
    """The same documents, with new paths, dates or faults of their files."""
    tables = inventory.tables()
    for name, table in tables.items():
        draft.put(name, table)
    for name in sorted(old.stored.tables.keys() - tables.keys()):
        draft.carry(name, old.stored)
    return draft.commit(old.stored.about | inventory.facts)


def _of_files(shard: Shard, files: np.ndarray, first_row: int) -> Shard:
    """Only the documents of the files in the mask, which get the rows from `first_row` on."""
    documents = files[shard.corpus.documents.files]
    passages = shard.corpus.passages_of(documents)
    with ThreadPoolExecutor() as threads:
        selected = threads.map(lambda counts: counts.select(passages), shard.counts.values())
        corpus = shard.corpus.select(documents)
        counts = dict(zip(shard.counts, selected, strict=True))
    rows = (np.cumsum(files, dtype=np.int32) + (first_row - 1))[corpus.documents.files]
    return Shard(replace(corpus, documents=replace(corpus.documents, files=rows)), counts)


def _fold_in(job: Build, name: SpaceName, old: IndexReader, kept: np.ndarray) -> None:
    counts, before = job.merger.finish_counts(f"{name}.counts"), old.spaces[name]
    space = fold_in(counts, before, kept, job.prose)
    if len(space.factors.keys) == len(before.factors.keys):
        job.draft.carry(f"{name}.factors", old.stored)
    else:  # Even the hashes of a deleted file's words must go.
        job.draft.put(f"{name}.factors", flatten(space.factors))
    if name == "untagged":
        english = old.english.updated(counts, job.english_rows(counts), load_english(), kept)
        job.draft.put("english", flatten(english))
    job.draft.put(f"{name}.projection", flatten(space.projection))
