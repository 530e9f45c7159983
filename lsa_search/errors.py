"""The errors that a user can cause. Each message says what happened and what to do."""


class LsaSearchError(Exception):
    """The base of every error that this package raises on purpose."""


class SourceError(LsaSearchError):
    """An input (a folder, a document, a query or judgement file) cannot be used."""


class StoreError(LsaSearchError):
    """An index is missing, damaged, locked, or cannot be written."""


class QueryError(LsaSearchError):
    """A query cannot be answered as it is written."""


class TaggerError(LsaSearchError):
    """A tagger or its model cannot be loaded."""


class OptionError(LsaSearchError, ValueError):
    """An argument has a value that is not allowed."""
