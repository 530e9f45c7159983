"""The commands that study an index: topics, importance and classify."""

import os
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer

from lsa_search import analysis
from lsa_search.analysis.information import SAMPLE, Formula
from lsa_search.analysis.rocchio import Method
from lsa_search.cli.options import IndexOption, JsonFlag, name_of, names_a_file, opened
from lsa_search.cli.output import Cell, counted, heading, note, print_report, safe, table
from lsa_search.errors import OptionError
from lsa_search.settings import SpaceName

SeedOption = Annotated[int, typer.Option(min=0, help="The seed of the random choices.")]


def topics(
    factors: Annotated[int, typer.Option(min=0, help="How many factors to show.")] = 10,
    clusters: Annotated[
        int | None, typer.Option(min=0, help="How many clusters.", show_default="up to 12")
    ] = None,
    terms: Annotated[int, typer.Option(min=1, help="Terms for each.")] = 8,
    space: Annotated[SpaceName, typer.Option(help="The space to describe.")] = "untagged",
    seed: SeedOption = 0,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the factors' strongest terms, and clusters of documents named by their terms.

    Example: lsa-search topics --clusters 5
    """
    with opened(index_name) as index:
        report = analysis.topics(
            index, factors=factors, clusters=clusters, terms=terms, space=space, seed=seed
        )
        print_report(report, name_of(index), _print_topics, as_json)


def importance(
    formula: Annotated[
        Formula, typer.Option(help="Squared projections, or equation 10 as it is printed.")
    ] = "squared",
    sample: Annotated[int, typer.Option(min=2, help="The most documents to measure.")] = SAMPLE,
    seed: SeedOption = 0,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure how much nouns, verbs, adjectives and adverbs tell of the documents.

    This is Shah and Bhattacharyya's mutual information.

    Example: lsa-search importance --sample 1000
    """
    with opened(index_name) as index:
        report = analysis.importance(index, formula=formula, sample=sample, seed=seed)
        print_report(report, name_of(index), _print_importance, as_json)


def classify(
    what: Annotated[
        list[str] | None,
        typer.Argument(metavar="WHAT...", help="A text, files and folders, or - for the input."),
    ] = None,
    method: Annotated[
        Method | None, typer.Option(help="What vectors are made of.", show_default="untagged")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Categories to list for each text.")] = 3,
    evaluate: Annotated[
        bool,
        typer.Option("--evaluate", help="Measure accuracy, as with no text."),
    ] = False,
    train: Annotated[
        int | None,
        typer.Option(
            min=1, help="To evaluate: training documents a category.", show_default="60, or half"
        ),
    ] = None,
    splits: Annotated[int, typer.Option(min=1, help="To evaluate: random splits.")] = 5,
    seed: SeedOption = 0,
    index_name: IndexOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Name the most probable category of a text, by Rocchio's method.

    The categories are the indexed documents' labels, or else their subfolders.

    Example: lsa-search classify "The glaze cracked in the kiln"
    """
    if what and (evaluate or train):
        raise OptionError("--evaluate and --train test on the index's own documents: give no text.")
    if method and not what:
        raise OptionError("--method needs a text or a file. An evaluation measures every method.")
    with opened(index_name) as index:
        if what:
            verdicts = analysis.classify(index, _items(what), method=method or "untagged", top=top)
            print_report(verdicts, name_of(index), _print_classification, as_json)
        else:
            report = analysis.evaluate(index, train=train, splits=splits, seed=seed)
            print_report(report, name_of(index), _print_evaluation, as_json)


def _items(arguments: list[str]) -> Iterable[str | Path]:
    """Files if the arguments are, or are meant to be; otherwise the words of one text."""
    if arguments == ["-"]:
        from lsa_search.export.tagged_copy import readable_text

        return [readable_text(None)]
    if all(map(_names_a_path, arguments)):
        return map(Path, arguments)
    return [" ".join(arguments)]


def _names_a_path(argument: str) -> bool:
    exists = os.path.exists(argument)  # noqa: PTH110 (Path raises if the text is too long a name)
    return exists or names_a_file(argument) or (argument.endswith("/") and " " not in argument)


def _print_topics(report: analysis.Topics, index: str) -> None:
    if report.factors:
        heading(f"The first factors of {index}, in the {report.space} space")
        factors = (
            (number, factor.singular_value, ", ".join(factor.positive), ", ".join(factor.negative))
            for number, factor in enumerate(report.factors, 1)
        )
        table(("factor", "singular value", "at one end", "at the other"), factors)
    if report.factors and report.clusters:
        print()
    if report.clusters:
        heading(f"{counted(len(report.clusters), 'cluster')} of documents (seed {report.seed})")
        clusters = (
            (number, cluster.size, ", ".join(cluster.terms), ", ".join(cluster.documents[:3]))
            for number, cluster in enumerate(report.clusters, 1)
        )
        table(("cluster", "documents", "terms", "most typical"), clusters)
    if report.unclustered:
        note(f"The factors hold nothing of {counted(report.unclustered, 'other document')}.")


def _print_importance(report: analysis.Importance, index: str) -> None:
    documents = counted(report.documents, "document")
    if report.sampled:
        documents = f"a sample of {report.sample:,} (seed {report.seed}) of the {documents}"
    heading(f"Mutual information in nats, by the {report.formula} formula: {documents} of {index}")
    rows: Iterable[tuple[Cell, ...]] = (
        (name, c.information, *astuple(c)) for name, c in report.classes.items()
    )
    table(("class", "I(C,D)", "H(C)", "H(C|D)", "terms", "token share", "document share"), rows)


def _print_classification(report: analysis.Classification, index: str) -> None:
    heading(
        f"The nearest of {report.categories:,} categories in {index}, by {report.method} vectors "
        f"of {counted(report.training_documents, 'document')}"
    )
    rows: list[tuple[Cell, ...]] = []
    for verdict in report.results:
        others = list(verdict.cosines.items())
        best = others.pop(0) if others else (None, None)
        rows.append((verdict.id, *best, ", ".join(f"{name} {c:.4f}" for name, c in others)))
    table(("id", "category", "cosine", "then"), rows, header=False)
    if unknown := sum(verdict.category is None for verdict in report.results):
        note(f"No category for {counted(unknown, 'text')}: the categories have none of the words.")
    for fault in report.skipped:
        note(safe(f"Skipped {fault['path']}: {fault['reason']}"))


def _print_evaluation(report: analysis.Evaluation, index: str) -> None:
    splits = counted(len(report.splits["latent"]), "split")
    heading(
        f"Accuracy on {len(report.categories):,} categories of {index}: "
        f"{report.training_documents:,} training and {report.test_documents:,} test documents, "
        f"{splits} (seed {report.seed})"
    )
    rows = ((name, report.accuracy[name], min(s), max(s)) for name, s in report.splits.items())
    table(("vectors", "mean", "worst", "best"), rows)
    if report.copies:
        note(f"Left out as copies of others: {counted(report.copies, 'document')}.")
