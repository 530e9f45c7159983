"""What the analyses have in common: the form of their results, and the check of their numbers."""

from dataclasses import asdict, dataclass
from numbers import Integral
from typing import Any

from lsa_search.errors import OptionError


@dataclass(frozen=True)
class Report:
    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return asdict(self)


def check_at_least(minimum: int, **numbers: int | None) -> None:
    """Refuse any of these options that is given, and is not a whole number from `minimum` up."""
    for name, number in numbers.items():
        if number is not None and not (isinstance(number, Integral) and number >= minimum):
            raise OptionError(f"{name} is a whole number, {minimum} or more, not {number!r}.")
