"""A judged collection: documents, queries, and which documents are relevant to which."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lsa_search.benchmark.qrels import Qrels, read_qrels
from lsa_search.errors import SourceError
from lsa_search.export.trec import read_queries, run_id
from lsa_search.settings import Location
from lsa_search.store.names import name_after

_CORPUS = ("corpus.jsonl", "corpus.*", "corpus")
_QUERIES = ("queries.jsonl", "queries.*", "topics.*")
_QRELS = ("qrels/test.*", "qrels/dev.*", "qrels/*", "qrels.*", "*.qrels", "qrels")


@dataclass(frozen=True)
class Collection:
    name: str
    corpus: Path
    queries: dict[str, str]  # the judged ones, by their ids as a run has them
    qrels: Qrels
    qrels_path: Path
    notes: tuple[str, ...]

    def check_documents(self, ids: Iterable[str]) -> list[str]:
        """Notes on relevant documents that are not among `ids`. At least one must be."""
        relevant = {d for grades in self.qrels.values() for d, grade in grades.items() if grade > 0}
        known = list(map(run_id, ids))
        missing = sorted(relevant.difference(known))
        if len(missing) == len(relevant):
            raise SourceError(
                f"No relevant document of {self.qrels_path} is in {self.corpus}. The judgements "
                f'have ids like "{missing[0]}"; give them the documents\' ids, like "{known[0]}".'
            )
        if not missing:
            return []
        return [f"Relevant documents that the index lacks, so none finds them: {_some(missing)}"]


def read_collection(
    path: Location, *, queries: Location | None = None, qrels: Location | None = None
) -> Collection:
    """A folder in the BEIR layout. Given both `queries` and `qrels`, any source of documents."""
    folder = Path(path)
    if not folder.exists():
        raise SourceError(
            f'There is no collection "{path}". To test a word on an index, use: --query WORD'
        )
    corpus = _find(folder, _CORPUS) or (folder if queries and qrels else None)
    queries, qrels = queries or _find(folder, _QUERIES), qrels or _find(folder, _QRELS)
    if not (corpus and queries and qrels):
        parts = {"corpus.jsonl": corpus, "queries.jsonl": queries, "qrels/test.tsv": qrels}
        lacking = " or ".join(name for name, found in parts.items() if not found)
        raise SourceError(
            f'"{path}" is not a judged collection: it has no {lacking}. '
            "For another layout, name the documents and add: --queries FILE --qrels FILE"
        )
    for file in map(Path, (queries, qrels)):
        if file.resolve().is_relative_to(corpus.resolve()):
            raise SourceError(f"{file} would be indexed as a document. Move it out of {corpus}.")
    texts = {run_id(name): text for name, text in read_queries(queries).items()}
    grades = read_qrels(qrels)
    if not any(grade > 0 for each in grades.values() for grade in each.values()):
        raise SourceError(f"{qrels} calls no document relevant. That takes a grade of 1 or more.")
    judged = {name: text for name, text in texts.items() if name in grades}
    if not judged:
        raise SourceError(
            f'No query of {queries} is judged in {qrels}. The queries have ids like "'
            f'{next(iter(texts))}", the judgements like "{next(iter(grades))}". Make them agree.'
        )
    left = {
        "Queries without judgements, which are left out": [q for q in texts if q not in grades],
        "Judged queries without a text, which score 0": [q for q in grades if q not in texts],
    }
    notes = tuple(f"{what}: {_some(names)}" for what, names in left.items() if names)
    return Collection(name_after(os.fspath(path)), corpus, judged, grades, Path(qrels), notes)


def _find(folder: Path, patterns: Iterable[str]) -> Path | None:
    for pattern in patterns:
        found = sorted(folder.glob(pattern))
        if len(found) > 1:
            names = " and ".join(map(str, found[:2]))
            raise SourceError(f"Both {names} fit. Move one, or choose with --queries or --qrels.")
        if found:
            return found[0]
    return None


def _some(names: list[str]) -> str:
    return f"{len(names):,} ({', '.join(names[:3])}{', …' * (len(names) > 3)})"
