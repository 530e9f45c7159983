"""What every tagger does."""

from typing import Protocol

import numpy as np

from lsa_search.text.tokens import Tokens


class Tagger(Protocol):
    def tag(self, tokens: Tokens) -> np.ndarray:
        """One uint8 code of `text.tags.TAGS` per token. No run affects another's tags."""
