"""Whether a tag finds the use of a word that was meant, judged by gold tags."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from lsa_search.arrays.ragged import row_numbers
from lsa_search.benchmark.gold import Sentence, read_gold
from lsa_search.errors import SourceError
from lsa_search.index import Index
from lsa_search.settings import Location, Settings, TaggerName
from lsa_search.text.analyzer import Analyzer
from lsa_search.text.pretagged import read_tagged
from lsa_search.text.tags import CLASS_OF, TAGS
from lsa_search.text.words import fold

MINIMUM = 3  # sentences that a class of a word needs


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

    def to_dict(self) -> dict[str, Any]:
        """The object that `benchmark --homographs FILE --json` prints."""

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

    A homograph has two or more word classes, each in at least `minimum` sentences.
    """
    paths = [os.fspath(p) for p in ([files] if isinstance(files, str | os.PathLike) else files)]
    settings = Settings(tagger=tagger, model=model)
    sentences = [sentence for path in paths for sentence in read_gold(path)]
    wanted = _homographs(sentences, settings, max(minimum, 1))
    if not wanted:
        raise SourceError(
            f"No word has two word classes in {minimum} sentences each. "
            "Give more text, or a lower --minimum."
        )
    texts = [each.tagged if tagger == "pretagged" else each.text for each in sentences]
    # Without stems a query finds its own word only. Keyword ranking does not use the factors.
    index = Index.from_texts(texts, tagger=tagger, model=model, stem=False, factors=1)
    how: dict[str, Any] = {"top": len(texts), "rank": "keyword", "everything": True}
    names = [f"{word}_{kind}" for word, kind in wanted]
    tagged = index.search_many(names, space="tagged", **how)
    bare = index.search_many((word for word, _ in wanted), space="untagged", **how)
    queries = []
    for name, relevant, *answers in zip(names, wanted.values(), tagged, bare, strict=True):
        found = (Found(len(hits), sum(int(hit.id) in relevant for hit in hits)) for hits in answers)
        queries.append(Homograph(name, len(relevant), *found))
    return HomographResult((*paths,), tagger, len(texts), minimum, (*queries,))


def _homographs(
    sentences: list[Sentence], settings: Settings, minimum: int
) -> dict[tuple[str, str], set[int]]:
    """For each class of each homograph, the sentences that have it."""
    stop_list = Analyzer(settings).stop_list
    tokens, tags = read_tagged(sentence.tagged for sentence in sentences)
    spellings = [
        word if word.isalpha() and word not in stop_list else "" for word in fold(tokens.forms)
    ]
    holders = defaultdict(set)
    numbers = row_numbers(tokens.runs).tolist()
    for form, tag, number in zip(tokens.ids.tolist(), tags.tolist(), numbers, strict=True):
        word, kind = spellings[form], CLASS_OF.get(TAGS[tag])
        if word and kind and f"{word}_{TAGS[tag].lower()}" not in stop_list:
            holders[word, kind].add(number)
    common = {use: found for use, found in holders.items() if len(found) >= minimum}
    classes, totals = Counter(word for word, _ in common), Counter[str]()
    for (word, _), found in common.items():
        totals[word] += len(found)
    order = sorted(common, key=lambda use: (-totals[use[0]], use))
    return {use: common[use] for use in order if classes[use[0]] > 1}
