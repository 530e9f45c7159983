"""Experiments on what tags and meanings do for retrieval. See docs/benchmark.md."""

from lsa_search.benchmark.collection import Collection, read_collection
from lsa_search.benchmark.cosines import CosineResult, ambiguous_words, measure_cosines
from lsa_search.benchmark.homographs import HomographResult, measure_homographs
from lsa_search.benchmark.lengths import LengthResult, measure_lengths
from lsa_search.benchmark.meanings import MeaningsReport, measure_meanings
from lsa_search.benchmark.report import write_report
from lsa_search.benchmark.retrieval import RetrievalResult, measure_retrieval

__all__ = [
    "Collection",
    "CosineResult",
    "HomographResult",
    "LengthResult",
    "MeaningsReport",
    "RetrievalResult",
    "ambiguous_words",
    "measure_cosines",
    "measure_homographs",
    "measure_lengths",
    "measure_meanings",
    "measure_retrieval",
    "read_collection",
    "write_report",
]
