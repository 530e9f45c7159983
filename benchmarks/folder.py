"""Everyday searches in a real folder: how many have their answer first, and in the top five.

python benchmarks/folder.py INDEX, for an index of the HTML manuals in Debian's python3.11-doc,
postgresql-doc-15 and git-doc. The searches and their answers, in searches.tsv, are model-written.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from lsa_search import Index

DEPTH = 200


def place_of_answer(index: Index, query: str, answers: list[str]) -> int | None:
    endings = tuple(f"/{answer}" for answer in answers)
    hits = enumerate(index.search(query, top=DEPTH), 1)
    return next((place for place, hit in hits if hit.path.endswith(endings)), None)


def main(index: Index) -> None:
    places = defaultdict(list)
    with Path(__file__).with_name("searches.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            place = place_of_answer(index, row["query"], row["answers"].split())
            print(f"{place or '-':>4}  {row['query']}")
            for kind in (row["kind"], "all"):
                places[kind].append(place or DEPTH + 1)
    print("\n| kind | searches | first | in the top five |\n|---|---|---|---|")
    for kind, found in sorted(places.items(), key=lambda item: item[0] == "all"):
        print(f"| {kind} | {len(found)} | {found.count(1)} | {sum(n <= 5 for n in found)} |")


if __name__ == "__main__":
    main(Index.open(sys.argv[1]))
