"""Renders documents, terms and comparisons."""

import shutil
import textwrap
from itertools import zip_longest
from pathlib import Path

from lsa_search.cli.output import Cell, heading, in_colour, on_terminal, safe, styled, table
from lsa_search.results import Comparison, Hit, Results
from lsa_search.text.markup import split_at_highlights

_INDENT = " " * 11
_COPIES_SHOWN = 3


def print_hits(hits: Results[Hit], *, explain: bool = False) -> None:
    if not on_terminal():
        rows = (
            [hit.cosine, hit.id, _place(hit), hit.title, hit.snippet, _remarks(hit, explain)]
            for hit in hits
        )
        table((), rows, header=False)  # type: ignore[arg-type]
        return
    width = max(min(shutil.get_terminal_size().columns, 110) - len(_INDENT), 20)
    for number, hit in enumerate(hits, 1):
        title = textwrap.shorten(hit.title, width, placeholder="…") or hit.id
        cosine = styled(f"{hit.cosine:.3f}", fg="cyan")
        print(f"\n{number:>3} {cosine}  {styled(title, bold=True)}")
        of_record = hit.path and hit.title and not Path(hit.path).as_posix().endswith(hit.id)
        print(_INDENT + _link(hit) + (styled(f"  id {hit.id}", dim=True) if of_record else ""))
        for line in _snippet_lines(hit, width):
            print(_INDENT + line)
        for line in textwrap.wrap(_remarks(hit, explain), width):
            print(_INDENT + styled(line, fg="magenta"))


def _place(hit: Hit) -> str:
    """Where to look: the file, relative to here if it lies below, with its page or line."""
    if hit.path is None:
        return hit.id
    path = Path(hit.path)
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return f"{shown}, page {hit.page}" if hit.page else f"{shown}{f':{hit.line}' * bool(hit.line)}"


def _link(hit: Hit) -> str:
    place = styled(_place(hit), fg="green")
    if hit.path is None or not in_colour():
        return place
    address = Path(hit.path).as_uri() + f"#page={hit.page}" * bool(hit.page)
    return f"\x1b]8;;{address}\x1b\\{place}\x1b]8;;\x1b\\"


def _snippet_lines(hit: Hit, width: int) -> list[str]:
    """Wrapped before it is styled, so that escape codes take no room."""
    text, lines, start = safe(hit.snippet), [], 0
    for line in textwrap.wrap(text, width):
        start = text.index(line, start)
        spans = [(max(begin - start, 0), end - start) for begin, end in hit.highlights]
        pieces = split_at_highlights(line, [span for span in spans if span[1] > 0])
        lines.append("".join(_marked(piece) if mark and piece else piece for piece, mark in pieces))
        start += len(line)
    return lines


def _marked(text: str) -> str:
    return styled(text, fg="yellow", bold=True) if in_colour() else f"*{text}*"


def _remarks(hit: Hit, explain: bool) -> str:
    remarks = ["related: has no word of the query"] * hit.related
    if copies := hit.copies:
        names = ", ".join(str(copy["id"]) for copy in copies[:_COPIES_SHOWN])
        more = len(copies) - _COPIES_SHOWN
        remarks.append(f"also: {names}{f' and {more:,} more' * (more > 0)}")
    if explain:
        remarks.append(" + ".join(f"{word} {share:.3f}" for word, share in hit.explain().items()))
    return "; ".join(remarks)


def print_comparison(comparison: Comparison) -> None:
    for kind in ("documents", "terms"):
        sides = [getattr(side, kind) for side in comparison]
        cells = [[(_name(item), item.cosine) for item in results] for results in sides]
        rows: list[tuple[Cell, ...]] = [
            (*left, *right) for left, right in zip_longest(*cells, fillvalue=("", None))
        ]
        for figure in ("range", "average"):
            left, right = (getattr(results.spread, figure) for results in sides)
            rows.append((f"({figure})", left, f"({figure})", right))
        print()
        heading(kind.capitalize())
        table([n for side in sides for n in (f"{side.space}: {side.query}", "cosine")], rows)


def _name(item: Hit) -> str:
    return (item.title or item.id)[:60] if isinstance(item, Hit) else item.term
