"""The command that measures what tags do: benchmark."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lsa_search.cli.options import IndexOption, JsonFlag, opened
from lsa_search.cli.output import heading, note, print_json, progress_bar, table
from lsa_search.errors import OptionError, SourceError
from lsa_search.settings import MAX_FACTORS, TaggerName, WeightingName

if TYPE_CHECKING:
    from lsa_search.benchmark.tables import Result

_COSINES, _MEANINGS, _JUDGED = "Cosines on an index", "Meanings in an index", "A judged COLLECTION"
_GOLD, _LABELLED, _BUILD = "Gold-tagged text", "Labelled documents", "How the text is indexed"

_BUILD_OPTIONS = {"tagger", "model", "weighting", "factors", "resolve_pronouns"}
# Each experiment, named by the argument that chooses it, and the parameters that it takes.
_PARAMETERS = {
    "COLLECTION": {"queries", "qrels", "runs", "sweep", "no_baseline", *_BUILD_OPTIONS},
    "--homographs": {"minimum", "tagger", "model"},
    "--lengths": {"words", "sample", "seed", *_BUILD_OPTIONS},
    "--meanings": {"index_name", "pairs", "seed"},
    "an index": {"index_name", "query", "queries", "top"},
}


def _option(panel: str, help: str, *names: str, default: str | bool = False, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, show_default=default, **more)


def benchmark(
    context: typer.Context,
    collection: Annotated[
        Path | None,
        typer.Argument(metavar="[COLLECTION]", help="A judged collection in the BEIR layout."),
    ] = None,
    index_name: IndexOption = None,
    query: Annotated[
        list[str] | None,
        _option(
            _COSINES, "A query; may be repeated.", default="the 10 most ambiguous frequent words"
        ),
    ] = None,
    queries: Annotated[
        Path | None, typer.Option(help="Queries: BEIR JSONL, TSV, CSV or TREC.")
    ] = None,
    top: Annotated[
        int | None, _option(_COSINES, "Results in each list.", default="20", min=1)
    ] = None,
    meanings: Annotated[
        bool, _option(_MEANINGS, "Merge pairs of words, and tell them apart.", "--meanings")
    ] = False,
    pairs: Annotated[int | None, _option(_MEANINGS, "How many pairs.", default="40", min=1)] = None,
    qrels: Annotated[Path | None, _option(_JUDGED, "Judgements: BEIR's or TREC's.")] = None,
    runs: Annotated[
        Path | None, _option(_JUDGED, "A folder for the TREC runs.", metavar="DIR")
    ] = None,
    sweep: Annotated[
        str | None, _option(_JUDGED, "Numbers of factors to try too.", metavar="N,N...")
    ] = None,
    no_baseline: Annotated[bool, _option(_JUDGED, "Leave out Whoosh.", "--no-baseline")] = False,
    homographs: Annotated[
        list[Path] | None,
        _option(_GOLD, "word<TAB>tag lines, CoNLL-U or word_TAG; may be repeated.", metavar="FILE"),
    ] = None,
    minimum: Annotated[
        int | None, _option(_GOLD, "Sentences that a word's class needs.", default="3", min=1)
    ] = None,
    lengths: Annotated[
        Path | None, _option(_LABELLED, "Subfolders, or records with a label.", metavar="SOURCE")
    ] = None,
    words: Annotated[
        str | None, _option(_LABELLED, "Lengths to cut to.", default="25,100", metavar="N,N...")
    ] = None,
    sample: Annotated[
        int | None, _option(_LABELLED, "The most documents to use.", default="3000", min=4)
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="Of the sample or the pairs.", show_default="0", min=0)
    ] = None,
    tagger: Annotated[
        TaggerName | None, _option(_BUILD, "What tags the words.", default="builtin")
    ] = None,
    model: Annotated[
        str | None, _option(_BUILD, "The flair tagger's model.", metavar="NAME_OR_PATH")
    ] = None,
    weighting: Annotated[
        WeightingName | None, _option(_BUILD, "The term weighting.", default="log-entropy")
    ] = None,
    factors: Annotated[
        int | None, _option(_BUILD, "Factors that the SVD keeps.", min=1, max=MAX_FACTORS)
    ] = None,
    resolve_pronouns: Annotated[
        bool, _option(_BUILD, "Count a pronoun as its noun.", "--resolve-pronouns")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page with plots.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure tagged against untagged retrieval.

    Alone, it compares cosines on an index. COLLECTION, --homographs and --lengths have judgements.

    Example: lsa-search benchmark --query china --report report.html
    """
    chosen = {
        "COLLECTION": collection,
        "--homographs": homographs,
        "--lengths": lengths,
        "--meanings": meanings,
    }
    experiment, *others = [name for name, value in chosen.items() if value] or ["an index"]
    if others:
        raise OptionError(f"{experiment} and {others[0]} are two experiments. Run one at a time.")
    given = _options_for(experiment, context)
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"--report takes an .html file, not {report}.")
    for name in given.keys() & {"sweep", "words"}:
        given[name] = _numbers(name, given[name])

    from lsa_search import benchmark as library
    from lsa_search.export.queries import read_queries

    result: Result
    index = None
    if collection:
        if not collection.exists():
            raise SourceError(
                f'There is no collection "{collection}". To test a word on an index, use: '
                "--query WORD"
            )
        files = {name: given.pop(name, None) for name in ("queries", "qrels")}
        judged = library.read_collection(collection, **files)
        baseline = not given.pop("no_baseline", False)
        with progress_bar() as progress:
            result = library.measure_retrieval(
                judged, baseline=baseline, progress=progress, **given
            )
    elif homographs:
        result = library.measure_homographs(homographs, **given)
    elif lengths:
        result = library.measure_lengths(lengths, **given)
    elif meanings:
        given.pop("index_name", None)
        with opened(index_name) as index:
            result = library.measure_meanings(index, **given)
    else:
        asked = [*(query or ()), *(read_queries(queries).values() if queries else ())]
        with opened(index_name) as index:
            result = library.measure_cosines(index, asked or None, top=top or 20)

    if as_json:
        print_json(result.to_dict())
    else:
        _print_tables(result)
    if runs:
        note(f"Wrote {runs}")
    if report:  # It comes last, so that the figures are not lost if it cannot be written.
        library.write_report(report, result, index=index)
        note(f"Wrote {report}")


