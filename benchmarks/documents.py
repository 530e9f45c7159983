"""How often real PDFs get the right title, and a search for a heading lands on its section.

python benchmarks/documents.py FOLDER... [--failures]

Debian's r-doc-pdf, r-cran-* and debmake-doc, and any manual in HTML, make good folders. The right
answers do not come from lsa-search's readers. A title is the \\title of the .Rnw or .tex file
beside a PDF. Headings are a PDF's outline as pypdf reads it, a page's <h2> to <h4>, and an
EPUB's table of contents.
"""

import argparse
import random
import re
import sys
import tempfile
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pypdf
from measuring import LSA_SEARCH, in_turns, report, section
from rapidfuzz.fuzz import ratio
from selectolax.lexbor import LexborHTMLParser
from speed import PDF_TEXT

from lsa_search import Index
from lsa_search.errors import LsaSearchError
from lsa_search.sources.batches import read_path

TITLE_TARGET, SECTION_TARGET, TIME_TARGET = 0.85, 0.90, 1.5
SEARCHES = 1000  # for each format, at most
SAME_TITLE = 90  # percent of the letters; TeX's macros and marks of footnotes may differ
NUMBER = re.compile(r"^((chapter|appendix|part)\s+\w+\.?|[A-Z]?[\d.]*[\d.])\s+", re.I)


class Heading(NamedTuple):
    path: Path
    text: str
    page: int | None = None

    @property
    def words(self) -> str:
        return " ".join(NUMBER.sub("", self.text).split())


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text)).lower()


def braced(source: str, start: int) -> tuple[str, int]:
    """What is inside the brace that opens just before `start`, and where it ends."""
    depth = 1
    for found in re.compile("[{}]").finditer(source, start):
        depth += 1 if found[0] == "{" else -1
        if not depth:
            return source[start : found.start()], found.end()
    return "", len(source)


def source_title(pdf: Path) -> str:
    sources = (pdf.with_suffix(suffix) for suffix in (".Rnw", ".rnw", ".tex"))
    text = "".join(path.read_text(errors="replace") for path in sources if path.exists())
    text = re.sub(r"(?<!\\)%.*", "", text)
    found = re.search(r"\\title\s*(\[.*?\])?\s*\{", text)
    title = braced(text, found.end())[0] if found else ""
    while note := re.search(r"\\(thanks|footnote|vspace\*?|includegraphics.*?)\s*\{", title):
        title = title[: note.start()] + title[braced(title, note.end())[1] :]
    title = re.sub(r"\\\\(\[.*?\])?", " ", title)
    return " ".join(re.sub(r"\\(?!R\b)[a-zA-Z]+|[\\{}]", "", title).split())


def titles(pdfs: list[Path], failures: bool) -> None:
    known = [(pdf, title) for pdf in pdfs if (title := source_title(pdf))]
    # Change the rules by the failures of the first half, and judge them by the second.
    for name, half in {
        "PDF titles, first half": known[::2],
        "PDF titles, second half": known[1::2],
    }.items():
        right = 0
        for pdf, title in half:
            ours = read_path(pdf)[0].title
            right += (same := ratio(letters(ours), letters(title)) >= SAME_TITLE)
            if failures and not same and "first" in name:
                print(f"{pdf}: {ours!r} for {title!r}", file=sys.stderr)
        share(name, right, len(half), TITLE_TARGET)


def pdf_headings(path: Path) -> Iterator[Heading]:
    reader = pypdf.PdfReader(path)
    entries = list(reader.outline)
    while entries:
        if isinstance(entry := entries.pop(), list):
            entries += entry
        elif (page := reader.get_destination_page_number(entry)) is not None:
            yield Heading(path, entry.title, page + 1)


def html_headings(path: Path) -> Iterator[Heading]:
    page = LexborHTMLParser(path.read_bytes())
    main = page.css_first("main, [role=main]") or page
    return (Heading(path, node.text().strip("¶# \n")) for node in main.css("h2, h3, h4"))


