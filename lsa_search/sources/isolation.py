"""Runs readers in a child process, where a crash, a hang or a huge allocation costs one part."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from lsa_search.sources import limits
from lsa_search.sources.document import Document
from lsa_search.sources.parts import Fault, Part, ReadOptions, failure

# Not multiprocessing: that imports the user's main module again, and daemons may not use it.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from lsa_search.sources.child import serve; serve(int(sys.argv[1]))"
)


class ReaderProcess:
    """One child, started on first use and again after each failure."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def read(self, part: Part, options: ReadOptions) -> list[Document | Fault]:
        seconds = _time_limit(part)
        with self._lock:
            started = time.monotonic()
            try:
                return self._ask((part, options, seconds))
            except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                self.stop()
            except BaseException:  # After Ctrl-C, the answer would reach the next request.
                self.stop()
                raise
        if time.monotonic() - started >= seconds:
            return [failure(part, f"takes over {seconds:.0f} seconds to read")]
        return [failure(part, "crashed its parser or ran it out of memory")]

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:  # Leaving `child` closes its pipes and waits.
                child.kill()

    def disown(self) -> None:
        """In a forked process: the child and the lock's state are the original's."""
        if child := self._child:
            assert child.stdin and child.stdout
            # Closing the raw files flushes nothing and takes no lock.
            child.stdin.raw.close()  # type: ignore[attr-defined]
            child.stdout.raw.close()  # type: ignore[attr-defined]
            child.returncode = 0
        self._child, self._lock = None, threading.Lock()

    def _ask(self, request: tuple[Part, ReadOptions, float]) -> list[Document | Fault]:
        if self._child is None or self._child.poll() is not None:
            self.stop()
            self._child = subprocess.Popen(
                [
                    sys.executable,
                    "-c",
                    _PROGRAM,
                    str(limits.PARSER_MEMORY_BYTES),
                    *map(str, sys.path),
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is the parent's to handle.
            )
        assert self._child.stdin and self._child.stdout
        pickle.dump(request, self._child.stdin)
        self._child.stdin.flush()
        return pickle.load(self._child.stdout)


def _time_limit(part: Part) -> float:
    size = limits.RECORD_BYTES
    if part.whole:
        with suppress(OSError):  # The reader will say what is wrong with the file.
            size = Path(part.path).stat().st_size
    seconds = limits.PARSER_SECONDS + limits.PARSER_SECONDS_PER_MB * size / limits.MB
    return min(seconds, limits.PARSER_MAX_SECONDS)


reader_process = ReaderProcess()
atexit.register(reader_process.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=reader_process.disown)
