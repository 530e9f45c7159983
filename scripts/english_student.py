"""Fits word vectors so that their weighted sum over a text points where the teacher's does.

A stem's vector is (prior @ projection + residual) x exp(features @ gains + own gain). Its prior is
the teacher's embedding of the word alone. The projection and the gains are shared, so a stem that
the texts hardly use still gets a fair direction and length.
"""

import numpy as np
import torch
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from torch.nn.functional import cosine_similarity, embedding_bag

EPOCHS = 3
BATCH = 1024
WHITENING = 0.2  # An axis is scaled by its variance to minus this power; 0.5 makes all equal.
PROJECTION_RATE, GAINS_RATE = 0.004, 0.01
RESIDUAL_RATE, OWN_GAIN_RATE = 0.2, 0.1
CONTEXT_SHARE, SPLIT_CONTEXT_SHARE = 0.15, 0.8  # beside 1 for the fitted direction
DAMPING = 0.05  # keeps a stem's first steps short


class RowAdagrad:
    """A table of parameters, of which each step reads and changes only a few rows."""

    def __init__(self, rows: int, columns: int, rate: float) -> None:
        self.values, self.rate = torch.zeros(rows, columns), rate
        self.squares = torch.full((rows, 1), DAMPING)

    def take(self, rows: torch.Tensor) -> torch.Tensor:
        self.rows, self.taken = rows, self.values[rows].requires_grad_()
        return self.taken

    def step(self, share_of_rate: float) -> None:
        gradient = self.taken.grad
        self.squares[self.rows] += gradient.square().sum(1, keepdim=True)
        step = self.rate * share_of_rate * gradient / self.squares[self.rows].sqrt()
        self.values[self.rows] -= step


def whitening(centred: np.ndarray) -> np.ndarray:
    """The matrix that turns rows to their principal axes, and evens those out a little."""
    variances, axes = np.linalg.eigh(centred.T @ centred)
    variances = variances.clip(min=variances[-1] / 1000)  # The teacher leaves a few axes empty.
    return (axes * (variances / variances[-1]) ** -WHITENING)[:, ::-1]


def fit_vectors(
    counts: csr_array,
    targets: np.ndarray,
    priors: np.ndarray,
    is_split: np.ndarray,
    dimensions: int,
    random: np.random.Generator,
) -> np.ndarray:
    """(stems, dimensions) float32, the axis of most variance first.

    `counts` is (texts, stems). `targets` and `priors` are the teacher's embeddings of each text
    and of each stem. `is_split` marks the stems that the teacher reads as several word pieces.
    """
    frequencies = np.bincount(counts.indices, minlength=len(priors))
    idf = np.log1p(len(targets) / (frequencies + 3)).astype(np.float32)
    weights = counts.copy()
    weights.data = (1 + np.log(counts.data)) * np.sqrt(idf[counts.indices])

    targets = targets - targets.mean(axis=0)
    axes = whitening(targets)
    priors = normalize((priors - priors.mean(axis=0)) @ axes)
    features = np.column_stack([priors, (idf - idf.mean()) / 3])
    vectors = _descend(weights, targets @ axes, priors, features, dimensions, random)

    shares = np.where(is_split, SPLIT_CONTEXT_SHARE, CONTEXT_SHARE).astype(np.float32)
    directions = normalize(vectors) + shares[:, None] * context_directions(weights, vectors)
    vectors = normalize(directions) * np.linalg.norm(vectors, axis=1, keepdims=True)
    sums = normalize(weights @ vectors)
    return vectors @ whitening(sums - sums.mean(axis=0))


def context_directions(weights: csr_array, vectors: np.ndarray) -> np.ndarray:
    """For each stem, the mean direction of the other words in its texts; zero if it has none.

    The teacher confuses rare words that share word pieces: invoice, unvoiced. Their contexts
    tell them apart.
    """
    sums = weights @ vectors
    scales = 1 / np.linalg.norm(sums, axis=1).clip(min=1e-6)
    own_parts = (weights.T @ scales)[:, None] * vectors
    contexts = normalize(weights.sign().T @ (sums * scales[:, None]) - own_parts)
    is_used = contexts.any(axis=1, keepdims=True)
    return normalize(contexts - contexts.mean(axis=0)) * is_used


def _descend(
    weights: csr_array,
    targets: np.ndarray,
    priors: np.ndarray,
    features: np.ndarray,
    dimensions: int,
    random: np.random.Generator,
) -> np.ndarray:
    """Stochastic gradient descent on the cosine between the student and the teacher."""
    targets, priors, features = map(torch.tensor, (targets, priors, features))
    projection = torch.eye(targets.shape[1], dimensions, requires_grad=True)
    to_teacher = torch.eye(dimensions, targets.shape[1], requires_grad=True)
    gains = torch.zeros(features.shape[1], 1, requires_grad=True)
    residuals = RowAdagrad(len(priors), dimensions, RESIDUAL_RATE)
    own_gains = RowAdagrad(len(priors), 1, OWN_GAIN_RATE)

    def vectors_of(stems: torch.Tensor) -> torch.Tensor:
        directions = priors[stems] @ projection + residuals.take(stems)
        return directions * torch.exp(features[stems] @ gains + own_gains.take(stems))

    texts = np.flatnonzero(np.diff(weights.indptr) > 1)
    order = np.concatenate([random.permutation(texts) for _ in range(EPOCHS)])
    batches = np.array_split(order, -(-len(order) // BATCH))
    groups = [{"params": [projection, to_teacher]}, {"params": [gains], "lr": GAINS_RATE}]
    shared = torch.optim.Adam(groups, lr=PROJECTION_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(shared, 1, 0, len(batches))
    for number, rows in enumerate(batches):
        batch = weights[rows]
        stems, places = map(torch.tensor, np.unique(batch.indices, return_inverse=True))
        sums = embedding_bag(
            places,
            vectors_of(stems),
            torch.tensor(batch.indptr[:-1]).long(),
            mode="sum",
            per_sample_weights=torch.tensor(batch.data),
        )
        shared.zero_grad()
        (-cosine_similarity(sums @ to_teacher, targets[rows]).sum()).backward()
        shared.step()
        schedule.step()
        for table in (residuals, own_gains):
            table.step(1 - number / len(batches))
    return vectors_of(torch.arange(len(priors))).detach().numpy()
