import json
import math
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import settings

from lsa_search import Index
from lsa_search.arrays import compiling
from lsa_search.demo import LIBRARY

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def uncompiled(monkeypatch):
    """Kernels compile only in the tests that ask for it, so that no other test waits for that."""
    monkeypatch.setattr(compiling, "PATIENCE", math.inf)


@pytest.fixture(params=["plain", "compiled"])
def kernels(request, monkeypatch, uncompiled):
    """Runs a test with the kernels as plain Python, and again compiled."""
    if request.param == "compiled":
        monkeypatch.setattr(compiling, "PATIENCE", -1)


class Cli:
    """Runs the real command, as a new process in an empty folder."""

    command = (sys.executable, "-m", "lsa_search")

    def __init__(self, folder):
        self.folder = folder
        self.environment = {k: v for k, v in os.environ.items() if k != "LSA_SEARCH_INDEX"}

    def __call__(self, *arguments, code=0, stdin="", env=None):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture
def write_files(tmp_path):
    """write_files({"a.txt": "text"}) returns the folder, which is tmp_path/docs by default."""

    def write(files, folder="docs"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / folder

    return write


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo library's index, stored in `demo.folder`. Tests must not change it."""
    return Index.build(LIBRARY, tmp_path_factory.mktemp("stored") / "demo")


@pytest.fixture
def files_read(monkeypatch):
    """The names of the files that are read from now on, by builds that need no worker process."""
    from lsa_search.building import shards

    names, read = [], shards.read_batch
    monkeypatch.setattr(
        shards, "read_batch", lambda batch: names.extend(p.name for p in batch.parts) or read(batch)
    )
    return names
