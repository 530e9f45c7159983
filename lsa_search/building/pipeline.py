"""The steps of a build, which `update` shares."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lsa_search.arrays.columns import Strings
from lsa_search.building.merging import Merger
from lsa_search.building.shards import Shard, make_shard
from lsa_search.building.workers import LocalWorkers, Workers, cores
from lsa_search.errors import SourceError, StoreError
from lsa_search.reader.corpus import Passages
from lsa_search.reader.files import Faults, Files
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.lexicon import Lexicon, StemIndex
from lsa_search.schema import Document
from lsa_search.settings import Settings, SpaceName
from lsa_search.sources.batches import ReadOptions, plan_batches
from lsa_search.sources.listing import Listing, Skipped, SourceFile
from lsa_search.space.counts import Counts
from lsa_search.space.english import EnglishSpace
from lsa_search.space.weighting import WEIGHTINGS
from lsa_search.store.reading import MANIFEST, Stored, read_manifest
from lsa_search.store.tables import flatten, restore
from lsa_search.store.writing import Draft
from lsa_search.text.english import load_english
from lsa_search.text.stems import stems_of
from lsa_search.text.words import find_keys, keys_of

Progress = Callable[[str, float, float], None]  # the step, how much is done, and of how much

# Large shards repeat less work on distinct words; small ones take less memory and share better.
SMALLEST_SHARD, LARGEST_SHARD = 1 << 20, 4 << 20


def quiet(step: str, done: float, total: float) -> None:
    """Shows no progress."""


@dataclass
class Build:
    """One index on its way into a draft."""

    settings: Settings
    draft: Draft
    workers: Workers
    progress: Progress

    def __post_init__(self) -> None:
        self.merger = Merger(self.draft)

    def read_files(self, files: Sequence[SourceFile], first_row: int = 0) -> None:
        """Read, tag and count files, which have the rows from `first_row` on in the index."""
        settings, total = self.settings, sum(file.size for file in files)
        options = ReadOptions(
            settings.text_field, settings.id_field, settings.tagger == "pretagged", settings.ocr
        )
        size = min(max(total // (2 * self.workers.count) + 1, SMALLEST_SHARD), LARGEST_SHARD)
        batches = plan_batches(files, options, size=size)
        if settings.ocr and files:
            from lsa_search.sources.scans import recognise_files, with_scans

            scans = recognise_files(files, self.workers.map, self.progress)
            batches = (with_scans(batch, scans) for batch in batches)
        moved = (batch._replace(files=[first_row + n for n in batch.files]) for batch in batches)
        self._add_shards(moved, total)

    def read_documents(self, documents: Iterable[Document]) -> None:
        self._add_shards(_batched(documents), total=0)

    def _add_shards(self, batches: Iterable[Any], total: int) -> None:
        workers = self.workers
        if self.settings.tagger == "flair" and isinstance(workers, LocalWorkers):
            workers = LocalWorkers(1)  # PyTorch uses every core, and a model takes much memory.
        step, done = "Reading" if self.settings.tags == "none" else "Reading and tagging", 0
        self.progress(step, done, total)
        shards: Iterator[Shard] = workers.map(partial(make_shard, settings=self.settings), batches)
        with closing(shards):  # type: ignore[type-var]
            for shard in shards:
                self.merger.add(shard)
                done += shard.size
                self.progress(step, done, total)

    def store_corpus(self, listing: Listing) -> None:
        skipped = sorted(listing.skipped + self.merger.skipped)
        if not self.merger.has_terms:
            raise SourceError(_nothing_to_index(listing._replace(skipped=skipped), self.merger))
        self.merger.finish_corpus()
        paths, names, *numbers = list(zip(*listing.files, strict=True)) or [()] * 5
        files = Files(Strings.of(paths), Strings.of(names), *np.array(numbers, np.int64))
        faults = Faults(
            Strings.of([fault.path for fault in skipped]),
            Strings.of([fault.reason for fault in skipped]),
        )
        self.draft.put("files", flatten(files))
        self.draft.put("skipped", flatten(faults))

    def factor(self) -> None:
        """Make both spaces, and the passages' general-English vectors."""
        for name in self.settings.spaces:
            self._factor_space(name)
        counts = restore(Counts, self.draft.get("untagged.counts"))
        workers = min(self.workers.count, cores())
        english = EnglishSpace.of(counts, self.english_rows(counts), load_english(), workers)
        self.draft.put("english", flatten(english))

    def _factor_space(self, name: SpaceName) -> None:
        """Weight a space's matrix, truncate its SVD, and project its passages."""
        from lsa_search.space.fitting import fit

        self.progress(f"Factoring the {name} matrix", 0, 0)
        space = fit(
            self.merger.finish_counts(f"{name}.counts"),
            WEIGHTINGS[self.settings.weighting],
            self.settings.factors,
            prose=self.prose,
            workers=min(self.workers.count, cores()),
            gram=self.workers.gram,
        )
        self.draft.put(f"{name}.factors", flatten(space.factors))
        self.draft.put(f"{name}.projection", flatten(space.projection))

    @property
    def prose(self) -> np.ndarray:
        """A mask of the stored passages that shape the factors."""
        return restore(Passages, self.draft.get("passages")).prose

    def english_rows(self, counts: Counts) -> np.ndarray:
        """Each untagged term's row among the general-English vectors, or -1."""
        keys = counts.keys
        if not self.settings.stem:  # The vectors are of stems all the same.
            stems = restore(StemIndex, self.draft.get("stems"))
            uses = stems.uses[stems.offsets[find_keys(stems.keys, keys)]]
            spellings = restore(Lexicon, self.draft.get("lexicon")).spellings.take(uses)
            keys = keys_of(stems_of(spellings))
        return find_keys(load_english().keys, keys)

    def commit(self, sources: list[str], listing: Listing, **facts: Any) -> Stored:
        self.progress("Storing", 0, 0)
        about = {
            "settings": asdict(self.settings),
            "sources": sources,
            "unsupported": listing.unsupported,
            "built": time.time(),
            "factored_passages": self.merger.passages,
            "changed_passages": 0,
        }
        return self.draft.commit(about | facts)


