"""Two kinds of plot, as SVG. Colours and fonts come from the page's style sheet."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor, log10
from typing import NamedTuple

WIDTH, HEIGHT = 480, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 28, 12, 44
_ROW, _NAMES = 15, 130  # of a range plot: a bar's height, and the room for its name
_LONGEST_NAME = 17


class Series(NamedTuple):
    name: str
    style: str  # CSS classes
    values: Sequence[float]


class Range(NamedTuple):
    name: str
    style: str
    low: float
    middle: float
    high: float


class _Axis(NamedTuple):
    """Round numbers that enclose some values, laid between two coordinates."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float) -> "_Axis":
        low, high = min(values, default=0), max(values, default=1)
        rough = max(high - low, 0.01) / 6
        unit = 10 ** floor(log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        first = floor(low / step + 1e-9)
        last = max(ceil(high / step - 1e-9), first + 1)
        return cls([round(n * step, 6) for n in range(first, last + 1)], start, end)

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)

    def labels(self) -> list[tuple[float, str]]:
        decimals = max(len(f"{tick:g}".partition(".")[2]) for tick in self.ticks)
        return [(self.at(tick), f"{tick:.{decimals}f}") for tick in self.ticks]


def line_plot(
    title: str, x_name: str, y_name: str, steps: Sequence[str], series: Sequence[Series]
) -> str:
    """A figure with a line for each series, over evenly spaced `steps`."""
    bottom, right = HEIGHT - _BOTTOM, WIDTH - _RIGHT
    y = _Axis.around([value for each in series for value in each.values], bottom, _TOP)
    x = _Axis([0, max(len(steps) - 1, 1)], _LEFT + 12, right - 12)
    parts = []
    for place, label in y.labels():
        parts += [_line(_LEFT, place, right, place), _text(_LEFT - 6, place + 4, label, "end")]
    for step in range(0, len(steps), ceil(len(steps) / 11) or 1):
        parts.append(_text(x.at(step), bottom + 17, steps[step]))
    parts.append(_text((_LEFT + right) / 2, HEIGHT - 6, x_name))
    parts.append(f'<g transform="rotate(-90)">{_text(-(_TOP + bottom) / 2, 12, y_name)}</g>')
    for name, style, values in series:
        points = [(x.at(step), y.at(value)) for step, value in enumerate(values)]
        path = " ".join(f"{across},{down}" for across, down in points)
        dots = (_dot(*point, f"{name}: {v:.4f}") for point, v in zip(points, values, strict=True))
        parts.append(f'<g class="{style}"><polyline points="{path}"/>{"".join(dots)}</g>')
    return _figure(title, HEIGHT, parts, "".join(map(_key, series)))


def range_plot(title: str, x_name: str, groups: Sequence[Sequence[Range]]) -> str:
    """A figure with a bar from low to high, and a dot on it, for each range."""
    ends = [value for group in groups for bar in group for value in (bar.low, bar.high)]
    x = _Axis.around(ends, _NAMES, WIDTH - _RIGHT)
    parts, down = [], float(_TOP)
    for group in groups:
        for name, style, low, middle, high in group:
            short = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
            bar = f'<polyline points="{x.at(low)},{down} {x.at(high)},{down}"/>'
            dot = _dot(x.at(middle), down, f"{name}: {low:.4f} to {high:.4f}, mean {middle:.4f}")
            parts += [
                _text(_NAMES - 8, down + 4, short, "end"),
                f'<g class="{style}">{bar}{dot}</g>',
            ]
            down += _ROW
        down += _ROW / 2
    down -= _ROW / 2
    grid = [
        _line(place, 0, place, down) + _text(place, down + 15, label) for place, label in x.labels()
    ]
    parts.append(_text((_NAMES + WIDTH - _RIGHT) / 2, down + 34, x_name))
    return _figure(title, down + 40, grid + parts)


def _figure(title: str, height: float, parts: list[str], legend: str = "") -> str:
    return (
        f"<figure><figcaption>{escape(title)}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{escape(title)}">'
        f'{"".join(parts)}</svg><div class="legend">{legend}</div></figure>'
    )


def _key(series: Series) -> str:
    line = f'<svg viewBox="0 0 26 8" class="{series.style}"><polyline points="0,4 26,4"/></svg>'
    return f"<span>{line}{escape(series.name)}</span>"


def _line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _dot(x: float, y: float, hint: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="2.6"><title>{escape(hint)}</title></circle>'
