"""A summary of an index."""

from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from lsa_search.reader.index_reader import IndexReader


@dataclass(frozen=True)
class Info:
    index: str | None  # the folder; None in memory
    sources: list[str]
    built: str
    files: int
    documents: int
    copies: int  # documents that repeat an earlier one
    passages: int
    words: int
    spaces: dict[str, dict[str, int]]  # each one's terms and factors
    bytes: int
    settings: dict[str, Any]
    skipped: list[dict[str, str]]  # path and reason
    unsupported: dict[str, int]  # files by extension
    notes: list[str]

    @classmethod
    def of(cls, reader: IndexReader, folder: Path | None) -> "Info":
        about, corpus, lexicon = reader.stored.about, reader.corpus, reader.corpus.lexicon
        tables = reader.stored.tables.values()
        fingerprints = np.sort(corpus.documents.fingerprints)
        return cls(
            index=str(folder) if folder else None,
            sources=about["sources"],
            built=datetime.fromtimestamp(about["built"]).isoformat(" ", "seconds"),
            files=len(reader.files),
            documents=len(corpus.documents),
            copies=int((fingerprints[1:] == fingerprints[:-1]).sum()),
            passages=len(corpus.passages),
            words=int(lexicon.counts[lexicon.is_word].sum()),
            spaces={
                name: {"terms": len(s.counts.keys), "factors": len(s.factors.singular_values)}
                for name, s in reader.spaces.items()
            },
            bytes=sum(array.nbytes for table in tables for array in table.values()),
            settings=about["settings"] | {"stop_words": len(reader.settings.stop_words)},
            skipped=[{"path": path, "reason": why} for path, why in reader.skipped.tolist()],
            unsupported=about["unsupported"],
            notes=_factor_notes(reader) + _dominance_notes(reader),
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def _factor_notes(reader: IndexReader) -> list[str]:
    asked = reader.settings.factors
    found = min(len(space.factors.singular_values) for space in reader.spaces.values())
    if asked and found < asked:
        return [f"{asked} factors were asked for, but the matrix's rank allows only {found}."]
    return []


def _dominance_notes(reader: IndexReader) -> list[str]:
    documents = reader.corpus.documents
    if len(reader.files) < 2:
        return []
    passages = np.bincount(documents.files, documents.passages)
    share, name = passages.max() / passages.sum(), reader.files.names[int(passages.argmax())]
    if not 0.5 < share < 1 or passages.max() < 10:
        return []
    return [
        f"{name} supplies {share:.0%} of the passages, so it shapes the factors. "
        "If it is a stray data file, leave it out with --exclude."
    ]
