"""A plain, slow twin of the engine: dense matrices, LAPACK, and a scan of every document."""

from collections import Counter

import numpy as np


def random_texts(seed, documents=120, words=300):
    """Texts of made-up words, on six topics."""
    random = np.random.default_rng(seed)
    topics = [random.permutation(words) for _ in range(6)]
    chances = 1 / np.arange(1, words + 1)
    return [
        " ".join(
            f"w{n}"
            for n in random.choice(
                topics[row % 6], random.integers(5, 60), p=chances / chances.sum()
            )
        )
        for row in range(documents)
    ]


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


class Oracle:
    def __init__(self, texts, factors, weighting="log-entropy"):
        self.words = sorted({word for text in texts for word in text.split()})
        counts = np.array([self.count(text) for text in texts])
        size, spread, totals = len(texts), (counts > 0).sum(axis=0), counts.sum(axis=0)
        shares = counts / totals
        entropy = -(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=0)
        self.local, self.weights = {
            "log-entropy": (np.log1p, 1 - entropy / np.log(size + 1)),
            "tfidf": (np.positive, np.log((size + 1) / spread)),
            "scaled-frequency": (np.positive, 1),
        }[weighting]
        matrix = self.local(counts) * self.weights
        order = 1 if weighting == "scaled-frequency" else 2
        matrix /= np.linalg.norm(matrix, order, axis=1, keepdims=True)
        _, values, rows = np.linalg.svd(matrix, full_matrices=False)
        self.values, self.factors = values[:factors], rows[:factors].T
        self.latent = unit(matrix @ self.factors)

        saturated = 3 * counts / (counts + 2)
        pivot = np.full((size, 1), np.sqrt((saturated**2).sum(axis=1).mean()))
        self.exact = unit(np.hstack([saturated, pivot]))[:, :-1]
        self.rarity = np.log(1 + (size - spread + 0.5) / (spread + 0.5)) * (totals / spread) ** 0.3

    def count(self, text):
        counts = Counter(text.split())
        return np.array([counts[word] for word in self.words], float)

    def project(self, text):
        return unit(self.local(self.count(text)) * self.weights @ self.factors)

    def cosines(self, query, rank):
        exact, latent = self.exact @ unit(self.count(query) * self.rarity), self.project(query)
        if rank != "hybrid":
            return exact if rank == "keyword" else self.latent @ latent
        pool = np.argsort(-exact, kind="stable")[: min(40, (exact > 0).sum())]
        best = pool[np.argsort(-(0.9 * exact + 0.1 * self.latent @ latent)[pool])[:10]]
        pulls = 1 / np.arange(1, 11)
        latent = unit(latent + (5 * pulls / pulls.sum())[: len(best)] @ self.latent[best])
        return 0.9 * exact + 0.1 * self.latent @ latent

    def term_cosines(self, word):
        rows = unit(self.factors * self.values)
        return dict(zip(self.words, rows @ rows[self.words.index(word)], strict=True))
