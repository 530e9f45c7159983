"""What a build sends over the network, on a Dask cluster of two workers on loopback.

python benchmarks/cluster.py CORPUS.jsonl
"""

import sys
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median

import psutil
from distributed import LocalCluster

from lsa_search import Index
from lsa_search.building.cluster import Cluster


def reading() -> tuple[float, float]:
    """The clock, and the megabytes that have crossed the loopback interface."""
    interfaces = psutil.net_io_counters(pernic=True, nowrap=False)
    return time.perf_counter(), interfaces.get("lo", interfaces.get("lo0")).bytes_sent / 1e6


def main(corpus: Path) -> None:
    starts, steps, real_gram = {}, [], Cluster.gram

    @contextmanager
    def watched_gram(self, blocks):
        def watched(basis):
            before, result, after = reading(), product(basis), reading()
            steps.append((after[0] - before[0], after[1] - before[1]))
            return result

        with real_gram(self, blocks) as product:
            yield watched

    Cluster.gram = watched_gram
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(**options, dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        Index.build(
            corpus, scheduler=address, progress=lambda step, *_: starts.setdefault(step, reading())
        )
    print("| step | seconds | MB sent |\n|---|---|---|")
    for (step, before), (_, after) in pairwise(starts.items()):
        print(f"| {step} | {after[0] - before[0]:.1f} | {after[1] - before[1]:,.0f} |")
    seconds, megabytes = map(median, zip(*steps, strict=True))
    print(f"| One of the {len(steps)} products, median | {seconds:.2f} | {megabytes:,.0f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
