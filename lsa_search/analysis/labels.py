"""The labelled documents of an index: by their `label` field, or else by their subfolder."""

import os
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from lsa_search.errors import QueryError
from lsa_search.reader.index_reader import IndexReader


class Labelled(NamedTuple):
    names: list[str]  # of the categories, sorted
    rows: np.ndarray  # the documents
    categories: np.ndarray  # each one's place in `names`
    copies: int  # labelled documents that were left out, as they repeat an earlier one


def labelled(reader: IndexReader) -> Labelled:
    """Raises QueryError unless there are two or more categories."""
    labels = reader.corpus.fields["label"].tolist()
    labels = labels if any(labels) else _subfolders(reader)
    with_label = np.flatnonzero(list(map(bool, labels)))
    _, first_copies = np.unique(reader.relations.originals[with_label], return_index=True)
    rows = np.sort(with_label[first_copies])
    names, categories = np.unique(np.array(labels, object)[rows], return_inverse=True)
    if len(names) < 2:
        found = f'only one, "{names[0]}"' if len(names) else "fewer"
        raise QueryError(
            f"Classifying takes two or more categories, and this index has {found}. Build it "
            'from a folder with a subfolder for each category, or from records with a "label".'
        )
    return Labelled(names.tolist(), rows, categories, len(with_label) - len(rows))


def _subfolders(reader: IndexReader) -> list[str]:
    """Each document's folder at the first depth where folders differ; "" if it lies above."""
    documents, files = reader.corpus.documents, reader.files
    paths = files.paths.tolist() or reader.corpus.fields["id"].tolist()
    folders = (path.replace(os.sep, "/").split("/")[:-1] for path in paths)
    for level in zip_longest(*folders, fillvalue=""):
        if len({*level} - {""}) > 1:
            return [level[file] for file in documents.files.tolist()] if len(files) else [*level]
    return []
