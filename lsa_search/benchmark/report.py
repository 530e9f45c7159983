"""Results as one HTML page, which has no script and loads nothing."""

import re
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import zip_longest
from statistics import fmean

from lsa_search import __version__
from lsa_search.benchmark.cosines import KINDS, SIDES, CosineResult, Listed
from lsa_search.benchmark.lengths import LengthResult
from lsa_search.benchmark.measures import MEASURES, RECALL_LEVELS
from lsa_search.benchmark.plots import Range, Series, line_plot, range_plot
from lsa_search.benchmark.retrieval import RANKINGS, RetrievalResult
from lsa_search.benchmark.summaries import summary_of
from lsa_search.benchmark.tables import Cell, Result, Table, length_name, tables_of
from lsa_search.export.outputs import Kind, new_file
from lsa_search.index import Index
from lsa_search.settings import Location

_RANGES_SHOWN = 20  # queries
_REPORT = Kind("report", re.compile(rb"<!doctype html>.*Measured by lsa-search", re.S))
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tagged against untagged retrieval</title>
<style>{style}</style>
<h1>Tagged against untagged retrieval</h1>
<p class="finding">{finding}</p>
<p>Latent semantic analysis with part-of-speech tags and without, after Rishel et al.
Measured by lsa-search {version}.</p>
{sections}
</html>
"""


def write_report(path: Location, *results: Result, index: Index | None = None) -> None:
    """Write the findings, tables and plots of some results as one page.

    Args:
        path: The file. It replaces only an earlier report.
        results: Of any experiments. The page opens with the first one's finding.
        index: An index whose sources must not be overwritten.
    """
    parts = [part for result in results for part in _parts(result)]
    page = _PAGE.format(
        style=_style(),
        finding=escape(summary_of(parts[0]).finding) if parts else "",
        version=__version__,
        sections="\n".join(_section(part, finding=n > 0) for n, part in enumerate(parts)),
    )
    with new_file(path, _REPORT, index) as file:
        file.write(page.encode(errors="replace"))


def _style() -> str:
    """The search page's colours and type, and the report's own rules."""
    package = files("lsa_search")
    page = package.joinpath("web/static/page.css").read_text("utf-8")
    palette = "".join(re.findall(r"^:root \{[^}]*\}", page, re.M))
    return palette + package.joinpath("benchmark/report.css").read_text("utf-8")


def _parts(result: Result) -> list[Result]:
    return [result, result.cosines] if isinstance(result, RetrievalResult) else [result]


def _section(result: Result, *, finding: bool) -> str:
    summary = summary_of(result)
    entries = (f"<dt>{escape(t)}</dt><dd>{escape(d)}</dd>" for t, d in summary.glossary.items())
    notes = "".join(f"<li>{escape(note)}</li>" for note in getattr(result, "notes", ()))
    tables = "\n".join(map(_table, tables_of(result)))
    plots = f'<div class="plots">{"".join(_plots(result))}</div>'
    parts = [
        f"<h2>{summary.heading}</h2>",
        f'<p class="finding">{escape(summary.finding)}</p>' if finding else "",
        f"<p>{escape(summary.queries)}</p>",
        f"<dl>{''.join(entries)}</dl>",
        f"<ul>{notes}</ul>" if notes else "",
        # The tables of cosines are long, so their plots go first.
        *((plots, tables) if isinstance(result, CosineResult) else (tables, plots)),
    ]
    return "\n".join(["<section>", *parts, "</section>"])


def _table(table: Table) -> str:
    numeric = [
        any(isinstance(row[place], int | float) for row in table.rows)
        for place in range(len(table.columns))
    ]

    def row(tag: str, cells: tuple[Cell, ...]) -> str:
        kinds = (' class="number"' if is_number else "" for is_number in numeric)
        pairs = zip(kinds, cells, strict=True)
        return f"<tr>{''.join(f'<{tag}{kind}>{_cell(cell)}</{tag}>' for kind, cell in pairs)}</tr>"

    rows = "\n".join([row("th", table.columns), *(row("td", cells) for cells in table.rows)])
    return (
        f'<h3>{escape(table.title)}</h3><div class="scroll"><table>{rows}</table></div>'
        f"<p>{escape(table.caption)}</p>"
    )


def _cell(cell: Cell) -> str:
    if isinstance(cell, int | float):
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:.4f}"
    return escape(cell or "")


def _plots(result: Result) -> Iterator[str]:
    if isinstance(result, CosineResult):
        kinds = [kind for kind in KINDS if result.answered(kind)]
        yield from (_cosines_by_rank(result, kind) for kind in kinds)
        yield from (_cosine_ranges(result, kind) for kind in kinds)
    elif isinstance(result, RetrievalResult):
        yield from (_precision_against_recall(result, rank) for rank in RANKINGS)
        yield from (_against_factors(result, m) for m in ("ndcg@10", "map") if result.sweep)
    elif isinstance(result, LengthResult):
        yield from _against_length(result)


def _system(name: str, values: list[float]) -> Series:
    return Series(name, name.replace("-", " "), values)


def _cosines_by_rank(result: CosineResult, kind: str) -> str:
    series = []
    for side in SIDES:
        lists = (getattr(pair, side).results.values() for pair in result.answered(kind))
        means = [fmean(c for c in at_rank if c is not None) for at_rank in zip_longest(*lists)]
        series.append(_system(side, means))
    ranks = [str(rank + 1) for rank in range(max(len(each.values) for each in series))]
    return line_plot(f"Cosines of the nearest {kind}", "rank", "mean cosine", ranks, series)


def _cosine_ranges(result: CosineResult, kind: str) -> str:
    def bar(side: str, listed: Listed) -> Range:
        found = listed.statistics()
        return Range(listed.query, side, found["minimum"], found["average"], found["maximum"])

    groups = [list(map(bar, SIDES, pair)) for pair in result.answered(kind)[:_RANGES_SHOWN]]
    return range_plot(f"Range and average by query: {kind}", "cosine", groups)


def _precision_against_recall(result: RetrievalResult, rank: str) -> str:
    series = [
        _system(name, system.scores.curve.tolist())
        for name, system in result.systems.items()
        if name.endswith(rank) or not name.endswith(RANKINGS)
    ]
    levels = [f"{level:.1f}" for level in RECALL_LEVELS]
    title = f"Precision against recall: {rank} ranking"
    return line_plot(title, "recall", "interpolated precision", levels, series)


def _against_factors(result: RetrievalResult, measure: str) -> str:
    # Whoosh has no factors, so its line is level.
    series = [
        _system(name, [p.systems.get(name, system.scores.means())[measure] for p in result.sweep])
        for name, system in result.systems.items()
    ]
    steps, name = [f"{point.factors:,}" for point in result.sweep], MEASURES[measure]
    return line_plot(f"{name} against factors", "factors", name, steps, series)


def _against_length(result: LengthResult) -> Iterator[str]:
    lengths, names = result.lengths, result.lengths[0].scores
    steps = list(map(length_name, lengths))
    means = [_system(n, [float(each.scores[n]["map"].mean()) for each in lengths]) for n in names]
    gains = [_system(n, [each.against_untagged(n, "map").mean for each in lengths]) for n in names]
    yield line_plot("MAP against text length", "length", "MAP", steps, means)
    yield line_plot("What tags change", "length", "MAP - untagged", steps, gains)
