"""Says beforehand that an experiment will be long."""

import logging
from collections.abc import Iterable
from pathlib import Path

from lsa_search.sources.formats import split_extensions
from lsa_search.sources.listing import list_files

PATIENCE = 45  # seconds; short of a minute, because the estimates are rough
BUILD_SECONDS = 0.5  # for a megabyte of text, with the built-in tagger
FLAIR_SECONDS = 200
_COMPRESSED = 4


def megabytes(files: Iterable[str]) -> float:
    """About how much text these files hold. Whatever reads a missing one will say so."""
    found = filter(Path.is_file, map(Path, files))
    sizes = (f.stat().st_size * (_COMPRESSED if split_extensions(f.name)[1] else 1) for f in found)
    return sum(sizes) / 1e6


def source_megabytes(source: str) -> float:
    return megabytes(file.path for file in list_files([source]).files)


def tagging_seconds(size: float, tagger: str) -> float:
    """The time to read, tag and factor `size` megabytes."""
    return size * (FLAIR_SECONDS if tagger == "flair" else BUILD_SECONDS)


def forewarn(seconds: float, advice: str) -> None:
    """Unless the caller has set up logging, the warning goes to standard error."""
    if seconds > PATIENCE:
        logging.getLogger("lsa_search.benchmark").warning(
            "This may take over a minute (roughly %d min). %s", seconds // 60 + 1, advice
        )
