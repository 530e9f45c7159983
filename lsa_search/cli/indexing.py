"""The commands that make and keep an index: build, update, info and verify."""

import time
from pathlib import Path
from typing import Annotated

import typer

from lsa_search.cli.options import (
    IndexOption,
    JsonFlag,
    ModelOption,
    NewIndexOption,
    WorkersOption,
    name_of,
    opened,
)
from lsa_search.cli.output import counted, heading, note, print_json, progress_bar, safe, table
from lsa_search.errors import OptionError
from lsa_search.index import Index
from lsa_search.reader.info import Info
from lsa_search.settings import MAX_FACTORS, TaggerName, TagSet, WeightingName
from lsa_search.sources.decoding import read_text
from lsa_search.sources.listing import read_file_list
from lsa_search.stop_words import STOP_WORDS
from lsa_search.store.names import HOME, folder_of, name_after

_SKIPPED_SHOWN = 10

Patterns = list[str] | None


def build(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="SOURCE...", help="Folders and files.")
    ] = None,
    index: NewIndexOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace an index of other sources.")
    ] = False,
    files_from: Annotated[
        Path | None, typer.Option(metavar="LIST", help="A file that names a source on each line.")
    ] = None,
    include: Annotated[Patterns, typer.Option(metavar="PATTERN", help="Only such files.")] = None,
    exclude: Annotated[Patterns, typer.Option(metavar="PATTERN", help="No such files.")] = None,
    text_field: Annotated[str | None, typer.Option(help="The records' text column.")] = None,
    id_field: Annotated[str | None, typer.Option(help="The records' id column.")] = None,
    ocr: Annotated[bool, typer.Option("--ocr", help="Read scans and images too.")] = False,
    factors: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_FACTORS,
            help="Factors that the SVD keeps.",
            show_default="100, or a third of the passages",
        ),
    ] = None,
    tags: Annotated[TagSet, typer.Option(help="none builds only the untagged space.")] = "fine",
    tagger: Annotated[TaggerName, typer.Option(help="What tags the words.")] = "builtin",
    model: ModelOption = None,
    weighting: Annotated[WeightingName, typer.Option(help="Of the matrix.")] = "log-entropy",
    stem: Annotated[bool, typer.Option(help="Count runs and running as one term.")] = True,
    stop_words: Annotated[
        str | None, typer.Option(metavar="FILE|none", help="Your own stop list, or none.")
    ] = None,
    passage_words: Annotated[
        int | None,
        typer.Option(
            min=0, help="0 keeps documents whole.", show_default="300, in documents over 1,000"
        ),
    ] = None,
    resolve_pronouns: Annotated[
        bool, typer.Option("--resolve-pronouns", help="Count a pronoun as its noun.")
    ] = False,
    workers: WorkersOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Build on this Dask cluster.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read, tag and index documents.

    Example: lsa-search build ~/Documents --exclude 'drafts/'
    """
    started = time.perf_counter()
    if not sources and not files_from:
        raise OptionError("Name a folder or a file to index, as in: lsa-search build ~/Documents")
    folder = folder_of(index) if index else HOME / name_after((sources or [str(files_from)])[0])
    with progress_bar() as progress:
        built = Index.build(
            [*(sources or ()), *(read_file_list(files_from) if files_from else ())],
            folder,
            replace=replace,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            factors=factors,
            tags=tags,
            tagger=tagger,
            model=model,
            weighting=weighting,
            stem=stem,
            stop_words=_stop_list(stop_words),
            passage_words=passage_words,
            resolve_pronouns=resolve_pronouns,
            include=include or (),
            exclude=exclude or (),
            text_field=text_field,
            id_field=id_field,
            ocr=ocr,
        )
    report, seconds = built.info(), time.perf_counter() - started
    if as_json:
        print_json(report.to_dict() | {"seconds": round(seconds, 3)})
    else:
        print(safe(f"Built {folder} in {seconds:.1f} s: {_size(report)}."))
        for name, space in report.spaces.items():
            terms, found = counted(space["terms"], "term"), counted(space["factors"], "factor")
            print(f"  {name} space: {terms}, {found}")
    _print_notes(report, _SKIPPED_SHOWN)


def update(
    index: IndexOption = None,
    model: ModelOption = None,
    workers: WorkersOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Read new and changed files, and drop deleted ones.

    Example: lsa-search update
    """
    with opened(index) as found, progress_bar() as progress:
        changes = found.update(model=model, workers=workers, progress=progress)
        report = found.info()
    if as_json:
        print_json(report.to_dict() | changes._asdict())
    elif any(changes):
        added, changed, removed, refactored = changes
        files = f"{counted(added, 'file')} added, {changed:,} changed, {removed:,} removed"
        print(safe(f"Updated {found.folder}: {files}. It has {_size(report)}."))
        print("  The SVD was computed again." if refactored else "  The factors were kept.")
        _print_notes(report, _SKIPPED_SHOWN)
    else:
        print(safe(f"{found.folder} is up to date."))


def info(index: IndexOption = None, as_json: JsonFlag = False) -> None:
    """Describe an index, and list the files that it skipped.

    Example: lsa-search info
    """
    with opened(index) as found:
        report = found.info()
    if as_json:
        return print_json(report.to_dict())
    heading(f"Index {name_of(found)}")
    sources = report.sources[:5] + ["…"] * (len(report.sources) > 5)
    rows = [
        ("folder", f"{report.index} ({report.bytes / 1e6:,.1f} MB)"),
        ("sources", ", ".join(sources)),
        ("built", report.built),
        ("size", f"{_size(report)}, from {counted(report.files, 'file')}"),
        *(
            (f"{name} space", f"{space['terms']:,} terms, {space['factors']} factors")
            for name, space in report.spaces.items()
        ),
        *(
            (name.replace("_", " "), ", ".join(value) if isinstance(value, list) else str(value))
            for name, value in report.settings.items()
            if value not in (None, [])
        ),
        *(("skipped", f"{fault['path']}: {fault['reason']}") for fault in report.skipped),
    ]
    table(("fact", "value"), rows, header=False)
    return _print_notes(report, 0)


def verify(index: IndexOption = None, as_json: JsonFlag = False) -> None:
    """Check every file of an index against its checksum.

    Example: lsa-search verify
    """
    with opened(index) as found:
        found.verify()
    files = len(found.reader.stored.files)
    if as_json:
        print_json({"index": str(found.folder), "files": files, "whole": True})
    else:
        print(safe(f"{found.folder} is whole: its {files} files match their checksums."))


def _stop_list(choice: str | None) -> tuple[str, ...]:
    if choice is None:
        return STOP_WORDS
    if choice.lower() == "none":
        return ()
    lines = (line.partition("#")[0] for line in read_text(choice).split("\n"))
    return tuple(" ".join(lines).replace(",", " ").replace(";", " ").split())


def _size(report: Info) -> str:
    sizes = {"document": report.documents, "passage": report.passages, "word": report.words}
    return ", ".join(counted(number, noun) for noun, number in sizes.items())


def _print_notes(report: Info, most_skipped: int) -> None:
    for fault in report.skipped[:most_skipped]:
        note(safe(f"Skipped {fault['path']}: {fault['reason']}"))
    if len(report.skipped) > most_skipped > 0:
        note(f"Skipped {len(report.skipped) - most_skipped:,} more. See: lsa-search info")
    if report.unsupported:
        kinds = (
            f"{n:,} {kind or 'without an extension'}" for kind, n in report.unsupported.items()
        )
        note(safe(f"Files of unsupported types: {', '.join(kinds)}"))
    for remark in report.notes:
        note(safe(remark))
