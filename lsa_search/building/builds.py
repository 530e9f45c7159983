"""Builds an index from files, from documents, or from the tokens of another index."""

import dataclasses
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from lsa_search.building.counting import count_terms
from lsa_search.building.inventory import Inventory, digest_scans, list_sources
from lsa_search.building.merging import with_own_ids
from lsa_search.building.pipeline import Build
from lsa_search.building.shards import Shard, first_names
from lsa_search.building.starting import start_workers
from lsa_search.errors import OptionError, StoreError
from lsa_search.progress import Progress
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.moves import Moves
from lsa_search.schema import Document
from lsa_search.settings import Location, Options, Settings
from lsa_search.sources.mailboxes import stable_name
from lsa_search.store.reading import MANIFEST, Stored, open_stored, read_manifest, verify
from lsa_search.store.writing import writing

Source = Location | Iterable[Location] | Iterable[Document]


def build(
    source: Source,
    folder: Path | None,
    settings: Settings,
    *,
    replace: bool,
    workers: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Stored:
    paths, documents = _paths_or_documents(source)
    listing = list_sources(paths, settings)
    inventory = Inventory.listed(listing, list(map(_absolute, paths)), folder)
    with writing(folder) as draft, start_workers(workers, scheduler) as pool:
        if folder and not replace:
            _check_replaceable(folder, inventory.sources)
        inventory = dataclasses.replace(inventory, digests=digest_scans(listing.files, settings))
        job = Build(settings, draft, pool, progress)
        shards = (
            job.read(dict(enumerate(listing.files))) if paths else job.read_documents(documents)
        )
        job.store_corpus(shards, inventory)
        job.factor()
        return job.commit(inventory)


def recount(reader: IndexReader, options: Options, progress: Progress) -> Stored:
    """An index in memory with the same tokens and tags, but other spaces."""
    if fixed := options.keys() - {"tags", "factors", "weighting", "resolve_pronouns"}:
        raise OptionError(f"Changing {', '.join(sorted(fixed))} takes a new build.")
    settings = dataclasses.replace(reader.settings, **options)
    if settings.tags != "none" and not reader.corpus.lexicon.tags.any():
        raise OptionError("This index has no tags. Build it again with fine or coarse tags.")
    if reader.stored.folder:
        verify(reader.stored.folder)
    corpus, inventory = with_own_ids(reader), dataclasses.replace(Inventory.of(reader), home=None)
    files = {row: stable_name(file.name) for row, file in enumerate(inventory.files)}
    names = first_names(corpus.documents.files.tolist(), files)
    with writing(None) as draft, start_workers(None, None) as pool:
        job = Build(settings, draft, pool, progress)
        job.store_corpus([Shard(corpus, count_terms(corpus, names, settings))], inventory)
        job.factor()
        return job.commit(inventory)


def _absolute(source: str) -> str:
    """With links as they are, unless ".." leads back out of one."""
    path = Path(source).absolute()
    return str(path.resolve() if ".." in path.parts else path)


def _check_replaceable(folder: Path, sources: list[str]) -> None:
    """An index of other sources may hold the only copy of their text."""
    if not (folder / MANIFEST).exists():
        return
    earlier = present = read_manifest(folder)["about"]["sources"]
    with suppress(StoreError):  # A damaged index can be built again from the same sources.
        present = list(map(Moves.of(open_stored(folder)).follow, earlier))
    wanted = set(map(os.path.realpath, sources))
    if all(wanted != set(map(os.path.realpath, paths)) for paths in (earlier, present)):
        raise StoreError(
            f"The index {folder} was built from {', '.join(present[:3]) or 'Python objects'}. "
            "Replace it with the option replace, or choose another name with the option index."
        )


def _paths_or_documents(source: Source) -> tuple[list[str], Iterator[Document]]:
    items = iter([source] if isinstance(source, str | os.PathLike) else source)
    first = next(items, None)
    if isinstance(first, str | os.PathLike):
        return [os.fspath(path) for path in chain([first], items)], iter(())  # type: ignore[arg-type]
    return [], map(_checked, chain([] if first is None else [first], items))


def _checked(document: object) -> Document:
    if not isinstance(document, Document):
        raise OptionError(f"A source is paths or Documents, but one item is {document!r:.60}.")
    document.check()
    return document