def epub_headings(path: Path) -> Iterator[Heading]:
    with zipfile.ZipFile(path) as book:
        for name in book.namelist():
            if name.endswith(".ncx"):
                labels = ElementTree.fromstring(book.read(name)).iterfind(".//{*}navLabel/{*}text")
                yield from (Heading(path, label.text or "") for label in labels)


def names(printed: str, heading: Heading) -> bool:
    """A page may print more on a heading's line than its outline has."""
    words = letters(heading.words)
    return letters(NUMBER.sub("", printed)).startswith(words) or letters(printed).endswith(words)


def landing(index: Index, heading: Heading) -> str:
    """Where the first result is instead, or "" if it is on the heading's section."""
    try:
        hit = index.search(heading.words, top=1, literal=True)[0]
    except (IndexError, LsaSearchError):
        return "nothing"
    in_place = Path(hit.path) == heading.path and (hit.page or 0) >= (heading.page or 0)
    if in_place and names(hit.section or hit.title, heading):
        return ""
    return f"{Path(hit.path).name}, page {hit.page}, {hit.section!r}"


def sections(name: str, paths: list[Path], headings: list[Heading], failures: bool) -> None:
    """Only a heading that the collection has once says which section is meant."""
    counts = Counter(letters(heading.words) for heading in headings)
    single = [heading for heading in headings if counts[letters(heading.words)] == 1]
    if not single:
        return
    asked = random.Random(0).sample(single, min(len(single), SEARCHES))
    index = Index.build(paths)
    known = {path: read_path(path)[0].sections for path in {heading.path for heading in asked}}
    found = right = 0
    for heading in asked:
        is_section = any(names(section.heading, heading) for section in known[heading.path])
        instead = landing(index, heading)
        found, right = found + is_section, right + (not instead)
        if failures and instead:
            where = f"{heading.path.name}, page {heading.page}, {heading.words!r}"
            print(f"{where}{'' if is_section else ' (no section)'}: {instead}", file=sys.stderr)
    share(f"{name} headings that start a section", found, len(asked), SECTION_TARGET)
    share(f"Searches for them in {len(paths):,} files", right, len(asked), SECTION_TARGET)


def share(what: str, right: int, total: int, target: float) -> None:
    if total:
        verdict = "met" if right >= target * total else "**missed**"
        print(
            f"| {what} | {right:,} of {total:,} | {right / total:.1%} | {target:.0%}: {verdict} |"
        )


def speed(pdfs: list[Path]) -> None:
    section("A build of the PDFs")
    with tempfile.TemporaryDirectory() as work:
        (folder := Path(work, "pdfs")).mkdir()
        for number, pdf in enumerate(pdfs):
            (folder / f"{number}.pdf").write_bytes(pdf.read_bytes())
        build = LSA_SEARCH, "build", folder, "--index", Path(work, "index")
        ours, alone = in_turns([build, (sys.executable, "-c", PDF_TEXT, folder)], 3)
    report(
        f"{len(pdfs)} PDFs", ours.seconds, "pypdfium2, one core", alone.seconds, "s", TIME_TARGET
    )


def distinct_files(folders: list[Path], suffix: str) -> list[Path]:
    paths = sorted(path.resolve() for folder in folders for path in folder.rglob(f"*{suffix}"))
    return list({hash(path.read_bytes()): path for path in paths if path.is_file()}.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--failures", action="store_true", help="list each wrong answer")
    parser.add_argument("--only", choices=("titles", "PDF", "HTML", "EPUB", "speed"))
    options = parser.parse_args()
    pdfs = distinct_files(options.folders, ".pdf")

    print(f"| what | right | share | target |\n{'|---' * 4}|")
    if options.only in (None, "titles"):
        titles(pdfs, options.failures)
    for name, read in {"PDF": pdf_headings, "HTML": html_headings, "EPUB": epub_headings}.items():
        if options.only in (None, name):
            paths = distinct_files(options.folders, f".{name.lower()}")
            headings = [heading for path in paths for heading in read(path)]
            sections(name, paths, headings, options.failures)
    if pdfs and options.only in (None, "speed"):
        speed(pdfs)


if __name__ == "__main__":
    main()
