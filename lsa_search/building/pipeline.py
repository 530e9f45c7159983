"""The steps of a build, which `update` shares."""

import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from lsa_search.arrays.memory import release_memory
from lsa_search.building.inventory import Inventory
from lsa_search.building.merging import Merger
from lsa_search.building.shards import Shard, make_shard
from lsa_search.building.workers import LocalWorkers, Workers
from lsa_search.errors import SourceError
from lsa_search.parallel import cores
from lsa_search.progress import Progress
from lsa_search.reader.corpus import Passages
from lsa_search.reader.index_reader import english_edition
from lsa_search.reader.lexicon import Lexicon, StemIndex
from lsa_search.schema import Document
from lsa_search.settings import Settings, SpaceName
from lsa_search.sources.batches import ReadOptions, plan_batches
from lsa_search.sources.listing import SourceFile
from lsa_search.space.counts import Counts
from lsa_search.space.english import EnglishSpace
from lsa_search.space.weighting import WEIGHTINGS
from lsa_search.store.reading import Stored
from lsa_search.store.tables import flatten, restore
from lsa_search.store.writing import Draft
from lsa_search.text.english import load_english
from lsa_search.text.stems import stems_of
from lsa_search.text.words import find_keys, keys_of

# Large shards repeat less work on distinct words; small ones take less memory and share better.
SMALLEST_SHARD, LARGEST_SHARD = 1 << 20, 3 << 20
SIDE_BY_SIDE_BELOW = 300_000_000  # a matrix's entries times its factors


@dataclass
class Build:
    """One index on its way into a draft."""

    settings: Settings
    draft: Draft
    workers: Workers
    progress: Progress

    def __post_init__(self) -> None:
        self.merger = Merger(self.draft)

    def read(self, numbered: Mapping[int, SourceFile]) -> Iterator[Shard]:
        """Read, tag and count files. Their documents will know them by these numbers."""
        rows, files = list(numbered), list(numbered.values())
        settings, total = self.settings, sum(file.size for file in files)
        options = ReadOptions(
            settings.text_field, settings.id_field, settings.tagger == "pretagged", settings.ocr
        )
        size = min(max(total // (8 * self.workers.count) + 1, SMALLEST_SHARD), LARGEST_SHARD)
        batches = plan_batches(files, options, size=size)
        if settings.ocr and files:
            from lsa_search.sources.scans import recognise_files, with_scans

            scans = recognise_files(files, self.workers.map, self.progress)
            batches = (with_scans(batch, scans) for batch in batches)
        moved = (batch._replace(files=[rows[n] for n in batch.files]) for batch in batches)
        return self._make_shards(moved, total)

    def read_documents(self, documents: Iterable[Document]) -> Iterator[Shard]:
        return self._make_shards(_batched(documents), total=0)

    def _make_shards(self, batches: Iterable[Any], total: int) -> Iterator[Shard]:
        workers = self.workers
        if self.settings.tagger == "flair" and isinstance(workers, LocalWorkers):
            workers = LocalWorkers(1)  # PyTorch uses every core, and a model takes much memory.
        step, done = "Reading" if self.settings.tags == "none" else "Reading and tagging", 0
        self.progress(step, done, total)
        shards: Iterator[Shard] = workers.map(partial(make_shard, settings=self.settings), batches)
        with closing(shards):  # type: ignore[type-var]
            for shard in shards:
                yield shard
                done += shard.size
                self.progress(step, done, total)

    def store_corpus(self, shards: Iterable[Shard], inventory: Inventory) -> None:
        """Merge the shards of the files in an inventory, and store both."""
        with ExitStack() as cleanup:
            if isinstance(shards, Generator):  # Workers must stop as soon as a write fails.
                cleanup.callback(shards.close)
            for shard in shards:
                self.merger.add(shard)
        inventory = inventory.with_skipped(self.merger.skipped)
        if not self.merger.has_terms:
            raise SourceError(_nothing_to_index(inventory, self.merger))
        self.merger.finish_corpus([file.name for file in inventory.files])
        for name, table in inventory.tables().items():
            self.draft.put(name, table)

    def factor(self) -> None:
        """Make both spaces, and the passages' general-English vectors."""
        release_memory()
        spaces = self.settings.spaces
        with ThreadPoolExecutor(self._threads) as threads:
            sizes = threads.map(self._store_counts, spaces)
            from lsa_search.space.fitting import DEFAULT_FACTORS  # SciPy loads meanwhile.

            work = max(sizes) * (self.settings.factors or DEFAULT_FACTORS)
        if self._threads > 1 and work < SIDE_BY_SIDE_BELOW:
            self._factor_side_by_side()
            return
        for name in spaces:
            release_memory()
            self.progress(f"Factoring the {name} matrix", 0, 0)
            self._factor_space(name)
        release_memory()
        self.make_english()

    def _factor_side_by_side(self) -> None:
        """No core idles in the steps that take only one, but both matrices are in memory."""
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as threads:
            tasks = {
                name: threads.submit(self._factor_space, name) for name in self.settings.spaces
            }
            english = threads.submit(self.make_english)
            for name, task in tasks.items():
                self.progress(f"Factoring the {name} matrix", 0, 0)
                task.result()
            english.result()

    def _store_counts(self, name: SpaceName) -> int:
        """Returns the number of the matrix's entries."""
        return len(self.merger.finish_counts(f"{name}.counts").passages)

    @property
    def _threads(self) -> int:
        return min(self.workers.count, cores())

    def make_english(self) -> None:
        counts = restore(Counts, self.draft.get("untagged.counts"))
        english = EnglishSpace.of(counts, self.english_rows(counts), load_english(), self._threads)
        self.draft.put("english", flatten(english))

    def _factor_space(self, name: SpaceName) -> None:
        """Weight a space's matrix, truncate its SVD, and project its passages."""
        from lsa_search.space.fitting import fit

        space = fit(
            restore(Counts, self.draft.get(f"{name}.counts")),
            WEIGHTINGS[self.settings.weighting],
            self.settings.factors,
            prose=self.prose,
            workers=self._threads,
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

    def commit(self, inventory: Inventory, **facts: Any) -> Stored:
        self.progress("Storing", 0, 0)
        about = {
            "settings": asdict(self.settings),
            "english": english_edition(),
            "built": time.time(),
            "factored_passages": self.merger.passages,
            "changed_passages": 0,
        }
        return self.draft.commit(about | inventory.facts | facts)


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


def _nothing_to_index(inventory: Inventory, merger: Merger) -> str:
    if merger.documents:
        return (
            "There is nothing to index: the documents hold only stop words and punctuation. "
            "To keep stop words, set the option stop_words to none."
        )
    causes = [f"{fault.path}: {fault.reason}" for fault in inventory.skipped[:5]]
    if len(inventory.skipped) > 5:
        causes.append(f"{len(inventory.skipped) - 5:,} more were skipped")
    if rules := sorted({each.rule for each in inventory.passed_over}):
        causes.append(f"{len(inventory.passed_over):,} passed over: {', '.join(rules)}")
    if inventory.unsupported:
        kinds = ", ".join(extension or "no extension" for extension in inventory.unsupported)
        causes.append(f"files of these types are not supported: {kinds}")
    return "\n  ".join(["There is nothing to index: no documents were found.", *causes])
