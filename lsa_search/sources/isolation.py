"""Runs readers in a child process, where a crash, a hang or a huge allocation costs one part."""

import atexit
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from lsa_search.schema import Document
from lsa_search.sources import limits
from lsa_search.sources.child import Child, ChildDied, clock_stopped
from lsa_search.sources.parts import Fault, Part, ReadOptions, failure, read_part

T = TypeVar("T")


class ReaderProcess:
    """One child, started on first use and again after each failure."""

    def __init__(self) -> None:
        self.child: Child | None = None
        self._lock = threading.Lock()

    def read(self, part: Part, options: ReadOptions) -> list[Document | Fault]:
        seconds, started = time_limit(part), time.monotonic()
        # The OCR of an attachment's pages may take longer than its mail is allowed.
        with suppress(ChildDied), clock_stopped() if options.ocr else nullcontext():
            return self.call(read_part, part, options, seconds=seconds)
        if time.monotonic() - started >= seconds:
            return [failure(part, f"takes over {seconds:.0f} seconds to read", transient=True)]
        return [failure(part, "crashed its parser or ran it out of memory", transient=True)]

    def call(self, function: Callable[..., T], *arguments: Any, seconds: float) -> T:
        with self._lock:
            try:
                return self._running().call(function, *arguments, seconds=seconds)
            except BaseException:  # After Ctrl-C, the answer would reach the next request.
                self.stop()
                raise

    def stop(self) -> None:
        child, self.child = self.child, None
        if child:
            child.stop()

    def disown(self) -> None:
        """In a forked process, forget the child and the lock, which belong to the parent."""
        if self.child:
            self.child.disown()
        self.child, self._lock = None, threading.Lock()

    def _running(self) -> Child:
        if self.child is None or self.child.process.poll() is not None:
            self.stop()
            self.child = Child()
            self.child.call(_limit_resources, limits.PARSER_MEMORY_BYTES)
        return self.child


def _limit_resources(memory_bytes: int) -> None:
    # Some parsers import NumPy if they can, though they do not need it.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    # Windows has no such limits, macOS refuses some, and a lower one may be in force.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))


def time_limit(part: Part) -> float:
    size = limits.RECORD_BYTES
    if part.whole and part.data is not None:
        size = len(part.data)
    elif part.whole:
        with suppress(OSError):  # The reader will say what is wrong with the file.
            size = Path(part.path).stat().st_size
    seconds = limits.PARSER_SECONDS + limits.PARSER_SECONDS_PER_MB * size / limits.MB
    return min(seconds, limits.PARSER_MAX_SECONDS)


reader_process = ReaderProcess()
atexit.register(reader_process.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=reader_process.disown)
