"""The documents' fields, as the schema declares them: one column of strings each."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from lsa_search.arrays.columns import Categories, Strings
from lsa_search.schema import FIELDS, Document
from lsa_search.store.tables import Arrays, flatten, restore

Column = Strings | Categories

_KINDS: dict[str, Any] = {f.name: Categories if f.repeats else Strings for f in FIELDS}


class Fields(dict[str, Column]):
    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Fields":
        return cls(
            {name: kind.of(list(map(attrgetter(name), documents))) for name, kind in _KINDS.items()}
        )

    @classmethod
    def join(cls, parts: Sequence["Fields"]) -> "Fields":
        return cls({name: kind.join([p[name] for p in parts]) for name, kind in _KINDS.items()})

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], documents: int) -> "Fields":
        """A field that is newer than the index is empty for all its documents."""
        stored = {name.partition(".")[0] for name in arrays}
        return cls(
            {
                name: restore(kind, dict(arrays), f"{name}.")
                if name in stored
                else kind.of([""] * documents)
                for name, kind in _KINDS.items()
            }
        )

    def flatten(self) -> Arrays:
        columns = (flatten(column, f"{name}.") for name, column in self.items())
        return {name: array for arrays in columns for name, array in arrays.items()}

    def select(self, keep: np.ndarray) -> "Fields":
        return Fields({name: column.select(keep) for name, column in self.items()})
