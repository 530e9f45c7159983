"""The meanings of a word, which tags cannot tell apart: Mercury the planet, and the singer."""

from collections.abc import Callable
from functools import lru_cache, partial
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.query.phrases import occurrences
from lsa_search.search.query.syntax import GAP, Query, Word
from lsa_search.search.words.contexts import (
    NO_TERM,
    Windows,
    count_rows,
    factor_rows,
    forms_of,
    sample_occurrences,
    term_directions,
    unit_rows,
)
from lsa_search.space.discrimination import Groups, discriminate
from lsa_search.text.analyzer import CONTENT
from lsa_search.text.english import load_english
from lsa_search.text.words import find_keys

SAMPLE = 800  # occurrences that are clustered
NAMING_TERMS = 12
_WIDE, _NEAR = 30, 8  # tokens on each side
_NAMING_REACH = 15
_RANKING_TERMS, _RANKING_BOOST = 8, 0.12
_MEAN_SAMPLE = 3000  # tokens
_CACHED_WORDS, _CACHED_SEARCHES = 128, 8
_GATHERED = 64  # occurrences whose terms' vectors are gathered at once, which keeps them in cache
_ASSIGNED = 2048  # occurrences at once, which bounds the memory


class Meaning(NamedTuple):
    number: int  # from 1, the commonest first
    query: str  # what finds it: mercury#2
    share: float  # of the word's occurrences
    occurrences: int  # an estimate, if the word has more than SAMPLE
    terms: list[str]  # those around it that best tell it from the others
    examples: np.ndarray  # the token positions of its sampled occurrences, the most typical first


class Sample(NamedTuple):
    """Some occurrences of a word, with their contexts as unit vectors."""

    positions: np.ndarray
    passages: np.ndarray
    windows: Windows
    wide: np.ndarray  # (occurrences, dimensions)
    near: np.ndarray

    @classmethod
    def at(cls, positions: np.ndarray, reader: IndexReader) -> "Sample":
        """A context sums its terms' vectors: those of the collection, and of general English."""
        windows = Windows.around(positions, _WIDE, reader)
        rows, places = np.unique(windows.rows, return_inverse=True)
        known = rows != NO_TERM
        joined = _joined_directions(rows[known], reader) - reader.derived(_mean_context)
        vectors = np.zeros((len(rows), joined.shape[1]), np.float32)
        vectors[known] = joined * _idf(rows[known], reader)[:, None]

        distances = windows.distances.astype(np.float32)
        weights = np.array([distances <= _WIDE, distances <= _NEAR]) / np.sqrt(distances)
        sums = np.empty((len(positions), 2, vectors.shape[1]), np.float32)
        for start in range(0, len(positions), _GATHERED):
            some = slice(start, start + _GATHERED)
            sums[some] = weights @ vectors.take(places[some], axis=0)
        factors = len(reader.space("untagged").factors.singular_values)
        blocks = [unit_rows(block) for block in np.split(sums, [factors], axis=2)]
        contexts = unit_rows(np.concatenate(blocks, axis=2))
        passages = reader.corpus.passages_at(positions)
        return cls(positions, passages, windows, contexts[:, 0].copy(), contexts[:, 1].copy())


def meanings_of(
    word: Word, reader: IndexReader, documents: np.ndarray | None = None
) -> list[Meaning]:
    """The meanings of a word, with or without a tag. A stop word or an unknown word has none.

    With a mask of `documents`, they keep their numbers and are described by those alone.
    """
    word = _plain(word)
    groups, meanings = reader.derived(_cached, _find_meanings, _CACHED_WORDS)(word)
    if groups is None or documents is None:
        return meanings
    positions, total = sample_occurrences(_content_forms(word, reader), reader, SAMPLE, documents)
    return _describe(word, Sample.at(positions, reader), total, groups, reader) if total else []


def occurrences_of_meaning(word: Word, reader: IndexReader) -> np.ndarray:
    """The ascending token positions of `word.meaning`; none if the word has no such meaning."""
    positions, assigned = reader.derived(_cached, _assign_all, _CACHED_SEARCHES)(_plain(word))
    return positions[assigned == word.meaning - 1]


def with_naming_terms(query: Query, reader: IndexReader) -> Query:
    """A query that also asks, faintly, for the terms that name its words' meanings.

    Of the documents that have a meaning, those that are about it then come first.
    """
    tokens = list(query.tokens)
    for word in query.tokens:
        meanings = meanings_of(word, reader) if word.meaning else []
        if len(meanings) >= max(word.meaning, 2):
            for term in meanings[word.meaning - 1].terms[:_RANKING_TERMS]:
                tokens += [GAP, Word(term, boost=_RANKING_BOOST * word.boost)]
    return query._replace(tokens=tokens)


