"""Writes an index's vectors and matrices in formats that other programs read."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal, get_args

import numpy as np

from lsa_search.analysis.report import Report, study
from lsa_search.analysis.vectors import document_vectors
from lsa_search.errors import check_choice
from lsa_search.export.escaping import escape
from lsa_search.export.matrix_market import write_matrix
from lsa_search.export.outputs import new_folder
from lsa_search.export.word2vec import write_word2vec
from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.settings import Location, SpaceName
from lsa_search.text.words import find_keys

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Format = Literal["word2vec", "npy", "mtx"]
FORMATS: tuple[Format, ...] = get_args(Format)


@dataclass(frozen=True)
class Exported:
    name: str
    holds: str
    rows: int
    columns: int | None  # None for labels


@dataclass(frozen=True)
class Export(Report):
    folder: str
    files: list[Exported]


_Plan = Iterator[tuple[Exported, Callable[[BinaryIO], object]]]


@study
def export(
    index: Index,
    folder: Location,
    *,
    formats: Format | Iterable[Format] = FORMATS,
    space: SpaceName | None = None,
) -> Export:
    """Write an index's vectors and matrices. A failure leaves no file behind.

    Args:
        index: The index.
        folder: A new or empty folder.
        formats: Any of "word2vec", "npy" and "mtx".
        space: "tagged" or "untagged". The default is all that the index has.
    """
    reader = index.reader
    chosen = {formats} if isinstance(formats, str) else set(formats)
    for name in chosen:
        check_choice("format", name, Format)
    if space:
        check_choice("space", space, SpaceName)
        reader.space(space)
    index.verify()
    ids = list(map(escape, reader.corpus.fields["id"].tolist()))
    plans = [_plan(reader, each, ids, chosen) for each in ([space] if space else reader.spaces)]
    with new_folder(folder) as draft, ThreadPoolExecutor() as pool:
        files = [file for some in pool.map(partial(_write, draft), plans) for file in some]
    return Export(str(Path(folder)), files)


def _write(folder: Path, plan: _Plan) -> list[Exported]:
    files = []
    for entry, write in plan:
        with (folder / entry.name).open("wb") as file:
            write(file)
        files.append(entry)
    return files


def _plan(reader: IndexReader, name: SpaceName, ids: list[str], formats: set[Format]) -> _Plan:
    """Each file, and what writes it. Arrays are made one at a time, as they are needed."""
    corpus, space = reader.corpus, reader.space(name)
    keys = space.counts.keys if "mtx" in formats else space.factors.keys
    terms = reader.vocabulary.name_terms(keys, name)
    totals = space.projection.totals[find_keys(space.counts.keys, keys)].astype(np.int64)
    order = np.array(sorted(range(len(terms)), key=terms.__getitem__), np.int64)
    order = order[np.argsort(-totals[order], kind="stable")]
    terms = [terms[place] for place in order.tolist()]
    if formats - {"mtx"}:
        rows = _rows_by_spelling(reader, name, terms, keys[order])
        vectors = space.factors.terms.rows(np.array(list(rows.values()), np.int64))
        yield from _vectors(name, "term", list(map(escape, rows)), vectors, formats)
        yield from _vectors(name, "document", ids, document_vectors(corpus, space), formats)
    if "mtx" in formats:
        sizes = zip(ids, corpus.documents.passages.tolist(), strict=True)
        passages = [f"{id}\t{number}" for id, size in sizes for number in range(size)]
        yield from _lines(f"{name}.rows.txt", "the matrices' terms", list(map(escape, terms)))
        yield from _lines(f"{name}.columns.txt", "the matrices' passages", passages)
        counts = space.counts.by_passage()
        yield from _matrix(f"{name}.counts.mtx", "raw counts", counts, order)
        weighted, _ = space.weighting.apply(counts, space.projection.weights)
        weights = f"{reader.settings.weighting} weights"
        yield from _matrix(f"{name}.weighted.mtx", weights, weighted, order)


def _rows_by_spelling(
    reader: IndexReader, space: SpaceName, terms: list[str], keys: np.ndarray
) -> dict[str, int]:
    """The factors' row for each of the `terms` in the SVD, and then for their other spellings."""
    lexicon, known = reader.corpus.lexicon, reader.space(space).factors.keys
    named = zip(terms, find_keys(known, keys).tolist(), strict=True)
    rows = {term: row for term, row in named if row >= 0}
    suffixes = {
        row: term[term.rfind("_") :] if space == "tagged" else "" for term, row in rows.items()
    }
    row_of_use = find_keys(known, lexicon.terms(reader.settings.spaces[space]))
    uses = np.flatnonzero(row_of_use >= 0)
    uses = uses[np.argsort(-lexicon.counts[uses], kind="stable")]
    for spelling, row in zip(lexicon.spellings.take(uses), row_of_use[uses].tolist(), strict=True):
        rows.setdefault(spelling + suffixes[row], row)
    return rows


def _vectors(
    space: SpaceName, kind: str, labels: list[str], vectors: np.ndarray, formats: set[Format]
) -> _Plan:
    stem, (rows, columns) = f"{space}.{kind}s", vectors.shape
    if "word2vec" in formats:
        entry = Exported(f"{stem}.vec", f"{kind} vectors as word2vec text", rows, columns)
        yield entry, partial(write_word2vec, labels, vectors)
    if "npy" in formats:
        entry = Exported(f"{stem}.npy", f"{kind} vectors", rows, columns)
        yield entry, partial(np.save, arr=vectors)
        yield from _lines(f"{stem}.txt", "their labels", labels)


def _lines(name: str, holds: str, lines: list[str]) -> _Plan:
    text = "\n".join([*lines, ""])
    yield Exported(name, holds, len(lines), None), lambda file: file.write(text.encode())


def _matrix(name: str, holds: str, by_passage: "csr_array", order: np.ndarray) -> _Plan:
    """The matrix as terms by passages, with the terms in this `order`."""
    matrix = by_passage.T.tocoo(copy=False)
    matrix.row = order.argsort().astype(np.int32)[matrix.row]
    write = partial(write_matrix, matrix, f"terms by passages: {holds}")
    yield Exported(name, holds, *matrix.shape), write
