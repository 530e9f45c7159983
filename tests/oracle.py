"""A plain, slow twin of the engine: dense matrices, LAPACK, and a scan of every document."""

from collections import Counter
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from Stemmer import Stemmer

from lsa_search import Document
from lsa_search.text.english import load_english
from lsa_search.text.words import keys_of

WORDS = """
    bank boat book brick cart cloud cook farm field fish flood flower frost garden hammer harvest
    hunt light mill nail paint plant pump rain sail salt seed shell snow spring steam storm stream
    tax track train walk water wheel wind
""".split()  # noqa: SIM905
ENDINGS, TAGS, STOP = ("", "", "s", "ed"), ("NN", "NNP", "VB", "VBZ"), {"the", "of"}
# For a short query and for a long one, as docs/ranking.md gives them.
SHARES = {
    "terms": (0.25, 0.37),
    "coverage": (0.08, 0.02),
    "titles": (0.09, 0.05),
    "closeness": (0.03, 0.09),
    "spelling": (0.12, 0.09),
    "order": (0.23, 0.06),
    "heading": (0.10, 0.12),
    "latent": (0.04, 0.10),
    "english": (0.06, 0.10),
}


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


def random_documents(seed, count=70):
    """Tagged text of English words on five topics, with titles, stop words and plurals."""
    random = np.random.default_rng(seed)
    topics = [random.permutation(WORDS) for _ in range(5)]
    chances = 1 / np.arange(1, len(WORDS) + 1)

    def words(topic, size):
        for word in random.choice(topics[topic], size, p=chances / chances.sum()):
            yield f"{word}{random.choice(ENDINGS)}_{random.choice(TAGS)}"
            if random.random() < 0.3:
                yield random.choice(["the_DT", "of_IN"])

    return [
        Document(
            str(row),
            " ".join(words(row % 5, random.integers(3, 90))),
            " ".join(words(row % 5, random.integers(0, 3))),
        )
        for row in range(count)
    ]


class Token(NamedTuple):
    spelling: str
    stem: str
    tag: str  # in a query, "" or a Penn tag or "VERB"
    in_title: bool = False

    def matches(self, token):
        tags = {"": TAGS, "VERB": ("VB", "VBZ")}.get(self.tag, (self.tag,))
        return self.stem == token.stem and (not token.tag or token.tag in tags)


def read(text, tagged=True, in_title=False):
    pairs = [chunk.partition("_")[::2] for chunk in text.split()]
    stems = Stemmer("english").stemWords([word for word, _ in pairs])
    return [
        Token(word, stem, tag.upper() * tagged, in_title)
        for (word, tag), stem in zip(pairs, stems, strict=True)
    ]


def saturated(counts):
    return 3 * counts / (counts + 2)


