"""A linguist's commands: senses, concordance and collocations."""

import shutil
import textwrap
from collections.abc import Iterable
from itertools import groupby
from typing import Annotated

import typer

from lsa_search import analysis
from lsa_search.analysis.collocates import MAX_WINDOW, WINDOW, Collocation
from lsa_search.analysis.concordances import LINES, MAX_REACH, REACH, Line, Sorting
from lsa_search.analysis.word_senses import Context
from lsa_search.cli.messages import with_flags
from lsa_search.cli.options import (
    CsvFlag,
    IndexOption,
    JsonFlag,
    check_one_format,
    name_of,
    opened,
    query_of,
)
from lsa_search.cli.output import (
    Cell,
    counted,
    heading,
    highlighted,
    note,
    on_terminal,
    print_csv,
    print_report,
    safe,
    styled,
    table,
    truncated,
)

PatternArgument = Annotated[
    list[str],
    typer.Argument(metavar="QUERY...", help="Words in a row, such as '*_adj china_nn'; filters."),
]

_PLACE_COLUMNS = 28
_CLASS_NAMES = {
    "noun": "nouns",
    "propn": "proper nouns",
    "verb": "verbs",
    "adj": "adjectives",
    "adv": "adverbs",
    "other": "other words",
}


def senses(
    word: Annotated[
        list[str], typer.Argument(metavar="WORD", help="One word, with or without a tag; filters.")
    ],
    terms: Annotated[int, typer.Option(min=0, help="Terms for each use and meaning.")] = 8,
    lines: Annotated[int, typer.Option(min=0, help="Lines in context for each.")] = 3,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a word's tags and its meanings, each with its terms and lines in context.

    Example: lsa-search senses spring
    """
    with opened(index_name) as index:
        report = analysis.senses(index, query_of(word), terms=terms, lines=lines)
        print_report(report, name_of(index), _print_senses, as_json)


def concordance(
    query: PatternArgument,
    sort: Annotated[Sorting, typer.Option(help="By place, or by the words on a side.")] = "place",
    top: Annotated[
        int | None,
        typer.Option(min=1, help="How many lines.", show_default=f"{LINES}; all in CSV"),
    ] = None,
    offset: Annotated[int, typer.Option(min=0, help="How many lines to pass over first.")] = 0,
    reach: Annotated[int, typer.Option(min=1, max=MAX_REACH, help="Tokens on each side.")] = REACH,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """List every occurrence of a word, a use or a pattern in its context.

    Example: lsa-search concordance "*_adj china_nn" --sort left
    """

    def render(report: analysis.Concordance, name: str) -> None:
        times = counted(report.total, "occurrence")
        documents = counted(report.documents, "document")
        heading(f"{times} of {report.query} in {documents} of {name}", report.notes)
        if as_csv:
            print_csv(report.lines, Line._fields)
        else:
            _print_lines(report.lines)
        if offset + len(report.lines) < report.total:
            note(f"Listed {len(report.lines):,} of {report.total:,}. For more, raise --top.")

    check_one_format(as_json, as_csv)
    top = top or (None if as_csv else LINES)
    with opened(index_name) as index:
        report = analysis.concordance(
            index, query_of(query, index), top=top, offset=offset, sort=sort, reach=reach
        )
        print_report(report, name_of(index), render, as_json)


def collocations(
    query: PatternArgument,
    top: Annotated[int, typer.Option(min=1, help="Words for each side and class.")] = 10,
    window: Annotated[
        int, typer.Option(min=1, max=MAX_WINDOW, help="Tokens on each side.")
    ] = WINDOW,
    min_count: Annotated[int, typer.Option(min=1, help="How often a word must stand there.")] = 2,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """List the words that occur near a word, by side and word class, ranked by log-Dice.

    Example: lsa-search collocations china_nn
    """

    def render(report: analysis.Collocations, name: str) -> None:
        times = counted(report.total, "occurrence")
        notes = map(with_flags, report.notes)
        heading(f"Collocates of the {times} of {report.query} in {name}", notes)
        if as_csv:
            print_csv(report.results, Collocation._fields)
        else:
            _print_collocations(report.results)

    check_one_format(as_json, as_csv)
    with opened(index_name) as index:
        report = analysis.collocations(
            index, query_of(query, index), top=top, window=window, min_count=min_count
        )
        print_report(report, name_of(index), render, as_json)


def _width() -> int:
    return max(min(shutil.get_terminal_size().columns, 160) - 4, 40)


def _print_senses(report: analysis.Senses, index: str) -> None:
    uses, meanings = counted(len(report.senses), "use"), counted(len(report.meanings), "meaning")
    heading(f"{uses} and {meanings} of {report.word} in {index}", report.notes)
    if not on_terminal():
        rows: list[tuple[Cell, ...]] = [
            (s.term, s.description, s.occurrences, " ".join(s.nearest), *map(_example, s.contexts))
            for s in report.senses
        ]
        rows += (
            (m.query, "meaning", m.share, " ".join(m.terms), *map(_example, m.contexts))
            for m in report.meanings
        )
        return table((), rows, header=False)
    for sense in report.senses:
        about = f"{sense.description}, {counted(sense.occurrences, 'time')}"
        _print_sense(sense.term, about, "near", sense.nearest, sense.contexts)
    for meaning in report.meanings:
        about = f"meaning, {meaning.share:.0%}"
        _print_sense(meaning.query, about, "with", meaning.terms, meaning.contexts)
    return None


def _print_sense(
    name: str, about: str, relation: str, terms: Iterable[str], contexts: list[Context]
) -> None:
    print(f"\n{styled(name, bold=True)}  {about}")
    for line in textwrap.wrap(", ".join(terms), _width(), initial_indent=f"{relation}: "):
        print("  " + styled(line, fg="cyan"))
    for context in contexts:
        print("  " + _example(context, _width()))


def _example(context: Context, width: int | None = None) -> str:
    text, (start, end) = context.text, context.highlights[0]
    return _in_context(text[:start], text[start:end], text[end:], width)


def _in_context(before: str, match: str, after: str, width: int | None) -> str:
    """With a `width`, the line is cut and padded so that every line's match is in one column."""
    before, match, after = map(safe, (before, match, after))
    if width:
        left, right = width * 2 // 5, max(width * 3 // 5 - len(match) - 2, 2)
        before = before.rjust(left) if len(before) <= left else f"…{before[1 - left :]}"
        after = truncated(after, right)
    return before + highlighted(match) + after


def _place(line: Line) -> str:
    if line.page:
        return f"{line.id} p.{line.page}"
    return f"{line.id}:{line.line}" if line.line else line.id


def _print_lines(lines: list[Line]) -> None:
    if not on_terminal():
        return table((), lines, header=False)
    places = [safe(_place(line)) for line in lines]
    columns = min(max(map(len, places), default=0), _PLACE_COLUMNS)
    for place, line in zip(places, lines, strict=True):
        place = place.ljust(columns) if len(place) <= columns else f"…{place[1 - columns :]}"
        text = _in_context(line.left, line.match, line.right, max(_width() - columns, 30))
        print(f"{styled(place, dim=True)}  {text}")
    return None


def _print_collocations(results: list[Collocation]) -> None:
    if not on_terminal():
        return table((), results, header=False)
    for (side, word_class), group in groupby(results, lambda c: (c.side, c.word_class)):
        title = f"{_CLASS_NAMES[word_class]} {'before' if side == 'left' else 'after'}"
        print(f"\n{styled(title, bold=True)}")
        # No-break spaces keep each entry on one line.
        entries = (f"{safe(c.word)}\xa0{c.log_dice:.1f}\xa0({c.together:,})" for c in group)
        for line in textwrap.wrap(", ".join(entries), _width()):
            print("  " + line.replace("\xa0", " "))
    return None
