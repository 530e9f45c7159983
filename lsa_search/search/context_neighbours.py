"""The terms whose contexts are most like a query's.

The latent space proposes candidates, and their own contexts then rank them.
"""

from collections import Counter, defaultdict
from statistics import mode

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.vocabulary import tag_name
from lsa_search.search.contexts import (
    Sampled,
    count_rows,
    forms_of,
    term_directions,
    without_number,
)
from lsa_search.search.lookup import as_written, seek
from lsa_search.search.neighbours import Term
from lsa_search.search.scope import only_limits
from lsa_search.search.search import Search
from lsa_search.search.syntax import Query, Word
from lsa_search.search.word_vectors import (
    WordVectors,
    sample_of,
    thin_evidence,
    why_absent,
    windows_of,
)
from lsa_search.settings import SpaceChoice, SpaceName, TagSet
from lsa_search.text.analyzer import CONTENT
from lsa_search.text.tags import TERM_TAGS
from lsa_search.text.words import tags_of

MAX_TERMS = 1000
_ASKED_WORDS = 30  # Of a longer query, the weightiest count.
_CANDIDATES = 100  # stems from the latent space, at the least
_COMPANIONS = 30  # the strongest of the query's contexts, which are candidates too
_RARITY = 20  # A stem in so many passages is proposed as if its cosine were half.
_LEAST_SHARE = 0.2  # of its stem's occurrences, for a word that is not its commonest


def context_neighbours(
    query: Query, space: SpaceChoice, top: int, reader: IndexReader
) -> tuple[Search, list[Term], list[str]]:
    """How a query was read, its nearest terms, and what a person should know about them."""
    search, weights = _asked_words(only_limits(query), space, reader)
    samples = {word: sample_of(word, reader, search.documents) for word in weights}
    notes = thin_evidence(list(samples), list(samples.values()))
    notes += (why_absent(word, reader) for word, sample in samples.items() if not sample.total)
    if top > MAX_TERMS:
        notes.append(f"Contexts rank at most {MAX_TERMS:,} terms. The latent ranking has no limit.")
    if not (asked := {word: sample for word, sample in samples.items() if sample.total}):
        return search, [], notes
    shares = [weights[word] for word in asked]
    return search, nearest_terms(asked, shares, top, search.space, search.documents, reader), notes


def nearest_terms(
    asked: dict[Word, Sampled],
    weights: list[float],
    top: int,
    space: SpaceName,
    documents: np.ndarray | None,
    reader: IndexReader,
) -> list[Term]:
    """The `top` terms for the weighted sum of some words, within a mask of `documents`."""
    top, shares = min(top, MAX_TERMS), np.array(weights)
    vectors = WordVectors.of(list(asked.values()), reader)
    own_cosines = shares @ vectors.cosines(vectors)
    length = np.sqrt(max(own_cosines @ shares, 1e-12))
    tag_set = reader.settings.spaces[space]
    candidates = [
        *_companions(vectors, list(asked.values()), reader, tag_set),
        *_proposals(shares @ vectors.latent, top + _CANDIDATES, documents, reader, tag_set),
    ]
    others = _others(candidates, list(asked), documents, reader)
    ranked = dict(zip(asked, own_cosines / length, strict=True))
    if others:
        cosines = shares @ vectors.cosines(WordVectors.of(list(others.values()), reader)) / length
        ranked |= _best_of_each_term(list(others), cosines, reader)
    terms = [Term(str(word), min(round(float(c), 4), 1.0)) for word, c in ranked.items()]
    return sorted((t for t in terms if t.cosine > 0), key=lambda t: -t.cosine)[:top]


def _asked_words(
    query: Query, space: SpaceChoice, reader: IndexReader
) -> tuple[Search, dict[Word, float]]:
    """Each with its weight. Stop words count only where there are no others."""
    if space == "auto":
        tagged = any(word.suffix for word in as_written(query.words, reader))
        space = "tagged" if tagged else "untagged"
    if seek(query.tokens, reader, space).words:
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
    vectors: WordVectors, samples: list[Sampled], reader: IndexReader, tag_set: TagSet
) -> list[Word]:
    """The query's strongest contexts, each as it is most often written there."""
    windows = windows_of(samples, reader)
    strongest = vectors.contexts[np.argsort(-vectors.weights, kind="stable")[:_COMPANIONS]]
    uses = np.array([mode(windows.uses[windows.rows == row].tolist()) for row in strongest], int)
    return _words_at(uses[reader.corpus.lexicon.roles[uses] == CONTENT], reader, tag_set)


def _proposals(
    vector: np.ndarray,
    count: int,
    documents: np.ndarray | None,
    reader: IndexReader,
    tag_set: TagSet,
) -> list[Word]:
    """The main words of the `count` stems whose rows of V lie nearest to a vector."""
    space, lexicon = reader.space("untagged"), reader.corpus.lexicon
    directions, terms = reader.derived(_all_directions)
    frequencies = space.counts.document_frequencies
    if documents is not None:
        allowed = documents[reader.corpus.document_of][space.counts.passages]
        frequencies = space.counts.sum_by_term(allowed, np.int32)
    scores = (
        directions @ vector.astype(np.float32) * frequencies[terms] / (frequencies[terms] + _RARITY)
    )
    best = np.argsort(-scores, kind="stable")[:count]
    uses = reader.vocabulary.stems.uses_of(space.factors.keys[best[scores[best] > 0]])
    uses = uses[lexicon.roles[uses] == CONTENT]

    of_stems: dict[int, Counter[Word]] = defaultdict(Counter)
    stems, counts = lexicon.stems[uses].tolist(), lexicon.counts[uses].tolist()
    for stem, word, times in zip(stems, _words_at(uses, reader, tag_set), counts, strict=True):
        of_stems[stem][word] += times
    return [
        word
        for words in of_stems.values()
        for place, (word, times) in enumerate(words.most_common())
        if place == 0 or times >= _LEAST_SHARE * words.total()
    ]


def _all_directions(reader: IndexReader) -> tuple[np.ndarray, np.ndarray]:
    rows = np.arange(len(reader.space("untagged").factors.keys))
    return term_directions(rows, reader), count_rows(rows, reader)


def _words_at(uses: np.ndarray, reader: IndexReader, tag_set: TagSet) -> list[Word]:
    lexicon = reader.corpus.lexicon
    codes = TERM_TAGS[tag_set][tags_of(lexicon.keys[uses])].tolist()
    suffixes = (tag_name(code, tag_set).lower() for code in codes)
    return list(map(Word, lexicon.spellings.take(uses), suffixes))


def _others(
    candidates: list[Word], asked: list[Word], documents: np.ndarray | None, reader: IndexReader
) -> dict[Word, Sampled]:
    """The samples of the candidates that are not an asked word or each other in another number.

    Numerals are candidates only for a numeral.
    """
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
