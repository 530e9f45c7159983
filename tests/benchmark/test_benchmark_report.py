import os
import re

import pytest
from bs4 import BeautifulSoup

from lsa_search import OptionError
from lsa_search.benchmark import measure_cosines, measure_lengths, write_report
from lsa_search.benchmark.homographs import Found, Homograph, HomographResult
from lsa_search.benchmark.plots import Series, line_plot
from lsa_search.benchmark.summaries import summary_of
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
    fine = report["systems"]["fine-hybrid"]["differences"]["ndcg@10"]
    assert page.p.text.startswith("Fine tags") and f"by {abs(fine['mean']):.3f}" in page.p.text
    defined = {term.text for term in page.select("dt")}
    assert all(name in defined or {*name.split("-")} <= defined for name in report["systems"])
    assert "all 7 judged queries" in text and "10 most ambiguous frequent words" in text
    assert set(re.findall(r"var\((--\w+)", text)) <= set(re.findall(r"(--\w+):", text))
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


@pytest.mark.parametrize(
    ("correct", "opening"),
    [
        ([9, 8, 9, 10], "Tags helped: they raised precision by 0.400, which is unlikely"),
        ([1, 2, 1, 0], "Tags made results worse: they lowered precision by 0.400"),
        ([9, 2, 9, 2], "Tags made no clear difference: they raised precision by 0.050, which may"),
        ([9], "Tags made no clear difference: they raised precision by 0.400, but one query"),
        ([5, 5], "Tags made no difference"),
    ],
)
def test_the_finding_says_how_sure_it_is(correct, opening):
    queries = tuple(Homograph("book_verb", 10, Found(10, n), Found(10, 5)) for n in correct)
    assert summary_of(HomographResult((), "builtin", 99, 3, queries)).finding.startswith(opening)


def test_a_report_is_private_and_replaces_only_a_report(demo, tmp_path):
    path, mine = tmp_path / "report.html", tmp_path / "mine.html"
    write_report(path, measure_cosines(demo, ["china"]))
    assert "_nnp are one" not in path.read_text("utf-8")
    coarse = measure_cosines(demo.variant(tags="coarse"), ["china"])
    write_report(path, coarse)
    assert "_nn and _nnp are one" in path.read_text("utf-8")
    assert os.name != "posix" or not path.stat().st_mode & 0o077
    mine.write_text("<!doctype html><p>My page")
    with pytest.raises(OptionError, match="is no report"):
        write_report(mine, coarse)
    assert mine.read_text() == "<!doctype html><p>My page"


def test_the_tables_are_printed_though_the_report_cannot_be_written(cli, demo):
    done = cli("benchmark", "--index", demo.folder, "--report", "missing/report.html", code=1)
    assert "mean, tagged" in done.stdout and "report.html cannot be written" in done.stderr


def test_meanings_in_an_index_that_is_too_small(cli, demo):
    report = cli.json("benchmark", "--meanings", "--index", demo.folder, "--report", "m.html")
    assert (report["pairs"], report["accuracy"]) == ([], None)
    assert "too few common nouns" in (cli.folder / "m.html").read_text("utf-8")


def test_points_lie_where_the_axis_says():
    figure = line_plot("t", "x", "y", ["a", "b"], [Series("<s>", "fine", [0.25, 0.8])])
    plot = BeautifulSoup(figure, "html.parser")
    ticks = [float(label.text) for label in plot.select("text[text-anchor=end]")]
    heights = [float(line["y1"]) for line in plot.select("line")]
    per_pixel = (ticks[-1] - ticks[0]) / (heights[-1] - heights[0])
    read = [ticks[0] + (float(dot["cy"]) - heights[0]) * per_pixel for dot in plot.select("circle")]
    assert read == pytest.approx([0.25, 0.8], abs=1e-3)
    assert not plot.select("s")


def test_a_filter_alone_has_cosines_of_zero_and_is_plotted(demo, tmp_path):
    write_report(tmp_path / "report.html", measure_cosines(demo, ["type:md"]))
    assert "Cosines of the nearest documents" in (tmp_path / "report.html").read_text("utf-8")
