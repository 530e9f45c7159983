"""What build, update and info print about an index."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from lsa_search.cli.messages import with_flags
from lsa_search.cli.output import counted, heading, note, print_json, safe, table
from lsa_search.index import Index
from lsa_search.reader.files import KEPT
from lsa_search.reader.info import Info, migration_notes

if TYPE_CHECKING:
    from lsa_search.building.updates import Changes

T = TypeVar("T")

_LINES_SHOWN = 10  # of skipped files, and of notes, after a build or an update
_SOURCES_SHOWN = 5
_PASSED_OVER_SHOWN = 30


def print_built(folder: Path, report: Info, seconds: float) -> None:
    print(safe(f"Built {folder} in {seconds:.1f} s: {_size(report)}."))
    for name, space in report.spaces.items():
        terms, factors = counted(space["terms"], "term"), counted(space["factors"], "factor")
        print(f"  {name} space: {terms}, {factors}")


def print_changes(
    index: Index, changes: "Changes", as_json: bool, previous: Info | None = None
) -> Info:
    """Print an update's outcome, and return the index's description.

    Faults and notes that the `previous` description had are not repeated.
    """
    report, (added, changed, removed, refactored) = index.info(), changes
    has_unreadable = index.reader.skipped.transient.any()
    if as_json:
        print_json(report.to_dict() | changes._asdict())
    elif any(changes):
        files = f"{counted(added, 'file')} added, {changed:,} changed, {removed:,} removed"
        print(safe(f"Updated {index.folder}: {files}. It has {_size(report)}."))
        print("  The SVD was computed again." if refactored else "  The factors were kept.")
    else:
        caveat = ", as far as it could be read" if has_unreadable else ""
        print(safe(f"{index.folder} is up to date{caveat}."))
    if previous:
        _print_skipped(_without(report.skipped, previous.skipped))
        _print_first(_without(report.notes, previous.notes), "notes")
    elif any(changes) or has_unreadable:
        print_omissions(report)
    else:
        _print_first(migration_notes(index.reader), "notes")
    return report


def _without(items: list[T], known: list[T]) -> list[T]:
    seen = set(map(str, known))
    return [item for item in items if str(item) not in seen]


def print_info(index: str, report: Info, *, all_passed_over: bool) -> None:
    passed_over = report.passed_over[: None if all_passed_over else _PASSED_OVER_SHOWN]
    heading(f"Index {index}")
    sources = report.sources[:_SOURCES_SHOWN]
    if len(report.sources) > _SOURCES_SHOWN:
        sources.append("…")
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
        *(("passed over", f"{each['path']}: {each['rule']}") for each in passed_over),
    ]
    table(("fact", "value"), rows, header=False)
    _print_unsupported(report)
    if len(passed_over) < len(report.passed_over):
        _print_passed_over(report)
    for remark in report.notes:
        note(safe(with_flags(remark)))


def _size(report: Info) -> str:
    sizes = {"document": report.documents, "passage": report.passages, "word": report.words}
    return ", ".join(counted(number, noun) for noun, number in sizes.items())


def print_omissions(report: Info) -> None:
    """What was not indexed, and the notes."""
    _print_skipped(report.skipped)
    _print_unsupported(report)
    _print_passed_over(report)
    _print_first(report.notes, "notes")


def _fault(fault: dict[str, str]) -> str:
    return f"{fault['path']}: {with_flags(fault['reason'])}"


def _print_skipped(faults: list[dict[str, str]]) -> None:
    kept_first = sorted(faults, key=lambda fault: not fault["reason"].endswith(KEPT))
    _print_first([f"Skipped {_fault(fault)}" for fault in kept_first], "skipped")


def _print_first(lines: list[str], kind: str) -> None:
    for line in lines[:_LINES_SHOWN]:
        note(safe(with_flags(line)))
    if len(lines) > _LINES_SHOWN:
        note(f"{len(lines) - _LINES_SHOWN:,} more {kind}. See: lsa-search info")


def _print_unsupported(report: Info) -> None:
    if kinds := [f"{count:,} {kind}" for kind, count in report.unsupported.items()]:
        note(safe(f"Files of unsupported types: {', '.join(kinds)}"))


def _print_passed_over(report: Info) -> None:
    rules = Counter(each["rule"] for each in report.passed_over)
    if counts := [f"{rule} ({count:,})" for rule, count in rules.most_common()]:
        note(f"Passed over: {', '.join(counts)}. See: lsa-search info --passed-over")
