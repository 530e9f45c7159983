"""Kernels: functions that are written once, on NumPy arrays, and run with Numba or without.

Importing Numba and loading compiled code takes half a second, which a single search must not pay.
So a kernel runs as plain Python until that has cost about as much, and compiled from then on.
"""

import math
import re
import threading
import time
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")

PATIENCE = 0.6  # seconds in an uncompiled kernel, after which compiling pays; or inf for never
NOTICE_AFTER = 5.0  # seconds of compiling

_unregistered: list[tuple[Callable[..., Any], Callable[..., Any] | None]] = []
_instructions: list[Callable[..., Any]] = []
_compiling = threading.Lock()
_IS_COMPILED = re.compile(rb"arrays\.compiling|from numba")  # in the source of a module


def kernel(function: F) -> F:
    """Mark a function as one that compiled code may call. It stays a plain function."""
    _unregistered.append((function, None))
    return function


def compiled_as(loops: Callable[..., Any]) -> Callable[[F], F]:
    """Mark a NumPy operation that Numba lacks, or does slowly, and give the loops to use for it.

    Numba does not check the bounds in those, so that it can vectorise them. They check their own.
    """

    def mark(function: F) -> F:
        _unregistered.append((function, loops))
        return function

    return mark


def instruction(function: F) -> F:
    """Mark a function that compiled code replaces with the one of its name in instructions.py."""
    _instructions.append(function)
    return function


class Compilable(Generic[P, T]):
    """A kernel for Python to call. It compiles itself once it has been used enough."""

    def __init__(self, function: Callable[P, T]) -> None:
        self.plain = kernel(function)
        self.compiled: Callable[P, T] | None = None
        self._seconds = 0.0

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> T:
        if self.compiled and math.isfinite(PATIENCE):
            return self.compiled(*arguments, **keywords)
        if self._seconds > PATIENCE:
            return self.compile(*arguments, **keywords)
        started = time.thread_time()
        result = self.plain(*arguments, **keywords)
        self._seconds += time.thread_time() - started
        return result

    def compile(self, *arguments: P.args, **keywords: P.kwargs) -> T:
        """Run compiled from this call on. Other threads go on uncompiled until it is ready."""
        if not _compiling.acquire(blocking=False):
            return self.plain(*arguments, **keywords)
        notice = threading.Timer(NOTICE_AFTER, _explain_wait)
        try:
            notice.start()
            compiled = self.compiled or _jit(self.plain)
            try:
                result = compiled(*arguments, **keywords)
            except (OSError, EOFError):  # The cache cannot be read or written.
                compiled = _jit(self.plain, cached=False)
                result = compiled(*arguments, **keywords)
            self.compiled = compiled
            return result
        finally:
            notice.cancel()
            _compiling.release()


@cache  # It is said once.
def _explain_wait() -> None:
    import logging

    logging.getLogger("lsa_search").warning(
        "lsa-search is compiling its kernels. That takes up to a minute, once after installing."
    )


def _jit(function: Callable[P, T], cached: bool = True) -> Callable[P, T]:
    from numba import njit
    from numba.extending import overload

    from lsa_search.arrays import instructions

    while _instructions:
        plain = _instructions.pop()
        compiled_as(_calling(getattr(instructions, plain.__name__)))(plain)
    while _unregistered:
        plain, loops = _unregistered.pop()
        options: Any = {"error_model": "numpy", "boundscheck": not loops}
        # Sums may be reordered, but NaN, which a damaged index may hold, must stay NaN.
        options["fastmath"] = {"reassoc", "contract", "nsz"} if loops else False
        overload(plain, options, strict=False)(_always(loops or plain))
    options = {"nogil": True, "boundscheck": True, "error_model": "numpy"}
    try:
        return njit(cache=cached, **options)(_stamped(function))
    except RuntimeError:  # No folder can hold the cache.
        return njit(**options)(function)


def _calling(intrinsic: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: intrinsic(*arguments)


def _stamped(function: Any) -> Any:
    """A copy whose name, and so its cache file, changes with the source of any kernel.

    Numba itself notices changes only in the file of the function that Python calls.
    """
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.parent.rglob("*.py")))
    stamp = zlib.crc32(b"".join(source for source in sources if _IS_COMPILED.search(source)))
    copy = FunctionType(function.__code__, function.__globals__, function.__name__)
    copy.__qualname__ = f"{function.__name__}_{stamp:08x}"
    return copy


def _always(implementation: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *types, **named_types: implementation
