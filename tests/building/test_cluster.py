"""Builds on a real Dask scheduler with two worker processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from oracle import random_texts

from lsa_search import Index
from lsa_search.building import pipeline
from lsa_search.space import fitting

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers' processes."""
    file = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    with ExitStack() as running:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *common, "--scheduler-file", file]
            process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=file, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(file.read_text())["address"], workers


@pytest.mark.parametrize("killed_in", [None, "Reading", "Factoring"])
def test_a_cluster_builds_the_same_index(cluster, write_files, monkeypatch, killed_in):
    from lsa_search.building.cluster import Cluster

    address, workers = cluster
    folder = write_files({f"{n}.txt": text for n, text in enumerate(random_texts(0, 600, 400))})
    local = Index.build(folder, factors=20)
    monkeypatch.setattr(pipeline, "LARGEST_SHARD", 20_000)
    monkeypatch.setattr(fitting, "BLOCK_ENTRIES", 3000)
    tasks, submit = [], Cluster._submit

    def watched(self, function, *arguments):
        tasks.append("Factoring" if arguments else "Reading")
        if tasks[-1] == killed_in and tasks.count(killed_in) == 7:
            workers[0].kill()
        return submit(self, function, *arguments)

    monkeypatch.setattr(Cluster, "_submit", watched)
    remote = Index.build(folder, factors=20, scheduler=address)
    assert min(map(tasks.count, ("Reading", "Factoring"))) > 7
    assert (workers[0].poll() is not None) == bool(killed_in)
    for query in ("w1", "w5 w70", "w3_nn w9"):
        expected, found = (index.search(query).ranking() for index in (local, remote))
        assert list(found) == list(expected)
        assert found == pytest.approx(expected, abs=1e-4)


def test_an_unreachable_scheduler(cli, write_files):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # Ours, and not listening.
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        done = cli("build", write_files({"a.txt": "otter"}), "--scheduler", address, code=1)
    assert f"No Dask scheduler answers at {address}" in done.stderr
    assert not (cli.folder / "indexes" / "docs").exists()