def _options_for(experiment: str, context: typer.Context) -> dict[str, Any]:
    """The options that were given. One that the experiment would ignore is refused."""
    given = {}
    for parameter in context.command.params:
        name = parameter.name or ""
        source = context.get_parameter_source(name)
        experiments = [each for each, names in _PARAMETERS.items() if name in names]
        if experiments and source and source.name == "COMMANDLINE":
            if experiment not in experiments:
                raise OptionError(
                    f"{parameter.opts[0]} is for a benchmark with {' or '.join(experiments)}, "
                    f"not with {experiment}."
                )
            given[name] = context.params[name]
    return given


def _numbers(option: str, text: str) -> list[int]:
    parts = text.replace(",", " ").split()
    if not parts or not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise OptionError(f'--{option} takes whole numbers such as 25,100,400, not "{text}".')
    return list(map(int, parts))


def _print_tables(result: "Result") -> None:
    from lsa_search.benchmark.summaries import summary_of
    from lsa_search.benchmark.tables import tables_of

    for number, (title, columns, rows, caption) in enumerate(tables_of(result)):
        if number:
            print()
        heading(title)
        table(columns, rows)
        if caption:
            note(textwrap.fill(caption, 80))
    for remark in getattr(result, "notes", ()):
        note(remark)
    note(f"\n{textwrap.fill(summary_of(result).finding, 80)}")
