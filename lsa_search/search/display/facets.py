"""The filters that would narrow a search's results, each with how many it would leave."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from lsa_search.arrays.columns import Categories
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.query.filters import passing
from lsa_search.search.query.syntax import Clause, Filter, Group, leaves_of
from lsa_search.search.ranking import Answer, document_groups
from lsa_search.sources.formats import formats_called, split_extensions

MOST_CHOICES = 12  # of one facet
_MASKS_KEPT = 256
_UNWRITABLE = re.compile(r'["“”]|[^\S ]')  # in a filter's value, even between quotes
_ADDRESS = re.compile(r"(.*?)\s*<([^<>\s]+@[^<>\s]+)>")


class Choice(NamedTuple):
    """One value of a facet."""

    name: str  # reports
    filter: str  # as a query takes it: path:./work/reports/
    results: int  # how many of those that match pass it


Candidates = list[tuple[str, Filter]]  # the name and filter of each choice, in order


def facets_of(answer: Answer) -> dict[str, list[Choice]]:
    """The choices of folder, type, date, author and label that would leave some results out.

    The results' own values suggest the filters, and the filters themselves do the counting, so
    that a count is what the narrowed search finds.
    """
    reader, rows = answer.search.reader, _matching_rows(answer)
    if len(rows) < 2:
        return {}
    groups, mask_of = document_groups(reader, answer.everything)[rows], reader.derived(_masks)
    facets = {}
    for facet, candidates in _CANDIDATES.items():
        choices = []
        for name, condition in candidates(reader, rows):
            passes = mask_of(condition)[rows]
            if passes.any() and not passes.all():
                choices.append(Choice(name, written(condition), _count_distinct(groups[passes])))
        if facet != "date":
            choices.sort(key=lambda choice: -choice.results)
        if choices:
            facets[facet] = choices
    return facets


def count_matching(answer: Answer) -> int:
    """How many results there are without the related ones."""
    groups = document_groups(answer.search.reader, answer.everything)
    return _count_distinct(groups[_matching_rows(answer)])


def _matching_rows(answer: Answer) -> np.ndarray:
    """Related documents are not counted, since a narrowed search finds others."""
    search = answer.search
    return np.flatnonzero(answer.documents if search.rank == "latent" else search.matching)


def _count_distinct(groups: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(groups)))


def filters_of(condition: Clause | None) -> list[str]:
    """The parts of a query that all its results must pass and that have no words, as text."""
    if isinstance(condition, Group) and condition.operator in ("beside", "and"):
        return [text for clause in condition.clauses for text in filters_of(clause)]
    if condition is None or not all(isinstance(leaf, Filter) for leaf, _ in leaves_of(condition)):
        return []
    return [written(condition)]


def written(clause: Clause) -> str:
    """A filter, or a group of them, as a query takes it."""
    if isinstance(clause, Filter) and re.search("[()]", clause.value):
        return f'{clause.field}:"{clause.value}"'
    if not isinstance(clause, Group):
        return str(clause)
    parts = list(map(written, clause.clauses))
    if clause.operator == "not":
        return f"-{parts[0]}" if parts[0][0] != "-" else f"-({parts[0]})"
    joint = " OR " if clause.operator == "or" else " AND "
    return parts[0] if len(parts) == 1 else f"({joint.join(parts)})"


def _masks(reader: IndexReader) -> Callable[[Filter], np.ndarray]:
    return lru_cache(_MASKS_KEPT)(partial(passing, reader=reader))


def _commonest(column: Categories, rows: np.ndarray) -> list[str]:
    """The commonest values among some rows of a column, without ""."""
    counts = np.bincount(column.codes[rows])
    present = np.flatnonzero(counts)
    best = present[np.argsort(-counts[present], kind="stable")[: MOST_CHOICES + 1]]
    return list(filter(None, column.values.take(best)))[:MOST_CHOICES]


def _file_names(reader: IndexReader) -> list[str]:
    """For each document, its file's path below the source folder; without files, its id."""
    if not len(reader.files):
        return reader.corpus.fields["id"].tolist()
    return Categories(reader.files.names, reader.corpus.documents.files).tolist()


