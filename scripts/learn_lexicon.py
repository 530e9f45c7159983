"""Count each word's tags for each way of writing it, smooth them, and round them to profiles."""

from dataclasses import dataclass

import numpy as np
from corpus import Corpus
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans

from lsa_search.taggers.builtin.lexicon import (
    CASELESS,
    CASES,
    ENDING_SIZES,
    OPEN,
    PROFILES,
    RARE,
    Lexicon,
)
from lsa_search.taggers.builtin.spelling import SMALL, Spelling
from lsa_search.taggers.builtin.stream import Forms, Stream
from lsa_search.text.tags import TAGS

PRIOR_WEIGHT = 1.0  # in occurrences: how far a word's counts are drawn to what is expected of it
ENDING_PRIOR_WEIGHT = 4  # in words: the same for an ending
WORDS_PER_ENDING = 6  # fewer do not earn an entry
ENDING_SHARE = 0.1  # of the expectation for one way of writing; the rest is from the other ways

BLANK = Lexicon(
    np.zeros(1, np.uint32),
    np.zeros(1, np.uint16),
    np.zeros((1, CASES), np.uint16),
    np.full((PROFILES, PROFILES), OPEN, np.uint8),
)


def stream_of(corpus: Corpus, lexicon: Lexicon) -> Stream:
    tokens = corpus.tokens
    return Stream.of(Forms.of(tokens.forms, lexicon), tokens.ids, np.diff(tokens.runs))


def unit_sum(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(-1, keepdims=True)


@dataclass(frozen=True)
class Vocabulary:
    words: Spelling  # by ascending key

    @classmethod
    def of(cls, corpora: list[Corpus]) -> "Vocabulary":
        spelling = Spelling.of([form for corpus in corpora for form in corpus.tokens.forms])
        return cls(spelling[np.unique(spelling.key, return_index=True)[1]])

    def count(self, corpus: Corpus) -> sparse.csr_array:
        """Sparse (words, CASES * tags). A caseless run's words count only as CASELESS."""
        stream = stream_of(corpus, BLANK)
        words = np.searchsorted(self.words.key, stream.forms.spelling.key)[corpus.tokens.ids]
        columns = stream.case[stream.is_token, None].astype(int) * len(TAGS) + corpus.codes
        places = np.repeat(words, columns.shape[1]), columns.ravel()
        shape = len(self.words.key), CASES * len(TAGS)
        return sparse.csr_array((corpus.shares.ravel(), places), shape)

    def mixtures(
        self, counts: sparse.csr_array, wanted: np.ndarray | bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """The keys of the wanted words and of all endings, and their (keys, CASES, tags) shares."""
        totals = counts.sum(1)
        # New words resemble rare words, so an ending is judged by words and not by occurrences.
        votes = sparse.diags_array(1 / np.maximum(totals, 1)) @ counts
        overall = pooled(votes.sum(0)[None]) + 1e-3
        case_given_tag = overall / overall[:, CASELESS:]
        keys, mixtures = [], []
        table, rows = unit_sum(overall), np.zeros(len(totals), int)
        for size in reversed(ENDING_SIZES):
            endings, firsts, groups = np.unique(
                self.words.ending(size), return_index=True, return_inverse=True
            )
            voters = np.bincount(groups, totals > 0.5)
            common = np.flatnonzero(voters >= (WORDS_PER_ENDING if size else 0))
            members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
            shares = pooled((members[common] @ votes).toarray())
            shares = unit_sum(shares + ENDING_PRIOR_WEIGHT * table[rows[firsts[common]]])
            covered = np.isin(groups, common)
            rows[covered] = len(table) + np.searchsorted(common, groups[covered])
            table = np.concatenate([table, shares])
            keys.append(endings[common])
            mixtures.append(shares)

        blank = np.zeros(SMALL, np.uint64)
        shapes = Spelling(blank, blank, blank, np.arange(SMALL, dtype=np.uint8)).ending(0)
        keys.append(np.setdiff1d(shapes, keys[0]))
        mixtures.append(np.repeat(table[:1], len(keys[-1]), axis=0))

        known = np.flatnonzero(wanted & (totals > 0.5))
        own, by_ending = pooled(counts[known].toarray()), table[rows[known]]
        in_any_case = unit_sum(own + PRIOR_WEIGHT * by_ending)[:, CASELESS:]
        expected = (1 - ENDING_SHARE) * unit_sum(
            in_any_case * case_given_tag
        ) + ENDING_SHARE * by_ending
        expected[:, CASELESS] = by_ending[:, CASELESS]
        keys.append(self.words.key[known])
        mixtures.append(unit_sum(own + PRIOR_WEIGHT * expected))
        return np.concatenate(keys), np.concatenate(mixtures)

    def lexicon(
        self,
        counts: sparse.csr_array,
        wanted: np.ndarray | bool,
        ranks: np.ndarray,
        centres: np.ndarray,
    ) -> Lexicon:
        """A lexicon that settles nothing yet."""
        keys, mixtures = self.mixtures(counts, wanted)
        points = np.sqrt(mixtures).reshape(-1, len(TAGS))
        blocks = np.array_split(points, len(points) // 1000 + 1)
        nearest = np.concatenate([(block @ centres.T).argmax(1) for block in blocks])
        profiles = (nearest + 1).reshape(-1, CASES).astype(np.uint16)  # 0 is the padding's
        words = np.searchsorted(self.words.key[:-1], keys)
        ranks = np.where(self.words.key[words] == keys, ranks[words], RARE).astype(np.uint16)
        keys, order = np.unique(keys, return_index=True)
        return Lexicon(keys, ranks[order], profiles[order], BLANK.settled)

    def centres(self, counts: sparse.csr_array, random: np.random.Generator) -> np.ndarray:
        """The profiles, as unit vectors of root shares: k-means under the Hellinger distance."""
        totals = counts.sum(1)
        _, mixtures = self.mixtures(counts, totals > 0.5)
        uses = pooled(counts[totals > 0.5].toarray()).sum(2)
        weights = np.full(mixtures.shape[:2], 0.5)
        weights[-len(uses) :] = uses**0.6 + 0.05
        sample = random.choice(weights.size, 100_000, p=unit_sum(weights.ravel()))
        points = np.sqrt(mixtures.reshape(-1, len(TAGS))[sample])
        means = MiniBatchKMeans(PROFILES - 1, batch_size=4096, init_size=20_000, random_state=0)
        centres = means.fit(points).cluster_centers_
        return centres / np.linalg.norm(centres, axis=1, keepdims=True)


def pooled(counts: np.ndarray) -> np.ndarray:
    """Dense counts as (rows, CASES, tags), where CASELESS holds those of all cases."""
    counts = counts.reshape(-1, CASES, len(TAGS)).astype(np.float32)
    counts[:, CASELESS] = counts.sum(1)
    return counts


def frequency_ranks(counts: sparse.csr_array) -> np.ndarray:
    return np.minimum(np.argsort(np.argsort(-counts.sum(1), stable=True)) + 1, RARE)
