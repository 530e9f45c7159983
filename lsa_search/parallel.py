"""What builds and batches of queries share in using several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(submit: Callable[[Any], Future[T]], items: Iterable[Any], ahead: int) -> Iterator[T]:
    """The result for each item, while at most `ahead` more are submitted."""
    pending: deque[Future[T]] = deque()
    for item in items:
        pending.append(submit(item))
        while pending and (pending[0].done() or len(pending) > ahead):
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
