"""The commands that list and compare terms: terms and similarity."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from lsa_search.cli.options import IndexOption, JsonFlag, TopOption, name_of, opened
from lsa_search.cli.output import Cell, heading, note, print_json, table
from lsa_search.cli.searching import CsvFlag, SpaceOption, introduce, joined, print_csv
from lsa_search.errors import OptionError
from lsa_search.index import Index
from lsa_search.search.query.syntax import FILTERS
from lsa_search.search.words.neighbours import Term, WordRanking
from lsa_search.settings import SpaceChoice

_FILTER = re.compile(rf"-?(?i:{'|'.join(FILTERS)}):(?:\S+|\".*\")")


def terms(
    query: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY...", help="Words, with or without tags, and filters."),
    ] = None,
    top: TopOption = 20,
    rank: Annotated[
        WordRanking, typer.Option(help="By the words around each, or as the papers do.")
    ] = "context",
    space: SpaceOption = "auto",
    frequent: Annotated[
        bool, typer.Option("--frequent", help="List the commonest terms instead.")
    ] = False,
    word_class: Annotated[
        str | None,
        typer.Option("--class", help="With --frequent: noun, propn, verb, adj, adv or a tag."),
    ] = None,
    index: IndexOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Find the terms that lie nearest to a query, or the commonest terms.

    Example: lsa-search terms spring_verb
    """
    if not frequent and (word_class or query is None):
        raise OptionError("Give a word, or --frequent for the commonest terms. --class needs that.")
    with opened(index) as found:
        text = joined(query or [], found)
        if frequent:
            return _frequent(found, text, top, word_class, space, as_json, as_csv)
        nearest = found.terms(text, top=top, rank=rank, space=space)
        if as_json:
            return print_json({"index": name_of(found), "rank": rank, **nearest.to_dict()})
        introduce(found, nearest, "term", f"{rank} cosine")
        if as_csv:
            print_csv(nearest, Term)
        elif nearest:
            table(("cosine", "term"), ((t.cosine, t.term) for t in nearest), header=False)
        return None


def _frequent(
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
    heading(f"The commonest terms among {report.words:,} words of {name_of(index)}")
    for remark in report.notes:
        note(remark)
    if as_csv:
        return print_csv(report.results, Frequency)
    return table(("count", "term"), (row[::-1] for row in report.results), header=False)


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
    index: IndexOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Give the cosine of two words, texts, files or documents, or a matrix for more.

    Example: lsa-search similarity china_nn porcelain
    """
    joined(items)
    filters = " ".join(filter(_FILTER.fullmatch, items))
    with opened(index) as found:
        compared = [_item(item, found) for item in items if not _FILTER.fullmatch(item)]
        report = found.similarities(compared, rank=rank, space=space, filters=filters)
        if as_json:
            return print_json({"index": name_of(found), **report.to_dict()})
        kinds = " and ".join(f"{kind}s" for kind in dict.fromkeys(report.kinds))
        heading(
            f"{kinds.capitalize()} in {name_of(found)}: {report.space} space, {report.rank} cosine"
        )
        for remark in report.notes:
            note(remark)
        if len(compared) == 2:
            return print(f"{report.matrix[0][1]:.4f}")
        rows: Iterable[tuple[Cell, ...]] = (
            (item, *row) for item, row in zip(report.items, report.matrix, strict=True)
        )
        return table(("", *report.items), rows)


def _item(argument: str, index: Index) -> str | Path:
    """An id goes before a file of that name. A misspelt file is not taken for a text."""
    from lsa_search.sources.formats import FORMATS, split_extensions

    if os.path.isfile(argument):  # noqa: PTH113 (Path raises if the text is too long for a name)
        return argument if argument in index else Path(argument)
    named = " " not in argument and split_extensions(argument)[0] in FORMATS.keys() - {""}
    return Path(argument) if named and argument not in index else argument
