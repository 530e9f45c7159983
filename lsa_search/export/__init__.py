"""Writes an index's vectors and matrices in formats that other programs read."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal, get_args
from urllib.parse import quote

import numpy as np

from lsa_search.analysis.report import Report
from lsa_search.analysis.vectors import document_vectors, weighted_matrix
from lsa_search.errors import StoreError, check_choice
from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.settings import SpaceName
from lsa_search.store.writing import open_private
from lsa_search.text.words import find_keys

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Format = Literal["word2vec", "npy", "mtx"]
FORMATS: tuple[Format, ...] = get_args(Format)

# White space ends a label in word2vec text, and a file name that is not UTF-8 holds surrogates.
_ESCAPED = re.compile(r"[%\s\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_ROWS_AT_ONCE = 4096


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


def export(
    index: Index,
    folder: str | os.PathLike[str],
    *,
    formats: Format | Iterable[Format] = FORMATS,
    space: SpaceName | None = None,
) -> Export:
    """Write one space, or all, into a new or empty folder. A failure leaves no file behind."""
    target, reader = Path(folder), index.reader
    chosen = {formats} if isinstance(formats, str) else set(formats)
    for name in chosen:
        check_choice("format", name, Format)
    if space:
        check_choice("space", space, SpaceName)
        reader.space(space)
    if target.exists() and not (target.is_dir() and next(target.iterdir(), None) is None):
        raise StoreError(f"{target} exists, and export overwrites nothing. Name a new folder.")
    files = []
    try:
        with ExitStack() as undo:
            if not target.exists():
                target.mkdir(mode=0o700, parents=True)
                undo.callback(target.rmdir)
            for each in [space] if space else reader.spaces:
                for entry, write in _plan(reader, each, chosen):
                    path = target / entry.name
                    with open(path, "xb", opener=open_private) as file:
                        undo.callback(path.unlink)
                        write(file)
                    files.append(entry)
            undo.pop_all()
    except OSError as error:
        raise StoreError(f"{target} cannot be written: {error.strerror or error}.") from error
    return Export(str(target), files)


def _plan(reader: IndexReader, name: SpaceName, formats: set[Format]) -> _Plan:
    """Each file, and what writes it. Arrays are made one at a time, as they are needed."""
    corpus, space = reader.corpus, reader.spaces[name]
    labels = _labels(reader.vocabulary.name_terms(space.counts.keys, name))
    order = np.lexsort((labels.argsort().argsort(), -space.projection.totals.astype(np.int64)))
    terms, ids = labels[order], _labels(corpus.fields["id"].tolist())
    if formats - {"mtx"}:
        rows = find_keys(space.factors.keys, space.counts.keys[order])
        vectors = space.factors.terms.rows(rows[rows >= 0])
        yield from _vectors(name, "term", terms[rows >= 0], vectors, formats)
        yield from _vectors(name, "document", ids, document_vectors(corpus, space), formats)
    if "mtx" in formats:
        numbers = np.arange(len(corpus.passages)) - corpus.passage_offsets[corpus.document_of]
        places = zip(ids[corpus.document_of], numbers.tolist(), strict=True)
        passages = [f"{id}\t{number}" for id, number in places]
        yield from _lines(f"{name}.rows.txt", "the matrices' terms", terms.tolist())
        yield from _lines(f"{name}.columns.txt", "the matrices' passages", passages)
        counts = space.counts.by_passage().astype(np.int32)
        yield from _matrix(f"{name}.counts.mtx", "raw counts", counts, order)
        weights = f"{reader.settings.weighting} weights"
        yield from _matrix(f"{name}.weighted.mtx", weights, weighted_matrix(space), order)


def _labels(names: list[str]) -> np.ndarray:
    """Names as one word each. `urllib.parse.unquote` gives them back."""

    def escape(found: re.Match[str]) -> str:
        return quote(found[0], errors="surrogatepass")

    return np.array([_ESCAPED.sub(escape, name) for name in names], object)


def _vectors(
    space: SpaceName, kind: str, labels: np.ndarray, vectors: np.ndarray, formats: set[Format]
) -> _Plan:
    stem, (rows, columns) = f"{space}.{kind}s", vectors.shape
    if "word2vec" in formats:
        entry = Exported(f"{stem}.vec", f"{kind} vectors as word2vec text", rows, columns)
        yield entry, partial(_write_word2vec, labels, vectors)
    if "npy" in formats:
        entry = Exported(f"{stem}.npy", f"{kind} vectors", rows, columns)
        yield entry, partial(np.save, arr=vectors)
        yield from _lines(f"{stem}.txt", "their labels", labels.tolist())


def _lines(name: str, holds: str, lines: list[str]) -> _Plan:
    text = "\n".join([*lines, ""])
    yield Exported(name, holds, len(lines), None), lambda file: file.write(text.encode())


def _matrix(name: str, holds: str, by_passage: "csr_array", order: np.ndarray) -> _Plan:
    from scipy.io import mmwrite

    matrix = by_passage.T.tocsr()[order]
    write = partial(mmwrite, a=matrix, comment=f" terms by passages: {holds}", symmetry="general")
    yield Exported(name, holds, *matrix.shape), write


def _write_word2vec(labels: np.ndarray, vectors: np.ndarray, file: BinaryIO) -> None:
    import orjson  # It prints the shortest digits that keep a float32, far sooner than `format`.

    file.write(b"%d %d\n" % vectors.shape)
    for start in range(0, len(labels), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        text = orjson.dumps(np.ascontiguousarray(vectors[some]), option=orjson.OPT_SERIALIZE_NUMPY)
        rows = zip(labels[some], text[2:-2].replace(b",", b" ").split(b"] ["), strict=True)
        file.writelines(b"%s %s\n" % (label.encode(), numbers) for label, numbers in rows)
