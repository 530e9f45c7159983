"""The terms whose contexts are most like a query's.

The latent space proposes candidates, and their own contexts then rank them.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import mode

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.vocabulary import tag_name
from lsa_search.search.query.lookup import as_written, seek
from lsa_search.search.query.syntax import Query, Word
from lsa_search.search.search import Search
from lsa_search.search.words.contexts import (
    Sampled,
    count_rows,
    forms_of,
    latent_cosines,
    without_number,
)
from lsa_search.search.words.neighbours import Term
from lsa_search.search.words.scope import only_limits
from lsa_search.search.words.word_vectors import (
    WordVectors,
    sample_of,
    thin_evidence,
    why_absent,
    windows_of,
)
from lsa_search.settings import SpaceChoice, SpaceName
from lsa_search.text.analyzer import CONTENT
from lsa_search.text.tags import TERM_TAGS
from lsa_search.text.words import tags_of

MAX_TERMS = 1000
_ASKED_WORDS = 30  # Of a longer query, the weightiest count.
CANDIDATES = 120  # more than are listed
_COMPANIONS = 30  # the strongest of the query's contexts, which are candidates too
_COMMON = 15  # passages
_TIMES_RARER = 25  # A candidate that is not common is at most so much rarer than the asked word.
_RARITY = 20  # A stem in so many passages is proposed as if its cosine were half.
_LEAST_SHARE = 0.2  # of its stem's occurrences, for a word that is not its commonest


@dataclass
class CandidatePool:
    """Where neighbours are sought."""

    reader: IndexReader
    space: SpaceName  # The tagged one gives terms with tags.
    documents: np.ndarray | None  # a mask, or None for all

    @cached_property
    def frequencies(self) -> np.ndarray:
        """For each row of the untagged factors, how many of the passages have the term."""
        reader, counts = self.reader, self.reader.space("untagged").counts
        frequencies = counts.document_frequencies
        if self.documents is not None:
            allowed = reader.corpus.passages_of(self.documents)[counts.passages]
            frequencies = counts.sum_by_term(allowed, np.int32)
        return frequencies[count_rows(np.s_[:], reader)]


def context_neighbours(
    query: Query, space: SpaceChoice, top: int, reader: IndexReader
) -> tuple[Search, list[Term], list[str]]:
    """How a query was read, its nearest terms, and what a person should know about them."""
    search, weights = _asked_words(only_limits(query), space, reader)
    samples = {word: sample_of(word, reader, search.documents) for word in weights}
    notes = thin_evidence(list(samples), list(samples.values()))
    notes += (why_absent(word, reader) for word, sample in samples.items() if not sample.total)
    if not query.words:
        notes.append("The query has no words.")
    if top > MAX_TERMS:
        notes.append(f"Contexts rank at most {MAX_TERMS:,} terms. The latent ranking has no limit.")
    if not (asked := {word: sample for word, sample in samples.items() if sample.total}):
        return search, [], notes
    shares = [weights[word] for word in asked]
    top, pool = min(top, MAX_TERMS), CandidatePool(reader, search.space, search.documents)
    return search, nearest_terms(asked, shares, top + CANDIDATES, pool)[:top], notes


def nearest_terms(
    asked: dict[Word, Sampled], weights: list[float], candidates: int, pool: CandidatePool
) -> list[Term]:
    """About so many `candidates` and the asked words, by their cosine with those words' sum."""
    reader, shares, samples = pool.reader, np.array(weights), list(asked.values())
    vectors = WordVectors.of(samples, reader)
    own_cosines = shares @ vectors.cosines(vectors)
    length = np.sqrt(max(own_cosines @ shares, 1e-12))
    # A common word's neighbours are not names that one or two passages happen to have beside it.
    least = min(max(sample.total for sample in samples) // _TIMES_RARER + 1, _COMMON)
    eligible = pool.frequencies >= least
    companions = _companions(vectors, samples, min(candidates // 2, _COMPANIONS), eligible, pool)
    proposals = _proposals(shares @ vectors.latent, candidates - len(companions), eligible, pool)
    ranked = dict(zip(asked, own_cosines / length, strict=True))
    if others := _others(companions + proposals, list(asked), pool):
        cosines = shares @ vectors.cosines(WordVectors.of(list(others.values()), reader)) / length
        ranked |= _best_of_each_term(list(others), cosines, reader)
    terms = [Term(str(word), min(round(float(c), 4), 1.0)) for word, c in ranked.items()]
    return sorted((term for term in terms if term.cosine > 0), key=lambda term: -term.cosine)


def _asked_words(
    query: Query, space: SpaceChoice, reader: IndexReader
) -> tuple[Search, dict[Word, float]]:
    """Each with its weight. Stop words count only where there are no others."""
    if space == "auto":
        tagged = any(word.suffix for word in as_written(query.words, reader))
        space = "tagged" if tagged else "untagged"
    reader.space(space)
    sought = seek(query.tokens, reader, space)
    if len(sought.words) > len(sought.optional):
        search = Search(reader, query, space)
        words = list(zip(search.sought.words, search.weights.tolist(), strict=True))
    else:
        search = Search(reader, query._replace(tokens=[]), space)
        words = [(word, 1.0) for word in query.words]
    words = sorted((pair for pair in words if pair[1]), key=lambda pair: -pair[1])[:_ASKED_WORDS]
    return search, {
        word if space == "tagged" else word._replace(suffix=""): weight for word, weight in words
    }


def _companions(
    vectors: WordVectors,
    samples: list[Sampled],
    count: int,
    eligible: np.ndarray,
    pool: CandidatePool,
) -> list[Word]:
    """The query's strongest contexts, each as it is most often written there."""
    reader, windows = pool.reader, windows_of(samples, pool.reader)
    strongest = vectors.contexts[np.argsort(-vectors.weights, kind="stable")]
    strongest = strongest[eligible[strongest]][:count]
    uses = np.array([mode(windows.uses[windows.rows == row].tolist()) for row in strongest], int)
    return _words_at(uses[reader.corpus.lexicon.roles[uses] == CONTENT], pool)


def _proposals(
    vector: np.ndarray, count: int, eligible: np.ndarray, pool: CandidatePool
) -> list[Word]:
    """The main words of the `count` stems whose rows of V lie nearest to a vector."""
    reader, lexicon = pool.reader, pool.reader.corpus.lexicon
    scores = latent_cosines(vector.astype(np.float32), reader) * eligible
    scores *= pool.frequencies / (pool.frequencies + _RARITY)
    best = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    best = best[np.lexsort((best, -scores[best]))]
    keys = reader.space("untagged").factors.keys[best[scores[best] > 0]]
    uses = reader.vocabulary.stems.uses_of(keys)
    uses = uses[lexicon.roles[uses] == CONTENT]

    of_stems: dict[int, Counter[Word]] = defaultdict(Counter)
    stems, counts = lexicon.stems[uses].tolist(), lexicon.counts[uses].tolist()
    for stem, word, times in zip(stems, _words_at(uses, pool), counts, strict=True):
        of_stems[stem][word] += times
    return [
        word
        for words in of_stems.values()
        for place, (word, times) in enumerate(words.most_common())
        if place == 0 or times >= _LEAST_SHARE * words.total()
    ]


def _words_at(uses: np.ndarray, pool: CandidatePool) -> list[Word]:
    lexicon, tag_set = pool.reader.corpus.lexicon, pool.reader.settings.spaces[pool.space]
    codes = TERM_TAGS[tag_set][tags_of(lexicon.keys[uses])].tolist()
    suffixes = (tag_name(code, tag_set).lower() for code in codes)
    return list(map(Word, lexicon.spellings.take(uses), suffixes))


def _others(candidates: list[Word], asked: list[Word], pool: CandidatePool) -> dict[Word, Sampled]:
    """The samples of the candidates that are not an asked word or each other in another number.

    Numerals are candidates only for a numeral.
    """
    reader, documents = pool.reader, pool.documents
    own = set(np.concatenate([forms_of(word, reader) for word in asked]).tolist())
    distinct: dict[tuple[str, str], Word] = {}
    numbers = any(word.spelling[0].isdigit() for word in asked)
    for word in candidates:
        if numbers or not word.spelling[0].isdigit():
            distinct.setdefault((without_number(word.spelling), word.suffix), word)
    words = [w for w in distinct.values() if own.isdisjoint(forms_of(w, reader).tolist())]
    samples = {word: sample_of(word, reader, documents) for word in words}
    return {word: sample for word, sample in samples.items() if sample.total}


def _best_of_each_term(
    words: list[Word], cosines: np.ndarray, reader: IndexReader
) -> dict[Word, float]:
    """One of "glaze", "glazed" and "glazing" is enough."""
    stems = reader.analyzer.analyze([word.spelling for word in words]).stems
    best: dict[tuple[str, str], int] = {}
    for place in np.argsort(-cosines, kind="stable").tolist():
        best.setdefault((stems[place], words[place].suffix), place)
    return {words[place]: cosines[place] for place in best.values()}
