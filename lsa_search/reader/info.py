"""A summary of an index."""

import os
from dataclasses import dataclass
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
    passed_over: list[dict[str, str]]  # path and rule
    notes: list[str]

    @classmethod
    def of(cls, reader: IndexReader, folder: Path | None) -> "Info":
        about, corpus, lexicon = reader.stored.about, reader.corpus, reader.corpus.lexicon
        tables = reader.stored.tables.values()
        faults, omissions = reader.skipped, reader.passed_over
        fingerprints = np.sort(corpus.documents.fingerprints)
        return cls(
            index=str(folder) if folder else None,
            sources=reader.sources,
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
            skipped=[
                {"path": path, "reason": reason}
                for path, reason in faults.select(~faults.notes).tolist()
            ],
            unsupported=about["unsupported"],
            passed_over=[
                {"path": path, "rule": rule}
                for path, rule in zip(
                    omissions.paths.tolist(), omissions.rules.tolist(), strict=True
                )
            ],
            notes=[
                *migration_notes(reader),
                *_factor_notes(reader),
                *_dominance_notes(reader),
                *(f"{path}: {reason}" for path, reason in faults.select(faults.notes).tolist()),
            ],
        )

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


def migration_notes(reader: IndexReader) -> list[str]:
    """That an update would add more, if an earlier release read files that are still there."""
    if not reader.files.outdated.any() or not any(map(os.path.exists, reader.sources)):
        return []
    needs = ""
    if reader.settings.tagger == "flair":
        needs = " It needs the option model." if reader.settings.model else " It needs flair."
    return [
        "An earlier release read this index's files. An update reads them all again, and adds "
        f"authors, sections and new file formats.{needs}"
    ]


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
        f"{name} supplies {min(share, 0.99):.0%} of the passages, so it shapes the factors. "
        "If it is a stray data file, leave it out with the option exclude."
    ]
