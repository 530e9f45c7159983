"""Training text: EWT's gold tags and the teacher's labels, in the forms that users send."""

from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from lsa_search.arrays.ragged import offsets_of, ranges
from lsa_search.benchmark.gold import read_gold
from lsa_search.text.tags import CODES
from lsa_search.text.tokens import Tokens, split_words

TAGS_PER_TOKEN = 3

Treebank = list[list[tuple[str, str]]]  # each sentence's words with their Penn tags


@dataclass(frozen=True)
class Corpus:
    tokens: Tokens  # a run is a sentence, unless they have been joined
    codes: np.ndarray  # (tokens, likeliest tags) uint8
    shares: np.ndarray  # (tokens, likeliest tags) float32: each row sums to 1

    def __len__(self) -> int:
        return len(self.tokens.runs) - 1

    def __getitem__(self, sentences: np.ndarray) -> "Corpus":
        sizes = np.diff(self.tokens.runs)[sentences]
        places = ranges(self.tokens.runs[sentences], sizes)
        used, ids = np.unique(self.tokens.ids[places], return_inverse=True)
        forms = [self.tokens.forms[number] for number in used]
        tokens = Tokens(forms, ids, offsets_of(sizes), self.tokens.glued[places])
        return Corpus(tokens, self.codes[places], self.shares[places])

    def varied(self, random: np.random.Generator, *, joined: float, lowered: float) -> "Corpus":
        """Join a share of the sentences to the one before; lower-case a share of the runs."""
        forms, ids, runs = self.tokens.forms, self.tokens.ids, self.tokens.runs
        stopped = np.array([form in (".", "?", "!") for form in forms])[ids[runs[1:-1] - 1]]
        runs = np.delete(runs, 1 + np.flatnonzero(stopped & (random.random(len(stopped)) < joined)))
        lower = np.repeat(random.random(len(runs) - 1) < lowered, np.diff(runs))
        ids = ids + len(forms) * lower
        forms = forms + [form.lower() for form in forms]
        return replace(self, tokens=replace(self.tokens, forms=forms, ids=ids, runs=runs))


def read_treebank(path: Path) -> Treebank:
    return [sentence.words for sentence in read_gold(path)]


def with_whole_contractions(treebank: Treebank) -> Treebank:
    """Each sentence with "ca n't" or "wo n't" is followed by a copy in our tokeniser's style."""
    sentences = []
    for sentence in treebank:
        sentences.append(sentence)
        copy = sentence[:1]
        for (first, tag), (second, second_tag) in pairwise(sentence):
            if second.lower() in ("n't", "n’t") and len(split_words(first + second)) == 1:
                copy[-1] = (first + second, tag)
            else:
                copy.append((second, second_tag))
        if copy != sentence:
            sentences.append(copy)
    return sentences


def gold_corpus(treebank: Treebank) -> Corpus:
    tokens = Tokens.from_words([word for word, _ in sentence] for sentence in treebank)
    codes = np.array([CODES[tag] for sentence in treebank for _, tag in sentence], np.uint8)
    codes = np.repeat(codes[:, None], TAGS_PER_TOKEN, axis=1)
    return Corpus(tokens, codes, np.full(codes.shape, 1 / TAGS_PER_TOKEN, np.float32))


def labelled_corpus(folder: Path) -> Corpus:
    parts = [np.load(path) for path in sorted(folder.glob("*.npz"))]
    lines = (line for part in parts for line in part["text"].tobytes().decode().split("\n"))
    tokens = Tokens.from_words(map(str.split, lines))
    codes, shares = (np.concatenate([part[name] for part in parts]) for name in ("codes", "shares"))
    # The teacher reads only the first piece of "won't", which it knows as a past tense.
    modal = [
        form.lower().replace("’", "'") in ("can't", "won't", "shan't") for form in tokens.forms
    ]
    codes[np.array(modal)[tokens.ids]] = CODES["MD"]
    return Corpus(tokens, codes, shares)
