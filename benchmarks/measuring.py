"""Times whole processes, and prints a figure beside its peer's and its target."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

HERE = Path(__file__).parent
LSA_SEARCH = Path(sys.executable).with_name("lsa-search")
IMPORT_NUMPY = (sys.executable, "-c", "import numpy")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the resident memory of the process and its children together


def run(*command: object, cwd: Path | None = None) -> Cost:
    ended, samples = threading.Event(), [0]

    def watch(process: psutil.Process) -> None:
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                samples.append(sum(member.memory_info().rss for member in family))

    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        threading.Thread(target=watch, args=(psutil.Process(process.pid),)).start()
        errors = process.communicate()[1]
    seconds = time.perf_counter() - started
    ended.set()
    if process.returncode:
        sys.exit(f"{command} failed:\n{errors.decode()}")
    return Cost(seconds, max(samples) / 1e6)


def in_turns(commands: list[tuple], repeats: int, cwd: Path | None = None) -> list[Cost]:
    """Each command's median cost. They take turns, so that a slow spell touches them all."""
    rounds = [[run(*command, cwd=cwd) for command in commands] for _ in range(repeats)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def seconds_of(function: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function()
        times.append(time.perf_counter() - started)
    return median(times)


def peer(name: str, corpus: Path) -> tuple:
    return sys.executable, HERE / "peers.py", name, corpus


def section(title: str) -> None:
    print(f"\n### {title}\n\n| what | lsa-search | peer | | ratio | target |\n{'|---' * 6}|")


def report(what: str, ours: float, name: str, theirs: float, unit: str, most: float = 0) -> None:
    """One row. The target, if there is one, is that ours is at `most` this many times theirs."""
    ratio = ours / theirs
    verdict = f"{most:.2f}: {'met' if ratio <= most else '**missed**'}" if most else ""
    first, second = (f"{n:,.0f} {unit}" if n >= 100 else f"{n:.3g} {unit}" for n in (ours, theirs))
    print(f"| {what} | {first} | {name} | {second} | {ratio:.2f} | {verdict} |", flush=True)
