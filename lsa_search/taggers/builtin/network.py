"""A network with one hidden layer, in integers.

Every sum is exact, also in float32, so a tag depends on neither the batch nor the BLAS library.
"""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from lsa_search.taggers.builtin.features import Feature

CEILING = np.int16(1023)  # of a hidden unit: 128 units * CEILING * 127 < 2 ** 24
BLOCK = 4096  # tokens whose hidden layer fits in the cache


@dataclass(frozen=True)
class Network:
    table: np.ndarray  # (rows, width) int8: the features' tables, end to end
    output: np.ndarray  # (tags, width) float32, whole numbers; row 0 is tag code 1
    nat: np.ndarray  # () float32: the difference in score that makes a tag e times as likely

    def predict(self, features: list[Feature], lead: float = 0) -> tuple[np.ndarray, np.ndarray]:
        """Each token's best tag, and whether another comes within `lead` nats of it."""
        total = len(features[0].rows)
        codes, close = np.empty(total, np.uint8), np.zeros(total, bool)
        firsts = accumulate((feature.size for feature in features[:-1]), initial=0)
        tables = [self.table[first:] for first in firsts]
        all_codes = np.arange(1, len(self.output) + 1, dtype=np.uint8)[:, None]
        for start in range(0, total, BLOCK):
            block = slice(start, start + BLOCK)
            hidden = tables[0].take(features[0].rows[block], axis=0).astype(np.int16)
            for table, feature in zip(tables[1:], features[1:], strict=True):
                hidden += table.take(feature.rows[block], axis=0)
            hidden.clip(np.int16(0), CEILING, out=hidden)

            # With a row per tag, these passes are vectorised and together beat one `argmax`.
            scores = self.output @ hidden.astype(np.float32).T
            top = scores.max(axis=0)
            codes[block] = ((scores == top).view(np.uint8) * all_codes).max(axis=0)
            if lead:
                rivals = scores > top - np.float32(lead) * self.nat
                close[block] = rivals.view(np.uint8).sum(axis=0, dtype=np.uint8) > 1
        return codes, close
