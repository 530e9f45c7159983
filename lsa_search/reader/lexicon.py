"""The lexicon: one row for each use, which is a token as it is written with a tag."""

from dataclasses import dataclass, replace

import numpy as np

from lsa_search.arrays.columns import Strings, Table
from lsa_search.arrays.ragged import first_of_each, ranges
from lsa_search.settings import TagSet
from lsa_search.text.analyzer import CONTENT, GRAMMATICAL, PUNCTUATION, Analyzer
from lsa_search.text.tags import TAG_BITS, TAG_MASK, TERM_TAGS
from lsa_search.text.words import find_keys, keys_of, keys_of_bytes, tags_of


@dataclass(frozen=True)
class Lexicon(Table):
    keys: np.ndarray  # uint64: the form's hash, and the fine tag
    forms: Strings  # as written
    spellings: Strings  # without case or accents; "" for punctuation
    words: np.ndarray  # uint64: the spelling's hash
    stems: np.ndarray  # uint64: the stem's hash
    roles: np.ndarray  # uint8: see text/analyzer.py
    counts: np.ndarray  # int64: tokens

    @classmethod
    def of(cls, forms: list[str], analyzer: Analyzer) -> "Lexicon":
        """A row for each form, without a tag and with no tokens."""
        spellings, stems, roles = analyzer.analyze(forms)
        return cls(
            keys=keys_of_forms(forms),
            forms=Strings.of(forms),
            spellings=Strings.of(spellings),
            words=keys_of(spellings),
            stems=keys_of(stems),
            roles=np.array(roles, np.uint8),
            counts=np.zeros(len(forms), np.int64),
        )

    def tagged(
        self, rows: np.ndarray, ids: np.ndarray, tags: np.ndarray, analyzer: Analyzer
    ) -> tuple["Lexicon", np.ndarray]:
        """The lexicon of tagged tokens, and each token's row in it.

        Token i has the tag tags[i], and the form in row rows[ids[i]] of this untagged lexicon.
        """
        pairs = np.left_shift(ids, TAG_BITS, dtype=np.intp)
        pairs |= tags
        seen = np.zeros(len(rows) << TAG_BITS, bool)
        seen[pairs] = True
        distinct = np.flatnonzero(seen)
        row_of_pair = np.empty(len(seen), np.uint32)
        row_of_pair[distinct] = np.arange(len(distinct))
        token_rows = row_of_pair.take(pairs)

        uses, tag = self.gather(rows[distinct >> TAG_BITS]), tags_of(distinct)
        grammatical = np.isin(uses.words | tag, analyzer.grammatical_keys)
        uses.roles[grammatical & (uses.roles == CONTENT)] = GRAMMATICAL
        counts = np.bincount(token_rows, minlength=len(distinct))
        return replace(uses, keys=uses.keys | tag, counts=counts), token_rows

    @property
    def tags(self) -> np.ndarray:
        """Each use's code in `text.tags.TAGS`."""
        return tags_of(self.keys)

    @property
    def is_word(self) -> np.ndarray:
        """A mask of the uses that are not punctuation."""
        return self.roles != PUNCTUATION

    def terms(self, tag_set: TagSet, uses: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        """The key of the term that each use counts as in a space; NO_WORD if it does not count."""
        if tag_set == "none":
            return self.stems[uses] * (self.roles[uses] <= GRAMMATICAL)
        keys = self.stems[uses] | TERM_TAGS[tag_set][self.keys[uses] & TAG_MASK]
        return keys * (self.roles[uses] == CONTENT)


def keys_of_forms(forms: list[str]) -> np.ndarray:
    """The hashes of forms as they are written, and as a column of strings stores them."""
    return keys_of_bytes(Strings.of(forms).data.tobytes().split(b"\0")[:-1])


@dataclass(frozen=True)
class StemIndex:
    """Leads from a stem to its uses."""

    keys: np.ndarray  # (stems,) uint64, sorted
    offsets: np.ndarray  # (stems + 1,) int64
    uses: np.ndarray  # int32: rows of the lexicon

    @classmethod
    def of(cls, lexicon: Lexicon) -> "StemIndex":
        order = np.argsort(lexicon.stems).astype(np.int32)
        stems = lexicon.stems[order]
        firsts = first_of_each(stems)
        return cls(stems[firsts], np.append(firsts, len(stems)), order)

    def uses_of(self, stems: np.ndarray) -> np.ndarray:
        """The uses that have any of these stems."""
        places = find_keys(self.keys, stems)
        places = places[places >= 0]
        starts = self.offsets[places]
        return self.uses[ranges(starts, self.offsets[places + 1] - starts)]
