"""The cosines among words, texts, files and documents."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from lsa_search.errors import OptionError, QueryError, check_range
from lsa_search.reader.index_reader import IndexReader
from lsa_search.schema import Document
from lsa_search.search.query.lookup import as_written
from lsa_search.search.query.parsing import parse
from lsa_search.search.query.syntax import Query, Word, check_length, read_tokens
from lsa_search.search.search import Search
from lsa_search.search.words.neighbours import WordRanking
from lsa_search.search.words.scope import Scope
from lsa_search.search.words.uses import words_of
from lsa_search.search.words.word_vectors import WordVectors, sample_of, thin_evidence, why_absent
from lsa_search.settings import SpaceChoice, SpaceName
from lsa_search.text.markup import html_table

Item = str | Document | os.PathLike[str]
Kind = Literal["word", "text", "file", "document"]

MAX_ITEMS = 2000
_NAME_CHARACTERS = 40


@dataclass(frozen=True)
class Similarities:
    items: list[str]  # each as it was given; a long text is cut short
    kinds: list[Kind]  # what each was taken for
    matrix: list[list[float]]  # the cosine of every two
    rank: WordRanking
    space: SpaceName
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """The object that the command line prints as JSON. Only two items have one `cosine`."""
        return {"cosine": self.matrix[0][1] if len(self.items) == 2 else None} | asdict(self)

    def _repr_html_(self) -> str:
        rows = ([item, *row] for item, row in zip(self.items, self.matrix, strict=True))
        return html_table(" ".join([f"{self.rank} cosines.", *self.notes]), ["", *self.items], rows)


class _Read(NamedTuple):
    name: str
    kind: Kind
    text: str = ""
    word: Word | None = None
    row: int = 0


def similarities(
    items: Iterable[Item],
    reader: IndexReader,
    rank: WordRanking | None,
    space: SpaceChoice,
    filters: str,
) -> Similarities:
    """See `Index.similarities`."""
    if isinstance(items, str):
        raise OptionError("similarities takes a list of items, not one string.")
    items = list(items)
    check_range(2, MAX_ITEMS, **{"The number of items": len(items)})
    read = [_read(item, reader) for item in items]
    words = [item.word for item in read if item.word]
    tagged = space == "tagged" or (space == "auto" and any(map(_has_tag, read)))
    name: SpaceName = "tagged" if tagged else "untagged"
    reader.space(name)
    rank = rank or ("context" if len(words) == len(read) else "latent")
    if rank == "context":
        if len(words) < len(read):
            raise OptionError("Contexts compare single words. For the others, the rank is latent.")
        words = words if tagged else [word._replace(suffix="") for word in words]
        cosines, notes = word_cosines(words, reader, Scope.of_filters(filters, reader))
    elif filters.strip() or any(word.meaning for word in words):
        raise OptionError("Filters and meanings are for single words, compared by their contexts.")
    else:
        cosines, notes = _latent_cosines(read, reader, name)
    matrix = ((cosines + cosines.T) / 2).astype(float).clip(-1, 1).round(4).tolist()
    return Similarities([r.name for r in read], [r.kind for r in read], matrix, rank, name, notes)


def word_cosines(
    words: Sequence[Word], reader: IndexReader, scope: Scope
) -> tuple[np.ndarray, list[str]]:
    """(words, words), by their contexts, and notes. Raises QueryError for a word that is absent."""
    samples = [sample_of(word, reader, scope.documents) for word in words]
    for word, sample in zip(words, samples, strict=True):
        if not sample.total:
            raise QueryError(" ".join([*scope.notes, why_absent(word, reader)]))
    vectors = WordVectors.of(samples, reader)
    cosines = vectors.cosines(vectors)
    np.fill_diagonal(cosines, 1)
    return cosines, list(dict.fromkeys(scope.notes + thin_evidence(words, samples)))


def _read(item: Item, reader: IndexReader) -> _Read:
    if isinstance(item, Document):
        item.check()
        return _Read(item.id, "document", f"{item.title}\n\n{item.text}")
    if isinstance(item, os.PathLike):
        from lsa_search.sources.batches import read_path

        text = "\n\n".join(f"{part.title}\n\n{part.text}" for part in read_path(item))
        return _Read(os.fspath(item), "file", text or " ")
    if not isinstance(item, str):
        raise OptionError(f"{item!r:.60} is no string, Document or Path.")
    if item in reader.row_of_id:
        return _Read(item, "document", row=reader.row_of_id[item])
    check_length(item, literal=True)
    name = " ".join(item[: 2 * _NAME_CHARACTERS].split())
    if len(item) <= 2 * _NAME_CHARACTERS and len(item.split()) == 1:
        words = as_written(parse(name.lstrip("-+"), reader).words, reader)
        if len(words) == 1:
            return _Read(name, "word", item, words[0])
    return _Read(name[:_NAME_CHARACTERS] + "…" * (len(name) > _NAME_CHARACTERS), "text", item)


def _has_tag(item: _Read) -> bool:
    if item.word:
        return bool(item.word.suffix)
    return (
        item.kind == "text" and "_" in item.text and any(t.suffix for t in read_tokens(item.text))
    )


def _latent_cosines(
    items: list[_Read], reader: IndexReader, space: SpaceName
) -> tuple[np.ndarray, list[str]]:
    vectors, notes = [], []
    for item in items:
        search = Search(reader, _query(item, reader, space), space, "latent")
        vectors.append(search.latent_parts.sum(axis=0))
        if not vectors[-1].any():
            if item.word and search.unknown:
                raise QueryError(why_absent(item.word, reader))
            raise QueryError(f'The index knows nothing of "{item.name}", so it has no cosine.')
        if unknown := list(map(str, search.unknown)):
            more = f" and {len(unknown) - 5:,} more" * (len(unknown) > 5)
            notes.append(f'Of "{item.name}", the index lacks {", ".join(unknown[:5])}{more}.')
    return np.array(vectors) @ np.array(vectors).T, notes


def _query(item: _Read, reader: IndexReader, space: SpaceName) -> Query:
    """For the tagged space, a text without tags is tagged by a shipped tagger."""
    if item.word:
        return Query(item.text, [item.word])
    if not item.text:
        return Query("", words_of(item.row, reader, tagged=space == "tagged"))
    text = item.text
    if space == "tagged" and not _has_tag(item):
        from lsa_search.taggers.tagging import tag

        text = tag(text, tagger="brill" if reader.settings.tagger == "brill" else "builtin")
    return Query(text, read_tokens(text))
