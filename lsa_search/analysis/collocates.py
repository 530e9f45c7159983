"""Collocations: the words that occur near a word, by Rychlý's log-Dice (2008)."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from lsa_search.analysis.frequencies import use_counts
from lsa_search.analysis.report import Listing, study
from lsa_search.errors import check_range
from lsa_search.index import Index
from lsa_search.reader.corpus import Corpus
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.lines import document_bounds
from lsa_search.search.words.patterns import Pattern
from lsa_search.text.analyzer import SENTENCE_ENDS
from lsa_search.text.markup import html_table
from lsa_search.text.tags import CLASS_OF, CLASSES, TAGS

Side = Literal["left", "right"]

WINDOW, MAX_WINDOW = 3, 20
WORD_CLASSES = (*CLASSES, "other")
_CLASS_OF_CODE = np.array(
    [WORD_CLASSES.index(CLASS_OF.get(tag, "other")) for tag in TAGS], np.uint8
)
_HIGHEST_LOG_DICE = 14


class Collocation(NamedTuple):
    side: Side
    word_class: str  # noun, propn, verb, adj, adv or other
    word: str
    together: int  # how often it stands on that side, within the window
    occurrences: int  # of the word in that class, anywhere in the chosen documents
    log_dice: float


@dataclass(frozen=True)
class Collocations(Listing):
    query: str  # as it was read
    total: int  # its occurrences
    window: int
    results: list[Collocation]  # by side, then by word class, then the strongest first
    notes: list[str]

    def _repr_html_(self) -> str:
        caption = " ".join([f"{self.query}: {self.total:,} occurrences.", *self.notes])
        return html_table(caption, Collocation._fields, self.results)


@study
def collocations(
    index: Index, query: str, *, top: int = 10, window: int = WINDOW, min_count: int = 2
) -> Collocations:
    """The collocates of a word, for each side and word class.

    Args:
        index: Where to look.
        query: A word or a pattern, with any filters, as `concordance` takes it.
        top: How many to return at most for each side and class.
        window: How many tokens on each side count. The window stops at a sentence's end.
        min_count: How often a word must stand there.
    """
    check_range(1, top=top, min_count=min_count)
    check_range(1, MAX_WINDOW, window=window)
    reader, lexicon = index.reader, index.reader.corpus.lexicon
    pattern = Pattern.parse(query, reader)
    matches = pattern.find(reader)
    total, notes = len(matches), pattern.notes(len(matches), reader)
    lowest, highest = document_bounds(reader.corpus, matches[:, 0])
    sides: dict[Side, np.ndarray] = {
        "left": _count_beside(reader, matches[:, 0], -1, lowest - 1, window),
        "right": _count_beside(reader, matches[:, -1], 1, highest, window),
    }
    # The uses of one spelling in one word class are one collocate.
    keys = lexicon.words | _CLASS_OF_CODE[lexicon.tags]
    seen = np.flatnonzero((sides["left"] + sides["right"] > 0) & lexicon.is_word)
    distinct, firsts, collocates = np.unique(keys[seen], return_index=True, return_inverse=True)
    anywhere = _totals(distinct, keys, use_counts(reader, pattern.scope.documents))
    results = []
    for side, counts in sides.items():
        together = np.bincount(collocates, counts[seen], len(distinct)).astype(np.int64)
        common = together >= min_count
        columns = seen[firsts][common], together[common], anywhere[common]
        results += _strongest(side, *columns, total, top, reader.corpus)
    if total and not results:
        notes.append(f"No word stands beside it {min_count} times. Lower the option min_count.")
    return Collocations(str(pattern), total, window, results, notes)


def _count_beside(
    reader: IndexReader, positions: np.ndarray, step: int, limits: np.ndarray, window: int
) -> np.ndarray:
    """How often each use occurs within the window on one side, which `step` (-1 or 1) chooses.

    A window stops at the end of a sentence, and before its position's limit.
    """
    corpus = reader.corpus
    ends_sentence = np.zeros(len(corpus.lexicon), bool)
    ends_sentence[reader.vocabulary.stems.uses_of(np.array(SENTENCE_ENDS))] = True
    counts, room = np.zeros(len(corpus.lexicon), np.int64), abs(limits - positions)
    for distance in range(1, window + 1):
        inside = room > distance
        uses = corpus.uses_at(np.where(inside, positions + step * distance, positions))
        counts += np.bincount(uses[inside], minlength=len(counts))
        room[ends_sentence[uses]] = 0
    return counts


def _totals(distinct: np.ndarray, keys: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each of the sorted `distinct` keys, the sum of the counts that have it."""
    order = np.argsort(keys)
    keys, sums = keys[order], np.append(0, np.cumsum(counts[order]))
    return sums[keys.searchsorted(distinct, "right")] - sums[keys.searchsorted(distinct)]


def _strongest(
    side: Side,
    uses: np.ndarray,
    together: np.ndarray,
    anywhere: np.ndarray,
    total: int,
    top: int,
    corpus: Corpus,
) -> list[Collocation]:
    scores = _HIGHEST_LOG_DICE + np.log2(2 * together / (total + anywhere))
    order = np.argsort(-scores, kind="stable")
    classes = _CLASS_OF_CODE[corpus.lexicon.tags[uses[order]]]
    return [
        Collocation(
            side,
            name,
            corpus.lexicon.spellings[uses[place]],
            together.item(place),
            anywhere.item(place),
            round(scores.item(place), 4),
        )
        for number, name in enumerate(WORD_CLASSES)
        for place in order[classes == number][:top].tolist()
    ]
