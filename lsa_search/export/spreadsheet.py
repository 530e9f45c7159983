"""Results as CSV that a spreadsheet shows as it is, and does not compute."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Where semicolons separate cells, a spreadsheet starts a new cell after one, quoted or not.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")


def write_csv(results: Iterable[Any], columns: Sequence[str], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(getattr(item, column)) for column in columns] for item in results)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = ", ".join(copy["id"] for copy in value)
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", _CONTROLS.sub(" ", value))
    return round(value, 6) if isinstance(value, float) else value
