"""Writes to the terminal or to a pipe. `safe` removes control codes from users' text."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from lsa_search.progress import Progress, quiet

if TYPE_CHECKING:
    from lsa_search.analysis.report import Report

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

Cell = str | int | float | None
R = TypeVar("R", bound="Report")


def safe(text: str) -> str:
    """One line with no control codes."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def on_terminal() -> bool:
    return sys.stdout.isatty()


def in_colour() -> bool:
    return on_terminal() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, **style: Any) -> str:
    return typer.style(safe(text), **style) if in_colour() else safe(text)


def highlighted(text: str) -> str:
    return styled(text, fg="yellow", bold=True) if in_colour() else f"*{text}*"


def truncated(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def note(text: str) -> None:
    """Print to standard error, after the results so far."""
    sys.stdout.flush()
    print("\n".join(map(safe, text.split("\n"))), file=sys.stderr)


def heading(text: str, notes: Iterable[str] = ()) -> None:
    """A line and any `notes` above the results. A pipe gets only the results."""
    if on_terminal():
        print(styled(text, bold=True))
    else:
        note(safe(text))
    for remark in notes:
        note(remark)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def print_json(report: Any) -> None:
    print(json.dumps(report, indent=2 if on_terminal() else None))


def print_report(report: R, index: str, render: Callable[[R, str], None], as_json: bool) -> None:
    """Print a report as JSON, or else `render` it. `index` is the index's name."""
    if as_json:
        print_json({"index": index, **report.to_dict()})
    else:
        render(report, index)


def print_csv(rows: Iterable[Any], columns: Sequence[str]) -> None:
    """Each row has an attribute for each column."""
    from lsa_search.export.spreadsheet import write_csv

    write_csv(rows, columns, sys.stdout)


def table(columns: Sequence[str], rows: Iterable[Sequence[Cell]], *, header: bool = True) -> None:
    """Aligned on a terminal. In a pipe it is separated by tabs, with or without a `header`."""
    rows = list(rows)
    if not on_terminal():
        for row in [columns, *rows] if header else rows:
            print("\t".join(map(_cell_text, row)))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for place, column in enumerate(columns):
        numbers = any(isinstance(row[place], int | float) for row in rows)
        side: Any = "right" if numbers else "left"
        grid.add_column(Text(safe(column)), justify=side, overflow="fold")
    for row in rows:
        grid.add_row(*(Text(f"{c:,}" if isinstance(c, int) else _cell_text(c)) for c in row))
    Console(color_system="auto" if in_colour() else None).print(grid)


def _cell_text(cell: Cell) -> str:
    return f"{cell:.4f}" if isinstance(cell, float) else safe("" if cell is None else str(cell))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A callback (step, done, total) that draws on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield quiet
        return
    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("{task.description}", markup=False)
    columns = (
        label,
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Listing files", total=None)

        def show(step: str, done: float, total: float) -> None:
            bar.tasks[0].total = total or None  # `update` cannot return to an unknown total.
            bar.update(task, description=safe(step), completed=done)
            bar.tasks[0].finished_time = None

        yield show
