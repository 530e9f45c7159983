"""Options and arguments that several commands share."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from lsa_search.cli.messages import with_flags
from lsa_search.cli.output import note, safe
from lsa_search.errors import LsaSearchError, OptionError
from lsa_search.index import Index
from lsa_search.search.query.phrases import has_as_typed
from lsa_search.settings import SpaceChoice
from lsa_search.sources.formats import FORMATS, split_extensions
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
CsvFlag = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
SpaceOption = Annotated[SpaceChoice, typer.Option(help="auto is tagged if a word has a tag.")]
TopOption = Annotated[int, typer.Option(min=1, help="How many results to list.")]
ModelOption = Annotated[
    str | None, typer.Option(metavar="NAME_OR_PATH", help="The flair tagger's model.")
]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, help="Worker processes.", show_default="one per core")
]


@contextmanager
def opened(name: str | None) -> Iterator[Index]:
    """The index that `--index` means. After an unexpected error, it is checked for damage."""
    index = Index.open(find_index(name))
    if index.reader.stored.migrated:
        _report_migration(index)
    try:
        yield index
    except (LsaSearchError, OSError, typer.Exit):
        raise
    except Exception:
        index.verify()
        raise


def _report_migration(index: Index) -> None:
    from lsa_search.reader.info import migration_notes

    where = "" if index.reader.stored.files else " in memory, as its folder cannot be written"
    remarks = [f"Converted {index.folder} to this release's format{where}."]
    if more := migration_notes(index.reader):
        remarks += [*more, "Run: lsa-search update"]
    note(safe(with_flags(" ".join(remarks))))


def name_of(index: Index) -> str:
    return index.folder.name if index.folder else "memory"


def check_one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise OptionError("Choose either --json or --csv.")


def query_of(words: list[str], index: Index | None = None) -> str:
    """The arguments as one query.

    One that looks like an option is refused as a mistyped option, unless the call has a bare `--`
    or the `index`'s documents contain that text.
    """
    if "--" not in sys.argv:
        for word in filter(_looks_like_an_option, words):
            if index is None or not has_as_typed(word.partition("=")[0], index.reader):
                raise OptionError(
                    f"There is no option {word}. To exclude a word, write: {word[1:]}"
                )
    return " ".join(words)


def _looks_like_an_option(word: str) -> bool:
    return word.startswith("--") and word[2:3].isalpha() and " " not in word


def names_a_file(argument: str) -> bool:
    """Whether an argument is a file, or looks like the name of one that is missing."""
    if os.path.isfile(argument):  # noqa: PTH113 (Path raises if the text is too long for a name)
        return True
    extension, _ = split_extensions(argument)
    return " " not in argument and "." in argument and extension != "" and extension in FORMATS
