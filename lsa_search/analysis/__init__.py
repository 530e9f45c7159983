"""Questions about a whole index: its words, its topics, its word classes and its categories."""

from lsa_search.analysis.classification import Classification, classify
from lsa_search.analysis.clustering import Topics, topics
from lsa_search.analysis.collocates import Collocations, collocations
from lsa_search.analysis.concordances import Concordance, concordance
from lsa_search.analysis.evaluation import Evaluation, evaluate
from lsa_search.analysis.frequencies import Frequencies, frequent_terms
from lsa_search.analysis.information import Importance, importance
from lsa_search.analysis.word_senses import Senses, senses

__all__ = [
    "Classification",
    "Collocations",
    "Concordance",
    "Evaluation",
    "Frequencies",
    "Importance",
    "Senses",
    "Topics",
    "classify",
    "collocations",
    "concordance",
    "evaluate",
    "frequent_terms",
    "importance",
    "senses",
    "topics",
]
