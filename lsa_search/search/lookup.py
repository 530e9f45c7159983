"""Finds a query's words in an index, and turns them into the arrays that scoring reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.closeness import Typed
from lsa_search.search.keywords import Words, find_terms
from lsa_search.search.syntax import GAP, Word
from lsa_search.settings import SpaceName
from lsa_search.text.analyzer import CAPITALS, CONTENT, GRAMMATICAL, capitals_key, parts_of
from lsa_search.text.stems import stems_of
from lsa_search.text.tags import term_tags
from lsa_search.text.tokens import HYPHENS
from lsa_search.text.words import keys_of

_SHOUTED_WORDS = 5  # In this many words without a small letter, capitals mean nothing.
_SENTENCE_MARKS = frozenset(".,;:!?()[]\"'“”‘’…")


class Sought(NamedTuple):
    """A query's distinct words that count: as people see them, and as scoring does."""

    words: list[Word]
    arrays: Words
    typed: Typed
    optional: frozenset[int]  # the words that the query did not have as such, or may do without

    def stems(self, word: int) -> np.ndarray:
        return self.arrays.stems[self.arrays.offsets[word] : self.arrays.offsets[word + 1]]


def seek(tokens: Sequence[Word], reader: IndexReader, space: SpaceName) -> Sought:
    """The words of some tokens, without the stop words, each once with how often it was typed."""
    typed_count = len(tokens)
    tokens = [*tokens, *_joined(tokens), *_unknown_parts(tokens, reader)]
    analysis = reader.analyzer.analyze([token.form or token.spelling for token in tokens])
    tag_set, stop_list = reader.settings.spaces[space], reader.analyzer.stop_list
    shouted = CAPITALS in analysis.roles and _is_shouted(tokens)
    numbers: dict[tuple[str, str, bool], int] = {}
    places, times, stems, optional = [], [], [], set()
    for place, (token, stem, role) in enumerate(
        zip(tokens, analysis.stems, analysis.roles, strict=True)
    ):
        if token.prefix:
            stem = token.spelling
        elif role == CAPITALS and not shouted:
            stem = capitals_key(stem)
        elif role != CONTENT or (token.suffix and tag_set != "none" and str(token) in stop_list):
            continue
        number = numbers.setdefault(
            (stem, token.suffix if tag_set != "none" else "", token.prefix), len(numbers)
        )
        if number < len(places):
            times[number] += place < typed_count
            continue
        places.append(place)
        times.append(1)
        stems.append(stem)
        if place >= typed_count or role == CAPITALS:
            optional.add(number)

    words = [tokens[place] for place in places]
    spellings = [word.spelling for word in words]
    english = stems if reader.settings.stem else stems_of(spellings)
    count = len(words)
    keys = keys_of([*stems, *spellings, *map(_other_number, spellings), *english, *analysis.stems])
    stem_keys, offsets = keys[:count], np.arange(count + 1)
    if any(word.prefix for word in words):
        each = [
            _completions(w, reader) if w.prefix else keys[n : n + 1] for n, w in enumerate(words)
        ]
        stem_keys, offsets = np.concatenate(each), np.cumsum([0, *map(len, each)])
    capitals = [analysis.roles[place] == CAPITALS and not tokens[place].prefix for place in places]
    arrays = Words(
        stems=stem_keys,
        offsets=offsets,
        spellings=keys[count : 2 * count],
        other_numbers=keys[2 * count : 3 * count],
        english=keys[3 * count : 4 * count],
        tags=np.array([term_tags(word.suffix, tag_set) for word in words], np.uint64),
        capitals=np.array(capitals, bool),
        times=np.array(times, np.float32),
        boosts=np.array([word.boost for word in words], np.float32),
    )
    return Sought(words, arrays, _typed(tokens, keys[4 * count :], places), frozenset(optional))


