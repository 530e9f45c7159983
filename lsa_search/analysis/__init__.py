"""Questions about a whole index: a word's senses, topics, word classes and categories."""

from lsa_search.analysis.classification import Classification, classify
from lsa_search.analysis.clustering import Topics, topics
from lsa_search.analysis.evaluation import Evaluation, evaluate
from lsa_search.analysis.information import Importance, importance
from lsa_search.analysis.word_senses import Senses, senses

__all__ = [
    "Classification",
    "Evaluation",
    "Importance",
    "Senses",
    "Topics",
    "classify",
    "evaluate",
    "importance",
    "senses",
    "topics",
]
