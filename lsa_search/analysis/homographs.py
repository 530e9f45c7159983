"""Finds the words that are used in more than one word class."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import first_of_each
from lsa_search.reader.index_reader import IndexReader
from lsa_search.text.analyzer import CONTENT
from lsa_search.text.tags import CLASS_OF, TAGS, TERM_TAGS


class Homographs(NamedTuple):
    """Each word with its two commonest classes, in falling order of the second one's count."""

    spellings: list[str]
    uses: np.ndarray  # (words, 2): each class's commonest row of the lexicon
    counts: np.ndarray  # (words, 2): each class's occurrences


def find_homographs(
    reader: IndexReader, *, minimum: int = 1, class_of: Mapping[str, str] = CLASS_OF
) -> Homographs:
    """The words, of letters only, whose second class occurs at least `minimum` times.

    `class_of` gives the class of each tag that counts. Stop words do not count.
    """
    reader.require_tags()
    lexicon, names = reader.corpus.lexicon, sorted(set(class_of.values()))
    class_of_code = np.array([names.index(class_of[t]) if t in class_of else -1 for t in TAGS])
    classes = class_of_code[TERM_TAGS[reader.settings.tags][lexicon.tags]]
    uses = np.flatnonzero((lexicon.roles == CONTENT) & (classes >= 0))
    uses = uses[np.argsort(-lexicon.counts[uses], kind="stable")]
    distinct, words = np.unique(lexicon.words[uses], return_inverse=True)

    # A (words, classes) table, flattened: each cell's occurrences and its commonest use.
    cells, shape = words * len(names) + classes[uses], (len(distinct), len(names))
    counts = np.bincount(cells, lexicon.counts[uses], shape[0] * shape[1]).astype(np.int64)
    by_cell = np.argsort(cells, kind="stable")
    firsts = by_cell[first_of_each(cells[by_cell])]
    commonest = np.zeros(len(counts), np.int64)
    commonest[cells[firsts]] = uses[firsts]

    # Of each word, only the two commonest classes are kept.
    two = np.argsort(-counts.reshape(shape), axis=1, kind="stable")[:, :2]
    counts, commonest = (np.take_along_axis(a.reshape(shape), two, 1) for a in (counts, commonest))
    rows = np.flatnonzero(counts[:, 1] >= minimum)
    rows = rows[np.lexsort((-counts[rows, 0], -counts[rows, 1]))]
    spellings = lexicon.spellings.take(commonest[rows, 0])
    rows = rows[np.array(list(map(str.isalpha, spellings)), bool)]
    return Homographs(list(filter(str.isalpha, spellings)), commonest[rows], counts[rows])
