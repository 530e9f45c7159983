"""The Penn Treebank tag set, its word classes and its coarse form."""

from functools import cache

import numpy as np

# A tag's position here is its code, which indexes store: append only, and at most 64.
TAGS = (
    *("", "NN", "NNS", "NNP", "NNPS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "JJ", "JJR", "JJS"),
    *("RB", "RBR", "RBS", "CC", "CD", "DT", "EX", "FW", "IN", "LS", "MD", "PDT", "POS", "PRP"),
    *("PRP$", "RP", "SYM", "TO", "UH", "WDT", "WP", "WP$", "WRB", "ADD", "AFX", "GW", "XX"),
    *("HYPH", "NFP", ".", ",", ":", "``", "''", "-LRB-", "-RRB-", "$", "#"),
)
CODES = {tag: code for code, tag in enumerate(TAGS)}
UNTAGGED = CODES[""]
TAG_BITS = 6
TAG_MASK = (1 << TAG_BITS) - 1

CLASSES = {
    "noun": ("NN", "NNS"),
    "propn": ("NNP", "NNPS"),
    "verb": ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"),
    "adj": ("JJ", "JJR", "JJS"),
    "adv": ("RB", "RBR", "RBS"),
}
CLASS_OF = {tag: name for name, tags in CLASSES.items() for tag in tags}

# Code -> code of the first tag with the same two letters, which stands for them all.
COARSE = np.array([[t[:2] for t in TAGS].index(tag[:2]) for tag in TAGS], np.uint8)

# For each tag set, what a token's code becomes in a term.
TERM_TAGS = {
    "fine": np.arange(len(TAGS), dtype=np.uint8),
    "coarse": COARSE,
    "none": np.full(len(TAGS), UNTAGGED, np.uint8),
}

_DESCRIPTIONS = {
    "noun": "NN",
    "plural noun": "NNS",
    "proper noun": "NNP",
    "plural proper noun": "NNPS",
    "verb": "VB",
    "verb, past": "VBD",
    "verb, -ing form": "VBG",
    "verb, past participle": "VBN",
    "verb, present": "VBP",
    "verb, -s form": "VBZ",
    "modal verb": "MD",
    "adjective": "JJ",
    "comparative adjective": "JJR",
    "superlative adjective": "JJS",
    "adverb": "RB WRB",
    "comparative adverb": "RBR",
    "superlative adverb": "RBS",
    "conjunction": "CC",
    "number": "CD LS",
    "determiner": "DT PDT WDT",
    "foreign word": "FW",
    "preposition": "IN TO",
    "pronoun": "PRP PRP$ WP WP$ EX",
    "particle": "RP POS",
    "interjection": "UH",
    "address": "ADD",
    "word part": "AFX GW",
}


def describe(tag: str) -> str:
    """NNP -> proper noun"""
    return next((name for name, tags in _DESCRIPTIONS.items() if tag in tags.split()), "symbol")


def codes_of(suffix: str) -> frozenset[int] | None:
    """The codes that a query's suffix (`nnp`, `VERB`) stands for; None if it is no tag."""
    tags = CLASSES.get(suffix.lower(), (suffix.upper(),))
    return frozenset(CODES[tag] for tag in tags) if suffix and tags[0] in CODES else None


@cache
def term_tags(suffix: str, tag_set: str) -> int:
    """A bit for each code that a term may have to match a suffix. All codes match no suffix."""
    table = TERM_TAGS[tag_set]
    return sum(
        1 << code for code in set(table[[*(codes_of(suffix) or range(len(table)))]].tolist())
    )
