"""Gaps between runs, so that a token's neighbours can be read without asking where runs end."""

import numpy as np


def pad_runs(
    ids: np.ndarray, run_sizes: np.ndarray, *, width: int, filler: int
) -> tuple[np.ndarray, np.ndarray]:
    """The ids with `width` fillers before, between and after the runs; and the mask of tokens."""
    spans = np.full(2 * len(run_sizes) + 1, width)
    spans[1::2] = run_sizes
    is_token = np.repeat(np.arange(len(spans)) % 2 == 1, spans)
    padded = np.full(len(is_token), filler, np.intp)
    padded[is_token] = ids
    return padded, is_token
