"""The map step: read, cut, tag and count one shard of documents. It runs in any process."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lsa_search.building.analysing import analyse
from lsa_search.building.counting import count_terms
from lsa_search.reader.corpus import NO_FILE, Corpus
from lsa_search.schema import Document
from lsa_search.settings import Settings
from lsa_search.sources.batches import Batch, read_batch
from lsa_search.sources.listing import Skipped
from lsa_search.space.counts import Counts


@dataclass(frozen=True)
class Shard:
    corpus: Corpus
    counts: dict[str, Counts]  # by the name of their table
    skipped: list[Skipped] = field(default_factory=list)
    size: int = 0  # the bytes on disk that it stands for


def make_shard(work: Batch | Sequence[Document], settings: Settings) -> Shard:
    if not isinstance(work, Batch):
        corpus = analyse(list(map(_storable, work)), [NO_FILE] * len(work), settings)
        return Shard(corpus, count_terms(corpus, [""] * len(work), settings))
    reading = read_batch(work)
    corpus = analyse(reading.documents, reading.files, settings)
    parts = zip(work.files, work.parts, strict=True)
    names = first_names(reading.files, {file: part.name for file, part in parts if part.line == 1})
    return Shard(corpus, count_terms(corpus, names, settings), reading.skipped, work.size)


def first_names(files: Sequence[int], names: dict[int, str]) -> list[str]:
    """For each document its file's name, if it is that file's first: one result is enough."""
    unused = dict(names)
    return [unused.pop(file, "") for file in files]


def _storable(document: Document) -> Document:
    """Without NULs and lone surrogates. The readers of files have replaced theirs already."""
    title, text = (
        string.encode(errors="replace").decode().replace("\0", "\ufffd")
        for string in (document.title, document.text)
    )
    unchanged = (title, text) == (document.title, document.text)
    return document if unchanged else replace(document, title=title, text=text)
