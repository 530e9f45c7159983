"""The command that writes an index's vectors and matrices."""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Any

import typer

from lsa_search.cli.options import IndexOption, JsonFlag, name_of, opened
from lsa_search.cli.output import counted, heading, print_json, progress_bar, table
from lsa_search.settings import SpaceName


def export(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format",
            metavar="word2vec|npy|mtx",
            help="Write only this format. Repeat it for several.",
            show_default="all",
        ),
    ] = None,
    space: Annotated[
        SpaceName | None, typer.Option(help="Write only this space.", show_default="both")
    ] = None,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write term and document vectors, and the term-document matrices, for other programs.

    Example: lsa-search export vectors --format word2vec
    """
    from lsa_search import export as exporting

    chosen: Any = formats or exporting.FORMATS
    with opened(index_name) as index, progress_bar() as progress:
        progress("Exporting", 0, 0)
        report = exporting.export(index, folder, formats=chosen, space=space)
    if as_json:
        return print_json({"index": name_of(index), **report.to_dict()})
    heading(f"Wrote {counted(len(report.files), 'file')} from {name_of(index)} to {folder}")
    return table(("file", "holds", "rows", "columns"), map(astuple, report.files))
