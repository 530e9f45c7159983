"""Runs OCR on scanned pages in parallel, so that even one long scan uses every core.

The reader of a format that can hold scans has `scanned_pages(part)` and `picture(part, page)`.
A build first has every such page recognised, and then hands the results to the readers as
`Part.scans`. A reader that gets none, as for an attachment, recognises its pages one by one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from lsa_search.sources import limits
from lsa_search.sources.batches import Batch
from lsa_search.sources.child import ChildDied
from lsa_search.sources.formats import format_of
from lsa_search.sources.isolation import reader_process, time_limit
from lsa_search.sources.listing import SourceFile
from lsa_search.sources.ocr import ScannedLines, find_tesseract, recognise
from lsa_search.sources.parts import Fault, Part
from lsa_search.sources.reasons import describe

_FORMATS = ("pdf", "image")

Scans = dict[int, ScannedLines | Fault]  # by the page's index
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


def recognise_files(
    files: Sequence[SourceFile], parallel_map: Mapper, progress: Callable[[str, float, float], None]
) -> dict[str, Scans]:
    """The text of the scanned pages of each file that has some, by the file's path."""
    find_tesseract()
    parts = [Part(file.path, file.name) for file in files if format_of(file.name).name in _FORMATS]

    def run(step: str, function: Callable[[Any], Any], items: list[Any]) -> Iterator[Any]:
        with closing(parallel_map(function, items)) as results:  # type: ignore[type-var]
            for done, item in enumerate(items):
                progress(step, done, len(items))
                yield item, next(results)

    found = run("Looking for scans", _find_isolated, parts)
    pages = [(part, page) for part, scanned in found for page in scanned]
    scans: dict[str, Scans] = defaultdict(dict)
    for (part, page), lines in run("Reading scans", _recognise_isolated, pages):
        scans[part.path][page] = lines
    return scans


def with_scans(batch: Batch, scans: dict[str, Scans]) -> Batch:
    return batch._replace(parts=[part._replace(scans=scans.get(part.path)) for part in batch.parts])


def scanned_lines(part: Part, page: int) -> ScannedLines | Fault:
    """The text of a scanned page, or why it has none."""
    if part.scans and page in part.scans:
        return part.scans[page]
    try:
        return recognise(part.reader.picture(part, page))
    except Exception as error:  # A decoder can raise anything on a damaged picture.
        return Fault(describe(error), page + 1, "page")


def _find_isolated(part: Part) -> list[int]:
    with suppress(Exception):  # The reader will say what is wrong with the file.
        return reader_process.call(_find, part, seconds=time_limit(part))
    return []


def _find(part: Part) -> list[int]:
    return list(part.reader.scanned_pages(part))


def _recognise_isolated(job: tuple[Part, int]) -> ScannedLines | Fault:
    part, page = job
    try:
        return reader_process.call(scanned_lines, part, page, seconds=limits.PARSER_SECONDS)
    except ChildDied:
        return Fault("crashed or stalled its decoder", page + 1, "page", transient=True)
