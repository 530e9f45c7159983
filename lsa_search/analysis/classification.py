"""Names the most probable category of new text, from the labelled documents of an index."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

from lsa_search.analysis.labels import labelled
from lsa_search.analysis.report import Report, study
from lsa_search.analysis.rocchio import NO_CATEGORY, Method, Rocchio, tag_set_of
from lsa_search.analysis.vectors import count_new, count_stored
from lsa_search.errors import OptionError, SourceError, check_choice, check_range
from lsa_search.index import Index
from lsa_search.schema import Document
from lsa_search.settings import Settings, TagSet

Item = str | Document | os.PathLike[str]

_BATCH_BYTES = 1 << 22


@dataclass(frozen=True)
class Verdict:
    id: str  # a Document's or a record's id, a file's name, or a text's place among the items
    category: str | None  # None if the text has no word that the method knows
    cosines: dict[str, float]  # with the nearest categories, the best first


@dataclass(frozen=True)
class Classification(Report):
    results: list[Verdict]
    method: Method
    categories: int
    training_documents: int
    skipped: list[dict[str, str]]  # the path and reason of each file that could not be read


@study
def classify(
    index: Index, items: Item | Iterable[Item], *, method: Method = "untagged", top: int = 3
) -> Classification:
    """The category of each text (a `str`), `Document`, or document of a `Path`."""
    check_choice("method", method, Method)
    check_range(1, top=top)
    reader, tag_set = index.reader, tag_set_of(method)
    if tag_set != "none":
        reader.require_tags()
    names, rows, categories, _ = labelled(reader)
    documents, skipped = _read(
        [items] if isinstance(items, str | Document | os.PathLike) else items
    )
    if not documents:
        return Classification([], method, len(names), len(rows), skipped)
    training = count_stored(reader.corpus, rows, tag_set)
    classifier = Rocchio.train(training, categories, method, index.settings)
    best, cosines = classifier.rank(
        count_new(documents, _settings_for_new_text(index.settings, tag_set)), top
    )
    verdicts = []
    for document, places, values in zip(documents, best.tolist(), cosines.tolist(), strict=True):
        nearest = {names[n]: c for n, c in zip(places, values, strict=True) if n != NO_CATEGORY}
        verdicts.append(Verdict(document.id, next(iter(nearest), None), nearest))
    return Classification(verdicts, method, len(names), len(rows), skipped)


def _settings_for_new_text(settings: Settings, tag_set: TagSet) -> Settings:
    """Settings for new text. It has no tags yet, and an index may not name a model to load."""
    tagger = settings.tagger if settings.tagger == "brill" else "builtin"
    return replace(settings, tags=tag_set, tagger=tagger, model=None, resolve_pronouns=False)


def _read(items: Iterable[Item]) -> tuple[list[Document], list[dict[str, str]]]:
    documents, skipped = [], []
    for place, item in enumerate(items):
        if isinstance(item, os.PathLike):
            found, faults = _read_files(os.fspath(item))
            documents += found
            skipped += faults
        elif isinstance(item, str | Document):
            documents.append(Document(str(place), item) if isinstance(item, str) else item)
            documents[-1].check()
        else:
            raise OptionError(f"Item {place} is no text, Document or Path, but {item!r:.60}.")
    return documents, skipped


def _read_files(source: str) -> tuple[list[Document], list[dict[str, str]]]:
    from lsa_search.sources.batches import ReadOptions, plan_batches, read_batch
    from lsa_search.sources.listing import list_files

    listing = list_files([source])
    documents, skipped = [], list(listing.skipped)
    for batch in plan_batches(listing.files, ReadOptions(), size=_BATCH_BYTES):
        reading = read_batch(batch)
        documents += reading.documents
        skipped += reading.skipped
    if not documents:
        cause = f"{skipped[0].path}: {skipped[0].reason}" if skipped else "no supported file"
        raise SourceError(f"There is nothing to classify in {source} ({cause}).")
    return documents, [fault._asdict() for fault in skipped]
