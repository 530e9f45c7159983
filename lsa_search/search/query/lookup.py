"""Finds a query's words in an index, and turns them into the arrays that scoring reads."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import distinct, offsets_of
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.kernels.closeness import Typed
from lsa_search.search.kernels.keywords import Words, find_terms
from lsa_search.search.query.syntax import GAP, Word
from lsa_search.settings import SpaceName, TagSet
from lsa_search.text.analyzer import CAPITALS, GRAMMATICAL, PUNCTUATION, capitals_key, parts_of
from lsa_search.text.stems import stems_of
from lsa_search.text.tags import term_tags
from lsa_search.text.tokens import HYPHENS
from lsa_search.text.words import find_keys, keys_of

_SHOUTED_WORDS = 5  # In this many words without a small letter, capitals mean nothing.
_SHOUT_SAMPLE = 50  # tokens that are looked at for that
_REMEMBERED = 50_000  # forms
_SENTENCE_MARKS = frozenset(".,;:!?()[]\"'“”‘’…")


class Sought(NamedTuple):
    """A query's distinct words that count: as people see them, and as scoring does."""

    words: list[Word]
    arrays: Words
    typed: Typed
    optional: list[int]  # the words that the query did not have as such, or may do without

    def stems(self, word: int) -> np.ndarray:
        return self.arrays.stems[self.arrays.offsets[word] : self.arrays.offsets[word + 1]]


class _Form(NamedTuple):
    """What a token of a query counts as."""

    role: int
    term: int  # its key, which differs from its stem's for a stop word in capitals
    keys: bytes  # a row of `_Keys`
    is_term: bool  # The untagged matrix has it.
    parts: tuple[str, ...]  # the spellings that stand in for a compound which no document has


class _Keys(NamedTuple):
    """The uint64 keys of some tokens."""

    stems: np.ndarray
    terms: np.ndarray
    spellings: np.ndarray
    other_numbers: np.ndarray
    english: np.ndarray

    @classmethod
    def of(cls, forms: list[_Form]) -> "_Keys":
        rows = np.frombuffer(b"".join([form.keys for form in forms]), np.uint64)
        return cls(*rows.reshape(-1, len(cls._fields)).T.copy())


def _describe(forms: list[str], reader: IndexReader) -> list[_Form]:
    """Queries repeat their words, so the reader remembers them."""
    known = reader.derived(_known_forms)
    described = list(map(known.get, forms))
    if None not in described:
        return described  # type: ignore[return-value]
    new = [form for form, found in zip(forms, described, strict=True) if found is None]
    spellings, stems, roles = reader.analyzer.analyze(new)
    english = stems if reader.settings.stem else stems_of(spellings)
    terms = [
        capitals_key(s) if role == CAPITALS else s for s, role in zip(stems, roles, strict=True)
    ]
    keys = _Keys(*map(keys_of, (stems, terms, spellings, map(_other_number, spellings), english)))
    rows = map(bytes, np.column_stack(keys))
    are_terms = find_keys(reader.postings["untagged.counts"].keys, keys.stems) >= 0
    parts = (_parts_if_unknown(form, reader) for form in new)
    columns = roles, keys.terms.tolist(), rows, are_terms.tolist(), parts
    fresh = dict(zip(new, map(_Form, *columns), strict=True))
    if len(known) > _REMEMBERED:
        known.clear()
    known.update(fresh)
    return [found or fresh[form] for form, found in zip(forms, described, strict=True)]


def _known_forms(reader: IndexReader) -> dict[str, _Form]:
    return {}


def seek(
    tokens: Sequence[Word], reader: IndexReader, space: SpaceName, *, articles: bool = True
) -> Sought:
    """The words of some tokens, without the stop words, each once with how often it was typed.

    The matrices count "a", as in vitamin A. Without `articles`, a small one is a stop word.
    """
    tokens, typed_count = list(tokens), len(tokens)
    forms = _describe([token.form or token.spelling for token in tokens], reader)
    if added := _implied(tokens, forms):
        tokens += added
        forms += _describe([token.spelling for token in added], reader)
    tag_set, stop_list = reader.settings.spaces[space], reader.analyzer.stop_list
    numbers: dict[tuple[int | str, str, bool], int] = {}
    places: list[int] = []
    times: list[int] = []
    for place, (token, form) in enumerate(zip(tokens, forms, strict=True)):
        suffix = token.suffix if tag_set != "none" else ""
        if not token.prefix and (
            form.role > CAPITALS
            or (token.form == "a" and not (articles or suffix))
            or (form.role == CAPITALS and _is_shouted(tokens[:_SHOUT_SAMPLE]))
            or (suffix and f"{token.spelling}_{suffix}" in stop_list)
        ):
            continue
        word = (token.spelling if token.prefix else form.term, suffix, token.prefix)
        number = numbers.setdefault(word, len(places))
        if number < len(places):
            times[number] += place < typed_count
        else:
            places.append(place)
            times.append(1)

    words, own = [tokens[place] for place in places], [forms[place] for place in places]
    optional = [
        n for n, place in enumerate(places) if place >= typed_count or own[n].role == CAPITALS
    ]
    arrays = _word_arrays(words, own, times, tag_set, reader)
    return Sought(words, arrays, _typed(tokens, forms, places), optional)


