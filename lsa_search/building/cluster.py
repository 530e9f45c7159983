"""Workers on a Dask cluster. They run the same functions as local ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from lsa_search.errors import LsaSearchError
from lsa_search.parallel import in_order
from lsa_search.space.products import Gram, entries_of, gram_product, partition

T = TypeVar("T")

CONNECT_SECONDS = 5
WORKER_SECONDS = 30


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    try:
        from dask import config
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError as error:
        raise LsaSearchError(f'A scheduler needs Dask ({error}): pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LsaSearchError(
            f"No Dask scheduler answers at {address}: {error}. Start one with: dask scheduler"
        ) from None
    # Blocks of the matrix travel inside tasks on purpose; see `Cluster.gram`.
    with client, config.set({"distributed.admin.large-graph-warning-threshold": "1 GB"}):
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise LsaSearchError(
                f"The Dask scheduler has no workers. Start one with: dask worker {address}"
            ) from None
        try:
            yield Cluster(client)
        except (KilledWorker, FutureCancelledError, ImportError) as error:
            raise LsaSearchError(
                f"The Dask cluster at {address} could not finish the build: {error} "
                "Every worker needs this release of lsa-search, and memory for a shard."
            ) from None


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self.count = max(sum(client.nthreads().values()), 1)

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._client.submit(function, *arguments, pure=False)

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        return in_order(lambda item: self._submit(_Call(function, item)), items, 2 * self.count)

    @contextmanager
    def gram(self, blocks: Sequence[csr_array]) -> Iterator[Gram]:
        """Send each block once. It stays on its worker, and only the thin bases travel."""
        # Tasks, not scattered data: the scheduler can send a task again when its worker dies.
        placed = [self._submit(_Call(_identity, block)) for block in blocks]
        shares, entries = partition(placed, self.count), entries_of(blocks)

        def product(basis: np.ndarray) -> np.ndarray:
            parts = [self._submit(gram_product, share, basis, entries) for share in shares]
            return reduce(np.add, self._client.gather(parts)).copy()

        yield product


class _Call:
    """A function with its argument, hidden from Dask's search of lists and tuples for tasks."""

    def __init__(self, function: Callable[[Any], Any], item: Any) -> None:
        self._function, self._item = function, item

    def __call__(self) -> Any:
        return self._function(self._item)


def _identity(block: csr_array) -> csr_array:
    return block
