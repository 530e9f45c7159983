"""Train the general-English word vectors, by distilling all-MiniLM-L6-v2.

docs/english.md shows the command, and says where to get the sources.
"""

import argparse
from collections import Counter
from pathlib import Path

import english_text
import numpy as np
from english_stems import Vocabulary, choose_vocabulary, count_stems, spelling_uses
from english_student import fit_vectors
from english_teacher import embeddings, load_tokenizer

from lsa_search.text.english.vectors import TABLE, EnglishVectors

DIMENSIONS = 128
SHIPPED_STEMS = 42_800  # as many as fit in 6 MB
TRAINED_STEMS = 60_000  # Without the spare ones, the others would absorb their meaning.

# option: its reader, the number of its texts to train on, and its help
SOURCES = {
    "wikipedia": (english_text.read_wikipedia, 160_000, "articles as JSON Lines, with `text`"),
    "wordnet": (english_text.read_wordnet, None, "the folder with data.noun"),
    "foldoc": (english_text.read_foldoc, 20_000, "foldoc.dict.dz"),
    "manuals": (english_text.read_manuals, 12_000, "a folder of gzipped manual pages"),
    "gene-ontology": (english_text.read_gene_ontology, 15_000, "GO.sqlite"),
    "docstrings": (english_text.read_docstrings, 15_000, "a folder of Python packages"),
}


def read_sources(paths: dict[str, Path], seed: int) -> tuple[list[str], list[Counter[str]]]:
    """The texts to train on, and the uses of words in the whole of each source."""
    chosen, uses = [], []
    for name, (read, count, _) in SOURCES.items():
        texts = list(dict.fromkeys(read(paths[name])))
        uses.append(spelling_uses(texts))
        if count:
            texts = english_text.most_varied(texts, count, np.random.default_rng(seed))
        print(f"{name}: {len(texts):,} texts", flush=True)
        chosen += texts
    return chosen, uses


def prior_vectors(vocabulary: Vocabulary, cache: Path) -> np.ndarray:
    """For each stem, the weighted mean of the teacher's embeddings of its usual spellings."""
    words = [word for spellings in vocabulary.spellings for word in spellings]
    shares = [share for spellings in vocabulary.spellings for share in spellings.values()]
    starts = np.cumsum([0, *map(len, vocabulary.spellings)])[:-1]
    return np.add.reduceat(embeddings(words, cache) * np.float32(shares)[:, None], starts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, (_, _, meaning) in SOURCES.items():
        parser.add_argument(f"--{name}", dest=name, type=Path, required=True, help=meaning)
    parser.add_argument("--words", type=Path, required=True, help="a word list, one on each line")
    parser.add_argument("--cache", type=Path, required=True, help="an .npz file for the teacher")
    parser.add_argument("--output", type=Path, default=TABLE, help="the table's folder")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.cache.suffix != ".npz":
        parser.error("the name of the cache must end in .npz")
    options.output.mkdir(parents=True, exist_ok=True)

    texts, uses = read_sources(vars(options), options.seed)
    pieces = load_tokenizer().get_vocab()
    word_lists = options.words.read_text(encoding="utf-8").split(), pieces
    uses += [spelling_uses(sorted(filter(str.isalpha, words))) for words in word_lists]
    vocabulary = choose_vocabulary(uses, TRAINED_STEMS)
    vectors = fit_vectors(
        count_stems(texts, vocabulary.stems),
        embeddings(texts, options.cache),
        prior_vectors(vocabulary, options.cache),
        np.array([next(iter(spellings)) not in pieces for spellings in vocabulary.spellings]),
        DIMENSIONS,
        np.random.default_rng(options.seed),
    )
    table = EnglishVectors.quantize(vocabulary.stems[:SHIPPED_STEMS], vectors[:SHIPPED_STEMS])
    table.save(options.output)


if __name__ == "__main__":
    main()
