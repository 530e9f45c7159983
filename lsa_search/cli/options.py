"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from lsa_search.cli.advice import with_flags
from lsa_search.cli.output import note, safe
from lsa_search.errors import LsaSearchError
from lsa_search.index import Index
from lsa_search.store.names import find_index

IndexOption = Annotated[
    str | None,
    typer.Option(
        "--index",
        envvar="LSA_SEARCH_INDEX",
        metavar="NAME",
        help="An index in ./indexes, or a path with a slash.",
        show_default="the most recently built",
    ),
]
NewIndexOption = Annotated[
    str | None,
    typer.Option(
        "--index",
        envvar="LSA_SEARCH_INDEX",
        metavar="NAME",
        help="A name in ./indexes, or a path with a slash.",
        show_default="the source's name",
    ),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
TopOption = Annotated[int, typer.Option(min=1, help="How many results to list.")]
ModelOption = Annotated[
    str | None, typer.Option(metavar="NAME_OR_PATH", help="The flair tagger's model.")
]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, help="Worker processes.", show_default="one per core")
]


@contextmanager
def opened(name: str | None) -> Iterator[Index]:
    """The index that `--index` means. If using it crashes, damage is ruled out first."""
    index = Index.open(find_index(name))
    if index.reader.stored.migrated:
        _tell_of_migration(index)
    try:
        yield index
    except (LsaSearchError, OSError, typer.Exit):
        raise
    except Exception:
        index.verify()
        raise


def _tell_of_migration(index: Index) -> None:
    from lsa_search.reader.info import migration_notes

    where = "" if index.reader.stored.files else " in memory, as its folder cannot be written"
    remarks = [f"Converted {index.folder} to this release's format{where}."]
    if more := migration_notes(index.reader):
        remarks += [*more, "Run: lsa-search update"]
    note(safe(with_flags(" ".join(remarks))))


def name_of(index: Index) -> str:
    return index.folder.name if index.folder else "memory"
