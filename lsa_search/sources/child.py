"""The program that `isolation` starts: parts come in on one pipe, findings leave on the other."""

import faulthandler
import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

from lsa_search.sources.parts import Part, ReadOptions, read_part


def serve(memory_bytes: int) -> None:
    _limit_memory(memory_bytes)
    sys.modules["numpy"] = None  # type: ignore[assignment]  # Parsers load it only if they can.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a parser prints stays out of the answers.
    requests: SimpleQueue[tuple[Part, ReadOptions, float]] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        part, options, seconds = requests.get()
        # This timer needs no GIL, so it also ends a loop in C code.
        faulthandler.dump_traceback_later(seconds, exit=True)
        findings = read_part(part, options)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(findings, answers)
        answers.flush()


def _listen(requests: SimpleQueue[tuple[Part, ReadOptions, float]]) -> None:
    """The pipe closes when the parent ends, however it ends, and the child goes too."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _limit_memory(memory_bytes: int) -> None:
    # Windows has no such limits, macOS refuses some, and a lower one may be in force.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
