"""Latent semantic search with part-of-speech tags.

Each name is imported when it is first used, so that importing the package costs nothing.
"""

from importlib import import_module

__version__ = "0.2.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lsa_search.errors import LsaSearchError as LsaSearchError
    from lsa_search.errors import OptionError as OptionError
    from lsa_search.errors import QueryError as QueryError
    from lsa_search.errors import SourceError as SourceError
    from lsa_search.errors import StoreError as StoreError
    from lsa_search.errors import TaggerError as TaggerError
    from lsa_search.export.transformer import LsaVectorizer as LsaVectorizer
    from lsa_search.index import Index as Index
    from lsa_search.results import Comparison as Comparison
    from lsa_search.results import Hit as Hit
    from lsa_search.results import Results as Results
    from lsa_search.schema import Document as Document
    from lsa_search.schema import Section as Section
    from lsa_search.search.display.page import Passage as Passage
    from lsa_search.search.words.neighbours import Term as Term
    from lsa_search.taggers.tagging import tag as tag

_NAMES = {
    "errors": "LsaSearchError OptionError QueryError SourceError StoreError TaggerError",
    "index": "Index",
    "search.words.neighbours": "Term",
    "search.display.page": "Passage",
    "results": "Comparison Hit Results",
    "schema": "Document Section",
    "taggers.tagging": "tag",
    "export.transformer": "LsaVectorizer",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
