"""Whether the length of texts changes what tags do, judged by the texts' labels."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean
from typing import Any, Unpack

import numpy as np

from lsa_search.analysis.labels import labelled
from lsa_search.benchmark.measures import Difference, precisions
from lsa_search.errors import OptionError, QueryError, SourceError, check_range
from lsa_search.index import Index
from lsa_search.schema import Document
from lsa_search.settings import Location, Options, Settings, SpaceName
from lsa_search.store.names import name_after

WORDS = (25, 100)
SAMPLE = 3000  # Each document is compared with each other one.

_QUERIES_AT_ONCE = 256
_READING_OPTIONS = ("include", "exclude", "text_field", "id_field", "ocr")


@dataclass(frozen=True)
class Length:
    words: int | None  # None: whole documents
    mean_words: float
    scores: dict[str, dict[str, np.ndarray]]  # system -> measure -> each document's score

    def against_untagged(self, name: str, measure: str) -> Difference:
        return Difference.of(self.scores[name][measure], self.scores["untagged"][measure])

    def to_dict(self) -> dict[str, Any]:
        systems: dict[str, dict[str, Any]] = {}
        for name, scores in self.scores.items():
            systems[name] = {measure: float(each.mean()) for measure, each in scores.items()}
            systems[name]["differences"] = {
                m: self.against_untagged(name, m)._asdict() for m in scores if name != "untagged"
            }
        return {"words": self.words, "mean_words": self.mean_words, "systems": systems}


@dataclass(frozen=True)
class LengthResult:
    source: str
    documents: int
    labels: dict[str, int]  # documents by label
    lengths: tuple[Length, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The object that the command line prints as JSON."""
        lengths = [length.to_dict() for length in self.lengths]
        return vars(self) | {"lengths": lengths, "notes": list(self.notes)}


def measure_lengths(
    source: Location,
    *,
    words: Sequence[int] = WORDS,
    sample: int = SAMPLE,
    seed: int = 0,
    **options: Unpack[Options],
) -> LengthResult:
    """Cut labelled documents short, and use each as a query for the others with its label.

    Args:
        source: Records with a label, or a folder with a subfolder for each label.
        words: The lengths to cut to. The documents are also left whole.
        sample: The most documents to use.
        seed: Draws the sample.
        options: Those of `Index.build`, but for `tags` and `passage_words`.
    """
    if fixed := options.keys() & {"tags", "passage_words"}:
        raise OptionError(f"The length test sets {', '.join(sorted(fixed))} itself.")
    for length in words:
        check_range(1, words=length)
    check_range(4, sample=sample)
    check_range(0, seed=seed)
    settings = Settings(**options)
    documents, notes = _read_labelled(os.fspath(source), settings, sample, seed)
    lengths = (_measure(documents, limit, options) for limit in [*sorted(set(words)), None])
    labels = dict(sorted(Counter(document.label for document in documents).items()))
    name = name_after(os.fspath(source))
    return LengthResult(name, len(documents), labels, tuple(lengths), tuple(notes))


def _read_labelled(
    source: str, settings: Settings, sample: int, seed: int
) -> tuple[list[Document], list[str]]:
    """Distinct documents whose label another one shares, and notes on the rest."""
    # Read as plain text, which leaves the tags of pretagged text in it.
    reading: Any = {name: getattr(settings, name) for name in _READING_OPTIONS}
    index = Index.build(source, tags="none", factors=1, passage_words=0, **reading)
    too_few = SourceError(
        f'"{source}" needs two labels or more, with two documents or more each. '
        'Put each label\'s files in a subfolder, or give records a "label" field.'
    )
    try:
        names, rows, classes, copies = labelled(index.reader)
    except QueryError:
        raise too_few from None
    chosen = np.sort(np.random.default_rng(seed).permutation(len(rows))[:sample])
    shared = np.bincount(classes[chosen])[classes[chosen]] > 1
    unsampled = len(rows) - len(chosen)
    left_out = {
        "they cannot be read": len(index.info().skipped),
        "they have no label": len(index) - len(rows) - copies,
        "they are copies": copies,
        f"they are not in the sample of {sample:,}, drawn with seed {seed}": unsampled,
        "no other document has their label": int((~shared).sum()),
    }
    rows, classes = rows[chosen[shared]].tolist(), classes[chosen[shared]].tolist()
    if len(set(classes)) < 2:
        raise too_few
    corpus = index.reader.corpus
    documents = [  # A document's one passage begins with its title.
        Document(corpus.fields["id"][row], corpus.passage_texts(row)[0], label=names[each])
        for row, each in zip(rows, classes, strict=True)
    ]
    return documents, [f"Left out, because {why}: {n:,}" for why, n in left_out.items() if n]


def _measure(documents: list[Document], words: int | None, options: Options) -> Length:
    cut = [replace(document, text=_cut(document.text, words)) for document in documents]
    whole: Options = {**options, "passage_words": 0}
    fine = Index.build(cut, **whole)
    classes = np.unique([document.label for document in cut], return_inverse=True)[1]
    scores = {
        "untagged": score_neighbours(fine, "untagged", classes),
        "fine": score_neighbours(fine, "tagged", classes),
        "coarse": score_neighbours(fine.variant(tags="coarse"), "tagged", classes),
    }
    return Length(words, fmean(len(document.text.split()) for document in cut), scores)


def _cut(text: str, words: int | None) -> str:
    """The text up to the end of its first `words` words, or all of it."""
    if words is None:
        return text
    last = next(islice(re.finditer(r"\S+", text), words - 1, None), None)
    return text[: last.end()] if last else text


def score_neighbours(index: Index, space: SpaceName, classes: np.ndarray) -> dict[str, np.ndarray]:
    """Each document's MAP and P@10 when it is the query. Its copies are not its results.

    A text as a query has its own passage's vector, so one product stands for all the searches.
    """
    units = index.reader.space(space).projection.vectors.units(np.arange(len(classes)))
    originals = index.reader.relations.originals
    rows = []
    for queries in np.array_split(np.arange(len(classes)), len(classes) // _QUERIES_AT_ONCE + 1):
        cosines = units[queries] @ units.T
        others = originals[queries, None] != originals
        wanted = (classes[queries, None] == classes) & others
        # Negative cosines are ranked too, or MAP would favour the space with fewer of them.
        order = np.argsort(np.where(others, -cosines, np.inf))
        relevant = np.take_along_axis(wanted, order, axis=1)
        average = precisions(relevant).sum(axis=1) / wanted.sum(axis=1).clip(1)
        rows.append([average, relevant[:, :10].sum(axis=1) / 10])
    return dict(zip(("map", "p@10"), np.concatenate(rows, axis=1), strict=True))
