"""Writes to the terminal or to a pipe. Users' text goes through `safe`, so it stays text."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

Cell = str | int | float | None


def safe(text: str) -> str:
    """One line with no control codes."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def on_terminal() -> bool:
    return sys.stdout.isatty()


def in_colour() -> bool:
    return on_terminal() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, **style: Any) -> str:
    return typer.style(safe(text), **style) if in_colour() else safe(text)


def note(text: str) -> None:
    sys.stdout.flush()
    print("\n".join(map(safe, text.split("\n"))), file=sys.stderr)


def heading(text: str) -> None:
    """A line above the results. It stays out of a pipe, which gets only the results."""
    if on_terminal():
        print(styled(text, bold=True))
    else:
        note(safe(text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def print_json(report: Any) -> None:
    print(json.dumps(report, indent=2 if on_terminal() else None))


def table(columns: Sequence[str], rows: Iterable[Sequence[Cell]], *, header: bool = True) -> None:
    """Aligned on a terminal. In a pipe it is separated by tabs, with or without a `header`."""
    rows = list(rows)
    if not on_terminal():
        for row in [columns] * header + rows:
            print("\t".join(map(_written, row)))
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
        grid.add_row(*(Text(f"{c:,}" if isinstance(c, int) else _written(c)) for c in row))
    Console(color_system="auto" if in_colour() else None).print(grid)


def _written(cell: Cell) -> str:
    return f"{cell:.4f}" if isinstance(cell, float) else safe("" if cell is None else str(cell))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float], None]]:
    """A callback (step, done, total) that draws on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda step, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Listing files", total=None)

        def show(step: str, done: float, total: float) -> None:
            bar.tasks[0].total = total or None  # `update` cannot return to an unknown total.
            bar.update(task, description=safe(step), completed=done)
            bar.tasks[0].finished_time = None

        yield show