def _other_number(spelling: str) -> str:
    """A guess at a word's plural, or its singular. It matters only if both have one stem."""
    if spelling.endswith("s"):
        return f"{spelling[:-3]}y" if spelling.endswith("ies") else spelling[:-1]
    return f"{spelling[:-1]}ies" if spelling.endswith("y") else f"{spelling}s"


def _typed(tokens: Sequence[Word], stems: np.ndarray, places: list[int]) -> Typed:
    """A mark that only ends or parts a sentence is no neighbour, but the dot of .NET is one."""
    glued = np.zeros(len(tokens), bool)
    for place, token in enumerate(tokens):
        if token.spelling:
            continue
        leads = place + 1 < len(tokens) and tokens[place + 1].glued
        if not token.form or (
            token.form in _SENTENCE_MARKS and not (leads and token.form in ".,:")
        ):
            stems[place] = 0
        else:
            glued[place : place + 2] |= (token.glued, leads)[: len(tokens) - place]
    return Typed(stems, glued, np.array(places, np.int64))


def _is_shouted(tokens: Sequence[Word]) -> bool:
    forms = [token.form for token in tokens if token.spelling]
    return len(forms) >= _SHOUTED_WORDS and "".join(forms).isupper()


def _joined(tokens: Sequence[Word]) -> list[Word]:
    """e-mail also asks for email."""
    joined = []
    for place in range(2, len(tokens)):
        if tokens[place].glued and tokens[place - 1].glued and tokens[place - 1].form in HYPHENS:
            first, second = tokens[place - 2], tokens[place]
            if first.spelling.isalpha() and second.spelling.isalnum() and not first.suffix:
                whole = first.spelling + second.spelling
                joined += [GAP, second._replace(spelling=whole, form="", glued=False)]
    return joined


def _unknown_parts(tokens: Sequence[Word], reader: IndexReader) -> list[Word]:
    """A compound that the documents lack asks for its parts: max_size for max and size."""
    found = []
    for token in tokens:
        if (parts := parts_of(token.form)) and not token.prefix:
            key = reader.analyzer.terms([token.form])
            if not len(reader.vocabulary.stems.uses_of(key)):
                spellings = reader.analyzer.analyze(parts).spellings
                found += [GAP, *(Word(spelling, boost=token.boost) for spelling in spellings)]
    return found


def _completions(word: Word, reader: IndexReader) -> np.ndarray:
    lexicon, uses = reader.corpus.lexicon, reader.vocabulary.starting_with(word.spelling)
    return np.unique(lexicon.stems[uses[lexicon.roles[uses] <= GRAMMATICAL]])


def terms_of(word: Word, reader: IndexReader, space: SpaceName) -> list[int]:
    """The rows, in a space's counts, of the terms that a word stands for."""
    sought = seek([word._replace(form="")], reader, space)
    keys = reader.space(space).counts.keys
    return find_terms(keys, sought.stems(0), sought.arrays.tags[0]) if sought.words else []


def holders(
    sought: Sought, word: int, reader: IndexReader, space: SpaceName, *, extras: bool = True
) -> np.ndarray:
    """The passages, some of them more than once, that have a word in any table of counts."""
    found = [np.zeros(0, np.int32)]
    for name in (f"{space}.counts", f"{space}.titles", "extras")[: 2 + extras]:
        counts = reader.postings[name]
        terms = find_terms(counts.keys, sought.stems(word), sought.arrays.tags[word])
        found += [counts.postings(term)[0] for term in terms]
    return np.concatenate(found)


def as_written(tokens: Sequence[Word], reader: IndexReader) -> list[Word]:
    """`alarm_cd` is an identifier if the documents have it, and have no `alarm` with that tag."""
    tokens = list(tokens)
    for place, word in enumerate(tokens):
        if word.suffix and not word.prefix:
            whole = Word(f"{word.spelling}_{word.suffix}", boost=word.boost, glued=word.glued)
            if terms_of(whole, reader, "untagged") and not (
                "tagged" in reader.spaces and terms_of(word, reader, "tagged")
            ):
                tokens[place] = whole
    return tokens
