"""A flair sequence tagger. Loading a model runs its pickle, so use only models that you trust."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from lsa_search.errors import TaggerError
from lsa_search.taggers.typography import plain_form
from lsa_search.text.tags import CODES
from lsa_search.text.tokens import Tokens

DEFAULT_MODEL = "flair/pos-english"
WINDOW = 200  # tokens: a recurrent model's memory grows with the longest text in its batch
BATCH = 32  # windows

_UNKNOWN = CODES["XX"]
_SYNONYMS = {"(": "-LRB-", ")": "-RRB-", '"': "''", "NP": "NNP", "NPS": "NNPS", "SENT": "."}
_CODES = CODES | {name: CODES[tag] for name, tag in _SYNONYMS.items()}
_BOOKKEEPING = {"<unk>", "<START>", "<STOP>", "O"}


@dataclass(frozen=True)
class FlairTagger:
    model: Any  # a flair.models.SequenceTagger

    @classmethod
    def load(cls, name_or_path: str | None = None) -> "FlairTagger":
        name = DEFAULT_MODEL if name_or_path is None else name_or_path
        with _quiet():
            model = _load_model(name)
        tags = set(model.label_dictionary.get_items()) - _BOOKKEEPING
        foreign = sorted(tags - set(_CODES))
        if 2 * len(foreign) >= len(tags):
            raise TaggerError(
                f'The flair model "{name}" does not give Penn Treebank tags: it has '
                f"{', '.join(foreign[:5])}. Use a model such as {DEFAULT_MODEL}."
            )
        return cls(model)

    def tag(self, tokens: Tokens) -> np.ndarray:
        from flair.data import Sentence

        # flair drops empty tokens, so they never reach it, and keep the tag XX.
        forms = ["".join(plain_form(form).split()) for form in tokens.forms]
        shown = np.flatnonzero(np.array(list(map(bool, forms)), bool)[tokens.ids])
        words = [forms[number] for number in tokens.ids[shown].tolist()]
        runs = np.searchsorted(shown, tokens.runs).tolist()
        windows = [window for run in pairwise(runs) for window in _windows(words, *run)]
        # Similar lengths need less padding.
        windows.sort(key=lambda window: window.start - window.stop)

        codes = np.full(len(tokens.ids), _UNKNOWN, np.uint8)
        for start in range(0, len(windows), BATCH):
            batch = windows[start : start + BATCH]
            with _quiet():
                sentences = [Sentence(words[window]) for window in batch]
                self.model.predict(
                    sentences, mini_batch_size=BATCH, label_name="pos", force_token_predictions=True
                )
            for window, sentence in zip(batch, sentences, strict=True):
                for place, token in zip(shown[window], sentence, strict=True):
                    codes[place] = _CODES.get(token.get_label("pos").value, _UNKNOWN)
        return codes


def _load_model(name: str) -> Any:
    try:
        from flair.models import SequenceTagger
    except Exception as error:  # a broken PyTorch raises OSError, RuntimeError and more
        raise TaggerError(
            f'flair cannot be imported: {error}. Install it with: pip install ".[flair]"'
        ) from error

    # flair would ask the model hub for a mistyped path, and report that instead.
    path = Path(name).expanduser()
    if path.is_absolute() or name.startswith(".") or path.suffix in (".pt", ".bin"):
        if not path.is_file():
            raise TaggerError(f'The flair model "{name}" cannot be loaded: it is not a file.')
        name = str(path)
    try:
        return SequenceTagger.load(name)
    except Exception as error:  # unpickling and downloading can raise anything
        # After a failed download, flair's clean-up raises an error that hides the first one.
        hides = isinstance(error, FileNotFoundError) and error.__context__ is not None
        first = error.__context__ if hides else error
        cause = f"{type(first).__name__}: {first}"
        raise TaggerError(f'The flair model "{name}" cannot be loaded. {cause}') from error


def _windows(words: list[str], start: int, end: int) -> Iterator[slice]:
    """Cut a run into windows, at the end of a sentence where there is one."""
    while end - start > WINDOW:
        stops = (n for n in range(start + WINDOW, start, -1) if words[n - 1] in (".", "?", "!"))
        stop = next(stops, start + WINDOW)
        yield slice(start, stop)
        start = stop
    if start < end:
        yield slice(start, end)


@contextmanager
def _quiet() -> Iterator[None]:
    """flair logs to standard output, which belongs to results."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    logger = logging.getLogger("flair")
    logger.addFilter(drop)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        logger.removeFilter(drop)
