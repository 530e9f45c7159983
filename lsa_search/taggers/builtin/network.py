"""A network with one hidden layer, in integers.

Every sum is exact, also in float32, so a tag depends on neither the batch nor the BLAS library.
"""

from dataclasses import dataclass

import numpy as np

from lsa_search.taggers.builtin.features import Feature

CEILING = 1023  # of a hidden unit: 128 units * CEILING * 127 < 2 ** 24
BLOCK = 2048  # tokens whose hidden layer fits in the cache


@dataclass(frozen=True)
class Network:
    table: np.ndarray  # (rows, width) int8: the features' tables, end to end
    output: np.ndarray  # (width, tags) float32, whole numbers; column 0 is tag code 1
    nat: np.ndarray  # () float32: the difference in score that makes a tag e times as likely

    def predict(self, features: list[Feature]) -> tuple[np.ndarray, np.ndarray]:
        """Each token's best tag, and its lead over the second best in nats."""
        total = len(features[0].rows)
        codes, leads = np.empty(total, np.uint8), np.empty(total, np.float32)
        firsts = np.cumsum([0, *(feature.size for feature in features)])
        tables = [self.table[first:] for first in firsts[:-1]]
        for start in range(0, total, BLOCK):
            block = slice(start, start + BLOCK)
            hidden = tables[0].take(features[0].rows[block], axis=0).astype(np.int16)
            for table, feature in zip(tables[1:], features[1:], strict=True):
                hidden += table.take(feature.rows[block], axis=0)
            scores = hidden.clip(0, CEILING, out=hidden).astype(np.float32) @ self.output

            flat, rows = scores.ravel(), np.arange(0, scores.size, scores.shape[1])
            best = scores.argmax(axis=1)
            top = flat[rows + best]
            flat[rows + best] = -np.inf
            codes[block], leads[block] = best + 1, top - flat[rows + scores.argmax(axis=1)]
        return codes, leads / self.nat
