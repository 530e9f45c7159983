"""The commands that make and keep an index: build, update, info and verify."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from lsa_search.cli.index_reports import print_built, print_changes, print_info, print_omissions
from lsa_search.cli.messages import error_message
from lsa_search.cli.options import (
    IndexOption,
    JsonFlag,
    ModelOption,
    NewIndexOption,
    WorkersOption,
    name_of,
    opened,
)
from lsa_search.cli.output import note, print_json, progress_bar, safe
from lsa_search.errors import OptionError
from lsa_search.index import Index
from lsa_search.settings import MAX_FACTORS, TaggerName, TagSet, WeightingName
from lsa_search.sources.decoding import read_text
from lsa_search.sources.listing import read_file_list
from lsa_search.stop_words import STOP_WORDS
from lsa_search.store.names import HOME, find_index, folder_of, name_after
from lsa_search.store.reading import read_manifest

Patterns = list[str] | None


def build(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="SOURCE...", help="Folders and files.")
    ] = None,
    index_name: NewIndexOption = None,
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
    tags: Annotated[
        TagSet, typer.Option(help="The tag set. none builds no tagged space.")
    ] = "fine",
    tagger: Annotated[TaggerName, typer.Option(help="What tags the words.")] = "builtin",
    model: ModelOption = None,
    weighting: Annotated[WeightingName, typer.Option(help="The term weighting.")] = "log-entropy",
    stem: Annotated[bool, typer.Option(help="Count runs and running as one term.")] = True,
    stop_words: Annotated[
        str | None, typer.Option(metavar="FILE|none", help="Your own stop list, or none.")
    ] = None,
    passage_words: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Words in a passage. 0 keeps documents whole.",
            show_default="300, in documents over 1,000",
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
    folder = (
        folder_of(index_name)
        if index_name
        else HOME / name_after((sources or [str(files_from)])[0])
    )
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
        print_built(folder, report, seconds)
    print_omissions(report)


def update(
    index_name: IndexOption = None,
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
    index = Index.open(find_index(index_name))
    with progress_bar() as progress:
        changes = index.update(model=model, workers=workers, progress=progress)
    print_changes(index, changes, as_json)
    if watch:
        note("Watching the sources for changes. Stop with Ctrl-C.")
        with suppress(KeyboardInterrupt):
            keep_updated(index, model=model, workers=workers, as_json=as_json)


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

    previous = index.info()
    for outcome in watch(index, stop=stop, model=model, workers=workers):
        if isinstance(outcome, Exception):
            note(f"Not updated: {error_message(outcome)}")
        else:
            previous = print_changes(index, outcome, as_json, previous)
        sys.stdout.flush()


def info(
    index_name: IndexOption = None,
    passed_over: Annotated[
        bool, typer.Option("--passed-over", help="List every file that a rule left out.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Describe an index, and list the files that it skipped or passed over.

    Example: lsa-search info
    """
    index = Index.open(find_index(index_name))
    report = index.info()
    if as_json:
        print_json(report.to_dict())
    else:
        print_info(name_of(index), report, all_passed_over=passed_over)


def verify(index_name: IndexOption = None, as_json: JsonFlag = False) -> None:
    """Check every file of an index against its checksum.

    Example: lsa-search verify
    """
    with opened(index_name) as index:
        index.verify()
    files = len(read_manifest(find_index(index_name))["files"])
    if as_json:
        print_json({"index": str(index.folder), "files": files, "whole": True})
    else:
        print(safe(f"{index.folder} is whole: its {files} files match their checksums."))


def _stop_list(choice: str | None) -> tuple[str, ...]:
    if choice is None:
        return STOP_WORDS
    if choice.lower() == "none":
        return ()
    lines = (line.partition("#")[0] for line in read_text(choice).split("\n"))
    return tuple(" ".join(lines).replace(",", " ").replace(";", " ").split())
