"""Where a word occurs and which terms stand around it: what neighbours and meanings start from."""

import re
from math import ceil
from typing import NamedTuple

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.lines import marked_in_passages
from lsa_search.search.query.phrases import uses_of
from lsa_search.search.query.syntax import Word
from lsa_search.text.analyzer import GRAMMATICAL
from lsa_search.text.words import find_keys

NO_TERM = -1

_NUMBER_ENDING = re.compile(r"(?:ies|es|s|e|y)$")
_CENTRE_SAMPLE = 4096  # terms
_ROWS_AT_ONCE = 1024
_FEW_TERMS = 20  # The mean of so few terms is mostly those terms themselves, and counts half.


def without_number(spelling: str) -> str:
    """What a singular and its plural have in common, among the words of one stem."""
    return _NUMBER_ENDING.sub("", spelling)


def forms_of(word: Word, reader: IndexReader) -> np.ndarray:
    """The uses of a word and of its plural or singular; if it has none, those of its stem.

    A whole stem is too wide for the study of a word: "physics" shares one with "physical".
    """
    if word.prefix:
        return uses_of(word, reader)
    vocabulary, shared = reader.vocabulary, without_number(word.spelling)
    uses = vocabulary.with_tag(vocabulary.with_stem(word.spelling), word.suffix)
    spellings = reader.corpus.lexicon.spellings.take(uses)
    own = [other == word.spelling or without_number(other) == shared for other in spellings]
    return uses[own] if any(own) else uses


def evenly(items: np.ndarray, count: int) -> np.ndarray:
    """At most `count` items, at even steps."""
    return items if len(items) <= count else items[np.arange(count) * len(items) // count]


class Sampled(NamedTuple):
    positions: np.ndarray  # of tokens, ascending
    total: int  # how many there are in all; an estimate if that is more than the sample


NOTHING = Sampled(np.zeros(0, np.int64), 0)


def sample_occurrences(
    uses: np.ndarray, reader: IndexReader, size: int, documents: np.ndarray | None = None
) -> Sampled:
    """Up to `size` tokens with these uses, spread over the index.

    Only the `documents` in a mask count, and minor passages only if the word is in no other.
    """
    corpus, lexicon = reader.corpus, reader.corpus.lexicon
    passages = _passages_of_stems(uses, reader)
    per_passage = lexicon.counts[uses].sum() / max(len(passages), 1)
    if documents is not None:
        passages = passages[documents[corpus.document_of[passages]]]
    marks = np.zeros(len(lexicon), bool)
    marks[uses] = True
    minor = corpus.passages.minor[passages]
    for kind in filter(len, (passages[~minor], passages[minor])):
        some = evenly(kind, ceil(size / min(per_passage, 1)))
        if len(found := marked_in_passages(corpus, marks, some)):
            return Sampled(evenly(found, size), len(found) * len(kind) // len(some))
    return NOTHING


def _passages_of_stems(uses: np.ndarray, reader: IndexReader) -> np.ndarray:
    lexicon, counts = reader.corpus.lexicon, reader.space("untagged").counts
    if (lexicon.roles[uses] > GRAMMATICAL).any():  # Stop words have no postings.
        return np.arange(reader.passage_count)
    terms = find_keys(counts.keys, np.unique(lexicon.stems[uses])).tolist()
    each = [counts.postings(term)[0] for term in terms if term != NO_TERM]
    return each[0] if len(each) == 1 else np.unique(np.concatenate([uses[:0], *each]))


class Windows(NamedTuple):
    """The terms around some occurrences."""

    uses: np.ndarray  # (occurrences, places): rows of the lexicon
    rows: np.ndarray  # (occurrences, places): rows of the untagged factors, or NO_TERM
    distances: np.ndarray  # (places,) in tokens

    @classmethod
    def around(cls, positions: np.ndarray, reach: int, reader: IndexReader) -> "Windows":
        """Up to `reach` tokens on each side, within the passage. The word itself is left out."""
        corpus = reader.corpus
        steps = np.append(np.arange(-reach, 0), np.arange(1, reach + 1))
        passages = corpus.passages_at(positions)[:, None]
        places = positions[:, None] + steps
        inside = places >= corpus.token_offsets[passages]
        inside &= places < corpus.token_offsets[passages + 1]
        # A place outside the passage reads as the word itself.
        places = np.column_stack([positions, np.where(inside, places, positions[:, None])])
        uses = corpus.uses_at(places)
        rows = factor_rows(uses, reader)
        others = np.where(rows[:, 1:] == rows[:, :1], NO_TERM, rows[:, 1:])
        return cls(uses[:, 1:], others, abs(steps))


def factor_rows(uses: np.ndarray, reader: IndexReader) -> np.ndarray:
    """The row of the untagged factors that each of many uses counts as, or NO_TERM."""
    lexicon = reader.corpus.lexicon
    seen = np.zeros(len(lexicon), bool)
    seen[uses] = True
    distinct, rows = np.flatnonzero(seen), np.empty(len(lexicon), np.int32)
    rows[distinct] = find_keys(
        reader.space("untagged").factors.keys, lexicon.terms("none", distinct)
    )
    return rows[uses]


def term_directions(rows: np.ndarray, reader: IndexReader) -> np.ndarray:
    """These rows of the untagged V at unit length, without what all terms have in common."""
    return unit_rows(_rows_of_v(rows, reader) - reader.derived(_centre))


def latent_cosines(vector: np.ndarray, reader: IndexReader) -> np.ndarray:
    """Nearly `term_directions(all rows) @ vector`, without that large matrix."""
    factors = reader.space("untagged").factors
    products = factors.terms.cosines(vector / factors.singular_values)
    return products / reader.derived(_lengths_of_v) - reader.derived(_centre) @ vector


def _lengths_of_v(reader: IndexReader) -> np.ndarray:
    factors = reader.space("untagged").factors
    rows, scales = np.arange(len(factors.keys)), factors.singular_values**-2
    blocks = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
    return np.sqrt(np.concatenate([factors.terms.units(b) ** 2 @ scales for b in blocks]) + 1e-24)


def _rows_of_v(rows: np.ndarray, reader: IndexReader) -> np.ndarray:
    factors = reader.space("untagged").factors
    return unit_rows(factors.terms.units(rows) / factors.singular_values)


def _centre(reader: IndexReader) -> np.ndarray:
    rows = evenly(np.arange(len(reader.space("untagged").factors.keys)), _CENTRE_SAMPLE)
    return _rows_of_v(rows, reader).sum(axis=0) / (len(rows) + _FEW_TERMS)


def count_rows(rows: np.ndarray | slice, reader: IndexReader) -> np.ndarray:
    """For rows of the untagged factors, the same terms' rows in the untagged counts."""
    space = reader.space("untagged")
    return find_keys(space.counts.keys, space.factors.keys[rows])


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Each vector at length 1, or 0 if it has no length."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, np.float32(1e-12))
