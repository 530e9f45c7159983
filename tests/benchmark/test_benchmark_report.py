import re

import pytest
from bs4 import BeautifulSoup

from lsa_search.benchmark import measure_cosines, measure_lengths, write_report
from lsa_search.benchmark.plots import Series, line_plot
from lsa_search.demo import LIBRARY


def test_the_page_has_the_figures_and_plots_and_loads_nothing(cli, collection):
    report = cli.json("benchmark", collection, "--sweep", "4,8", "--report", "report.html")
    text = (cli.folder / "report.html").read_text("utf-8")
    page = BeautifulSoup(text, "html.parser")
    captions = [caption.text for caption in page.select("figcaption")]
    for plot in ("Precision against recall", "nDCG@10 against factors", "Cosines of the nearest"):
        assert any(caption.startswith(plot) for caption in captions)
    for row in page.table.select("tr")[1:]:
        name, ndcg = (cell.text for cell in row.select("td")[:2])
        assert ndcg == f"{report['systems'][name]['ndcg@10']:.4f}"
    assert not re.search(r"<script|<link|src=|href=|url\(|@import|\bnan\b", text)


def test_users_text_stays_text(demo, tmp_path):
    name = "<b>R&D</b>"
    results = (
        measure_cosines(demo, ["china", "zyzzyva"], name=name),
        measure_cosines(demo, ["the"]),
        measure_lengths(LIBRARY, words=[]),
    )
    write_report(tmp_path / "report.html", *results)
    page = BeautifulSoup((tmp_path / "report.html").read_text("utf-8"), "html.parser")
    assert name in page.h3.text
    assert not page.select("b")
    assert len(page.select("section")) == 3


def test_points_lie_where_the_axis_says():
    figure = line_plot("t", "x", "y", ["a", "b"], [Series("<s>", "fine", [0.25, 0.8])])
    plot = BeautifulSoup(figure, "html.parser")
    ticks = [float(label.text) for label in plot.select("text[text-anchor=end]")]
    heights = [float(line["y1"]) for line in plot.select("line")]
    per_pixel = (ticks[-1] - ticks[0]) / (heights[-1] - heights[0])
    read = [ticks[0] + (float(dot["cy"]) - heights[0]) * per_pixel for dot in plot.select("circle")]
    assert read == pytest.approx([0.25, 0.8], abs=1e-3)
    assert not plot.select("s")
