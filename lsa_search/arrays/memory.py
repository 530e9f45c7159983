"""Gives the memory of freed arrays back to the system."""

import ctypes
import sys


def release_memory() -> None:
    """glibc keeps what threads have freed, so the peaks of a build's steps would add up."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
