"""The Penn Treebank tag set, its word classes and its coarse form."""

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
