"""Turns nested dataclasses of arrays into flat tables of named arrays, and back."""

from dataclasses import fields
from typing import Any, TypeVar

import numpy as np

Arrays = dict[str, np.ndarray]
T = TypeVar("T")


def flatten(table: Any, prefix: str = "") -> Arrays:
    arrays: Arrays = {}
    for field in fields(table):
        value, name = getattr(table, field.name), prefix + field.name
        arrays |= {name: value} if isinstance(value, np.ndarray) else flatten(value, f"{name}.")
    return arrays


def restore(kind: type[T], arrays: Arrays, prefix: str = "") -> T:
    values = (
        arrays[prefix + field.name]
        if field.type is np.ndarray
        else restore(field.type, arrays, f"{prefix}{field.name}.")  # type: ignore[arg-type]
        for field in fields(kind)  # type: ignore[arg-type]
    )
    return kind(*values)