class Oracle:
    """`documents` are strings or `Document`s. `sizes` has the tokens of each one's passages."""

    def __init__(self, documents, factors, weighting="log-entropy", tagged=False, sizes=None):
        self.tagged, self.passages, self.owners = tagged, [], []
        for row, document in enumerate(documents):
            title, text = (
                ("", document) if isinstance(document, str) else (document.title, document.text)
            )
            tokens = read(title, tagged, in_title=True) + read(text, tagged)
            edges = [0, *accumulate(sizes[row] if sizes else [len(tokens)])]
            self.passages += [tokens[start:end] for start, end in pairwise(edges)]
            self.owners += [row] * (len(edges) - 1)
        content = [t for tokens in self.passages for t in tokens if t.stem not in STOP]
        self.terms = sorted({Token("", t.stem, t.tag) for t in content})
        self.words = [term.stem for term in self.terms]
        self.counts = np.array([self.count(tokens) for tokens in self.passages])
        self.titles = np.array([self.count([t for t in p if t.in_title]) for p in self.passages])
        self.factor(factors, weighting)

        # A later passage has its document's title as extra terms, without their tags.
        self.above = [
            self.passages[self.owners.index(owner)] if self.owners.index(owner) < number else []
            for number, owner in enumerate(self.owners)
        ]
        squares = (saturated(self.counts) ** 2).sum(axis=1)
        self.scales = 1 / np.sqrt(squares + squares.mean())
        stems = [{t.stem for t in tokens} - STOP for tokens in self.passages]
        frequencies = Counter(stem for each in stems for stem in each)
        sums = [
            sum(self.idf(frequencies[s]) * english(s) for s in each) + english("") for each in stems
        ]
        self.english = unit(np.array(sums))

    def count(self, tokens):
        counts = Counter((token.stem, token.tag) for token in tokens)
        return np.array([counts[term.stem, term.tag] for term in self.terms], float)

    def factor(self, factors, weighting):
        counts = self.counts
        size, frequencies, totals = len(counts), (counts > 0).sum(axis=0), counts.sum(axis=0)
        shares = counts / totals
        entropy = -(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=0)
        self.local, self.weights = {
            "log-entropy": (np.log1p, 1 - entropy / np.log(size + 1)),
            "tfidf": (np.positive, np.log((size + 1) / frequencies)),
            "scaled-frequency": (np.positive, 1),
        }[weighting]
        matrix = self.local(counts) * self.weights
        order = 1 if weighting == "scaled-frequency" else 2
        matrix /= np.linalg.norm(matrix, order, axis=1, keepdims=True)
        _, values, rows = np.linalg.svd(matrix, full_matrices=False)
        self.values, self.factors = values[:factors], rows[:factors].T
        self.latent = unit(matrix @ self.factors)

    def idf(self, frequency):
        return np.log(1 + (len(self.passages) - frequency + 0.5) / (frequency + 0.5))

    def sought(self, query):
        """The query's distinct content words, each as it is first spelled, with its count."""
        tokens = [token for token in read(query, self.tagged) if token.stem not in STOP]
        times = Counter(token[1:3] for token in tokens)
        return {next(t for t in tokens if t[1:3] == word): count for word, count in times.items()}

    def terms_of(self, word):
        return np.array([word.matches(term) for term in self.terms], float)

    def project(self, query):
        words = self.sought(query).items()
        cells = sum(self.local(times) * self.terms_of(word) for word, times in words)
        return unit(cells * self.weights @ self.factors)

    def word_blocks(self, query):
        """Every passage's cosine in each block that comes from the query's own words."""
        sought, blocks = self.sought(query), {}
        counts = np.array([self.counts @ self.terms_of(word) for word in sought])
        titled = np.array([self.titles @ self.terms_of(word) > 0 for word in sought])
        extras = np.array(
            [
                [sum(t.in_title and t.stem == w.stem and not w.tag for t in p) for p in self.above]
                for w in sought
            ]
        )
        self.frequencies = np.maximum((counts > 0).sum(axis=1), (extras > 0).sum(axis=1))
        bursts = np.maximum(counts.sum(axis=1) / np.maximum(self.frequencies, 1), 1) ** 0.3
        rarities = self.idf(self.frequencies) * bursts * (self.frequencies > 0)
        weights = unit(rarities * list(sought.values()))
        blocks["terms"] = weights @ (saturated(counts) + 0.6 * saturated(extras)) * self.scales
        blocks["coverage"] = weights**2 @ (counts > 0)
        blocks["titles"] = (
            weights @ titled / np.sqrt(np.maximum((saturated(self.titles) ** 2).sum(axis=1), 1))
        )
        weight_of, typed = dict(zip(sought, weights, strict=True)), read(query, self.tagged)
        each = np.array([self.token_blocks(n, weight_of, typed) for n in range(len(self.passages))])
        return blocks | dict(
            zip(("closeness", "spelling", "order", "heading"), each.T, strict=True)
        )

    def token_blocks(self, number, weight_of, typed):
        tokens, stream = self.passages[number], [t for p in self.passages for t in p]
        start = sum(map(len, self.passages[:number]))
        hits = [(at, w) for at, token in enumerate(tokens) for w in weight_of if w.matches(token)]
        windows = ({w for at, w in hits if end - 24 < at <= end} for end, _ in hits)
        closeness = max((sum(map(weight_of.get, words)) for words in windows), default=0) / 12**0.5

        def likeness(at, word):
            pair = {tokens[at].spelling, word.spelling}
            return 1 if len(pair) == 1 else 0.85 if pair == {word.stem, f"{word.stem}s"} else 0.4

        def as_typed(at, word):
            place, asked, found = typed.index(word), 0, 0
            for step in (-1, 1):
                wanted = [
                    typed[place + n].stem for n in (step, 2 * step) if 0 <= place + n < len(typed)
                ]
                there = [
                    stream[start + at + n].stem
                    for n in (step, 2 * step)
                    if 0 <= start + at + n < len(stream)
                ]
                asked += len(wanted)
                found += sum(wanted[: n + 1] == there[: n + 1] for n in range(len(wanted)))
            return (likeness(at, word) + found) / (1 + asked)

        spelling = order = held = 0
        for word, weight in weight_of.items():
            own = [at for at, each in hits if each == word]
            spelling += weight * saturated(sum(likeness(at, word) == 1 for at in own))
            order += weight**2 * max((as_typed(at, word) for at in own), default=0)
            held += weight**2 * next(
                (
                    (likeness(at, word) + as_typed(at, word)) / 2
                    for at in own
                    if tokens[at].in_title
                ),
                0,
            )
        title = [token for token in tokens if token.in_title and token.stem not in STOP]
        matched = sum(tokens[at].in_title for at, _ in hits) / max(len(title), 1)
        return closeness, spelling * self.scales[number], order, (held * matched) ** 2

    def parts(self, query, rank):
        """Each block's part of every passage's cosine."""
        if rank == "latent":
            return {"latent": self.latent @ self.project(query)}
        blocks, sought = self.word_blocks(query), self.sought(query)
        if rank == "keyword":
            return {"terms": 0.75 * blocks["terms"], "titles": 0.25 * blocks["titles"]}
        shares = {name: np.interp(len(sought), (2, 6), pair) for name, pair in SHARES.items()}
        parts = {name: shares[name] * cosines for name, cosines in blocks.items()}
        each = zip(sought.items(), self.frequencies, strict=True)
        sums = sum((1 + np.log(n)) * self.idf(df) * english(w.stem) for (w, n), df in each)
        vectors = {"latent": self.project(query), "english": unit(sums)}

        def with_vectors():
            cosines = {name: getattr(self, name) @ vector for name, vector in vectors.items()}
            return parts | {name: shares[name] * c.clip(0) for name, c in cosines.items()}

        keyword = parts["terms"] + parts["coverage"] + parts["titles"]
        pool = np.argsort(-keyword, kind="stable")[: min(40, (keyword > 0).sum())]
        first = sum(with_vectors().values())
        best = pool[np.argsort(-first[pool], kind="stable")[:10]]
        pulls = first[best] ** 4 / np.arange(1, len(best) + 1)
        for name, strength in (("latent", 4), ("english", 1)):
            toward = pulls / pulls.sum() @ getattr(self, name)[best]
            vectors[name] = unit(vectors[name] + strength * toward)
        return with_vectors()

    def cosines(self, query, rank):
        """Every document's cosine, which is that of its best passage."""
        of_passages, owners = sum(self.parts(query, rank).values()), np.array(self.owners)
        return np.array([of_passages[owners == row].max() for row in range(owners[-1] + 1)])

    def term_cosines(self, word):
        rows = unit(self.factors * self.values)
        return dict(zip(self.words, rows @ rows[self.words.index(word)], strict=True))


@cache
def english(stem):
    table = load_english()
    rows = table.keys == keys_of([stem])
    return table.lengths[rows].astype(float) @ table.directions[rows]
