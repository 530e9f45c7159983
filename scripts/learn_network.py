"""Train a network by stochastic gradient descent, a token at a time, and round it to integers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np

from lsa_search.taggers.builtin.features import Feature
from lsa_search.taggers.builtin.network import Network
from lsa_search.text.tags import TAGS

RATE = 0.5  # at the start; it falls to zero
OUTPUT_RATE = 0.01  # as a share of that


@dataclass(frozen=True)
class Examples:
    rows: np.ndarray  # (tokens, features)
    table_size: int
    codes: np.ndarray
    shares: np.ndarray


def table_rows(features: Sequence[Feature]) -> tuple[np.ndarray, int]:
    """(tokens, features) int32 rows of the joined table, and that table's length."""
    firsts = np.cumsum([0, *(feature.size for feature in features)])
    rows = np.stack([feature.rows.astype(np.int32) for feature in features], axis=1)
    return rows + firsts[:-1].astype(np.int32), firsts[-1]


@numba.njit(fastmath=True, cache=True)
def descend(
    table: np.ndarray,
    squares: np.ndarray,
    output: np.ndarray,
    rows: np.ndarray,
    codes: np.ndarray,
    shares: np.ndarray,
    order: np.ndarray,
    rates: np.ndarray,
    dropout: float,
    seed: int,
) -> None:
    """Cross-entropy against soft labels. Each table row has its own AdaGrad step."""
    np.random.seed(seed)
    tags, width = output.shape
    hidden, back = np.empty(width, np.float32), np.empty(width, np.float32)
    errors, kept = np.empty(tags, np.float32), np.empty(rows.shape[1], np.int32)
    gain = np.float32(1 / (1 - dropout))
    for step, token in enumerate(order):
        rate = rates[0] + (rates[1] - rates[0]) * step / len(order)
        hidden[:] = 0
        count = 0
        for row in rows[token]:
            if np.random.random() >= dropout:
                kept[count] = row
                count += 1
                for unit in range(width):
                    hidden[unit] += table[row, unit]
        for unit in range(width):
            hidden[unit] = max(hidden[unit] * gain, np.float32(0))

        for tag in range(tags):
            score = np.float32(0)
            for unit in range(width):
                score += output[tag, unit] * hidden[unit]
            errors[tag] = score
        top, total = errors.max(), np.float32(0)
        for tag in range(tags):
            errors[tag] = np.exp(errors[tag] - top) if errors[tag] > top - 12 else 0
            total += errors[tag]
        for tag in range(tags):
            errors[tag] /= total
        for label in range(codes.shape[1]):
            errors[max(codes[token, label] - 1, 0)] -= shares[token, label]

        back[:] = 0
        for tag in range(tags):
            error = errors[tag]
            if abs(error) > 1e-3:
                change = np.float32(rate * OUTPUT_RATE * error)
                for unit in range(width):
                    back[unit] += error * output[tag, unit]
                    output[tag, unit] -= change * hidden[unit]
        square = np.float32(0)
        for unit in range(width):
            back[unit] = back[unit] if hidden[unit] > 0 else 0
            square += back[unit] * back[unit]
        for row in kept[:count]:
            squares[row] += square
            change = np.float32(rate / np.sqrt(squares[row]))
            for unit in range(width):
                table[row, unit] -= change * back[unit]


def learn_network(
    examples: Examples, random: np.random.Generator, *, width: int, epochs: int, dropout: float
) -> Network:
    table = random.normal(0, 0.02, (examples.table_size, width)).astype(np.float32)
    output = random.normal(0, 0.15, (len(TAGS) - 1, width)).astype(np.float32)
    squares = np.full(len(table), 10, np.float32)
    rates = np.linspace(RATE, 0, epochs + 1)
    for epoch in range(epochs):
        order = random.permutation(len(examples.rows))
        data = examples.rows, examples.codes, examples.shares, order
        descend(table, squares, output, *data, rates[epoch:], dropout, epoch)
    return rounded(table, output)


def rounded(table: np.ndarray, output: np.ndarray) -> Network:
    """Scale each hidden unit to fill a byte; the output layer takes the inverse."""
    scales = 127 / np.abs(table).max(0)
    output = output / scales
    nat = 127 / np.abs(output).max()
    output = np.rint(output * nat)
    return Network(np.rint(table * scales).astype(np.int8), output, np.array(nat, np.float32))
