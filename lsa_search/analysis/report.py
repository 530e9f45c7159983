"""What all the studies share: the form of their results, and how they fail."""

from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from lsa_search.store.damage import reports_damage

F = TypeVar("F")


def study(function: F) -> F:
    """Decorates a function of an Index: a failure on a damaged index becomes a StoreError."""
    return reports_damage(lambda index: index.folder)(function)


@dataclass(frozen=True)
class Report:
    def to_dict(self) -> dict[str, Any]:
        """The object that the command line prints as JSON."""
        return asdict(self)


@dataclass(frozen=True)
class Listing(Report):
    """A report with lists of named tuples, which a DataFrame takes as they are."""

    def to_dict(self) -> dict[str, Any]:
        """The object that the command line prints as JSON."""
        return {name: _as_objects(value) for name, value in vars(self).items()}


def _as_objects(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_objects, value))
    return value._asdict() if isinstance(value, tuple) else value  # type: ignore[attr-defined]
