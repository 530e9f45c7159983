"""Brings an index up to date with its sources, reading only new and changed files."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import compress
from operator import eq
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lsa_search.building.pipeline import Build, Progress, listing_of
from lsa_search.building.shards import Shard
from lsa_search.building.workers import start_workers
from lsa_search.errors import SourceError, TaggerError
from lsa_search.reader.index_reader import IndexReader
from lsa_search.settings import SpaceName
from lsa_search.sources.listing import Listing, Skipped, SourceFile, list_files
from lsa_search.space.folding import fold_in
from lsa_search.store.reading import Stored, open_stored, verify
from lsa_search.store.tables import flatten
from lsa_search.store.writing import writing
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
        old = IndexReader(open_stored(folder)) if folder else old  # It may have changed meanwhile.
        about, before = old.stored.about, listing_of(old)
        now = _list_again(old, before)
        unchanged, fresh, changes = _compare(before.files, now.files)
        if not any(changes) and now[1:3] == before[1:3]:
            return old.stored, changes
        if old.settings.model and not model and fresh:
            raise TaggerError(
                "This index was tagged with a flair model of your choice, and an index is never "
                f"trusted to load one. Name it again: --model {old.settings.model}"
            )
        if folder:  # New checksums must not vouch for old damage.
            verify(folder, old.stored.files)

        job = Build(replace(old.settings, model=model or old.settings.model), draft, pool, progress)
        kept = _carry_over(job, old, unchanged)
        job.read_files(fresh, first_row=int(unchanged.sum()))
        listing = now._replace(files=[*compress(before.files, unchanged.tolist()), *fresh])
        job.store_corpus(listing)

        moved = max(job.merger.passages, len(kept)) - int(kept.sum())
        drift = about["changed_passages"] + moved
        if drift > REFACTOR_SHARE * about["factored_passages"]:
            job.factor()
            stored = job.commit(about["sources"], listing, built=about["built"])
            return stored, changes._replace(refactored=True)
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda name: _fold_in(job, name, old, kept), old.spaces))
        earlier = {key: about[key] for key in ("built", "factored_passages")}
        return job.commit(about["sources"], listing, changed_passages=drift, **earlier), changes


def _list_again(old: IndexReader, before: Listing) -> Listing:
    sources = old.stored.about["sources"]
    if not sources:
        raise SourceError("This index was built from Python objects, so it has no files to read.")
    settings = old.settings
    now = list_files(sources, include=settings.include, exclude=settings.exclude, ocr=settings.ocr)
    for source in filter(os.path.isdir, sources):
        prefix = source.rstrip(os.sep) + os.sep
        had, has = (any(f.path.startswith(prefix) for f in x.files) for x in (before, now))
        if had and not has:
            raise SourceError(
                f"The source folder {source} is now empty, as an unmounted drive's would be. "
                "The index is unchanged. If the files are gone for good, build it again."
            )
    return now


def _compare(
    before: list[SourceFile], now: list[SourceFile]
) -> tuple[np.ndarray, list[SourceFile], Changes]:
    """A mask of the files in `before` that are as they were, the files to read, and the counts."""
    unmatched = {file.path: file for file in now}
    twins = [unmatched.pop(file.path, None) for file in before]
    unchanged = np.fromiter(map(eq, before, twins), bool, len(before))
    changed = [twin for twin in compress(twins, (~unchanged).tolist()) if twin]
    removed = int((~unchanged).sum()) - len(changed)
    fresh = [*changed, *unmatched.values()]
    return unchanged, fresh, Changes(len(unmatched), len(changed), removed, refactored=False)


def _carry_over(job: Build, old: IndexReader, unchanged: np.ndarray) -> np.ndarray:
    """Start with the documents of the unchanged files. Returns a mask of their passages."""
    documents = unchanged[old.corpus.documents.files]
    passages = documents[old.corpus.document_of]
    with ThreadPoolExecutor() as threads:
        selected = threads.map(lambda counts: counts.select(passages), old.postings.values())
        corpus = old.corpus.select(documents)
        counts = dict(zip(old.postings, selected, strict=True))
    rows = (np.cumsum(unchanged, dtype=np.int32) - 1)[corpus.documents.files]
    corpus = replace(corpus, documents=replace(corpus.documents, files=rows))
    paths = set(old.files.paths.select(unchanged).tolist())
    skipped = [Skipped(path, reason) for path, reason in old.skipped.tolist() if path in paths]
    job.merger.add(Shard(corpus, counts, skipped))
    return passages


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
