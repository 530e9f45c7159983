"""Reads an index of format 1 as the shards of a build, with its stored text and tags."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lsa_search.arrays.columns import Strings
from lsa_search.arrays.ragged import offsets_of, ranges, stretches
from lsa_search.building.analysing import assemble
from lsa_search.building.counting import count_terms
from lsa_search.building.inventory import Inventory
from lsa_search.building.shards import Shard, first_names
from lsa_search.reader.corpus import LAYOUTS, NO_FILE
from lsa_search.reader.texts import Blocks, Texts
from lsa_search.schema import Document
from lsa_search.settings import Settings
from lsa_search.sources.formats import format_of
from lsa_search.sources.listing import Listing, Skipped, SourceFile
from lsa_search.store.reading import Stored
from lsa_search.store.tables import restore
from lsa_search.text.tokens import Tokens, tokenize
from lsa_search.text.words import fold, tags_of

_SHARD_TOKENS = 1 << 20


@dataclass(frozen=True)
class Format1:
    """The tables of format 1, as docs/format.md lists them."""

    stored: Stored

    def _strings(self, table: str, column: str) -> list[str]:
        return restore(Strings, self.stored.tables[table], f"{column}.").tolist()

    def inventory(self) -> Inventory:
        table, about, folder = self.stored.tables["files"], self.stored.about, self.stored.folder
        numbers = (table[name].tolist() for name in ("sizes", "modified", "changed"))
        paths, names = self._strings("files", "paths"), self._strings("files", "names")
        faults = self._strings("skipped", "paths"), self._strings("skipped", "reasons")
        files = list(map(SourceFile, paths, names, *numbers))
        listing = Listing(files, list(map(Skipped, *faults)), about["unsupported"])
        inventory = Inventory.listed(listing, about["sources"], folder)
        return replace(inventory, outdated=frozenset(paths))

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

    @property
    def spellings(self) -> Strings:
        return restore(Strings, self.stored.tables["lexicon"], "spellings.")

    def __call__(self, some: slice) -> tuple[Tokens, np.ndarray, np.ndarray]:
        tables, new = self.stored.tables, tokenize(self.passages[some])
        span = slice(self.token_offsets[some.start], self.token_offsets[some.stop])
        rows, glued = np.divmod(tables["tokens"]["data"][span], 2)
        old_starts, new_starts = np.flatnonzero(glued == 0), np.flatnonzero(~new.glued)
        old_sizes = np.diff(old_starts, append=len(rows))
        new_sizes = np.diff(new_starts, append=len(new.ids))
        tags = tags_of(tables["lexicon"]["keys"][rows])
        copies = np.ones_like(old_sizes)
        if self.settings.tagger == "pretagged":
            copies = _tags_per_word(tags, old_starts, old_sizes)
        sizes = new_sizes * copies
        chunk, within = np.repeat(np.arange(len(sizes)), sizes), ranges(sizes * 0, sizes)
        piece, copy = np.divmod(within, copies[chunk])
        old_piece = piece * (old_sizes // copies)[chunk] // new_sizes[chunk]
        from_old = old_starts[chunk] + old_piece * copies[chunk] + copy
        from_new = new_starts[chunk] + piece
        if self.settings.tagger != "pretagged":  # There, all of a chunk's pieces have its tags.
            for recut in np.flatnonzero(old_sizes != new_sizes).tolist():
                old = slice(old_starts[recut], old_starts[recut] + old_sizes[recut])
                now = slice(new_starts[recut], new_starts[recut] + new_sizes[recut])
                forms = [new.forms[form] for form in new.ids[now].tolist()]
                from_old[now] = old.start + _align(self.spellings.take(rows[old]), fold(forms))
        runs = from_new.searchsorted(new.runs)
        repeats = np.flatnonzero(copy)
        tokens = replace(new, ids=new.ids[from_new], runs=runs, glued=within > 0, repeats=repeats)
        return tokens, tags[from_old], runs


def _align(old: list[str], new: list[str]) -> np.ndarray:
    """For each new token of a chunk, the old one in which its first letter or digit lies.

    Punctuation is spelled "", and takes the old token that follows the letters before it.
    """
    old_starts, new_starts = (
        offsets_of(np.array([sum(map(str.isalnum, word)) for word in words]))
        for words in (old, new)
    )
    words = old_starts.searchsorted(new_starts[:-1], "right") - 1
    marks = old_starts.searchsorted(new_starts[:-1])
    return np.where(np.diff(new_starts) > 0, words, marks).clip(0, len(old) - 1)


def _tags_per_word(tags: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """How many tags each chunk of tagged text had. Its pieces have a token for each of them."""
    within = ranges(sizes * 0, sizes)
    first_again = (tags == np.repeat(tags[starts], sizes)) & (within > 0)
    return np.minimum.reduceat(np.where(first_again, within, np.repeat(sizes, sizes)), starts)
