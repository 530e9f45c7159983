"""Chooses where a build runs."""

from contextlib import AbstractContextManager, nullcontext

from lsa_search.building.workers import LocalWorkers, Workers
from lsa_search.errors import check_range
from lsa_search.parallel import cores


def start_workers(count: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    """`count` local workers, by default one for each core, or else the cluster of a `scheduler`."""
    check_range(1, workers=count)
    if scheduler is None:
        return nullcontext(LocalWorkers(min(count or cores(), 4 * cores())))
    from lsa_search.building.cluster import connect

    return connect(scheduler)
