"""Word vectors of general English, which know what a small collection cannot teach.

scripts/train_english.py trains them, and table/NOTICE names their sources.
"""

from lsa_search.text.english.vectors import EnglishVectors, load_english

__all__ = ["EnglishVectors", "load_english"]
