"""Renders documents, terms and comparisons."""

import shutil
import textwrap
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace

from lsa_search.cli.options import name_of
from lsa_search.cli.output import (
    Cell,
    counted,
    heading,
    highlighted,
    in_colour,
    on_terminal,
    safe,
    styled,
    table,
    truncated,
)
from lsa_search.cli.viewer import address_of
from lsa_search.index import Index
from lsa_search.results import Comparison, Hit, Results
from lsa_search.search.display.page import Passage
from lsa_search.search.words.neighbours import Term
from lsa_search.text.markup import split_at_highlights

_INDENT = " " * 11
_OTHERS_SHOWN = 3  # of a hit's copies, and of its thread
_FILE_STATES = {"changed": "its file has changed since it was indexed", "gone": "its file is gone"}


def print_heading(index: Index, results: Results, noun: str, method: str, offset: int = 0) -> None:
    """The line above the results, and the notes on how the query was read."""
    count = counted(results.total, noun)
    if len(results) < results.total:
        span = f"{offset + 1:,} to {offset + len(results):,}" if offset else f"{len(results):,}"
        count = f"{span if results else 'None'} of {count}"
    query = truncated(results.query, 61)
    space = (
        f"tagged space{_coarse_remark(index)}" if results.space == "tagged" else "untagged space"
    )
    heading(f"{count} for {query} in {name_of(index)}: {space}, {method}", results.notes)


def _coarse_remark(index: Index) -> str:
    if index.settings.tags != "coarse":
        return ""
    return " (coarse tags: _nn and _nnp are one, as are all verb tags)"


def print_hits(hits: Results[Hit], *, first: int = 1, explain: bool = False) -> None:
    """`first` is the number of the first hit. A pipe gets a line for each passage."""
    if not on_terminal():
        rows = (_piped_row(hit, passage, explain) for hit in hits for passage in hit.passages)
        table((), rows, header=False)
        return
    width = max(min(shutil.get_terminal_size().columns, 110) - len(_INDENT), 20)
    for number, hit in enumerate(hits, first):
        title = _shortened(hit.title, width) or hit.id
        cosine = styled(f"{hit.cosine:.3f}", fg="cyan")
        print(f"\n{number:>3} {cosine}  {styled(title, bold=True)}")
        for line in _body_lines(hit, width, explain):
            print(_INDENT + line)


def passage_rows(hits: Results[Hit]) -> list[SimpleNamespace]:
    """The fields of each hit, once for each of its passages."""
    return [
        SimpleNamespace(**dict(hit) | passage.to_dict()) for hit in hits for passage in hit.passages
    ]


def _piped_row(hit: Hit, passage: Passage, explain: bool) -> list[Cell]:
    remarks = _remarks(hit)
    if hit.thread:
        remarks.append(f"in its thread: {_first_few([other.id for other in hit.thread])}")
    if explain and passage is hit.passages[0]:
        remarks.append(_explanation(hit))
    return [
        *(passage.cosine, hit.id, _place(hit, passage), hit.title, passage.snippet),
        *("; ".join(remarks), hit.date, hit.author, passage.section, hit.more),
    ]


def _body_lines(hit: Hit, width: int, explain: bool) -> list[str]:
    file = Path(hit.path or hit.id).as_posix()
    # Without a title the id stands in its place, and a file's id is the end of its path.
    id_is_shown = not hit.title or file.endswith(hit.id) or f"{file}:{hit.line}".endswith(hit.id)
    facts = _joined_by_dots(hit.date, hit.author, "" if id_is_shown else f"id {hit.id}")
    lines = [styled(line, dim=True) for line in textwrap.wrap(facts, width)]
    for passage in hit.passages:
        section = passage.section if passage.section != hit.title else ""
        shortened = _shortened(section, width // 2)
        lines.append(
            _link(hit, passage) + (styled(f"  § {shortened}", dim=True) if section else "")
        )
        lines += _snippet_lines(passage, width)
    remarks = ([counted(hit.more, "more passage")] if hit.more else []) + _remarks(hit)
    for text in ("; ".join(remarks), _explanation(hit) if explain else ""):
        lines += (styled(line, fg="magenta") for line in textwrap.wrap(text, width))
    return lines + _thread_lines(hit.thread, width)


def _thread_lines(others: list[Hit], width: int) -> list[str]:
    lines = []
    for other in others[:_OTHERS_SHOWN]:
        passage, facts = other.passages[0], _joined_by_dots(other.date, other.author)
        lines.append(f"↳ {styled(facts, dim=True)}  {_link(other, passage)}")
        lines += (f"  {line}" for line in _snippet_lines(passage, width - 2))
    if (more := len(others) - _OTHERS_SHOWN) > 0:
        lines.append(styled(f"↳ {more:,} more in this thread", fg="magenta"))
    return lines


def _shortened(text: str, width: int) -> str:
    """Cut at the end of a word, unless the first word is too long."""
    words = textwrap.shorten(text, width, placeholder="…")
    return truncated(text, width) if words == "…" else words


def _joined_by_dots(*facts: str | None) -> str:
    return " · ".join(filter(None, facts))


def _place(hit: Hit, passage: Passage) -> str:
    """Where to look: the file, relative to here if it lies below, with its page or line."""
    if hit.path is None:
        return hit.id
    path = Path(hit.path)
    place = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    if passage.line:
        place += f":{passage.line}"
    if hit.attachment:
        place += f" › {hit.attachment}"
    return f"{place}, page {passage.page}" if passage.page else place


def _link(hit: Hit, passage: Passage) -> str:
    """The place as a terminal hyperlink (OSC 8)."""
    place = styled(_place(hit, passage), fg="green")
    if hit.path is None or not in_colour():
        return place
    return f"\x1b]8;;{address_of(hit, passage)}\x1b\\{place}\x1b]8;;\x1b\\"


def _snippet_lines(passage: Passage, width: int) -> list[str]:
    """Wrapped before it is styled, so that escape codes take no room."""
    text, lines, start = safe(passage.snippet), [], 0
    for line in textwrap.wrap(text, width):
        start = text.index(line, start)
        spans = [(max(begin - start, 0), end - start) for begin, end in passage.highlights]
        pieces = split_at_highlights(line, [span for span in spans if span[1] > 0])
        lines.append(
            "".join(highlighted(piece) if mark and piece else piece for piece, mark in pieces)
        )
        start += len(line)
    return lines


def _remarks(hit: Hit) -> list[str]:
    remarks = ["related: has no word of the query"] if hit.related else []
    if hit.file_state in _FILE_STATES:
        remarks.append(_FILE_STATES[hit.file_state])
    if hit.copies:
        remarks.append(f"also: {_first_few([str(copy['id']) for copy in hit.copies])}")
    return remarks


def _first_few(names: list[str]) -> str:
    more = len(names) - _OTHERS_SHOWN
    return ", ".join(names[:_OTHERS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _explanation(hit: Hit) -> str:
    return " + ".join(f"{part} {share:.3f}" for part, share in hit.explain().items())


def print_comparison(index: Index, comparison: Comparison) -> None:
    heading(
        f"Tagged beside untagged in {name_of(index)}{_coarse_remark(index)}, by latent cosine",
        dict.fromkeys(remark for side in comparison for remark in side.documents.notes),
    )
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


def _name(item: Hit | Term) -> str:
    return (item.title or item.id)[:60] if isinstance(item, Hit) else item.term
