"""Makes any failure on a damaged index a StoreError.

A search cannot afford to check a large index first. So the check comes after an unexpected error.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, wraps
from pathlib import Path
from types import FunctionType, GeneratorType
from typing import Any, TypeVar

from lsa_search.errors import LsaSearchError
from lsa_search.store.reading import verify

T = TypeVar("T")
FolderOf = Callable[[Any], Path | None]


def reports_damage(folder_of: FolderOf) -> Callable[[T], T]:
    """Decorates a function, or all the public methods and properties of a class.

    `folder_of` takes their first argument, and gives the folder of the index that they read.
    """

    def decorate(target: Any) -> Any:
        if not isinstance(target, type):
            return _guarded(target, folder_of)
        for name, member in list(vars(target).items()):
            if name.startswith("_"):
                continue
            if isinstance(member, FunctionType):
                setattr(target, name, _guarded(member, folder_of))
            elif isinstance(member, cached_property):
                member.func = _guarded(member.func, folder_of)
            elif isinstance(member, property) and member.fget:
                setattr(target, name, member.getter(_guarded(member.fget, folder_of)))
        return target

    return decorate


def _guarded(function: Any, folder_of: FolderOf) -> Callable[..., Any]:
    def rule_out_damage(error: Exception, arguments: tuple, keywords: dict[str, Any]) -> None:
        first = arguments[0] if arguments else keywords.get(function.__code__.co_varnames[0])
        if first is not None and not isinstance(error, LsaSearchError):
            with suppress(AttributeError):  # The mistake may be that it is no index.
                if folder := folder_of(first):
                    verify(folder)

    def guarded_items(items: Iterator[Any], *call: Any) -> Iterator[Any]:
        try:
            yield from items
        except Exception as error:
            rule_out_damage(error, *call)
            raise

    @wraps(function)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            result = function(*arguments, **keywords)
        except Exception as error:
            rule_out_damage(error, arguments, keywords)
            raise
        is_lazy = type(result) is GeneratorType
        return guarded_items(result, arguments, keywords) if is_lazy else result

    return guarded
