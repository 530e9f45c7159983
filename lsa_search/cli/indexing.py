"""The commands that make and keep an index: build, update, info and verify."""

import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from lsa_search.cli.advice import explain, with_flags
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
from lsa_search.reader.files import KEPT
from lsa_search.reader.info import Info, migration_notes
from lsa_search.settings import MAX_FACTORS, TaggerName, TagSet, WeightingName
from lsa_search.sources.decoding import read_text
from lsa_search.sources.listing import read_file_list
from lsa_search.stop_words import STOP_WORDS
from lsa_search.store.names import HOME, find_index, folder_of, name_after
from lsa_search.store.reading import read_manifest

if TYPE_CHECKING:
    from lsa_search.building.updates import Changes

T = TypeVar("T")

_SHOWN = 10  # lines of one kind, in a summary
_PASSED_OVER_SHOWN = 30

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
    _print_summary(report)


def update(
    index: IndexOption = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Go on updating as the files change, until Ctrl-C.")
    ] = False,
    model: ModelOption = None,
    workers: WorkersOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Read new and changed files, and drop deleted ones.

    Example: lsa-search update --watch
    """
    found = Index.open(find_index(index))
    with progress_bar() as progress:
        changes = found.update(model=model, workers=workers, progress=progress)
    _print_changes(found, changes, as_json)
    if watch:
        note("Watching the sources for changes. Stop with Ctrl-C.")
        with suppress(KeyboardInterrupt):
            keep_updated(found, model=model, workers=workers, as_json=as_json)


def keep_updated(
    index: Index,
    *,
    stop: Event | None = None,
    model: str | None = None,
    workers: int | None = None,
    as_json: bool = False,
) -> None:
    """Update an index as its sources change, and print what happens, until `stop` is set."""
    from lsa_search.building.watching import watch

    known = index.info()
    for outcome in watch(index, stop=stop, model=model, workers=workers):
        if isinstance(outcome, Exception):
            note(f"Not updated: {explain(outcome)}")
        else:
            known = _print_changes(index, outcome, as_json, known)
        sys.stdout.flush()


def _print_changes(
    index: Index, changes: "Changes", as_json: bool, known: Info | None = None
) -> Info:
    """What the `known` description of the index has said already is not repeated."""
    report, (added, changed, removed, refactored) = index.info(), changes
    failing = index.reader.skipped.transient.any()
    if as_json:
        print_json(report.to_dict() | changes._asdict())
    elif any(changes):
        files = f"{counted(added, 'file')} added, {changed:,} changed, {removed:,} removed"
        print(safe(f"Updated {index.folder}: {files}. It has {_size(report)}."))
        print("  The SVD was computed again." if refactored else "  The factors were kept.")
    else:
        print(
            safe(
                f"{index.folder} is up to date{', as far as it could be read' if failing else ''}."
            )
        )
    if known:
        _print_skipped(_without(report.skipped, known.skipped))
        _print_some(_without(report.notes, known.notes), "notes")
    elif any(changes) or failing:
        _print_summary(report)
    else:
        _print_some(migration_notes(index.reader), "notes")
    return report


def _without(items: list[T], known: list[T]) -> list[T]:
    seen = set(map(str, known))
    return [item for item in items if str(item) not in seen]


def info(
    index: IndexOption = None,
    passed_over: Annotated[
        bool, typer.Option("--passed-over", help="List all that a rule left out, however much.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Describe an index, and list the files that it skipped or passed over.

    Example: lsa-search info
    """
    found = Index.open(find_index(index))
    report = found.info()
    if as_json:
        return print_json(report.to_dict())
    omissions = report.passed_over[: None if passed_over else _PASSED_OVER_SHOWN]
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
        *(("skipped", _fault(fault)) for fault in report.skipped),
        *(("passed over", f"{each['path']}: {each['rule']}") for each in omissions),
    ]
    table(("fact", "value"), rows, header=False)
    _print_unsupported(report)
    if len(omissions) < len(report.passed_over):
        _print_passed_over(report)
    for remark in report.notes:
        note(safe(with_flags(remark)))
    return None


def verify(index: IndexOption = None, as_json: JsonFlag = False) -> None:
    """Check every file of an index against its checksum.

    Example: lsa-search verify
    """
    with opened(index) as found:
        found.verify()
    files = len(read_manifest(find_index(index))["files"])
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


def _print_summary(report: Info) -> None:
    _print_skipped(report.skipped)
    _print_unsupported(report)
    _print_passed_over(report)
    _print_some(report.notes, "notes")


def _fault(fault: dict[str, str]) -> str:
    return f"{fault['path']}: {with_flags(fault['reason'])}"


def _print_skipped(faults: list[dict[str, str]]) -> None:
    kept_first = sorted(faults, key=lambda fault: not fault["reason"].endswith(KEPT))
    _print_some([f"Skipped {_fault(fault)}" for fault in kept_first], "skipped")


def _print_some(lines: list[str], kind: str) -> None:
    for line in lines[:_SHOWN]:
        note(safe(with_flags(line)))
    if len(lines) > _SHOWN:
        note(f"{len(lines) - _SHOWN:,} more {kind}. See: lsa-search info")


def _print_unsupported(report: Info) -> None:
    if kinds := [f"{count:,} {kind}" for kind, count in report.unsupported.items()]:
        note(safe(f"Files of unsupported types: {', '.join(kinds)}"))


def _print_passed_over(report: Info) -> None:
    rules = Counter(each["rule"] for each in report.passed_over)
    if counts := [f"{rule} ({count:,})" for rule, count in rules.most_common()]:
        note(f"Passed over: {', '.join(counts)}. See: lsa-search info --passed-over")
