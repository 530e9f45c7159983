"""The form that the results of all the studies share."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Report:
    def to_dict(self) -> dict[str, Any]:
        """The object that the command line prints as JSON."""
        return asdict(self)
