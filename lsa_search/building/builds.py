"""Builds an index from files, from documents, or from the tokens of another index."""

import dataclasses
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from lsa_search.building.counting import count_terms
from lsa_search.building.pipeline import Build, Progress, check_replaceable, listing_of
from lsa_search.building.shards import Shard, first_names
from lsa_search.building.workers import start_workers
from lsa_search.errors import OptionError
from lsa_search.reader.index_reader import IndexReader
from lsa_search.schema import Document
from lsa_search.settings import Location, Options, Settings
from lsa_search.sources.listing import list_files
from lsa_search.store.reading import Stored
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
    listing = list_files(
        paths, include=settings.include, exclude=settings.exclude, ocr=settings.ocr
    )
    sources = [os.path.abspath(path) for path in paths]  # noqa: PTH100 (keeps links as they are)
    with writing(folder) as draft, start_workers(workers, scheduler) as pool:
        if folder and not replace:
            check_replaceable(folder, sources)
        job = Build(settings, draft, pool, progress)
        if paths:
            job.read_files(listing.files)
        else:
            job.read_documents(documents)
        job.store_corpus(listing)
        job.factor()
        return job.commit(sources, listing)


def recount(reader: IndexReader, options: Options, progress: Progress) -> Stored:
    """An index in memory with the same tokens and tags, but other spaces."""
    if fixed := options.keys() - {"tags", "factors", "weighting", "resolve_pronouns"}:
        raise OptionError(f"Changing {', '.join(sorted(fixed))} takes a new build.")
    settings = dataclasses.replace(reader.settings, **options)
    if settings.tags != "none" and not reader.corpus.lexicon.tags.any():
        raise OptionError("This index has no tags. Build it again with fine or coarse tags.")
    listing = listing_of(reader)
    with writing(None) as draft, start_workers(None, None) as pool:
        job = Build(settings, draft, pool, progress)
        corpus, files = reader.corpus, dict(enumerate(reader.files.names.tolist()))
        names = first_names(corpus.documents.files.tolist(), files)
        job.merger.add(Shard(corpus, count_terms(corpus, names, settings)))
        job.store_corpus(listing)
        job.factor()
        return job.commit(reader.stored.about["sources"], listing)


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
