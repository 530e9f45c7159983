"""A cascade: the lexicon settles most tokens, a quick network most of the rest, and a careful
network, which also reads their tags, takes the close calls."""

from dataclasses import dataclass, fields
from itertools import pairwise
from pathlib import Path

import numpy as np

from lsa_search.taggers.builtin.features import careful_features, quick_features
from lsa_search.taggers.builtin.lexicon import OPEN, Lexicon
from lsa_search.taggers.builtin.network import BLOCK, Network
from lsa_search.taggers.builtin.stream import Forms, Stream
from lsa_search.text.tokens import Tokens

WEIGHTS = Path(__file__).parent / "weights"
CLOSE_CALL = 2.0  # nats
GROUP = 1 << 18  # runs are tagged in groups of about this many tokens, which bounds memory


@dataclass(frozen=True)
class BuiltinTagger:
    lexicon: Lexicon
    quick: Network
    careful: Network

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> "BuiltinTagger":
        """Map the files `PART.FIELD.npy`, so that worker processes share one copy."""

        def arrays(part: str, kind: type) -> list[np.ndarray]:
            paths = (folder / f"{part}.{field.name}.npy" for field in fields(kind))
            return [np.asarray(np.load(path, mmap_mode="r")) for path in paths]

        quick, careful = (Network(*arrays(part, Network)) for part in ("quick", "careful"))
        return cls(Lexicon(*arrays("lexicon", Lexicon)), quick, careful)

    def tag(self, tokens: Tokens) -> np.ndarray:
        if len(tokens.ids) < BLOCK:
            return self._tag(tokens)
        from threadpoolctl import threadpool_limits

        # The products are too small for threads, which on a busy machine would wait for each other.
        with threadpool_limits(1, "blas"):
            return self._tag(tokens)

    def _tag(self, tokens: Tokens) -> np.ndarray:
        codes = np.empty(len(tokens.ids), np.uint8)
        forms = Forms.of(tokens.forms, self.lexicon)
        runs = tokens.runs
        cuts = np.searchsorted(runs, np.arange(0, len(codes), GROUP)).tolist()
        for first, last in pairwise(dict.fromkeys([*cuts, len(runs) - 1])):
            group = slice(runs[first], runs[last])
            stream = Stream.of(forms, tokens.ids[group], np.diff(runs[first : last + 1]))
            tags, places = quick_pass(self.lexicon, self.quick, stream, CLOSE_CALL)
            tags[places], _ = self.careful.predict(careful_features(stream, tags, places))
            codes[group] = tags[stream.is_token]
        return codes


def quick_pass(
    lexicon: Lexicon, quick: Network, stream: Stream, lead: float
) -> tuple[np.ndarray, np.ndarray]:
    """A tag for every place, and the places where it leads another by less than `lead` nats."""
    tags = lexicon.settle(stream.profiles)
    places = np.flatnonzero(tags == OPEN)
    tags[places], close = quick.predict(quick_features(stream, places), lead)
    return tags, places.compress(close)
