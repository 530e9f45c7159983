"""Untagged, fine and coarse retrieval on a judged collection, beside a keyword baseline."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple, TypeVar, Unpack

from lsa_search.benchmark.collection import Collection, read_collection
from lsa_search.benchmark.cosines import CosineResult, measure_cosines
from lsa_search.benchmark.measures import MEASURES, Difference, Run, Scores, evaluate
from lsa_search.benchmark.queries import bare_queries, tagged_queries
from lsa_search.errors import OptionError, check_range
from lsa_search.export.outputs import check_replaceable
from lsa_search.export.trec import RUN, write_run
from lsa_search.index import Index
from lsa_search.progress import Progress, quiet
from lsa_search.settings import MAX_FACTORS, Location, Options, Ranking, Settings, SpaceName

T = TypeVar("T")

DEPTH = 1000  # results for each query
_MANY_QUERIES = 10  # Fewer are answered before the kernels would compile themselves.
RANKINGS: tuple[Ranking, ...] = ("latent", "hybrid")
TAG_SETS = ("untagged", "fine", "coarse")
BASELINE = "whoosh-bm25f"
SYSTEMS = (*(f"{tags}-{rank}" for rank in RANKINGS for tags in TAG_SETS), BASELINE)


@dataclass(frozen=True)
class System:
    scores: Scores
    build_seconds: float
    query_seconds: float  # the mean for a query, with its tagging


class SweepPoint(NamedTuple):
    factors: int  # as many as the matrix allowed
    systems: dict[str, dict[str, float]]  # each one's measures


@dataclass(frozen=True)
class RetrievalResult:
    collection: str
    documents: int
    queries: tuple[str, ...]  # the judged queries' ids, in the order of `Scores.by_query`
    settings: dict[str, Any]
    systems: dict[str, System]
    sweep: tuple[SweepPoint, ...]
    cosines: CosineResult  # of the index with fine tags
    notes: tuple[str, ...]

    def difference(self, name: str, measure: str) -> Difference:
        """The system `name`'s scores in a `measure`, minus those of its untagged counterpart."""
        pair = (self.systems[each].scores.by_query[measure] for each in (name, _counterpart(name)))
        return Difference.of(*pair)

    def against_untagged(self, name: str) -> tuple[str, dict[str, Difference]] | None:
        """The untagged system that ranks like this one, and each measure's difference from it."""
        if name == _counterpart(name):
            return None
        return _counterpart(name), {each: self.difference(name, each) for each in MEASURES}

    def to_dict(self) -> dict[str, Any]:
        """The object that the command line prints as JSON."""
        return {
            "collection": self.collection,
            "documents": self.documents,
            "queries": len(self.queries),
            "settings": self.settings,
            "systems": {name: self._describe(name) for name in self.systems},
            "sweep": [point._asdict() for point in self.sweep],
            "cosines": self.cosines.to_dict(),
            "notes": list(self.notes),
        }

    def _describe(self, name: str) -> dict[str, Any]:
        system = self.systems[name]
        other, differences = self.against_untagged(name) or (None, {})
        return system.scores.means() | {
            "build_seconds": system.build_seconds,
            "query_seconds": system.query_seconds,
            "against": other,
            "differences": {measure: each._asdict() for measure, each in differences.items()},
            "precision_at_recall": system.scores.curve.tolist(),
            "by_query": {
                query: {measure: system.scores.by_query[measure].item(row) for measure in MEASURES}
                for row, query in enumerate(self.queries)
            },
        }


def _counterpart(system: str) -> str:
    return "untagged-latent" if system.endswith("latent") else "untagged-hybrid"


