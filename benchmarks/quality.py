"""Ranking quality beside the peers, as nDCG@10 on judged collections.

python benchmarks/quality.py DATA [SYSTEM ...]

DATA holds the collections in BEIR's layout. Without names, every system runs; "bm25s+minilm" needs
torch and transformers, downloads its model, and takes minutes.
"""

import argparse
import csv
import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import ir_measures
import numpy as np
import orjson
from peers import PEERS, read_records, read_texts

from lsa_search import Index

GROWTH_STEPS = 25
RANKINGS = ("hybrid", "keyword", "latent")
SYSTEMS = (*RANKINGS, "grown", "bm25s", "bm25s+minilm", "gensim", "scikit-learn")
LABELS = {"grown": "hybrid, grown by updates", "bm25s+minilm": "bm25s mixed with MiniLM"}


class Result(NamedTuple):
    ndcg: float
    indexing_seconds: float


def timed(build: Callable[[], object]) -> tuple:
    started = time.perf_counter()
    return build(), time.perf_counter() - started


class Collection:
    def __init__(self, folder: Path) -> None:
        self.corpus = folder / "corpus.jsonl"
        self.queries = {q["_id"]: q["text"] for q in read_records(folder / "queries.jsonl")}
        with (folder / "qrels" / "test.tsv").open() as file:
            rows = list(csv.reader(file, delimiter="\t"))[1:]
        self.qrels = [ir_measures.Qrel(query, name, int(grade)) for query, name, grade in rows]

    def ndcg(self, rankings) -> float:
        run = {
            query: {name: -float(place) for place, name in enumerate(ids)}
            for query, ids in zip(self.queries, rankings, strict=True)
        }
        return ir_measures.calc_aggregate([ir_measures.nDCG @ 10], self.qrels, run).popitem()[1]

    def of_index(self, index: Index, rank: str = "hybrid") -> float:
        answers = index.search_many(self.queries.values(), top=10, rank=rank, everything=True)
        return self.ndcg(hits.ranking() for hits in answers)

    @cached_property
    def timed_index(self) -> tuple[Index, float]:
        return timed(lambda: Index.build(self.corpus))

    def grown_index(self) -> Index:
        """Start from two thirds of the documents, and add the rest by small updates."""
        records = list(map(orjson.dumps, read_records(self.corpus)))
        edges = np.linspace(len(records) * 2 / 3, len(records), GROWTH_STEPS + 1).astype(int)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "0.jsonl").write_bytes(b"\n".join(records[: edges[0]]))
            index = Index.build(folder)
            for start, stop in pairwise(edges):
                Path(folder, f"{start}.jsonl").write_bytes(b"\n".join(records[start:stop]))
                index.update()
        return index

    def measure(self, system: str) -> Result:
        if system in RANKINGS:
            index, seconds = self.timed_index
            return Result(self.of_index(index, system), seconds)
        if system == "grown":
            index, seconds = timed(self.grown_index)
            return Result(self.of_index(index), seconds)
        ids = [record["_id"] for record in read_records(self.corpus)]
        peer, seconds = timed(lambda: PEERS[system](read_texts(self.corpus)))
        found = peer.search(list(self.queries.values()), 10)
        return Result(self.ndcg([ids[row] for row in rows] for rows in found), seconds)


def print_targets(ndcgs: dict[str, np.ndarray], collections: list[str]) -> None:
    """The targets that the measured systems and collections bear on."""

    def check(what: str, figure: float, least: float) -> None:
        print(f"{what}: {figure:.4f} (at least {least}: {'met' if figure >= least else 'MISSED'})")

    if {"latent", "gensim"} <= ndcgs.keys():
        check("latent over gensim", (ndcgs["latent"] - ndcgs["gensim"]).mean(), 0)
    if (hybrid := ndcgs.get("hybrid")) is None:
        return
    check("hybrid mean", hybrid.mean(), 0.59)
    if "covidqa" in collections:
        check("hybrid on covidqa", hybrid[collections.index("covidqa")], 0.70)
    if "bm25s" in ndcgs:
        leads = hybrid - ndcgs["bm25s"]
        check(f"least lead over bm25s, on {collections[leads.argmin()]}", leads.min(), 0)
    if "grown" in ndcgs:
        check("worst of grown over fresh", (ndcgs["grown"] - hybrid).min(), -0.01)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("systems", nargs="*", default=SYSTEMS, help=", ".join(SYSTEMS))
    options = parser.parse_args()
    if unknown := set(options.systems) - set(SYSTEMS):
        parser.error(f"no system named {min(unknown)}; choose from {', '.join(SYSTEMS)}")
    folders = [qrels.parent for qrels in sorted(options.data.glob("*/qrels"))]
    if not folders:
        parser.error(f"no folder in {options.data} has a qrels folder")

    names, collections = [folder.name for folder in folders], list(map(Collection, folders))
    print("| nDCG@10 |", " | ".join(names), "| mean | indexing all |")
    print("|---" * (len(names) + 3) + "|")
    ndcgs = {}
    for system in options.systems:
        ndcgs[system], seconds = np.transpose([each.measure(system) for each in collections])
        cells = [f"{ndcg:.3f}" for ndcg in [*ndcgs[system], ndcgs[system].mean()]]
        row = [LABELS.get(system, system), *cells, f"{seconds.sum():,.1f} s"]
        print("|", " | ".join(row), "|", flush=True)
    print()
    print_targets(ndcgs, names)


if __name__ == "__main__":
    main()
