"""The lexicon: one row for each use, which is a spelling with a tag (`springs` as VBZ)."""

from dataclasses import dataclass

import numpy as np

from lsa_search.corpus.columns import Strings, Table
from lsa_search.settings import Settings, TagSet
from lsa_search.text.tags import TAG_BITS, TAG_MASK, TERM_TAGS, codes_of
from lsa_search.text.tokens import Tokens
from lsa_search.text.words import NO_WORD, WORD_MASK, find_keys, fold, keys_of, stems_of, tags_of


def _tagged_keys(entries: frozenset[str]) -> np.ndarray:
    """The keys of the entries that have a tag, such as can_md."""
    parts = (entry.rpartition("_") for entry in entries)
    uses = [(word, code) for word, _, tag in parts if word for code in codes_of(tag) or ()]
    return keys_of([word for word, _ in uses]) | np.array([code for _, code in uses], np.uint64)


@dataclass(frozen=True)
class Lexicon(Table):
    keys: np.ndarray  # uint64: the spelling's hash, and the fine tag
    spellings: Strings  # "" for punctuation
    stems: np.ndarray  # uint64: the stem's hash; NO_WORD for punctuation and stop words
    grammatical: np.ndarray  # bool: a function word's use that the tagged space drops
    counts: np.ndarray  # int64: tokens

    @classmethod
    def of(
        cls, tokens: Tokens, tags: np.ndarray, settings: Settings
    ) -> tuple["Lexicon", np.ndarray]:
        """The lexicon of tagged tokens, sorted by key, and each token's row in it."""
        spellings = fold(tokens.forms)
        words, first, word_of_form = np.unique(
            keys_of(spellings), return_index=True, return_inverse=True
        )
        spellings = [spellings[form] for form in first.tolist()]
        stems = keys_of(stems_of(spellings, stem=settings.stem))
        stopped = find_keys(words, keys_of(["", *settings.stop_list]))
        stems[stopped[stopped >= 0]] = NO_WORD

        pairs = (word_of_form.astype(np.int32) << TAG_BITS)[tokens.ids] | tags
        seen = np.zeros(len(words) << TAG_BITS, bool)
        seen[pairs] = True
        distinct = np.flatnonzero(seen)
        row_of_pair = np.empty(len(seen), np.uint32)
        row_of_pair[distinct] = np.arange(len(distinct))
        uses = row_of_pair[pairs]

        word, tag = distinct >> TAG_BITS, tags_of(distinct)
        keys = words[word] | tag
        lexicon = cls(
            keys=keys,
            spellings=Strings.of([spellings[row] for row in word.tolist()]),
            stems=stems[word],
            grammatical=np.isin(keys, _tagged_keys(settings.stop_list)),
            counts=np.bincount(uses, minlength=len(distinct)),
        )
        return lexicon, uses

    @property
    def tags(self) -> np.ndarray:
        return tags_of(self.keys)

    @property
    def words(self) -> np.ndarray:
        """A mask of the uses that are not punctuation."""
        return np.diff(self.spellings.offsets) > 1

    def terms(self, tag_set: TagSet, uses: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        """The key of the term that each use counts as in a space; NO_WORD if it does not count."""
        stems = self.stems[uses]
        if tag_set == "none":
            return stems
        keys = stems | TERM_TAGS[tag_set][self.keys[uses] & TAG_MASK]
        keys[(stems == NO_WORD) | self.grammatical[uses]] = NO_WORD
        return keys

    def commonest_spellings(self, terms: np.ndarray, tag_set: TagSet) -> list[str]:
        """How each of these terms is most often spelled."""
        uses = np.flatnonzero(np.isin(self.stems, terms & WORD_MASK))
        keys, words = self.terms(tag_set, uses), self.keys[uses] & WORD_MASK
        order = np.lexsort((words, keys))
        uses, keys, words = uses[order], keys[order], words[order]
        firsts = np.ones(len(uses), bool)
        firsts[1:] = (keys[1:] != keys[:-1]) | (words[1:] != words[:-1])
        totals = np.add.reduceat(self.counts[uses], np.flatnonzero(firsts))
        order = np.lexsort((-totals, keys[firsts]))
        best = uses[firsts][order][keys[firsts][order].searchsorted(terms)]
        return [self.spellings[use] for use in best.tolist()]
