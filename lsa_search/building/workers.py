"""Where the shards of a build are made: here, in worker processes, or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, islice
from queue import SimpleQueue
from threading import Semaphore
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from lsa_search.errors import LsaSearchError
from lsa_search.parallel import in_order
from lsa_search.sources.child import Child, ChildDied

if TYPE_CHECKING:
    from lsa_search.space.products import GramMaker

T = TypeVar("T")

# While one worker reads a huge file, the others go on until so many results each wait behind it.
_MOST_WAITING = 16
_WORKER_ENVIRONMENT = {
    # Each worker has one core.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    # glibc would hand each shard's arrays back to the system, and fault them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    @property
    def gram(self) -> "GramMaker | None":
        """Makes the SVD's products; None leaves them to this process's threads."""

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        """The results in order, with only a few items and results in memory at a time."""


class LocalWorkers:
    gram = None

    def __init__(self, count: int) -> None:
        self.count = count

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        items = iter(items)
        first = list(islice(items, self.count))
        if len(first) < 2:  # One worker, or one shard: a process would only cost time.
            yield from map(function, chain(first, items))
            return
        idle: SimpleQueue[Child] = SimpleQueue()
        unfinished = Semaphore(2 * len(first))

        def run(item: Any) -> T:
            child = idle.get()
            try:
                return child.call(function, item)
            except ChildDied:
                raise LsaSearchError(
                    "A worker process died, perhaps for want of memory. "
                    "Try fewer, with the option workers."
                ) from None
            finally:
                idle.put(child)
                unfinished.release()

        def submit(item: Any) -> Future[T]:
            unfinished.acquire()
            return threads.submit(run, item)

        with ThreadPoolExecutor(len(first)) as threads, ExitStack() as children:
            for _ in first:
                idle.put(child := Child(_WORKER_ENVIRONMENT))
                children.callback(child.stop)
            yield from in_order(submit, chain(first, items), ahead=_MOST_WAITING * len(first))
