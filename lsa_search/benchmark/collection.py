"""A judged collection: documents, queries, and which documents are relevant to which."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lsa_search.benchmark.qrels import Qrels, as_known, read_qrels
from lsa_search.errors import SourceError
from lsa_search.export.queries import read_queries
from lsa_search.settings import Location
from lsa_search.store.names import name_after

_CORPUS = ("corpus.jsonl", "corpus.*", "corpus")
_QUERIES = ("queries.jsonl", "queries.*", "topics.*")
_QRELS = ("qrels/test.*", "qrels/dev.*", "qrels/*", "qrels.*", "*.qrels", "qrels")


@dataclass(frozen=True)
class Collection:
    name: str
    corpus: Path
    queries: dict[str, str]  # the judged ones, by their ids
    qrels: Qrels
    qrels_path: Path
    notes: tuple[str, ...]

    def of_documents(self, ids: Sequence[str]) -> "Collection":
        """With the documents' own `ids` in the judgements, and a note on those that are missing."""
        id_of = as_known({name for grades in self.qrels.values() for name in grades}, set(ids))
        qrels = {q: {id_of[d]: g for d, g in grades.items()} for q, grades in self.qrels.items()}
        relevant = {d for grades in qrels.values() for d, grade in grades.items() if grade > 0}
        missing = sorted(relevant.difference(ids))
        if len(missing) == len(relevant):
            raise SourceError(
                f"No relevant document of {self.qrels_path} is in {self.corpus}. The judgements "
                f'have ids like "{missing[0]}"; give them the documents\' ids, like "{ids[0]}".'
            )
        lacking = "Relevant documents that the index lacks, so none finds them: "
        lacking += _count_and_examples(missing)
        return replace(self, qrels=qrels, notes=(*self.notes, lacking) if missing else self.notes)


def read_collection(
    path: Location, *, queries: Location | None = None, qrels: Location | None = None
) -> Collection:
    """Read the queries and judgements of a collection.

    Args:
        path: A folder in the BEIR layout. With both other arguments, any source of documents.
        queries: A file of queries, in place of the folder's own.
        qrels: A file of judgements, in place of the folder's own.
    """
    folder = Path(path)
    if not folder.exists():
        raise SourceError(f'There is no collection "{path}".')
    corpus = _find(folder, _CORPUS) or (folder if queries and qrels else None)
    queries, qrels = queries or _find(folder, _QUERIES), qrels or _find(folder, _QRELS)
    if not (corpus and queries and qrels):
        parts = {"corpus.jsonl": corpus, "queries.jsonl": queries, "qrels/test.tsv": qrels}
        lacking = " or ".join(name for name, found in parts.items() if not found)
        raise SourceError(
            f'"{path}" is not a judged collection: it has no {lacking}. '
            "For another layout, name the documents, and give the option queries and the option "
            "qrels a file each."
        )
    for file in map(Path, (queries, qrels)):
        if file.resolve().is_relative_to(corpus.resolve()):
            raise SourceError(f"{file} would be indexed as a document. Move it out of {corpus}.")
    texts, grades = read_queries(queries), read_qrels(qrels)
    grades = {name: grades[written] for written, name in as_known(grades, texts).items()}
    if not any(grade > 0 for each in grades.values() for grade in each.values()):
        raise SourceError(f"{qrels} calls no document relevant. That takes a grade of 1 or more.")
    judged = {name: text for name, text in texts.items() if name in grades}
    if not judged:
        raise SourceError(
            f'No query of {queries} is judged in {qrels}. The queries have ids like "'
            f'{next(iter(texts))}", the judgements like "{next(iter(grades))}". Make them agree.'
        )
    unmatched = {
        "Queries without judgements, which are left out": [q for q in texts if q not in grades],
        "Judged queries without a text, which score 0": [q for q in grades if q not in texts],
    }
    notes = tuple(
        f"{what}: {_count_and_examples(names)}" for what, names in unmatched.items() if names
    )
    return Collection(name_after(os.fspath(path)), corpus, judged, grades, Path(qrels), notes)


def _find(folder: Path, patterns: Iterable[str]) -> Path | None:
    for pattern in patterns:
        found = sorted(folder.glob(pattern))
        if len(found) > 1:
            names = " and ".join(map(str, found[:2]))
            raise SourceError(
                f"Both {names} fit. Move one, or choose by the option queries or the option qrels."
            )
        if found:
            return found[0]
    return None


def _count_and_examples(names: list[str]) -> str:
    return f"{len(names):,} ({', '.join(names[:3])}{', …' if len(names) > 3 else ''})"
