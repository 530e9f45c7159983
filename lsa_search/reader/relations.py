"""Which documents are copies of each other, and which belong to one thread."""

from dataclasses import dataclass

import numpy as np

from lsa_search.arrays.columns import Table


@dataclass(frozen=True)
class Relations(Table):
    """For each document, one that stands for all of its kind."""

    originals: np.ndarray  # int32: the first with the same text
    threads: np.ndarray  # int32: the first that it is joined to, as a copy or by a thread

    @classmethod
    def of(cls, fingerprints: np.ndarray, threads: list[str]) -> "Relations":
        """`threads` has ids between spaces. Documents that share any id are one thread."""
        _, firsts, kinds = np.unique(fingerprints, return_index=True, return_inverse=True)
        originals = firsts[kinds].astype(np.int32)
        if not any(threads):
            return cls(originals, originals)
        parents = originals.tolist()

        def root(row: int) -> int:
            while parents[row] != row:
                parents[row] = parents[parents[row]]  # This keeps later walks short.
                row = parents[row]
            return row

        first_with: dict[str, int] = {}
        for row, names in enumerate(threads):
            for name in names.split():
                earlier, later = sorted((root(first_with.setdefault(name, row)), root(row)))
                parents[later] = earlier
        return cls(originals, np.array(list(map(root, range(len(parents)))), np.int32))
