"""Each result as tables, which the terminal and the report both show."""

from typing import NamedTuple

from lsa_search.benchmark.cosines import KINDS, SIDES, CosineResult
from lsa_search.benchmark.homographs import Found, HomographResult
from lsa_search.benchmark.lengths import Length, LengthResult
from lsa_search.benchmark.meanings import MEASURES as MEANING_MEASURES
from lsa_search.benchmark.meanings import MeaningsReport
from lsa_search.benchmark.measures import MEASURES, Difference
from lsa_search.benchmark.retrieval import BASELINE, RetrievalResult

Result = CosineResult | RetrievalResult | HomographResult | LengthResult | MeaningsReport
Cell = str | int | float | None

_HOMOGRAPHS_SHOWN = 20


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    caption: str = ""


def tables_of(result: Result) -> list[Table]:
    if isinstance(result, CosineResult):
        return [_cosines(result, kind) for kind in KINDS]
    if isinstance(result, RetrievalResult):
        return [_quality(result), _significance(result), *_sweep(result)]
    if isinstance(result, HomographResult):
        return [_homographs_overall(result), _commonest_homographs(result)]
    return [_lengths(result)] if isinstance(result, LengthResult) else [_meanings(result)]


def length_name(length: Length) -> str:
    return f"{length.words:,} words" if length.words else "whole"


def _cosines(result: CosineResult, kind: str) -> Table:
    rows = [
        (listed.query, listed.statistics()) for pair in getattr(result, kind) for listed in pair
    ]
    for side in SIDES:
        means = result.overall(kind, side)
        if means["returned"].is_integer():
            means["returned"] = int(means["returned"])
        rows.append((f"mean, {side}", means))
    columns = {"returned": "returned", "minimum": "minimum", "maximum": "maximum"}
    columns |= {"maximum_without_query": "best other"} if kind == "terms" else {}
    columns |= {"range": "range", "average": "average"}
    caption = (
        f"The range is narrower with tags for {result.narrower(kind)} of the "
        f"{len(result.answered(kind))} queries that both sides answer. "
    )
    if kind == "terms":
        caption += '"Best other" is the maximum without the query\'s own term.'
    else:
        caption += "A narrower range is no evidence of better results."
    return Table(
        f"Latent cosines of the nearest {kind} in {result.index}",
        ("query", *columns.values()),
        [(query, *(found[name] for name in columns)) for query, found in rows],
        caption,
    )


def _quality(result: RetrievalResult) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (name, *s.scores.means().values(), s.build_seconds, s.query_seconds)
        for name, s in result.systems.items()
    ]
    settings = result.settings
    pronouns = ", pronouns resolved" if settings["resolve_pronouns"] else ""
    return Table(
        f"Retrieval in {result.collection}: {result.documents:,} documents, "
        f"{len(result.queries):,} queries",
        ("system", *MEASURES.values(), "build, s", "query, s"),
        rows,
        f"{settings['factors']} factors, {settings['weighting']} weights, the {settings['tagger']} "
        f"tagger{pronouns}. A build with tags makes both spaces; the coarse one reuses the fine "
        "one's tags.",
    )


def _significance(result: RetrievalResult) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for name in result.systems:
        if compared := result.against_untagged(name):
            ndcg, average = compared[1]["ndcg@10"], compared[1]["map"]
            rows.append((name, *_difference(ndcg), ndcg.better, ndcg.worse, *_difference(average)))
    whoosh = "; Whoosh against untagged-hybrid" if BASELINE in result.systems else ""
    return Table(
        "Difference from untagged",
        ("system", "nDCG@10", "p", "better", "worse", "MAP", "p"),
        rows,
        f"Against the same ranking without tags{whoosh}. Better and worse "
        "count queries by nDCG@10. p is from a two-sided paired t-test, with no correction for "
        "the number of tests.",
    )


def _difference(difference: Difference) -> tuple[Cell, Cell]:
    return difference.mean, difference.p


def _sweep(result: RetrievalResult) -> list[Table]:
    if not result.sweep:
        return []
    columns = ("system", *(f"{point.factors:,}" for point in result.sweep))
    rows: list[tuple[Cell, ...]] = [
        (name, *(point.systems[name]["ndcg@10"] for point in result.sweep))
        for name in result.sweep[0].systems
    ]
    return [Table("nDCG@10 by the number of factors", columns, rows)]


def _homographs_overall(result: HomographResult) -> Table:
    return Table(
        f"Homographs: {result.words:,} words, {len(result.queries):,} queries, "
        f"{result.sentences:,} sentences",
        ("query", "precision", "recall", "pooled precision", "pooled recall", "unanswered"),
        [(side, *result.overall(side).values()) for side in ("tagged", "bare")],
        f"A query is one word class of a word that has two or more, each in at least "
        f"{result.minimum} sentences. Precision and recall are means over the queries; one that "
        f"is unanswered has no precision. Tags are from the {result.tagger} tagger.",
    )


def _commonest_homographs(result: HomographResult) -> Table:
    def measures(found: Found, relevant: int) -> tuple[Cell, Cell]:
        return found.precision, found.correct / relevant

    return Table(
        "The commonest homographs",
        ("query", "sentences", "precision", "recall", "bare precision", "bare recall"),
        [
            (query, relevant, *measures(tagged, relevant), *measures(bare, relevant))
            for query, relevant, tagged, bare in result.queries[:_HOMOGRAPHS_SHOWN]
        ],
        "The JSON lists every query.",
    )


def _lengths(result: LengthResult) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for length in result.lengths:
        for name, scores in length.scores.items():
            means = (float(scores[measure].mean()) for measure in ("p@10", "map"))
            gain = _difference(length.against_untagged(name, "map"))
            if name == "untagged":
                gain = None, None
            rows.append((length_name(length), name, *means, *gain))
    return Table(
        f"Text length in {result.source}: {result.documents:,} documents, "
        f"{len(result.labels):,} labels",
        ("length", "system", "P@10", "MAP", "MAP - untagged", "p"),
        rows,
        f"Whole documents have {result.lengths[-1].mean_words:,.0f} words on average. Each is a "
        "query, by latent cosine, for the others with its label. p is from a paired t-test, and "
        "too small, because the queries are each other's results.",
    )


def _meanings(result: MeaningsReport) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (" + ".join(pair.words), pair.meanings, pair.accuracy, pair.baseline, pair.precision)
        for pair in result.pairs
    ]
    split = f": {', '.join(result.split)}" if result.split else ""
    return Table(
        f"Pairs of words merged into one: {len(rows):,}",
        ("words", "meanings", "accuracy", "baseline", "P@10"),
        [*rows, ("mean", None, *map(result.mean, MEANING_MEASURES))],
        f"Of {result.single_words} words that have one meaning, {len(result.split)} were "
        f"given more{split}.",
    )