def _word_arrays(
    words: list[Word], forms: list[_Form], times: list[int], tag_set: TagSet, reader: IndexReader
) -> Words:
    keys = _Keys.of(forms)
    stems, offsets = keys.terms, np.arange(len(words) + 1)
    if any(word.prefix for word in words):
        each = [_completions(w, reader) if w.prefix else stems[[n]] for n, w in enumerate(words)]
        stems, offsets = np.concatenate(each), offsets_of(np.array(list(map(len, each))))
    capitals = [f.role == CAPITALS and not w.prefix for w, f in zip(words, forms, strict=True)]
    return Words(
        stems,
        offsets,
        keys.spellings,
        keys.other_numbers,
        keys.english,
        np.array([term_tags(word.suffix, tag_set) for word in words], np.uint64),
        np.array(capitals, bool),
        np.array(times, np.float32),
        np.array([word.boost for word in words], np.float32),
    )


def _other_number(spelling: str) -> str:
    """A guess at a word's plural, or its singular. It matters only if both have one stem."""
    if spelling.endswith("s"):
        return f"{spelling[:-3]}y" if spelling.endswith("ies") else spelling[:-1]
    return f"{spelling[:-1]}ies" if spelling.endswith("y") else f"{spelling}s"


def _typed(tokens: list[Word], forms: list[_Form], places: list[int]) -> Typed:
    """A mark that only ends or parts a sentence is no neighbour, but the dot of .NET is one."""
    stems, glued = _Keys.of(forms).stems, np.zeros(len(tokens) + 1, bool)
    for place in [place for place, form in enumerate(forms) if form.role == PUNCTUATION]:
        mark, leads = tokens[place], place + 1 < len(tokens) and tokens[place + 1].glued
        if not mark.form or (mark.form in _SENTENCE_MARKS and not (leads and mark.form in ".,:")):
            stems[place] = 0
        else:
            glued[place], glued[place + 1] = mark.glued, leads
    return Typed(stems, glued, np.array(places, np.int64))


def _is_shouted(tokens: Sequence[Word]) -> bool:
    forms = [token.form for token in tokens if token.spelling]
    return len(forms) >= _SHOUTED_WORDS and "".join(forms).isupper()


def _implied(tokens: list[Word], forms: list[_Form]) -> list[Word]:
    """e-mail also asks for email, and max_size, if no document has it, for max and size."""
    implied = []
    for place, (token, form) in enumerate(zip(tokens, forms, strict=True)):
        if form.parts and token.form and not token.prefix:
            implied += [GAP, *(Word(part, boost=token.boost) for part in form.parts)]
        if (
            token.glued
            and place > 1
            and tokens[place - 1].glued
            and tokens[place - 1].form in HYPHENS
        ):
            first = tokens[place - 2]
            if first.spelling.isalpha() and token.spelling.isalnum() and not first.suffix:
                whole = first.spelling + token.spelling
                implied += [GAP, token._replace(spelling=whole, form="", glued=False)]
    return implied


def _parts_if_unknown(form: str, reader: IndexReader) -> tuple[str, ...]:
    parts = parts_of(form)
    if not parts or len(reader.vocabulary.stems.uses_of(reader.analyzer.terms([form]))):
        return ()
    return tuple(reader.analyzer.analyze(parts).spellings)


def _completions(word: Word, reader: IndexReader) -> np.ndarray:
    lexicon, uses = reader.corpus.lexicon, reader.vocabulary.starting_with(word.spelling)
    return distinct(lexicon.stems[uses[lexicon.roles[uses] <= GRAMMATICAL]])


def terms_of(word: Word, reader: IndexReader, space: SpaceName) -> list[int]:
    """The rows, in a space's counts, of the terms that a word stands for."""
    sought, keys = seek([word._replace(form="")], reader, space), reader.space(space).counts.keys
    if not sought.words or 0 in sought.optional:
        return []
    terms, offsets = find_terms(keys, sought.arrays)
    return terms[: offsets[1]].tolist()


def holders(words: Words, tables: Iterable[str], reader: IndexReader) -> np.ndarray:
    """The passages, some of them more than once, that have any of the words in these tables."""
    each = map(reader.postings.__getitem__, tables)
    return np.concatenate([counts.holders(find_terms(counts.keys, words)[0]) for counts in each])


def tables_of(space: SpaceName) -> tuple[str, str, str]:
    """The names of the counts in which a word is sought. The last has the extra terms."""
    return f"{space}.counts", f"{space}.titles", "extras"


def as_written(tokens: Sequence[Word], reader: IndexReader) -> list[Word]:
    """`alarm_cd` is an identifier if the documents have it, and have no `alarm` with that tag."""
    tokens = list(tokens)
    tagged = [place for place, word in enumerate(tokens) if word.suffix and not word.prefix]
    wholes = [f"{tokens[place].spelling}_{tokens[place].suffix}" for place in tagged]
    for place, whole, form in zip(tagged, wholes, _describe(wholes, reader), strict=True):
        word = tokens[place]
        if form.is_term and not ("tagged" in reader.spaces and terms_of(word, reader, "tagged")):
            tokens[place] = Word(whole, boost=word.boost, glued=word.glued)
    return tokens
