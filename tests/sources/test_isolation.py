import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pdf_writer import write_pdf
from sample_files import read_all, reasons, write

from lsa_search.sources import limits
from lsa_search.sources.batches import read_path
from lsa_search.sources.child import Child, clock_stopped
from lsa_search.sources.isolation import reader_process

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a cap on memory")

# HTML parsers take quadratic time on nested blocks: this would need minutes.
ENDLESS_PAGE = "<div>" * 600_000


@pytest.fixture
def good(tmp_path):
    """A readable PDF, with the child already started."""
    write_pdf(tmp_path / "z.pdf", ["Fine"])
    read_path(tmp_path / "z.pdf")
    yield tmp_path / "z.pdf"
    reader_process.stop()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_one_child_serves_all_files_and_threads(tmp_path, good):
    child = reader_process.child
    paths = [write(tmp_path / f"{number}.html", f"<p>{number}") for number in range(20)]
    with ThreadPoolExecutor(4) as pool:
        texts = [document.text for (document,) in pool.map(read_path, paths)]
    assert texts == [str(number) for number in range(20)]
    assert reader_process.child is child


def test_no_thread_of_a_child_waits_on_its_standard_input():
    child = Child()
    try:
        assert child.call(os.read, 0, 1, seconds=20) == b""
    finally:
        child.stop()


def test_a_hang_costs_one_file(tmp_path, good, monkeypatch):
    write(tmp_path / "a.html", ENDLESS_PAGE)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "PARSER_MAX_SECONDS", 0.6)
        assert reasons(read_all(tmp_path / "a.html")) == ["takes over 1 seconds to read"]
    assert read_path(good)[0].text == "Fine"


def test_a_crash_costs_one_file(tmp_path, good):
    write(tmp_path / "a.html", ENDLESS_PAGE)
    threading.Timer(0.3, os.kill, (reader_process.child.process.pid, signal.SIGSEGV)).start()
    reading = read_all(tmp_path)
    assert reasons(reading) == ["crashed its parser or ran it out of memory"]
    assert [document.id for document in reading.documents] == ["z.pdf"]


@linux_only
def test_running_out_of_memory_costs_one_file(tmp_path, good, monkeypatch):
    reader_process.stop()
    monkeypatch.setattr(limits, "PARSER_MEMORY_BYTES", 300 * limits.MB)
    write(tmp_path / "a.html", "<p>a</p>" * 2_000_000)
    reading = read_all(tmp_path)
    assert [Path(skipped.path).name for skipped in reading.skipped] == ["a.html"]
    assert [document.id for document in reading.documents] == ["z.pdf"]


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_daemonic_workers_get_a_child_of_their_own(good, method):
    child = reader_process.child
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(read_path, (good,)) == read_path(good)
    assert reader_process.child is child


@linux_only
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_child_ends_quietly_with_its_parent(tmp_path, good, ending):
    program = """
import sys
from lsa_search.sources.batches import read_path
from lsa_search.sources.isolation import reader_process
read_path(sys.argv[1])
try:
    print(reader_process.child.process.pid, flush=True)
    read_path(sys.argv[2])
except KeyboardInterrupt:
    pass
"""
    command = [sys.executable, "-c", program, good, write(tmp_path / "a.html", ENDLESS_PAGE)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        assert "numpy" not in Path(f"/proc/{pid}/maps").read_text()
        time.sleep(0.3)
        parent.send_signal(ending)
        assert parent.communicate(timeout=10) == (b"", b"")
    deadline = time.monotonic() + 5
    while is_running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such timer")
def test_stopping_the_clock_leaves_the_users_own_timer_alone():
    signal.setitimer(signal.ITIMER_REAL, 1000)
    try:
        with clock_stopped():
            assert signal.getitimer(signal.ITIMER_REAL)[0] > 0
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
