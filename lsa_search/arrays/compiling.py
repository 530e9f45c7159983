"""Kernels: functions that are written once, on NumPy arrays, and run with Numba or without.

Importing Numba and loading compiled code takes half a second, which a single search must not pay.
So a kernel runs as plain Python until that has cost about as much, and compiled from then on.
"""

import math
import threading
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")

PATIENCE = 0.6  # seconds in an uncompiled kernel, after which compiling pays; or inf for never

_unregistered: list[tuple[Callable[..., Any], Callable[..., Any] | None]] = []
_compiling = threading.Lock()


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
        try:
            compiled = self.compiled or _jit(self.plain)
            try:
                result = compiled(*arguments, **keywords)
            except (OSError, EOFError):  # The cache cannot be read or written.
                compiled = _jit(self.plain, cache=False)
                result = compiled(*arguments, **keywords)
            self.compiled = compiled
            return result
        finally:
            _compiling.release()


def _jit(function: Callable[P, T], cache: bool = True) -> Callable[P, T]:
    from numba import njit
    from numba.extending import overload

    while _unregistered:
        plain, loops = _unregistered.pop()
        options: Any = {"error_model": "numpy", "boundscheck": not loops}
        # Sums may be reordered, but NaN, which a damaged index may hold, must stay NaN.
        options["fastmath"] = {"reassoc", "contract", "nsz"} if loops else False
        overload(plain, options, strict=False)(_always(loops or plain))
    options = {"nogil": True, "boundscheck": True, "error_model": "numpy"}
    try:
        return njit(cache=cache, **options)(_stamped(function))
    except RuntimeError:  # No folder can hold the cache.
        return njit(**options)(function)


def _stamped(function: Any) -> Any:
    """A copy whose name, and so its cache file, changes with the source of any kernel.

    Numba itself notices changes only in the file of the function that Python calls.
    """
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.parent.rglob("*.py")))
    stamp = zlib.crc32(b"".join(source for source in sources if __name__.encode() in source))
    copy = FunctionType(function.__code__, function.__globals__, function.__name__)
    copy.__qualname__ = f"{function.__name__}_{stamp:08x}"
    return copy


def _always(implementation: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *types, **named_types: implementation