def listing_of(reader: IndexReader) -> Listing:
    """The sources as they were listed. Faults that were found by reading are no part of it."""
    files, paths = reader.files, reader.files.paths.tolist()
    numbers = files.sizes.tolist(), files.modified.tolist(), files.changed.tolist()
    listed = set(paths)
    return Listing(
        list(map(SourceFile, paths, files.names.tolist(), *numbers)),
        [Skipped(path, why) for path, why in reader.skipped.tolist() if path not in listed],
        reader.stored.about["unsupported"],
    )


def check_replaceable(folder: Path, sources: list[str]) -> None:
    """An index of other sources may hold the only copy of their text."""
    if (folder / MANIFEST).exists():
        earlier = read_manifest(folder)["about"]["sources"]
        if {*map(os.path.realpath, earlier)} != {*map(os.path.realpath, sources)}:
            raise StoreError(
                f"The index {folder} was built from {', '.join(earlier[:3]) or 'Python objects'}. "
                "Add --replace to replace it, or choose another name with --index."
            )


def _batched(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 100
        if size >= LARGEST_SHARD // 2:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _nothing_to_index(listing: Listing, merger: Merger) -> str:
    if merger.documents:
        return (
            "There is nothing to index: the documents hold only stop words and punctuation. "
            "To keep stop words, add --stop-words none."
        )
    causes = [f"{fault.path}: {fault.reason}" for fault in listing.skipped[:5]]
    if len(listing.skipped) > 5:
        causes.append(f"{len(listing.skipped) - 5:,} more were skipped")
    if listing.unsupported:
        kinds = ", ".join(extension or "no extension" for extension in listing.unsupported)
        causes.append(f"files of these types are not supported: {kinds}")
    return "\n  ".join(["There is nothing to index: no documents were found.", *causes])
