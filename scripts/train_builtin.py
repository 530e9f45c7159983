"""Train the built-in tagger on EWT and the teacher's labels.

python scripts/train_builtin.py DATA WORK        reads WORK/labels, writes the shipped weights
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from corpus import Corpus, gold_corpus, labelled_corpus, read_treebank, with_whole_contractions
from learn_lexicon import Vocabulary, frequency_ranks, stream_of, unit_sum
from learn_network import Examples, learn_network, table_rows
from rare_uses import with_rare_uses, without_sloppy_names

from lsa_search.taggers.builtin.features import Feature, careful_features, quick_features
from lsa_search.taggers.builtin.lexicon import BOUNDARY, OPEN, PROFILES, Lexicon
from lsa_search.taggers.builtin.stream import Stream
from lsa_search.taggers.builtin.tagger import WEIGHTS, BuiltinTagger, quick_pass
from lsa_search.text.tags import TAGS, UNTAGGED

FOLDS = 10
GOLD_COPIES = 4
PURITY = 0.975  # two profiles settle a tag that has this share of their held-out tokens
PAIR_PRIOR_WEIGHT = 30  # in tokens
CAREFUL_LEAD = 5.0  # nats: the careful network also learns from calls that are not so close

Texts = list[tuple[Corpus, Stream]]
Chosen = tuple[np.ndarray, Sequence[Feature]]  # places in a stream, and their features


def held_out_texts(
    gold: Corpus, labelled: Corpus, random: np.random.Generator
) -> tuple[Lexicon, Texts]:
    """The lexicon of all text, and (corpus, stream) pairs that were each read without themselves.

    The networks must meet unknown words, and known words with new tags, as they will in use.
    """
    vocabulary = Vocabulary.of([gold, labelled])
    gold_folds = np.array_split(np.arange(len(gold)), FOLDS)  # in order: documents stay whole
    labelled_folds = np.array_split(random.permutation(len(labelled)), FOLDS)
    folds = [(gold[g], labelled[n]) for g, n in zip(gold_folds, labelled_folds, strict=True)]
    counts = [sum(map(vocabulary.count, fold)) for fold in folds]
    total = sum(counts)
    ranks, centres = frequency_ranks(total), vocabulary.centres(total, random)
    texts = []
    for (gold_fold, labelled_fold), own in zip(folds, counts, strict=True):
        others = sum(other for other in counts if other is not own)
        lexicon = vocabulary.lexicon(others, own.sum(1) > 0, ranks, centres)
        corpora = [gold_fold.varied(random, joined=0.3, lowered=0.15) for _ in range(GOLD_COPIES)]
        corpora.append(labelled_fold.varied(random, joined=0.5, lowered=0.1))
        texts += [(corpus, stream_of(corpus, lexicon)) for corpus in corpora]
    return vocabulary.lexicon(total, True, ranks, centres), texts


def settled_tags(texts: Texts) -> np.ndarray:
    """The table of `Lexicon.settled`. Rare pairs lean on what each profile says by itself."""
    counts = np.zeros((PROFILES, PROFILES, len(TAGS)), np.float32)
    for corpus, stream in texts:
        places = np.flatnonzero(stream.is_token)[:, None]
        pairs = stream.profiles[places - 1], stream.profiles[places]
        np.add.at(counts, (*pairs, corpus.codes), corpus.shares)
    overall = unit_sum(counts.sum((0, 1)) + 1)
    own, after = (unit_sum(counts.sum(axis) + 2 * overall) for axis in (0, 1))
    shares = unit_sum(counts + PAIR_PRIOR_WEIGHT * unit_sum(after[:, None] * own / overall))
    settled = np.where(shares.max(2) > PURITY, shares.argmax(2), OPEN)
    settled[:, BOUNDARY] = UNTAGGED
    return settled.astype(np.uint8)


def examples(texts: Texts, choose: Callable[[Stream], Chosen]) -> Examples:
    """`choose` gives the places of a stream to learn from, and their features."""
    rows, codes, shares = [], [], []
    for corpus, stream in texts:
        places, features = choose(stream)
        tokens = np.cumsum(stream.is_token)[places] - 1
        part, table_size = table_rows(features)
        rows.append(part)
        codes.append(corpus.codes[tokens])
        shares.append(corpus.shares[tokens])
    return Examples(np.concatenate(rows), table_size, np.concatenate(codes), np.concatenate(shares))


def train(gold: Corpus, labelled: Corpus, random: np.random.Generator) -> BuiltinTagger:
    lexicon, texts = held_out_texts(gold, labelled, random)
    lexicon = replace(lexicon, settled=settled_tags(texts))

    def open_tokens(stream: Stream) -> Chosen:
        places = np.flatnonzero(lexicon.settle(stream.profiles) == OPEN)
        return places, quick_features(stream, places)

    def close_calls(stream: Stream) -> Chosen:
        tags, places = quick_pass(lexicon, quick, stream, CAREFUL_LEAD)
        return places, careful_features(stream, tags, places)

    quick = learn_network(examples(texts, open_tokens), random, width=32, epochs=3, dropout=0.05)
    careful = learn_network(examples(texts, close_calls), random, width=96, epochs=6, dropout=0.2)
    return BuiltinTagger(lexicon, quick, careful)


def save(tagger: BuiltinTagger, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for part, arrays in vars(tagger).items():
        for field, array in vars(arrays).items():
            np.save(folder / f"{part}.{field}.npy", array)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    gold = gold_corpus(with_whole_contractions(read_treebank(options.data / "ewt/train.tsv")))
    random = np.random.default_rng(0)
    labelled = without_sloppy_names(labelled_corpus(options.work / "labels"))
    tagger = train(gold, with_rare_uses(labelled, random), random)
    save(tagger, options.out)
    dev = gold_corpus(read_treebank(options.data / "ewt/dev.tsv"))
    print(f"EWT dev: {np.mean(tagger.tag(dev.tokens) == dev.codes[:, 0]):.2%}")


if __name__ == "__main__":
    main()
