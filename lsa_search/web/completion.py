"""What to offer for a word as it is typed: its uses by word class, and longer words."""

from collections import Counter
from typing import Any

import numpy as np

from lsa_search.index import Index
from lsa_search.reader.lexicon import Lexicon
from lsa_search.search.syntax import Word, read_words
from lsa_search.text.tags import CLASS_OF, CLASSES, TAGS, describe
from lsa_search.text.words import NO_WORD, WORD_MASK

COMPLETIONS = 6

# Each suffix that a query or a term may have, in plain words.
SUFFIXES = {tag.lower(): describe(tag) for tag in TAGS if tag} | {
    name: describe(tags[0]) for name, tags in CLASSES.items()
}


def complete(typed: str, index: Index) -> dict[str, Any]:
    words = read_words(typed)
    spelling = words[-1].spelling if words else ""
    completions = _completions(spelling, index.reader.corpus.lexicon) if spelling else {}
    if not completions:  # A tag may be half typed: china_pr.
        spelling = spelling.rpartition("_")[0] or spelling
    completions.pop(spelling, None)
    return {
        "word": spelling,
        "uses": uses_by_class(spelling, index),
        "completions": [{"term": term, "occurrences": n} for term, n in completions.items()],
    }


def uses_by_class(spelling: str, index: Index) -> list[dict[str, Any]]:
    """A word's uses, the commonest first, with all the tags of a class as one."""
    totals = Counter[str]()
    for use in index.uses(spelling) if index.settings.tags != "none" else ():
        totals[CLASS_OF.get(use.tag, use.tag.lower())] += use.occurrences
    return [
        {"term": str(Word(spelling, suffix)), "description": SUFFIXES[suffix], "occurrences": n}
        for suffix, n in totals.most_common()
    ]


def _completions(prefix: str, lexicon: Lexicon) -> dict[str, int]:
    """The commonest spellings that begin so, with their counts."""
    uses = lexicon.spellings.starting_with(prefix)
    uses = uses[lexicon.stems[uses] != NO_WORD]
    words = lexicon.keys[uses] & WORD_MASK
    _, firsts, word_of_use = np.unique(words, return_index=True, return_inverse=True)
    totals = np.bincount(word_of_use, lexicon.counts[uses])
    best = (-totals).argsort(kind="stable")[:COMPLETIONS]
    return {lexicon.spellings[uses[firsts[word]]]: int(totals[word]) for word in best}
