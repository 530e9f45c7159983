"""Highlighted text, and tables of it as HTML for notebooks."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple


class Marked(NamedTuple):
    """A cell of a table whose text has highlights."""

    text: str
    highlights: list[tuple[int, int]]


def split_at_highlights(text: str, highlights: list[tuple[int, int]]) -> list[tuple[str, bool]]:
    """The pieces of a text, each with whether it is highlighted."""
    edges = [0, *(edge for span in highlights for edge in span), len(text)]
    return [(text[start:end], n % 2 == 1) for n, (start, end) in enumerate(pairwise(edges))]


def html_table(caption: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table in which everything is escaped. A float gets four decimals."""
    head = "".join(f"<th>{escape(column)}</th>" for column in columns)
    cells = ("".join(f'<td style="text-align:left">{_html(c)}</td>' for c in row) for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f"<table><caption>{escape(caption)}</caption><tr>{head}</tr>{body}</table>"


def _html(cell: object) -> str:
    if not isinstance(cell, Marked):
        return f"{cell:.4f}" if isinstance(cell, float) else escape(str(cell))
    pieces = split_at_highlights(*cell)
    return "".join(f"<mark>{escape(t)}</mark>" if marked else escape(t) for t, marked in pieces)
