"""Answers many queries, on all cores. A compiled kernel lets other threads run meanwhile."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from lsa_search.parallel import cores, in_order
from lsa_search.search.kernels.top import top_passages

T = TypeVar("T")

_AT_ONCE = 16  # queries that a thread takes
_THREADS_PAY = 20_000  # passages. In a smaller index, a query is mostly Python's work.


def answer_many(answer: Callable[[str], T], queries: Iterable[str], passages: int) -> Iterator[T]:
    """`answer` of each query, in order, for an index of so many `passages`."""
    queries = iter(queries)
    for query in queries:
        yield answer(query)
        if top_passages.compiled and passages >= _THREADS_PAY:
            break
    groups = iter(lambda: list(islice(queries, _AT_ONCE)), [])
    with ThreadPoolExecutor(cores()) as pool:

        def submit(some: list[str]) -> Future[list[T]]:
            return pool.submit(list, map(answer, some))

        for answers in in_order(submit, groups, ahead=2 * cores()):
            yield from answers
