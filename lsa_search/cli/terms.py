"""The commands that list and compare terms: terms and similarity."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from lsa_search.cli.hits import print_heading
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
from lsa_search.cli.output import Cell, heading, print_csv, print_json, table
from lsa_search.errors import OptionError
from lsa_search.index import Index
from lsa_search.search.query.syntax import FILTERS
from lsa_search.search.words.neighbours import Term, WordRanking
from lsa_search.settings import SpaceChoice

_FILTER = re.compile(rf"-?(?i:{'|'.join(FILTERS)}):(?:\S+|\".*\")|-[^\W\d]\w*")


def terms(
    query: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY...", help="Words, with or without tags, and filters."),
    ] = None,
    top: TopOption = 20,
    rank: Annotated[
        WordRanking, typer.Option(help="Compare terms' contexts, or their rows in the SVD.")
    ] = "context",
    space: SpaceOption = "auto",
    frequent: Annotated[
        bool, typer.Option("--frequent", help="List the commonest terms instead.")
    ] = False,
    word_class: Annotated[
        str | None,
        typer.Option("--class", help="With --frequent: noun, propn, verb, adj, adv or a tag."),
    ] = None,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Find the terms that lie nearest to a query, or the commonest terms.

    Example: lsa-search terms spring_verb
    """
    if word_class and not frequent:
        raise OptionError("--class goes with --frequent. For one use of a word, write: spring_verb")
    if query is None and not frequent:
        raise OptionError("Give a word, or --frequent for the commonest terms.")
    check_one_format(as_json, as_csv)
    with opened(index_name) as index:
        text = query_of(query or [], index)
        if frequent:
            return _list_frequent(index, text, top, word_class, space, as_json, as_csv)
        nearest = index.terms(text, top=top, rank=rank, space=space)
        if as_json:
            return print_json({"index": name_of(index), "rank": rank, **nearest.to_dict()})
        print_heading(index, nearest, "term", f"{rank} cosine")
        if as_csv:
            print_csv(nearest, Term._fields)
        elif nearest:
            table(("cosine", "term"), ((t.cosine, t.term) for t in nearest), header=False)
        return None


def _list_frequent(
    index: Index,
    filters: str,
    top: int,
    word_class: str | None,
    space: SpaceChoice,
    as_json: bool,
    as_csv: bool,
) -> None:
    from lsa_search.analysis.frequencies import Frequency, frequent_terms

    report = frequent_terms(index, filters, top=top, word_class=word_class, space=space)
    if as_json:
        return print_json({"index": name_of(index), **report.to_dict()})
    heading(f"The commonest terms among {report.words:,} words of {name_of(index)}", report.notes)
    if as_csv:
        return print_csv(report.results, Frequency._fields)
    rows = ((row.occurrences, row.term) for row in report.results)
    return table(("count", "term"), rows, header=False)


def similarity(
    items: Annotated[
        list[str],
        typer.Argument(metavar="A B...", help="Words, texts, files or documents' ids; filters."),
    ],
    rank: Annotated[
        WordRanking | None,
        typer.Option(help="What is compared.", show_default="context for words, else latent"),
    ] = None,
    space: SpaceOption = "auto",
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Give the cosine of two words, texts, files or documents, or a matrix for more.

    Example: lsa-search similarity china_nn porcelain
    """
    query_of(items)  # Refuses a mistyped option.
    filters = " ".join(filter(_FILTER.fullmatch, items))
    with opened(index_name) as index:
        compared = [_item(item, index) for item in items if not _FILTER.fullmatch(item)]
        report = index.similarities(compared, rank=rank, space=space, filters=filters)
        if as_json:
            return print_json({"index": name_of(index), **report.to_dict()})
        kinds = " and ".join(f"{kind}s" for kind in dict.fromkeys(report.kinds))
        heading(
            f"{kinds.capitalize()} in {name_of(index)}: {report.space} space, {report.rank} cosine",
            report.notes,
        )
        if len(compared) == 2:
            return print(f"{report.matrix[0][1]:.4f}")
        rows: Iterable[tuple[Cell, ...]] = (
            (item, *row) for item, row in zip(report.items, report.matrix, strict=True)
        )
        return table(("", *report.items), rows)


def _item(argument: str, index: Index) -> str | Path:
    """A document's id takes precedence over a file of that name."""
    return Path(argument) if argument not in index and names_a_file(argument) else argument
