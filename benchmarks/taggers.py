"""Each tagger's accuracy and speed, beside its targets and spaCy's small model.

python benchmarks/taggers.py DATA [--flair-model NAME_OR_PATH]

DATA holds ewt/test.tsv, gum/dev.tsv and simplewiki/corpus.jsonl.xz. spaCy is measured where it
and en_core_web_sm are installed. Speeds are per second of CPU time, on one thread.
"""

import argparse
import json
import lzma
import time
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from lsa_search.benchmark.gold import read_gold
from lsa_search.taggers import load_tagger
from lsa_search.text.tags import CODES
from lsa_search.text.tokens import Tokens, tokenize

SHARDS = 32  # of about 650,000 tokens each, as a build sends them
SLOW_SAMPLE = 1000  # paragraphs, for taggers that would need hours for all
COLUMNS = ("EWT test", "lower-cased", "GUM dev", "tokens/s", "raw words/s")
TARGETS = {"builtin": ("95.30%", "93.50%", "96.00%", "", "1,000,000"), "brill": ("92.00%",)}


class SpacyTagger:
    def __init__(self):
        import spacy

        unused = ["parser", "ner", "lemmatizer", "attribute_ruler", "senter"]
        self.pipeline = spacy.load("en_core_web_sm", exclude=unused)

    def tag(self, tokens):
        from spacy.tokens import Doc

        runs = ([tokens.forms[n] for n in tokens.ids[a:b]] for a, b in pairwise(tokens.runs))
        documents = self.pipeline.pipe(Doc(self.pipeline.vocab, run) for run in runs)
        return np.array([CODES.get(token.tag_, 0) for document in documents for token in document])


def accuracy(tagger, sentences, respell=str):
    tokens = Tokens.from_words([respell(word) for word, _ in each.words] for each in sentences)
    return np.mean(
        tagger.tag(tokens) == [CODES[tag] for each in sentences for _, tag in each.words]
    )


def speeds(tagger, shards):
    """Tokens a second for tagging alone, and words a second from raw text to tags."""
    words = tokens = tagging = overall = 0
    for paragraphs in shards:
        start = time.process_time()
        shard = tokenize(paragraphs)
        middle = time.process_time()
        tagger.tag(shard)
        end = time.process_time()
        tagging += end - middle
        overall += end - start
        tokens += len(shard.ids)
        words += np.count_nonzero(~shard.glued)
    return tokens / tagging, words / overall


def read_shards(path):
    with lzma.open(path) as lines:
        records = [json.loads(line) for line in lines]
    return [
        [run for record in shard for run in (record["title"], *record["text"].split("\n\n"))]
        for shard in (islice(records, first, None, SHARDS) for first in range(SHARDS))
    ]


def show(name, cells):
    print(f"{name:<16}" + "".join(f"{cell:>13}" for cell in cells), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--flair-model")
    options = parser.parse_args()
    ewt, gum = (read_gold(options.data / name) for name in ("ewt/test.tsv", "gum/dev.tsv"))
    shards = read_shards(options.data / "simplewiki/corpus.jsonl.xz")
    sample = [shards[0][:SLOW_SAMPLE]]

    systems = {name: (load_tagger(name), shards) for name in TARGETS}
    if options.flair_model:
        systems["flair"] = load_tagger("flair", options.flair_model), sample
    try:
        systems["spaCy (peer)"] = SpacyTagger(), sample
    except (ImportError, OSError) as error:
        print(f"spaCy is not measured: {error}")

    show("", COLUMNS)
    with threadpool_limits(1):
        for name, (tagger, text) in systems.items():
            shares = accuracy(tagger, ewt), accuracy(tagger, ewt, str.lower), accuracy(tagger, gum)
            rates = (f"{round(rate, -3):,.0f}" for rate in speeds(tagger, text))
            show(name, [*(f"{share:.2%}" for share in shares), *rates])
            if name in TARGETS:
                show("  target", TARGETS[name])


if __name__ == "__main__":
    main()
