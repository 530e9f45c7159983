"""Brings an index of format 1 to the present format, from its stored text and tags alone.

Nothing is read from the sources or tagged again, so the tags of flair or of tagged text stay.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lsa_search.arrays.columns import Strings
from lsa_search.arrays.ragged import offsets_of, ranges, stretches
from lsa_search.building.analysing import assemble
from lsa_search.building.counting import count_terms
from lsa_search.building.pipeline import Build, quiet
from lsa_search.building.shards import Shard, first_names
from lsa_search.building.workers import start_workers
from lsa_search.errors import StoreError
from lsa_search.reader.corpus import LAYOUTS, NO_FILE
from lsa_search.reader.texts import Blocks, Texts
from lsa_search.schema import Document
from lsa_search.settings import Settings
from lsa_search.sources.formats import format_of
from lsa_search.sources.listing import Listing, Skipped, SourceFile
from lsa_search.store.reading import FORMAT, Stored, open_stored, verify
from lsa_search.store.tables import restore
from lsa_search.store.writing import Draft, writing
from lsa_search.text.tokens import Tokens, tokenize
from lsa_search.text.words import tags_of

_SHARD_TOKENS = 1 << 20


def migrate(stored: Stored, folder: Path) -> Stored:
    """The same index in the present format: in its folder if that can be written, or in memory."""
    verify(folder, stored.files)  # New checksums must not vouch for old damage.
    if folder.stat().st_mode & stat.S_IWUSR and os.access(folder, os.W_OK):
        with suppress(StoreError), writing(folder) as draft:  # It may be locked, or full.
            current = open_stored(folder)
            return current if current.format == FORMAT else _convert(current, draft)
    with writing(None) as draft:
        return _convert(stored, draft)


def _convert(stored: Stored, draft: Draft) -> Stored:
    about, old = stored.about, _Format1(stored)
    with start_workers(None, None) as pool:
        job = Build(Settings(**about["settings"]), draft, pool, quiet)
        for shard in old.shards(job.settings):
            job.merger.add(shard)
        listing = old.listing()
        job.store_corpus(listing)
        job.factor()
        return job.commit(about["sources"], listing, built=about["built"], migrated=True)


@dataclass(frozen=True)
class _Format1:
    """The tables of format 1, as docs/format.md lists them."""

    stored: Stored

    def _strings(self, table: str, column: str) -> list[str]:
        return restore(Strings, self.stored.tables[table], f"{column}.").tolist()

    def listing(self) -> Listing:
        files = self.stored.tables["files"]
        numbers = (files[name].tolist() for name in ("sizes", "modified", "changed"))
        names = self._strings("files", "paths"), self._strings("files", "names")
        faults = self._strings("skipped", "paths"), self._strings("skipped", "reasons")
        return Listing(
            list(map(SourceFile, *names, *numbers)),
            list(map(Skipped, *faults)),
            self.stored.about["unsupported"],
        )

    def shards(self, settings: Settings) -> Iterator[Shard]:
        tables = self.stored.tables
        table, texts = tables["documents"], Texts(tables["text"]["data"], self._blocks())
        passage_offsets = offsets_of(table["passages"])
        token_offsets = offsets_of(tables["passages"]["tokens"])
        ids, titles, labels = (self._strings("documents", c) for c in ("ids", "titles", "labels"))
        files, file_names = table["files"].tolist(), self._strings("files", "names")
        names = first_names(files, dict(enumerate(file_names)))
        formats = {NO_FILE: ""} | {row: format_of(name).name for row, name in enumerate(file_names)}

        def document(row: int, cut: list[str]) -> Document:
            return Document(
                id=ids[row],
                text="".join(cut)[table["headings"][row] :],
                title=titles[row],
                label=labels[row],
                date=str(table["dates"].item(row) or ""),
                line=table["lines"].item(row),
                layout=LAYOUTS[table["layouts"][row]],
                format=formats[files[row]],
            )

        for some in stretches(np.diff(token_offsets[passage_offsets]), _SHARD_TOKENS):
            edges = passage_offsets[some.start : some.stop + 1]
            passages = texts.read(edges[0], edges[-1])
            cuts = [
                passages[a:b]
                for a, b in zip(edges[:-1] - edges[0], edges[1:] - edges[0], strict=True)
            ]
            documents = list(map(document, range(some.start, some.stop), cuts))
            tagging = _StoredTags(self.stored, passages, token_offsets[edges[0] :], settings)
            corpus = assemble(documents, files[some], cuts, tagging, settings, retag=False)
            yield Shard(corpus, count_terms(corpus, names[some], settings))

    def _blocks(self) -> Blocks:
        return restore(Blocks, self.stored.tables["blocks"])


@dataclass(frozen=True)
class _StoredTags:
    """Stands in for a tagger: it gives today's tokens the tags that the stored ones had.

    Both were cut from the same chunks between white space, so they are matched chunk by chunk.
    """

    stored: Stored
    passages: list[str]
    token_offsets: np.ndarray  # of those passages, among the stored tokens
    settings: Settings

    def __call__(self, some: slice) -> tuple[Tokens, np.ndarray, np.ndarray]:
        tables, new = self.stored.tables, tokenize(self.passages[some])
        span = slice(self.token_offsets[some.start], self.token_offsets[some.stop])
        rows, glued = np.divmod(tables["tokens"]["data"][span], 2)
        old_starts, new_starts = np.flatnonzero(glued == 0), np.flatnonzero(~new.glued)
        old_sizes = np.diff(old_starts, append=len(rows))
        new_sizes = np.diff(new_starts, append=len(new.ids))
        # In tagged text, a word with several tags is a token for each.
        several = (self.settings.tagger == "pretagged") & (old_sizes % new_sizes == 0)
        sizes = np.where(several, old_sizes, new_sizes)
        chunk, within = np.repeat(np.arange(len(sizes)), sizes), ranges(sizes * 0, sizes)
        from_old = old_starts[chunk] + within * old_sizes[chunk] // sizes[chunk]
        from_new = new_starts[chunk] + within * new_sizes[chunk] // sizes[chunk]
        runs = from_new.searchsorted(new.runs)
        repeats = np.flatnonzero(np.diff(from_new, prepend=-1) == 0)
        tokens = replace(new, ids=new.ids[from_new], runs=runs, glued=within > 0, repeats=repeats)
        return tokens, tags_of(tables["lexicon"]["keys"][rows[from_old]]), runs
