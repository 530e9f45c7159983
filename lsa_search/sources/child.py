"""Calls functions in a child process.

Not multiprocessing: that imports the user's main module again, daemons may not use it, and its
children outlive a parent that is killed.
"""

import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any, BinaryIO, TypeVar

T = TypeVar("T")

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_deadline = 0.0  # in a child: when the running call must end, or 0 for never


class ChildDied(Exception):
    """The child crashed, was killed, or ran out of time."""


class Child:
    """A process that ends when it is stopped, and when its parent ends, however that happens."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **(environment or {})},
            pipesize=1 << 20,  # Answers are megabytes long. Only Linux heeds this.
            start_new_session=True,  # Ctrl-C is the parent's to handle.
        )

    def call(self, function: Callable[..., T], *arguments: Any, seconds: float = 0) -> T:
        """What `function` returns or raises there. After `seconds`, if given, the child dies."""
        requests, answers = self.process.stdin, self.process.stdout
        assert requests and answers
        try:
            pickle.dump(pickle.dumps((function, arguments, seconds)), requests)
            requests.flush()
            failed, answer = pickle.load(answers)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            raise ChildDied from error
        if failed:
            raise answer
        return answer

    def stop(self) -> None:
        with suppress(OSError), self.process:  # Leaving it closes the pipes and waits.
            self.process.kill()

    def disown(self) -> None:
        """Let go of the child in a forked process, which must not hold its pipes open."""
        pipes: Any = self.process.stdin, self.process.stdout
        for pipe in pipes:
            pipe.raw.close()  # This flushes nothing and takes no lock.
        self.process.returncode = 0


def serve() -> None:
    gc.set_threshold(100_000)  # The work makes many objects, and hardly any cycles.
    # On Windows, a library that looks at standard input as it loads, as NumPy does, waits for as
    # long as a thread is reading from it. So the requests move to a descriptor of their own.
    pipe, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # Whatever a library prints stays out of the answers.
    if sys.platform != "win32":  # The parent may ignore or block the time limit's signal.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    while True:
        pickle.dump(_answer(*pickle.loads(requests.get())), answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


def _answer(function: Callable[..., Any], arguments: Any, seconds: float) -> tuple[bool, Any]:
    _set_time_limit(seconds)
    try:
        return False, function(*arguments)
    except Exception as error:
        return True, error
    finally:
        _set_time_limit(0)


@contextmanager
def clock_stopped() -> Iterator[None]:
    """In a child, pause the call's time limit, during a wait that has a limit of its own."""
    left = _set_time_limit(0)
    try:
        yield
    finally:
        _set_time_limit(left)


def _set_time_limit(seconds: float) -> float:
    """End this process in `seconds`, or never if that is 0. Returns the time that was left."""
    global _deadline
    if not (seconds or _deadline):  # This may be the user's process, with a timer of its own.
        return 0.0
    now = time.monotonic()
    left = max(_deadline - now, 0.001) if _deadline else 0.0
    _deadline = now + seconds if seconds else 0.0
    # Neither timer needs the GIL, so they also end a loop in C code.
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:  # This one starts a thread, which takes as long as reading a small file.
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()
    return left


def _listen(pipe: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:  # The pipe has closed.
        os._exit(0)
