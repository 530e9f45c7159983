"""Times the reader of each office format, at a usual size and at ten times that.

Usage: python benchmarks/formats.py

It needs pandoc and openpyxl, which write the demo's articles in each format.
"""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import openpyxl
from measuring import HERE, report, seconds_of, section

from lsa_search.schema import Document
from lsa_search.sources.parts import Part, ReadOptions, read_part

ARTICLES = [path.read_text() for path in sorted(HERE.parent.glob("lsa_search/demo/*/*/*.md"))]
# In articles of about 150 words, each of which is a section, a slide or ten rows.
USUAL_SIZES = {"html": 30, "docx": 50, "odt": 50, "rtf": 50, "pptx": 30, "epub": 500, "xlsx": 200}
MOST_GROWTH = 12


def write(path: Path, size: int) -> Path:
    articles = [ARTICLES[number % len(ARTICLES)] for number in range(size)]
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for article in articles:
            words = article.split()
            for row in range(10):
                workbook.active.append([*words[4 * row : 4 * row + 4], row, len(article) / 8])
        workbook.save(path)
    else:
        command = ["pandoc", "--quiet", "--standalone", "--from=gfm", "--output", str(path)]
        subprocess.run(command, input="\n".join(articles).encode(), check=True)
    return path


def milliseconds_to_read(path: Path) -> float:
    read = partial(read_part, Part(str(path), path.name), ReadOptions())
    assert all(isinstance(finding, Document) for finding in read())
    return 1000 * seconds_of(read, repeats=5)


def main() -> None:
    section("Reading a file of ten times the usual size")
    with tempfile.TemporaryDirectory() as scratch:
        for extension, size in USUAL_SIZES.items():
            path = Path(scratch, f"sample.{extension}")
            usual, large = (milliseconds_to_read(write(path, n)) for n in (size, 10 * size))
            what = f"{extension}, {10 * size:,} articles"
            report(what, large, f"{size} articles", usual, "ms", MOST_GROWTH)


if __name__ == "__main__":
    main()
