"""The commands that ask an index: search and compare."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lsa_search.cli.hits import passage_rows, print_comparison, print_heading, print_hits
from lsa_search.cli.options import (
    CsvFlag,
    IndexOption,
    JsonFlag,
    SpaceOption,
    TopOption,
    check_one_format,
    name_of,
    names_a_file,
    opened,
    query_of,
)
from lsa_search.cli.output import note, print_csv, print_json
from lsa_search.cli.viewer import open_in_viewer
from lsa_search.errors import LsaSearchError, OptionError
from lsa_search.index import Index
from lsa_search.results import Hit, Results
from lsa_search.settings import Order, Ranking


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
    passages: Annotated[int, typer.Option(min=1, help="Passages to show of each document.")] = 1,
    open_number: Annotated[
        int | None,
        typer.Option("--open", min=1, metavar="N", help="Open the file of result N."),
    ] = None,
    rank: Annotated[Ranking, typer.Option(help="The ranking. latent is plain LSA.")] = "hybrid",
    space: SpaceOption = "auto",
    like: Annotated[
        str | None,
        typer.Option(metavar="WHAT", help="Search with a document's id, a file, or any text."),
    ] = None,
    literal: Annotated[bool, typer.Option("--literal", help="Read no operators.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show each cosine's parts.")] = False,
    queries: Annotated[
        Path | None, typer.Option(help="Many queries: BEIR JSONL, TSV, CSV or TREC.")
    ] = None,
    run: Annotated[Path | None, typer.Option(help="The TREC run to write for --queries.")] = None,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Find documents, ranked by cosine.

    Example: lsa-search search china_nnp trade -porcelain
    """
    if sum(given is not None for given in (query, like, queries)) != 1:
        raise OptionError(
            "Give one of: a query, --like or --queries. See: lsa-search search --help"
        )
    if (queries is None) != (run is None):
        raise OptionError("--queries and --run go together.")
    if run and (offset or sort != "cosine" or passages > 1 or open_number or explain or as_csv):
        raise OptionError(
            "A run takes no --offset, --sort, --passages, --open, --explain or --csv."
        )
    if explain and as_csv:
        raise OptionError("CSV has no column for --explain. Use --json, or leave out --csv.")
    check_one_format(as_json, as_csv)
    options: dict[str, Any] = {"top": top or (1000 if run else 20), "rank": rank, "space": space}
    with opened(index_name) as index:
        if queries and run:
            return _write_run(index, queries, run, options, as_json)
        options |= {"offset": offset, "sort": sort, "passages": passages}
        if open_number and not top:
            options["top"] = max(options["top"], open_number - offset)
        if query:
            hits = index.search(query_of(query, index), literal=literal, **options)
        else:
            hits = _search_like(index, like or "", options)
        if as_json:
            report = {"index": name_of(index), "rank": rank, **hits.to_dict()}
            if explain:
                for row, hit in zip(report["results"], hits, strict=True):
                    row["explain"] = hit.explain()
            print_json(report)
        else:
            order = "" if sort == "cosine" else f", {sort} first"
            print_heading(index, hits, "document", f"{rank} ranking{order}", offset)
            if as_csv:
                print_csv(passage_rows(hits), Hit._fields)
            else:
                print_hits(hits, first=offset + 1, explain=explain)
        return _open_result(hits, open_number, offset) if open_number else None


def compare(
    query: Annotated[
        list[str], typer.Argument(metavar="QUERY...", help="Words, each with or without a tag.")
    ],
    top: TopOption = 20,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the tagged space's answer beside the untagged one's, with ranges and averages.

    A word without a tag takes its commonest one.

    Example: lsa-search compare china
    """
    with opened(index_name) as index:
        comparison = index.compare(query_of(query, index), top=top)
        if as_json:
            return print_json({"index": name_of(index), **comparison.to_dict()})
        return print_comparison(index, comparison)


def _search_like(index: Index, what: str, options: dict[str, Any]) -> Results[Hit]:
    if what in index:
        return index.like(what, **options)
    if names_a_file(what):
        from lsa_search.sources.batches import read_path

        what = "\n\n".join(f"{part.title}\n\n{part.text}" for part in read_path(what))
    return index.search(what.strip(), literal=True, **options)


def _open_result(hits: Results[Hit], number: int, offset: int) -> None:
    if not offset < number <= offset + len(hits):
        raise LsaSearchError(f"There is no result {number:,} in this list to open.")
    open_in_viewer(hits[number - offset - 1])


def _write_run(
    index: Index, queries: Path, run: Path, options: dict[str, Any], as_json: bool
) -> None:
    from lsa_search.export.queries import read_queries
    from lsa_search.export.trec import write_run

    texts = read_queries(queries)
    answers = index.search_many(texts.values(), everything=True, **options)
    rankings = zip(texts, (hits.ranking() for hits in answers), strict=True)
    lines = write_run(run, rankings, index=index)
    if as_json:
        print_json(
            {"index": name_of(index), "queries": len(texts), "run": str(run), "lines": lines}
        )
    else:
        note(f"Wrote {lines:,} results from {name_of(index)} to {run}. Queries: {len(texts):,}")
