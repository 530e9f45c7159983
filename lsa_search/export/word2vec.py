"""Labelled vectors as word2vec text."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

_ROWS_AT_ONCE = 256  # Their text stays in the processor's cache.


def write_word2vec(labels: Sequence[str], vectors: np.ndarray, file: BinaryIO) -> None:
    """Write float32 `vectors` to `file`, each after its label, which has no white space."""
    import orjson  # It prints the shortest digits that keep a float32, far sooner than `format`.

    file.write(b"%d %d\n" % vectors.shape)
    for start in range(0, len(labels), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        text = orjson.dumps(np.ascontiguousarray(vectors[some]), option=orjson.OPT_SERIALIZE_NUMPY)
        characters = np.frombuffer(text, np.uint8)
        # Commas become spaces by subtraction, in one pass over the array.
        spaced = characters - (characters == ord(",")).view(np.uint8) * (ord(",") - ord(" "))
        rows = spaced.tobytes().split(b"]")  # Each begins with "[[" or " [".
        pairs = zip(labels[some], rows, strict=False)
        file.write(b"".join([b"%s %s\n" % (label.encode(), row[2:]) for label, row in pairs]))
