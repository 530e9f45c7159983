"""Adds to the library's messages the flags and commands that only the command line has."""

import re

from lsa_search.errors import DamagedIndexError, MissingIndexError

_OPTION = re.compile(
    r"\bthe option (?P<name>\w+_\w+|baseline|exclude|factors|include|index|minimum|model|ocr|qrels"
    r"|queries|replace|sample|scheduler|tagger|tags|weighting|workers)\b"
)
_COMMANDS = {
    MissingIndexError: "lsa-search build FOLDER",
    DamagedIndexError: "lsa-search build SOURCE --replace",
}


def with_flags(message: str) -> str:
    """The message with --text-field in place of "the option text_field", and so on."""
    return _OPTION.sub(lambda found: "--" + found["name"].replace("_", "-"), message)


def error_message(error: Exception) -> str:
    """What to print for an error that ends a command."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory."
    message = with_flags(str(error))
    command = _COMMANDS.get(type(error))  # type: ignore[arg-type]
    return f"{message.removesuffix('.')} with: {command}" if command else message
