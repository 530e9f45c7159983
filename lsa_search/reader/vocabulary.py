"""An index's words: their uses, their completions, their near spellings, and terms' names."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import distinct
from lsa_search.reader.lexicon import Lexicon, StemIndex
from lsa_search.settings import Settings, SpaceName, TagSet
from lsa_search.text.analyzer import GRAMMATICAL, Analyzer
from lsa_search.text.tags import TAGS, TERM_TAGS, describe, term_tags
from lsa_search.text.words import WORD_MASK, keys_of, tags_of

_INITIALS = 4  # bytes of a spelling that one comparison covers
_LETTER_BITS = np.array([0, *(1 << byte % 32 for byte in range(1, 256))], np.uint32)


class Use(NamedTuple):
    """A word with one of its tags."""

    term: str  # as a query takes it: china_nnp
    tag: str
    description: str  # proper noun
    occurrences: int


def tag_name(code: int, tag_set: TagSet) -> str:
    tag = TAGS[code]
    return tag[:2] if tag_set == "coarse" and tag[:2] in TAGS else tag


class Vocabulary:
    """Its methods return uses as rows of the lexicon, and take spellings as `fold` gives them."""

    def __init__(
        self, lexicon: Lexicon, stems: StemIndex, analyzer: Analyzer, settings: Settings
    ) -> None:
        self.lexicon, self.stems = lexicon, stems
        self._analyzer, self._settings = analyzer, settings

    def with_stem(self, spelling: str) -> np.ndarray:
        """The uses of all the words that have this one's stem."""
        return self.stems.uses_of(keys_of(self._analyzer.analyze([spelling]).stems))

    def spelled(self, spelling: str) -> np.ndarray:
        """The uses of this very word, in any letter case."""
        uses = self.with_stem(spelling)
        return uses[self.lexicon.words[uses] == keys_of([spelling])]

    def starting_with(self, prefix: str) -> np.ndarray:
        """The uses of the words that begin so."""
        letters, spellings = prefix.encode(errors="replace"), self.lexicon.spellings
        head = letters[:_INITIALS]
        limits = [head.ljust(_INITIALS, fill) + fill * 4 for fill in (b"\0", b"\xff")]
        first, last = self._by_initials.searchsorted(np.frombuffer(b"".join(limits), ">u8"))
        uses = np.sort(self._by_initials[first:last].astype(np.uint32)).astype(np.int64)
        for place in range(_INITIALS, len(letters)):
            uses = uses[spellings.data[spellings.offsets[uses] + place] == letters[place]]
        return uses

    def with_tag(self, uses: np.ndarray, suffix: str) -> np.ndarray:
        """Those of some uses that have a tag or word class, as the index tells tags apart."""
        if not suffix:
            return uses
        tag_set = self._settings.tags
        codes = TERM_TAGS[tag_set][tags_of(self.lexicon.keys[uses])].astype(np.uint64)
        return uses[np.uint64(term_tags(suffix, tag_set)) >> codes & 1 == 1]

    def commonest_spellings(self, uses: np.ndarray, top: int) -> dict[str, int]:
        """The `top` commonest spellings among some uses, with their counts."""
        words = self.lexicon.words[uses]
        _, firsts, word_of_use = np.unique(words, return_index=True, return_inverse=True)
        totals = np.bincount(word_of_use, self.lexicon.counts[uses])
        best = (-totals).argsort(kind="stable")[:top]
        return {self.lexicon.spellings[uses[firsts[word]]]: int(totals[word]) for word in best}

    def name_terms(self, keys: np.ndarray, space: SpaceName) -> list[str]:
        """Terms as people see them: the commonest spelling, and the tag if the space has tags."""
        if not len(keys):
            return []
        lexicon, tag_set = self.lexicon, self._settings.spaces[space]
        uses = self.stems.uses_of(distinct(keys & WORD_MASK))
        terms, words = lexicon.terms(tag_set, uses), lexicon.words[uses]
        order = np.lexsort((words, terms))
        uses, terms, words = uses[order], terms[order], words[order]
        firsts = np.flatnonzero(np.append(True, (np.diff(terms) != 0) | (np.diff(words) != 0)))
        totals = np.add.reduceat(lexicon.counts[uses], firsts)
        ranked = firsts[np.lexsort((-totals, terms[firsts]))]
        spellings = lexicon.spellings.take(uses[ranked[terms[ranked].searchsorted(keys)]])
        suffixes = ["", *(f"_{tag_name(code, tag_set).lower()}" for code in range(1, len(TAGS)))]
        tags = tags_of(keys).tolist()
        return [spelling + suffixes[tag] for spelling, tag in zip(spellings, tags, strict=True)]

    def tags_of_word(self, uses: np.ndarray) -> list[Use]:
        """Each tag among some uses, with its commonest spelling; the commonest tag first."""
        tag_set = self._settings.tags
        codes = TERM_TAGS[tag_set][tags_of(self.lexicon.keys[uses])]
        found = []
        for code in np.unique(codes).tolist():
            some, tag = uses[codes == code], tag_name(code, tag_set)
            (spelling,) = self.commonest_spellings(some, 1)
            total = int(self.lexicon.counts[some].sum())
            found.append(Use(f"{spelling}_{tag.lower()}", tag, describe(tag), total))
        return sorted(found, key=lambda use: -use.occurrences)

    def near_spellings(self, spelling: str, top: int) -> list[str]:
        """The words within a slip or two of the keyboard: the nearest, then the commonest."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if len(spelling) < 3:  # Every short word would be near.
            return []
        lexicon, edits = self.lexicon, 1 if len(spelling) < 6 else 2
        letters = np.frombuffer(spelling.encode(errors="replace"), np.uint8)
        reach = edits if spelling.isascii() else 3 * edits  # in bytes
        asked = np.bitwise_or.reduce(_LETTER_BITS[letters])
        # An edit takes at most one letter out of a word's set of letters, and puts one in.
        uses = np.flatnonzero(np.bitwise_count(self._letter_sets ^ asked) <= 2 * reach)
        sizes = lexicon.spellings.offsets[uses + 1] - lexicon.spellings.offsets[uses] - 1
        uses = uses[(abs(sizes - len(letters)) <= reach) & (lexicon.roles[uses] <= GRAMMATICAL)]
        others, counts = lexicon.spellings.take(uses), lexicon.counts[uses]
        found = process.extract(
            spelling, others, scorer=OSA.distance, score_cutoff=edits, limit=None
        )
        found.sort(key=lambda each: (each[1], -counts[each[2]]))
        return list(dict.fromkeys(other for other, distance, _ in found if distance))[:top]

    @cached_property
    def _by_initials(self) -> np.ndarray:
        """For each use a uint64, in order: the first bytes of its spelling, and then its row."""
        spellings = self.lexicon.spellings
        data = np.append(spellings.data, np.zeros(_INITIALS, np.uint8))
        initials = np.ndarray(len(spellings.data), ">u4", data, strides=(1,))
        rows = np.arange(len(spellings), dtype=np.uint64)
        return np.sort(initials[spellings.offsets[:-1]].astype(np.uint64) << 32 | rows)

    @cached_property
    def _letter_sets(self) -> np.ndarray:
        spellings = self.lexicon.spellings
        return np.bitwise_or.reduceat(_LETTER_BITS[spellings.data], spellings.offsets[:-1])
