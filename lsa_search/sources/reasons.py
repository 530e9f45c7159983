"""Why a file cannot be read: the errors that readers raise, and the wording of any other."""

import errno

from lsa_search.errors import SourceError
from lsa_search.sources.cleaning import one_line

NOT_REGULAR = "is not a regular file"


class Unreadable(SourceError):
    """Why a file or a record is skipped, worded to follow its name: "is empty"."""


class ChangedWhileRead(Unreadable):
    """Another program wrote to the file."""


def is_transient(error: Exception) -> bool:
    """Whether the same bytes may be readable another time."""
    if isinstance(error, OSError):
        # On damage, decompressors raise it without a number, and archives seek before their start.
        return error.errno not in (None, errno.EINVAL)
    return isinstance(error, MemoryError | ChangedWhileRead)


def describe(error: Exception) -> str:
    """The reason to give for an error that came up in reading a file."""
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror.lower()}"
    if isinstance(error, MemoryError):
        return "needs too much memory to read"
    if isinstance(error, RecursionError):
        return "is nested too deeply"
    return f"is damaged: {one_line(str(error))[:200] or type(error).__name__}"
