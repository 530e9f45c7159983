"""TREC runs: each query's ranking, as trec_eval reads it."""

import re
from collections.abc import Iterable, Mapping

from lsa_search.export.escaping import escape
from lsa_search.export.outputs import Kind, new_file
from lsa_search.index import Index
from lsa_search.settings import Location

RUN = Kind("TREC run", re.compile(rb"\s*\S+[ \t]+Q0([ \t]+\S+){4}[ \t\r]*(\n|\Z)"))
SCORE_DECIMALS = 7


def write_run(
    path: Location,
    rankings: Iterable[tuple[str, Mapping[str, float]]],
    system: str = "lsa-search",
    *,
    index: Index | None = None,
) -> int:
    """Write a run, and return its number of lines. It replaces only an earlier run.

    Args:
        path: The file.
        rankings: Each query's id, with its scores by document id, best first.
        system: The name in the last column.
        index: An index whose sources must not be overwritten.
    """
    total = 0
    with new_file(path, RUN, index) as file:
        for query, scores in rankings:
            start = f"{escape(query)} Q0"
            lines = [
                f"{start} {escape(name)} {rank} {score:.{SCORE_DECIMALS}f} {system}\n"
                for rank, (name, score) in enumerate(scores.items(), 1)
            ]
            file.write("".join(lines).encode())
            total += len(lines)
    return total
