"""Finds a query's words among the terms of a space."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lsa_search.contents import Contents
from lsa_search.query.syntax import Word
from lsa_search.settings import SpaceName, TagSet
from lsa_search.space.counts import Counts
from lsa_search.text.tags import TAG_MASK, TERM_TAGS, codes_of
from lsa_search.text.words import WORD_MASK, keys_of, stems_of


class Match(NamedTuple):
    """A query word with the terms that it stands for: one, or several tags or completions."""

    word: Word
    terms: tuple[int, ...]
    times: int  # how often the query has it


@cache
def term_tags(suffix: str, tag_set: TagSet) -> frozenset[int]:
    """The tag codes that terms may have to match a suffix. Every code matches no suffix."""
    table = TERM_TAGS[tag_set]
    return frozenset(table[list(codes_of(suffix) or range(len(table)))].tolist())


def terms_of(words: Sequence[Word], contents: Contents, space: SpaceName) -> list[tuple[int, ...]]:
    """The terms of each word, which are none for a word that the index lacks."""
    counts, tag_set = contents.space(space).counts, contents.settings.spaces[space]
    stems = keys_of(stems_of([word.spelling for word in words], stem=contents.settings.stem))
    found = []
    for word, terms in zip(words, _with_any_tag(counts, stems), strict=True):
        if word.prefix:
            lexicon = contents.corpus.lexicon
            completions = np.unique(lexicon.stems[lexicon.spellings.starting_with(word.spelling)])
            terms = tuple(term for tags in _with_any_tag(counts, completions) for term in tags)
        if word.suffix:
            codes = term_tags(word.suffix, tag_set)
            terms = tuple(term for term in terms if counts.keys.item(term) & TAG_MASK in codes)
        found.append(terms)
    return found


def _with_any_tag(counts: Counts, stems: np.ndarray) -> list[tuple[int, ...]]:
    starts = counts.keys.searchsorted(stems).tolist()
    stops = counts.keys.searchsorted(stems | ~WORD_MASK, "right").tolist()
    return list(map(tuple, map(range, starts, stops)))


def as_written(words: Sequence[Word], contents: Contents) -> list[Word]:
    """`alarm_cd` is an identifier if the documents have it, and have no `alarm` with that tag."""
    words = list(words)
    wholes = {
        place: Word(f"{word.spelling}_{word.suffix}", "", word.boost)
        for place, word in enumerate(words)
        if word.suffix and not word.prefix
    }
    for place, terms in zip(
        wholes, terms_of([*wholes.values()], contents, "untagged"), strict=True
    ):
        if terms and not (
            "tagged" in contents.spaces and terms_of([words[place]], contents, "tagged")[0]
        ):
            words[place] = wholes[place]
    return words


def is_stop_word(word: Word, contents: Contents, space: SpaceName) -> bool:
    stop_list = contents.settings.stop_list
    by_tag = space == "tagged" and bool(word.suffix) and str(word) in stop_list
    return by_tag or (word.spelling in stop_list and not word.prefix)


def look_up(
    words: Sequence[Word], contents: Contents, space: SpaceName
) -> tuple[list[Match], list[Word]]:
    """The distinct matches of some words, and the words that the space lacks."""
    words = [word for word in words if not is_stop_word(word, contents, space)]
    matches: dict[tuple[int, ...], Match] = {}
    unknown: dict[str, Word] = {}
    for word, terms in zip(words, terms_of(words, contents, space), strict=True):
        if not terms:
            unknown[str(word)] = word
        elif earlier := matches.get(terms):
            matches[terms] = Match(earlier.word, terms, earlier.times + 1)
        else:
            matches[terms] = Match(word, terms, 1)
    return list(matches.values()), list(unknown.values())