def _folder_column(reader: IndexReader) -> Categories:
    return Categories.of([name[: name.rfind("/") + 1] for name in _file_names(reader)])


def _folders(reader: IndexReader, rows: np.ndarray) -> Candidates:
    """The folders right below the deepest one that holds all the rows."""
    column = reader.derived(_folder_column)
    counts = np.bincount(column.codes[rows])
    present = np.flatnonzero(counts)
    paths = column.values.take(present)
    shared = commonprefix(paths)  # noqa: RUF071 (It is cut back to a whole folder.)
    parent = shared[: shared.rfind("/") + 1]
    totals: dict[str, int] = {}
    for path, count in zip(paths, counts[present].tolist(), strict=True):
        if name := path[len(parent) :].partition("/")[0]:
            totals[name] = totals.get(name, 0) + count
    names = sorted(totals, key=lambda name: -totals[name])[:MOST_CHOICES]
    return [(name, _in_folder(f"./{parent}{name}/")) for name in names]


def _in_folder(path: str) -> Filter:
    """A name with a wildcard or a quotation mark in it has to be written as a pattern."""
    if "*" in path or "?" in path or _UNWRITABLE.search(path):
        path = _UNWRITABLE.sub("?", re.sub(r"[*?\[]", r"[\g<0>]", path)) + "*"
    return Filter("path", path)


def _type_column(reader: IndexReader) -> Categories:
    fields, mail = reader.corpus.fields, formats_called("mail")

    @lru_cache(1)  # The records of a file follow each other.
    def type_of(file: str, attachment: str, format_name: str) -> str:
        if format_name in mail:
            return "mail"
        return split_extensions(attachment or file)[0].lstrip(".") or format_name

    columns = _file_names(reader), fields["attachment"].tolist(), fields["format"].tolist()
    return Categories.of(list(map(type_of, *columns)))


def _types(reader: IndexReader, rows: np.ndarray) -> Candidates:
    names = _commonest(reader.derived(_type_column), rows)
    return [(name, Filter("type", name)) for name in names if name.isalnum()]


def _dates(reader: IndexReader, rows: np.ndarray) -> Candidates:
    """Years, newest first; or months, if all lie in one year; or days, if in one month."""
    days = reader.dates[rows]
    days = days[~np.isnat(days)].view(np.int64)
    if not len(days):
        return []
    distinct = (days.min() + np.flatnonzero(np.bincount(days - days.min()))).view("datetime64[D]")
    for unit in "YMD":
        periods = list(map(str, np.unique(distinct.astype(f"datetime64[{unit}]"))[::-1]))
        if len(periods) > 1:
            break
    if len(periods) <= MOST_CHOICES:
        return [(period, Filter("date", period)) for period in periods]
    *recent, last = periods[:MOST_CHOICES]
    earlier = f"{last} and earlier", Filter("date", f"<={last}")
    return [*((period, Filter("date", period)) for period in recent), earlier]


def _field_values(reader: IndexReader, field: str, rows: np.ndarray) -> list[str]:
    column = reader.corpus.fields[field]
    assert isinstance(column, Categories)
    return _commonest(column, rows)


def _authors(reader: IndexReader, rows: np.ndarray) -> Candidates:
    """A sender goes by the address, however the name beside it is spelled."""
    names: dict[str, str] = {}
    for author in _field_values(reader, "author", rows):
        name, value = match.groups() if (match := _ADDRESS.fullmatch(author)) else (author, author)
        names.setdefault(_UNWRITABLE.sub(" ", value).strip().lower(), name.strip('"') or value)
    return [(name, Filter("from", value)) for value, name in names.items()]


def _labels(reader: IndexReader, rows: np.ndarray) -> Candidates:
    labels = _field_values(reader, "label", rows)
    return [(label, Filter("label", label)) for label in labels if not _UNWRITABLE.search(label)]


_CANDIDATES = {
    "folder": _folders,
    "type": _types,
    "date": _dates,
    "author": _authors,
    "label": _labels,
}
