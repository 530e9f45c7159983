"""The commands that ask an index: search and compare."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from lsa_search.cli.hits import passage_rows, print_comparison, print_hits
from lsa_search.cli.options import IndexOption, JsonFlag, TopOption, name_of, opened
from lsa_search.cli.output import counted, heading, note, print_json
from lsa_search.cli.viewer import open_in_viewer
from lsa_search.errors import LsaSearchError, OptionError
from lsa_search.index import Index
from lsa_search.results import Hit, Results
from lsa_search.search.query.phrases import has_as_typed
from lsa_search.settings import Order, Ranking, SpaceChoice

QueryArgument = Annotated[
    list[str], typer.Argument(metavar="QUERY...", help="Words, each with or without a tag.")
]
SpaceOption = Annotated[SpaceChoice, typer.Option(help="auto is tagged if a word has a tag.")]
CsvFlag = Annotated[bool, typer.Option("--csv", help="Print CSV.")]


def search(
    query: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY...", help='Words, tagged or not, "phrases" and operators.'),
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="How many results.", show_default="20; 1000 in a run")
    ] = None,
    offset: Annotated[int, typer.Option(min=0, help="How many results to pass over.")] = 0,
    sort: Annotated[Order, typer.Option(help="By cosine, or by date.")] = "cosine",
    passages: Annotated[int, typer.Option(min=1, help="How many of each document's.")] = 1,
    open_number: Annotated[
        int | None,
        typer.Option("--open", min=1, metavar="N", help="Open the file of result N."),
    ] = None,
    rank: Annotated[Ranking, typer.Option(help="latent is plain LSA.")] = "hybrid",
    space: SpaceOption = "auto",
    like: Annotated[
        str | None,
        typer.Option(metavar="WHAT", help="Search with a document's id, a file, or any text."),
    ] = None,
    literal: Annotated[bool, typer.Option("--literal", help="Read no operators.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Split each cosine.")] = False,
    queries: Annotated[Path | None, typer.Option(help="Many queries: BEIR JSONL or TSV.")] = None,
    run: Annotated[Path | None, typer.Option(help="The TREC run to write for --queries.")] = None,
    index: IndexOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Find documents, ranked by cosine.

    Example: lsa-search search china_nnp trade -porcelain
    """
    if (query is not None) + (like is not None) + (queries is not None) != 1:
        raise OptionError(
            "Give one of: a query, --like or --queries. See: lsa-search search --help"
        )
    if (queries is None) != (run is None):
        raise OptionError("--queries and --run go together.")
    if run and (offset, sort, passages, open_number) != (0, "cosine", 1, None):
        raise OptionError("A run takes no --offset, --sort, --passages or --open.")
    how: dict[str, Any] = {"top": top or (1000 if run else 20), "rank": rank, "space": space}
    with opened(index) as found:
        if queries and run:
            return _write_run(found, queries, run, how, as_json)
        how |= {"offset": offset, "sort": sort, "passages": passages}
        if open_number and not top:
            how["top"] = max(how["top"], open_number - offset)
        if query:
            hits = found.search(joined(query, found), literal=literal, **how)
        else:
            hits = _like(found, like or "", how)
        if as_json:
            report = {"index": name_of(found), "rank": rank, **hits.to_dict()}
            for row, hit in zip(report["results"], hits if explain else (), strict=False):
                row["explain"] = hit.explain()
            print_json(report)
        else:
            order = "" if sort == "cosine" else f", {sort} first"
            introduce(found, hits, "document", f"{rank} ranking{order}", offset)
            if as_csv:
                print_csv(passage_rows(hits), Hit)
            else:
                print_hits(hits, first=offset + 1, explain=explain)
        return _open(hits, open_number, offset) if open_number else None


def compare(
    query: QueryArgument, top: TopOption = 20, index: IndexOption = None, as_json: JsonFlag = False
) -> None:
    """Show the tagged space's answer beside the untagged one's, with ranges and averages.

    A word without a tag takes its commonest one.

    Example: lsa-search compare china
    """
    with opened(index) as found:
        comparison = found.compare(" ".join(query), top=top)
        if as_json:
            return print_json({"index": name_of(found), **comparison.to_dict()})
        heading(f"Tagged beside untagged in {name_of(found)}{_coarse(found)}, by latent cosine")
        for remark in dict.fromkeys(n for side in comparison for n in side.documents.notes):
            note(remark)
        return print_comparison(comparison)


def joined(words: list[str], index: Index | None = None) -> str:
    """The query. What looks like an option is a wrong call, unless the documents have it so."""
    for word in words if "--" not in sys.argv else ():
        like_an_option = word.startswith("--") and word[2:3].isalpha() and " " not in word
        name = word.partition("=")[0]
        if like_an_option and not (index is not None and has_as_typed(name, index.reader)):
            raise OptionError(f"There is no option {word}. To exclude a word, write: {word[1:]}")
    return " ".join(words)


def _coarse(index: Index) -> str:
    merged = " (coarse tags: _nn and _nnp are one, as are all verb tags)"
    return merged * (index.settings.tags == "coarse")


def introduce(index: Index, results: Results, kind: str, method: str, offset: int = 0) -> None:
    """The line above the results, and the notes on how the query was read."""
    count = counted(results.total, kind)
    if len(results) < results.total:
        span = f"{offset + 1:,} to {offset + len(results):,}" if offset else f"{len(results):,}"
        count = f"{span if results else 'None'} of {count}"
    query = results.query if len(results.query) <= 60 else f"{results.query[:60]}…"
    space = f"{results.space} space{_coarse(index) * (results.space == 'tagged')}"
    heading(f"{count} for {query} in {name_of(index)}: {space}, {method}")
    for remark in results.notes:
        note(remark)


def print_csv(results: Iterable[Any], kind: Any) -> None:
    from lsa_search.export.spreadsheet import write_csv

    write_csv(results, kind._fields, sys.stdout)


def _like(index: Index, what: str, how: dict[str, Any]) -> Results[Hit]:
    if what in index:
        return index.like(what, **how)
    if os.path.isfile(what):  # noqa: PTH113 (Path raises if the text is too long for a name)
        from lsa_search.sources.batches import read_path

        what = "\n\n".join(f"{part.title}\n\n{part.text}" for part in read_path(what))
    return index.search(what.strip(), literal=True, **how)


def _open(hits: Results[Hit], number: int, offset: int) -> None:
    if not offset < number <= offset + len(hits):
        raise LsaSearchError(f"There is no result {number:,} in this list to open.")
    open_in_viewer(hits[number - offset - 1])


def _write_run(index: Index, queries: Path, run: Path, how: dict[str, Any], as_json: bool) -> None:
    from lsa_search.export.queries import read_queries
    from lsa_search.export.trec import write_run

    texts = read_queries(queries)
    answers = index.search_many(texts.values(), everything=True, **how)
    rankings = zip(texts, (hits.ranking() for hits in answers), strict=True)
    lines = write_run(run, rankings, index=index)
    if as_json:
        print_json(
            {"index": name_of(index), "queries": len(texts), "run": str(run), "lines": lines}
        )
    else:
        note(f"Wrote {lines:,} results from {name_of(index)} to {run}. Queries: {len(texts):,}")
