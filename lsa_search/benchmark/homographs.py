"""Whether a tag finds the use of a word that was meant, judged by gold tags."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from lsa_search.analysis.homographs import find_homographs
from lsa_search.benchmark.gold import Sentence, read_gold
from lsa_search.benchmark.measures import Difference
from lsa_search.errors import SourceError, check_range
from lsa_search.index import Index
from lsa_search.reader.lines import documents_at
from lsa_search.search.query.phrases import occurrences
from lsa_search.settings import Location, TaggerName
from lsa_search.text.analyzer import CONTENT
from lsa_search.text.tags import CLASSES

MINIMUM = 3  # sentences that a class of a word needs
# Without stems a query finds its own word only. Keyword ranking does not use the factors.
_index = partial(Index.from_texts, stem=False, factors=1)


class Found(NamedTuple):
    returned: int
    correct: int

    @property
    def precision(self) -> float | None:
        return self.correct / self.returned if self.returned else None


class Homograph(NamedTuple):
    """One class of a word, sought with its tag and by the bare word."""

    query: str  # book_verb
    relevant: int  # sentences
    tagged: Found
    bare: Found


@dataclass(frozen=True)
class HomographResult:
    files: tuple[str, ...]
    tagger: str
    sentences: int
    minimum: int
    queries: tuple[Homograph, ...]  # the commonest words first

    @property
    def words(self) -> int:
        return len({each.query.rpartition("_")[0] for each in self.queries})

    def overall(self, side: str) -> dict[str, float]:
        """Means over the queries, and the same from their pooled counts: "tagged" or "bare".

        A query that returns nothing has a recall of 0, and no precision.
        """
        rows = [(*getattr(each, side), each.relevant) for each in self.queries]
        returned, correct, relevant = map(sum, zip(*rows, strict=True))
        return {
            "precision": fmean([right / found for found, right, _ in rows if found] or [0]),
            "recall": fmean(right / wanted for _, right, wanted in rows),
            "pooled_precision": correct / max(returned, 1),
            "pooled_recall": correct / relevant,
            "unanswered": sum(not found for found, _, _ in rows),
        }

    def precision_gain(self) -> Difference:
        """The precision with a tag minus that without, for the queries that both answer."""
        pairs = [(each.tagged.precision, each.bare.precision) for each in self.queries]
        answered = np.array([pair for pair in pairs if None not in pair] or [(0, 0)])
        return Difference.of(*answered.T)

    def to_dict(self) -> dict[str, Any]:
        """The object that the command line prints as JSON."""

        def describe(found: Found, relevant: int) -> dict[str, Any]:
            recall = found.correct / relevant
            return found._asdict() | {"precision": found.precision, "recall": recall}

        facts = ("tagger", "sentences", "minimum", "words")
        return {
            "files": list(self.files),
            **{name: getattr(self, name) for name in facts},
            **{side: self.overall(side) for side in ("tagged", "bare")},
            "queries": [
                {"query": query, "relevant": relevant}
                | {"tagged": describe(tagged, relevant), "bare": describe(bare, relevant)}
                for query, relevant, tagged, bare in self.queries
            ],
        }


def measure_homographs(
    files: Location | Sequence[Location],
    *,
    tagger: TaggerName = "builtin",
    model: str | None = None,
    minimum: int = MINIMUM,
) -> HomographResult:
    """Index each sentence without its gold tags, and search for each class of each homograph.

    Args:
        files: One or more files of text with gold tags.
        tagger: What tags the sentences.
        model: The flair tagger's model.
        minimum: A homograph has two or more word classes, each in at least so many sentences.
    """
    check_range(1, minimum=minimum)
    paths = [os.fspath(p) for p in ([files] if isinstance(files, str | os.PathLike) else files)]
    sentences = [sentence for path in paths for sentence in read_gold(path)]
    wanted = _relevant_sentences(sentences, minimum) if sentences else {}
    if not wanted:
        raise SourceError(
            f"No word has two word classes in {minimum} sentences each. "
            "Give more text, or lower the option minimum."
        )
    texts = [each.tagged if tagger == "pretagged" else each.text for each in sentences]
    index = _index(texts, tagger=tagger, model=model)
    options: dict[str, Any] = {"top": len(texts), "rank": "keyword", "everything": True}
    names = [f"{word}_{kind}" for word, kind in wanted]
    tagged = index.search_many(names, space="tagged", **options)
    bare = index.search_many((word for word, _ in wanted), space="untagged", **options)
    queries = []
    for name, relevant, *answers in zip(names, wanted.values(), tagged, bare, strict=True):
        found = (Found(len(hits), sum(int(hit.id) in relevant for hit in hits)) for hits in answers)
        queries.append(Homograph(name, len(relevant), *found))
    return HomographResult(tuple(paths), tagger, len(texts), minimum, tuple(queries))


def _relevant_sentences(sentences: list[Sentence], minimum: int) -> dict[tuple[str, str], set[int]]:
    """For each class of each homograph, the sentences that have it. The commonest come first."""
    reader = _index((each.tagged for each in sentences), tagger="pretagged").reader
    vocabulary, roles = reader.vocabulary, reader.corpus.lexicon.roles

    def by_class(word: str) -> dict[tuple[str, str], set[int]]:
        uses, found = vocabulary.spelled(word), dict[tuple[str, str], set[int]]()
        for kind in sorted(CLASSES):
            if len(some := vocabulary.with_tag(uses[roles[uses] == CONTENT], kind)):
                rows = set(documents_at(reader.corpus, occurrences(some, reader)).tolist())
                if len(rows) >= minimum:
                    found[word, kind] = rows
        return found

    words = list(map(by_class, sorted(find_homographs(reader, minimum=minimum).spellings)))
    words.sort(key=lambda classes: -sum(map(len, classes.values())))
    return {use: rows for classes in words if len(classes) > 1 for use, rows in classes.items()}
