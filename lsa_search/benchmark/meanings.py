"""The pseudo-word test of meanings: two unrelated words are made one, and told apart again.

The documents are indexed anew with the merged words, so that nothing in the index shows which of
the two stood there. The second keeps a capital letter, which only this test reads.
"""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

import numpy as np

from lsa_search.analysis.report import study
from lsa_search.errors import check_range
from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.lines import documents_at
from lsa_search.schema import Document
from lsa_search.search.query.phrases import occurrences
from lsa_search.search.query.syntax import Word
from lsa_search.search.words.contexts import evenly
from lsa_search.search.words.meanings import meanings_of, occurrences_of_meaning
from lsa_search.search.words.scope import Scope
from lsa_search.search.words.similarity import word_cosines
from lsa_search.text.analyzer import CONTENT
from lsa_search.text.tags import CODES, UNTAGGED

PAIRS = 40
TOP = 10
MEASURES = ("accuracy", "baseline", "precision")
_NOUNS = 2000  # Pairs are drawn from so many of the commonest.
_MIN_DOCUMENTS, _MAX_OCCURRENCES = 2 * TOP, 5000
_MAX_RATIO = 3  # One word of a pair is at most so many times as common as the other.
_MAX_DOCUMENTS = 30_000  # that are indexed anew
_RELATED = 0.05  # the cosine from which two words are not paired

# Model-chosen words that have one meaning in everyday English.
_ONE_MEANING = """
    airport algebra antibiotic asteroid bacterium bicycle calcium cathedral chemistry chocolate
    dinosaur earthquake electricity enzyme glacier grammar helicopter hospital hydrogen insect
    insulin librarian mammal molecule museum nitrogen orchestra oxygen parliament photosynthesis
    piano poem pregnancy protein railway rainfall river sculpture soldier telescope tennis tourism
    tuberculosis vaccine vegetable violin vitamin volcano vowel wheat
"""


@dataclass(frozen=True)
class PseudoWord:
    words: tuple[str, str]
    meanings: int
    accuracy: float  # the share of occurrences whose meaning is mostly of their own word
    baseline: float  # the share of the commoner word, which one meaning for all would reach
    precision: float  # at 10, of a search for each word's main meaning


@dataclass(frozen=True)
class MeaningsReport:
    pairs: list[PseudoWord]
    single_words: int  # that have one meaning, and were tried
    split: list[str]  # those of them that were given more

    def mean(self, measure: str) -> float | None:
        """Of "accuracy", "baseline" or "precision". None if the index is too small for a pair."""
        return fmean(getattr(pair, measure) for pair in self.pairs) if self.pairs else None

    def to_dict(self) -> dict[str, Any]:
        """The object that the command line prints as JSON."""
        return {name: self.mean(name) for name in MEASURES} | asdict(self)


@study
def measure_meanings(index: Index, *, pairs: int = PAIRS, seed: int = 0) -> MeaningsReport:
    """Merge up to `pairs` pairs of common nouns, drawn by `seed`, and count the wrong splits."""
    check_range(1, pairs=pairs)
    check_range(0, seed=seed)
    reader, results = index.reader, []
    if drawn := _unrelated_pairs(index, pairs, seed):
        merged = Index.build(_merged_documents(drawn, reader), tags="none")
        results = [_tell_apart(pair, merged) for pair in drawn]
    single = [word for word in _ONE_MEANING.split() if _count_if_testable(word, reader)]
    split = [word for word in single if len(meanings_of(Word(word), reader)) > 1]
    return MeaningsReport(results, len(single), split)


def _documents_with(word: str, reader: IndexReader) -> np.ndarray:
    positions = occurrences(reader.vocabulary.spelled(word), reader)
    return np.unique(documents_at(reader.corpus, positions))


def _count_if_testable(word: str, reader: IndexReader) -> int:
    """How often a word occurs, or 0 if it is too rare or too common to test."""
    count = int(reader.corpus.lexicon.counts[reader.vocabulary.spelled(word)].sum())
    if not _MIN_DOCUMENTS <= count <= _MAX_OCCURRENCES:
        return 0
    return count if len(_documents_with(word, reader)) >= _MIN_DOCUMENTS else 0


def _unrelated_pairs(index: Index, count: int, seed: int) -> list[tuple[str, str]]:
    reader, lexicon = index.reader, index.reader.corpus.lexicon
    nouns = np.isin(lexicon.tags, [CODES["NN"], UNTAGGED]) & (lexicon.roles == CONTENT)
    spellings = reader.vocabulary.commonest_spellings(np.flatnonzero(nouns), _NOUNS)
    words = [word for word in spellings if re.fullmatch("[a-z]{4,30}", word)]
    pairs: list[tuple[str, str]] = []
    unpaired: dict[str, int] = {}
    for word in np.random.default_rng(seed).permutation(words).tolist():
        if len(pairs) == count:
            break
        if not (size := _count_if_testable(word, reader)):
            continue
        partners = (
            other
            for other, other_size in unpaired.items()
            if max(size, other_size) <= _MAX_RATIO * min(size, other_size)
            and word_cosines([Word(word), Word(other)], reader, Scope(None, []))[0][0, 1] < _RELATED
        )
        if partner := next(partners, None):
            pairs.append((partner, word))
            del unpaired[partner]
        else:
            unpaired[word] = size
    return pairs


def _merged_documents(pairs: list[tuple[str, str]], reader: IndexReader) -> Iterator[Document]:
    """The documents that have a word of the pairs, with its pseudo-word in its place."""
    pseudo_words = {first: first + second for first, second in pairs}
    pseudo_words |= {second: (first + second).capitalize() for first, second in pairs}

    def merge(text: str) -> str:
        return re.sub(r"\w+", lambda word: pseudo_words.get(word[0].lower(), word[0]), text)

    rows = np.unique(np.concatenate([_documents_with(word, reader) for word in pseudo_words]))
    for row in evenly(rows, _MAX_DOCUMENTS).tolist():
        document = reader.corpus.document(row)
        yield Document(str(row), merge(document.text), merge(document.title))


def _tell_apart(pair: tuple[str, str], merged: Index) -> PseudoWord:
    reader, corpus, word = merged.reader, merged.reader.corpus, Word("".join(pair))
    meanings = meanings_of(word, reader)
    of_meanings = np.zeros((len(meanings), 2))  # occurrences of the first word, and the second
    of_documents = np.zeros((len(merged), 2))
    for meaning, counts in zip(meanings, of_meanings, strict=True):
        positions = occurrences_of_meaning(word._replace(meaning=meaning.number), reader)
        forms = corpus.lexicon.forms.take(corpus.uses_at(positions))
        truth = np.array([form.istitle() for form in forms], np.int64)
        counts += np.bincount(truth, minlength=2)
        np.add.at(of_documents, (documents_at(corpus, positions), truth), 1)

    precisions = []
    for side, main in enumerate(of_meanings.argmax(axis=0).tolist()):
        rows = [reader.row_of_id[hit.id] for hit in merged.search(meanings[main].query, top=TOP)]
        precisions.append(np.mean(of_documents[rows, side] > of_documents[rows, 1 - side]))
    return PseudoWord(
        words=pair,
        meanings=len(meanings),
        accuracy=float(of_meanings.max(axis=1).sum() / of_meanings.sum()),
        baseline=float(of_meanings.sum(axis=0).max() / of_meanings.sum()),
        precision=float(np.mean(precisions)),
    )
