"""Choose the sentences that the teacher will label, the most instructive first.

python scripts/select_text.py DATA WORK        writes WORK/sentences.txt
"""

import argparse
import json
import lzma
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lsa_search.arrays.ragged import offsets_of, ranges
from lsa_search.text.tokens import Tokens, tokenize

# Collections in ordinary case, and the sentences that each gives in one round.
QUOTAS = {"simplewiki": 620, "bbc": 260, "scifact": 70, "cisi": 30, "cacm": 20}
WORD_ROUNDS = 52  # these seek new words, and the rest new uses of words
ROUNDS = 160
CANDIDATES_PER_CHOICE = 30
SHORTEST, LONGEST = 3, 45
# Reference works rarely address anyone, so dialogue is worth seeking out.
DIALOGUE = {"I", "you", "your", "me", "my", "?", "!", "'m", "'re", "'ll", "n't"}
BEFORE_NOUN = {"a", "an", "the", "his", "my", "your", "its", "their", "our"}
BEFORE_VERB = {"i", "we", "you", "they", "he", "she", "not", "n't", "can", "will", "would", "must"}


def paragraphs(folder: Path) -> list[str]:
    plain = folder / "corpus.jsonl"
    with plain.open("rb") if plain.exists() else lzma.open(folder / "corpus.jsonl.xz") as lines:
        texts = (json.loads(line)["text"] for line in lines)
        return list(dict.fromkeys(part for text in texts for part in text.split("\n\n")))


def sentence_offsets(tokens: Tokens) -> np.ndarray:
    """A sentence starts a run, or is a capital after a stop and a space."""
    stop = np.array([form in (".", "?", "!") for form in tokens.forms])[tokens.ids]
    quote = np.array([form in ('"', "”") for form in tokens.forms])[tokens.ids]
    opener = np.array([form[0].isupper() or form in ('"', "“") for form in tokens.forms])
    stop[1:] |= stop[:-1] & quote[1:] & tokens.glued[1:]
    starts = np.flatnonzero(stop[:-1] & opener[tokens.ids[1:]] & ~tokens.glued[1:]) + 1
    return np.union1d(starts, tokens.runs)


def uses_of(tokens: Tokens) -> np.ndarray:
    """Each token's form and the kind of word before it: "a can" and "we can" are two uses."""
    lower = [form.lower() for form in tokens.forms]
    frames = np.array([(form in BEFORE_NOUN) + 2 * (form in BEFORE_VERB) for form in lower])
    return 3 * tokens.ids + np.roll(frames.astype(np.int32)[tokens.ids], 1)


def choose(tokens: Tokens, sources: np.ndarray, random: np.random.Generator) -> Iterator[str]:
    """Yield sentences whose words are common in the text but rare in the choices so far."""
    offsets = sentence_offsets(tokens)
    starts, sizes = offsets[:-1], np.diff(offsets)
    source = np.searchsorted(tokens.runs[sources], starts, "right") - 1
    free = (sizes >= SHORTEST) & (sizes <= LONGEST)
    # A capitalised word is nearly always a name, so it has less to teach.
    worth = [1 if form.islower() else 0.1 * form.isalpha() for form in tokens.forms]
    worth *= (np.bincount(tokens.ids) - 0.8) ** 0.75
    bonus = 0.4 * np.array([form in DIALOGUE for form in tokens.forms])
    uses = uses_of(tokens)
    use_counts = np.bincount(uses)
    seen_words, seen_uses = np.zeros(len(worth)), np.zeros(len(use_counts))
    for round_number in range(ROUNDS):
        for number, quota in enumerate(QUOTAS.values()):
            pool = np.flatnonzero(free & (source == number))
            pool = random.choice(pool, min(len(pool), quota * CANDIDATES_PER_CHOICE), replace=False)
            places = ranges(starts[pool], sizes[pool])
            ids, use = tokens.ids[places], uses[places]
            gains = worth[ids] / (seen_words[ids] + 2) ** 1.5 + bonus[ids]
            if round_number >= WORD_ROUNDS:
                gains += (worth[ids] * use_counts[use]) ** 0.5 / (seen_uses[use] + 2) ** 1.5
            value = np.add.reduceat(gains, offsets_of(sizes[pool])[:-1]) / (sizes[pool] + 4)
            for sentence in pool[np.argsort(-value)[:quota]]:
                span = slice(offsets[sentence], offsets[sentence + 1])
                free[sentence] = False
                seen_words[tokens.ids[span]] += 1
                seen_uses[uses[span]] += 1
                yield " ".join(tokens.forms[word] for word in tokens.ids[span])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    collections = [paragraphs(options.data / name) for name in QUOTAS]
    sources = offsets_of(np.array([len(collection) for collection in collections]))
    tokens = tokenize(paragraph for collection in collections for paragraph in collection)
    sentences = dict.fromkeys(choose(tokens, sources, np.random.default_rng(0)))
    (options.work / "sentences.txt").write_text("\n".join(sentences), "utf-8")


if __name__ == "__main__":
    main()