def measure_retrieval(
    collection: Collection | Location,
    *,
    sweep: Sequence[int] = (),
    baseline: bool = True,
    runs: Location | None = None,
    progress: Progress = quiet,
    **options: Unpack[Options],
) -> RetrievalResult:
    """Index a collection, and score each system on its judged queries.

    Args:
        collection: What `read_collection` returns, or a folder in the BEIR layout.
        sweep: Numbers of factors to try as well.
        baseline: Whether to score Whoosh too.
        runs: A folder for each system's TREC run.
        progress: As in `Index.build`.
        options: Those of `Index.build`, but for `tags`.
    """
    if "tags" in options:
        raise OptionError("The benchmark tries every tag set itself: leave out tags.")
    if not isinstance(collection, Collection):
        collection = read_collection(collection)
    settings = Settings(**options)
    for factors in sweep:
        check_range(1, MAX_FACTORS, sweep=factors)
    tagged_queries(collection.queries, settings)  # Loads the tagger, and refuses faulty queries.
    import_module("lsa_search.space.fitting")  # So that no build's time includes importing SciPy.

    build = partial(Index.build, collection.corpus, progress=progress)
    fine, fine_seconds = _timed(partial(build, **options))
    info, collection = fine.info(), collection.of_documents(list(fine.reader.row_of_id))
    trial = Trial(collection, settings, None if runs is None else Runs(Path(runs), fine))
    notes = list(collection.notes)
    notes += [f"Skipped {fault['path']}: {fault['reason']}" for fault in info.skipped[:5]]
    if len(collection.queries) >= _MANY_QUERIES:  # So that no system's time includes compiling.
        progress("Preparing to search", 0, 0)
        fine.warm_up()
    if settings.resolve_pronouns:  # That needs tags, even for the untagged space.
        systems = trial.systems("untagged", fine, fine_seconds)
    else:
        untagged: Options = {**options, "tags": "none"}
        systems = trial.systems("untagged", *_timed(partial(build, **untagged)))
    systems |= trial.systems("fine", fine, fine_seconds)
    build_coarse = partial(fine.variant, tags="coarse", progress=progress)
    systems |= trial.systems("coarse", *_timed(build_coarse))
    if baseline:
        progress("Indexing and searching with Whoosh", 0, 0)
        systems[BASELINE] = trial.baseline(fine)
    shown = {name: getattr(settings, name) for name in ("tagger", "weighting", "resolve_pronouns")}
    return RetrievalResult(
        collection=collection.name,
        documents=len(fine),
        queries=tuple(collection.qrels),
        settings={"factors": _factors(fine), **shown},
        systems=systems,
        sweep=tuple(_sweep(fine, Trial(collection, settings), sweep, progress)),
        cosines=measure_cosines(fine, name=collection.name),
        notes=(*notes, *info.notes),
    )


class Runs:
    """A folder for the systems' runs. It is refused at once if a run would replace another file."""

    def __init__(self, folder: Path, index: Index) -> None:
        self._folder, self._index = folder, index
        for system in SYSTEMS:
            check_replaceable(folder / f"{system}.run", RUN, index)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def write(self, system: str, run: Run) -> None:
        write_run(self._folder / f"{system}.run", run.items(), system, index=self._index)


class Trial:
    """Runs a collection's queries, which are tagged once, on one system after another."""

    def __init__(
        self, collection: Collection, settings: Settings, runs: Runs | None = None
    ) -> None:
        self._collection, self._runs = collection, runs
        tagged, self._tagging = _timed(partial(tagged_queries, collection.queries, settings))
        self._texts = {"untagged": bare_queries(collection.queries, settings), "tagged": tagged}

    def systems(self, name: str, index: Index, build_seconds: float = 0) -> dict[str, System]:
        """Both rankings in the untagged space if that is the `name`, or else in the tagged one."""
        space: SpaceName = "untagged" if name == "untagged" else "tagged"
        tagging = self._tagging if space == "tagged" else 0
        systems = {}
        for rank in RANKINGS:
            found = index.search_many(
                self._texts[space], top=DEPTH, rank=rank, space=space, everything=True
            )
            label, rankings = f"{name}-{rank}", (hits.ranking() for hits in found)
            systems[label] = self._score(label, rankings, build_seconds, tagging)
        return systems

    def baseline(self, index: Index) -> System:
        """Whoosh, given the documents as `index` read them."""
        from lsa_search.benchmark.baseline import WhooshBaseline

        documents = map(index.reader.corpus.document, range(len(index)))
        with TemporaryDirectory(prefix="lsa-search-") as folder:
            whoosh, seconds = _timed(partial(WhooshBaseline, documents, folder))
            return self._score(BASELINE, whoosh.rankings(self._texts["untagged"], DEPTH), seconds)

    def _score(
        self, name: str, rankings: Iterator[dict[str, float]], building: float, tagging: float = 0
    ) -> System:
        run, seconds = _timed(lambda: dict(zip(self._collection.queries, rankings, strict=True)))
        if self._runs:
            self._runs.write(name, run)
        return System(
            evaluate(run, self._collection.qrels), building, (seconds + tagging) / len(run)
        )


def _sweep(
    index: Index, trial: Trial, numbers: Sequence[int], progress: Progress
) -> Iterator[SweepPoint]:
    for done, number in enumerate(sorted(set(numbers))):
        progress(f"Trying {number} factors", done, len(numbers))
        variant = index.variant(factors=number)
        systems = trial.systems("untagged", variant) | trial.systems("fine", variant)
        factors = _factors(variant)
        del variant  # Frees its memory before the next one is built.
        systems |= trial.systems("coarse", index.variant(factors=number, tags="coarse"))
        yield SweepPoint(factors, {name: each.scores.means() for name, each in systems.items()})
        if factors < number:  # The matrix has no more.
            return


def _factors(index: Index) -> int:
    return max(len(space.factors.singular_values) for space in index.reader.spaces.values())


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    start = perf_counter()
    return work(), perf_counter() - start
