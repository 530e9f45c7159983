"""Ranking quality beside the peers, as nDCG@10 on judged collections.

python benchmarks/quality.py DATA, where DATA holds the collections in BEIR's layout.
"""

import csv
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import mean

import ir_measures
import numpy as np
import orjson
from peers import PEERS, read_records, read_texts

from lsa_search import Index

GROWTH_STEPS = 25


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

    def of_peer(self, name: str) -> float:
        ids = [record["_id"] for record in read_records(self.corpus)]
        found = PEERS[name](read_texts(self.corpus)).search(list(self.queries.values()), 10)
        return self.ndcg([ids[row] for row in rows] for rows in found)

    def grown(self) -> float:
        """Start from two thirds of the documents, and add the rest by small updates."""
        records = list(map(orjson.dumps, read_records(self.corpus)))
        edges = np.linspace(len(records) * 2 / 3, len(records), GROWTH_STEPS + 1).astype(int)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "0.jsonl").write_bytes(b"\n".join(records[: edges[0]]))
            index = Index.build(folder)
            for start, stop in pairwise(edges):
                Path(folder, f"{start}.jsonl").write_bytes(b"\n".join(records[start:stop]))
                index.update()
        return self.of_index(index)


def measure(folder: Path) -> dict[str, float]:
    collection = Collection(folder)
    index = Index.build(collection.corpus)
    ours = {rank: collection.of_index(index, rank) for rank in ("hybrid", "keyword", "latent")}
    peers = {name: collection.of_peer(name) for name in ("bm25s", "gensim", "scikit-learn")}
    return ours | {"hybrid, grown by updates": collection.grown()} | peers


def main(data: Path) -> None:
    scores = {qrels.parent.name: measure(qrels.parent) for qrels in sorted(data.glob("*/qrels"))}
    rows = {system: [s[system] for s in scores.values()] for system in next(iter(scores.values()))}
    print("| nDCG@10 |", " | ".join(scores), "| mean |")
    print("|---" * (len(scores) + 2) + "|")
    for system, values in rows.items():
        print(f"| {system} |", " | ".join(f"{v:.3f}" for v in [*values, mean(values)]), "|")
    hybrid = np.array(rows["hybrid"])
    print(f"\nhybrid mean: {hybrid.mean():.4f} (target: at least 0.55)")
    print(f"worst against bm25s: {min(hybrid - rows['bm25s']):+.4f} (at least -0.01)")
    print(f"latent against gensim: {mean(rows['latent']) - mean(rows['gensim']):+.4f} (above 0)")
    drift = min(rows["hybrid, grown by updates"] - hybrid)
    print(f"worst of grown against fresh: {drift:+.4f} (at least -0.01)")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