def _assign_all(reader: IndexReader, word: Word) -> tuple[np.ndarray, np.ndarray]:
    """The positions of all a word's occurrences, and the group of each."""
    groups, _ = reader.derived(_cached, _find_meanings, _CACHED_WORDS)(word)
    positions = occurrences(_content_forms(word, reader), reader)
    assigned = np.zeros(len(positions), np.int64)
    if groups is None or groups.number == 1:
        return positions, assigned
    for start in range(0, len(positions), _ASSIGNED):
        some = slice(start, start + _ASSIGNED)
        sample = Sample.at(positions[some], reader)
        assigned[some] = groups.assign(sample.wide, sample.passages)
    return positions, assigned


def _plain(word: Word) -> Word:
    return Word(word.spelling, word.suffix)


def _content_forms(word: Word, reader: IndexReader) -> np.ndarray:
    uses = forms_of(word, reader)
    return uses[reader.corpus.lexicon.roles[uses] == CONTENT]


def _cached(reader: IndexReader, find: Callable[..., Any], size: int) -> Callable[[Word], Any]:
    return lru_cache(size)(partial(find, reader))


def _find_meanings(reader: IndexReader, word: Word) -> tuple[Groups | None, list[Meaning]]:
    positions, total = sample_occurrences(_content_forms(word, reader), reader, SAMPLE)
    if not total:
        return None, []
    sample = Sample.at(positions, reader)
    groups = discriminate(sample.wide, sample.near, sample.passages)
    return groups, _describe(word, sample, total, groups, reader)


def _describe(
    word: Word, sample: Sample, total: int, groups: Groups, reader: IndexReader
) -> list[Meaning]:
    assigned = groups.assign(sample.wide, sample.passages)
    present, members = np.unique(assigned, return_inverse=True)
    names = _naming_terms(sample, members, reader)
    meanings = []
    for group, terms in zip(present.tolist(), names, strict=True):
        own = assigned == group
        typicality = sample.near[own] @ sample.near[own].sum(axis=0)
        examples = sample.positions[own][np.argsort(-typicality, kind="stable")]
        query, share = str(word._replace(meaning=group + 1)), float(own.mean())
        meanings.append(Meaning(group + 1, query, share, round(share * total), terms, examples))
    return meanings


def _naming_terms(sample: Sample, groups: np.ndarray, reader: IndexReader) -> list[list[str]]:
    """For each group, the telling terms that stand near it in many passages, and near no other."""
    windows, passages = sample.windows, sample.passages
    near = windows.distances <= _NAMING_REACH
    uses, rows = windows.uses[:, near], windows.rows[:, near]
    terms, places = np.unique(rows, return_inverse=True)
    spread = np.zeros((groups.max() + 1, len(terms)))
    for group, counts in enumerate(spread):
        own = groups == group
        pairs = np.unique(passages[own, None] * len(terms) + places[own])
        counts += np.bincount(pairs % len(terms), minlength=len(terms)) / len(set(passages[own]))
    known = terms != NO_TERM
    terms, spread = terms[known], spread[:, known]
    scores = spread**2 / spread.sum(axis=0) * _idf(terms, reader)
    names = []
    for group, score in enumerate(scores):
        best = np.argsort(-score, kind="stable")[: 2 * NAMING_TERMS]
        own_uses, own_rows = uses[groups == group], rows[groups == group]
        spellings = (_commonest(own_uses[own_rows == terms[n]], reader) for n in best if score[n])
        names.append([name for name in spellings if not name[0].isdigit()][:NAMING_TERMS])
    return names


def _commonest(uses: np.ndarray, reader: IndexReader) -> str:
    return reader.corpus.lexicon.spellings[mode(uses.tolist())]


def _idf(rows: np.ndarray, reader: IndexReader) -> np.ndarray:
    offsets, terms = reader.space("untagged").counts.offsets, count_rows(rows, reader)
    frequencies = offsets[terms + 1] - offsets[terms]
    return np.log((reader.passage_count + 1) / frequencies).astype(np.float32)


def _mean_context(reader: IndexReader) -> np.ndarray:
    """What all contexts have in common. In a folder of manuals, every meaning is about software."""
    count = len(reader.corpus.tokens)
    positions = np.random.default_rng(0).integers(count, size=_MEAN_SAMPLE)
    rows = factor_rows(reader.corpus.uses_at(positions), reader)
    rows = rows[rows != NO_TERM]
    weights = _idf(rows, reader)
    return weights @ _joined_directions(rows, reader) / (weights.sum() + np.float32(1))


def _joined_directions(rows: np.ndarray, reader: IndexReader) -> np.ndarray:
    english = load_english()
    places = find_keys(english.keys, reader.space("untagged").factors.keys[rows])
    general = unit_rows(english.directions[places].astype(np.float32)) * (places >= 0)[:, None]
    return np.hstack([term_directions(rows, reader), general])
