"""Compiles the kernels that an index's searches use, ahead of the first of them."""

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.kernels import scoring
from lsa_search.search.kernels.excerpts import choose_excerpts, match_tokens
from lsa_search.search.kernels.top import top_passages
from lsa_search.search.query.phrases import scan_tokens
from lsa_search.search.query.syntax import Query, Word
from lsa_search.search.search import Search


def warm_up(reader: IndexReader) -> None:
    """Call each kernel once, compiled, with arguments of the types that it will get."""
    nothing, groups = np.zeros(0, np.float32), np.zeros(reader.passage_count, np.int32)
    no_passages, corpus = np.zeros(0, np.int64), reader.corpus
    scan_tokens.compile(corpus.tokens, np.zeros(1, np.uint8), no_passages, no_passages)
    for space in reader.spaces:
        search = Search(reader, Query("word", [Word("word")]), space)
        index, asked = search.index, search.asked
        top_passages.compile(index, asked, np.zeros(0, bool), groups, 1, False)
        scoring.word_weights.compile(index.keywords, asked.words)
        scoring.score_passages.compile(index, asked, no_passages, nothing, nothing)
    tokens, offsets, matches, _ = match_tokens.compile(
        index.text, index.keywords.extras, asked.words, asked.typed, no_passages
    )
    titled, weights = np.zeros(0, bool), np.zeros(1)
    choose_excerpts.compile(tokens, offsets, titled, matches, weights, index.text.stems)
