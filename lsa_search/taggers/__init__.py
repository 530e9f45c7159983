"""Part-of-speech taggers behind one protocol. Each is imported only when it is asked for."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lsa_search.errors import TaggerError
from lsa_search.taggers.addresses import tag_addresses
from lsa_search.taggers.base import Tagger
from lsa_search.taggers.capitals import lower_capitals
from lsa_search.text.tokens import Tokens

__all__ = ["TAGGER_NAMES", "Tagger", "load_tagger"]

TAGGER_NAMES = ("builtin", "brill", "flair")


def load_tagger(name: str = "builtin", model: str | None = None) -> Tagger:
    """The named tagger, loaded once per process. `model` is a flair model's name or path."""
    if name not in TAGGER_NAMES:
        raise TaggerError(f'No tagger is named "{name}". Choose from: {", ".join(TAGGER_NAMES)}.')
    if model is not None and name != "flair":
        raise TaggerError(f"The {name} tagger takes no model. Only the flair tagger does.")
    try:
        return _load(name, model)
    except (OSError, EOFError, ValueError) as error:
        raise TaggerError(
            f"The {name} tagger's data cannot be read: {error}. Install lsa-search again."
        ) from error


@dataclass(frozen=True)
class _WithSharedRules:
    """Any tagger, with the rules for text in capitals and for addresses."""

    tagger: Tagger

    def tag(self, tokens: Tokens) -> np.ndarray:
        tags = self.tagger.tag(lower_capitals(tokens))
        tag_addresses(tokens, tags)
        return tags


@cache
def _load(name: str, model: str | None) -> Tagger:
    if name == "flair":
        from lsa_search.taggers.flair import FlairTagger

        return _WithSharedRules(FlairTagger.load(model))
    if name == "brill":
        from lsa_search.taggers.brill.tagger import BrillTagger

        return _WithSharedRules(BrillTagger.load())
    from lsa_search.taggers.builtin.tagger import BuiltinTagger

    return _WithSharedRules(BuiltinTagger.load())
