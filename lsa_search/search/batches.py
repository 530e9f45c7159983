"""Answers many queries, on all cores. A compiled kernel lets other threads run meanwhile."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

from lsa_search.search.kernels.top import top_passages
from lsa_search.search.ranking import Answer, answer
from lsa_search.search.search import Search

_AT_ONCE = 32  # queries that a thread takes
_THREADS_PAY = 20_000  # passages. In a smaller index, a query is mostly Python's work.


def answer_many(searches: Iterable[Search], top: int, everything: bool) -> Iterator[Answer]:
    """The first `top` results of each search, in order."""

    def work(some: list[Search]) -> list[Answer]:
        return [answer(search, top, everything=everything) for search in some]

    searches, threads = iter(searches), os.cpu_count() or 1
    pending: list[Future[list[Answer]]] = []
    with ThreadPoolExecutor(threads) as pool:
        while some := list(islice(searches, _AT_ONCE)):
            if pending or (top_passages.compiled and some[0].reader.passage_count >= _THREADS_PAY):
                pending.append(pool.submit(work, some))
            else:
                yield from work(some)
            if len(pending) > threads:
                yield from pending.pop(0).result()
        for future in pending:
            yield from future.result()
