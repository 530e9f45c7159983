"""Fine-tune the lower layers of RoBERTa on EWT. Its labels then train the built-in tagger.

python scripts/teacher.py DATA WORK        writes WORK/teacher
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import torch
from corpus import Treebank, read_treebank
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)

from lsa_search.text.tags import CODES, TAGS

BASE_MODEL = "FacebookAI/roberta-base"
LAYERS = 8  # of 12: the upper ones add little to word classes, and labelling time is the limit
FROZEN_LAYERS = 2
EPOCHS = 2
LEARNING_RATE = 1.5e-4

GoldBatch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]  # pieces, first pieces, tag codes


def load_splitter() -> PreTrainedTokenizerBase:
    return AutoTokenizer.from_pretrained(BASE_MODEL, add_prefix_space=True)


def batches(
    splitter: PreTrainedTokenizerBase, sentences: list[list[str]], pieces_per_batch: int
) -> Iterator[tuple[list[int], torch.Tensor, torch.Tensor]]:
    """Yield (sentence numbers, pieces, mask of each word's first piece), with little padding."""
    encoded = splitter(sentences, is_split_into_words=True)
    order = sorted(range(len(sentences)), key=lambda n: -len(encoded.input_ids[n]))
    while order:
        width = len(encoded.input_ids[order[0]])
        size = max(1, pieces_per_batch // width)
        numbers, order = order[:size], order[size:]
        pieces = torch.full((len(numbers), width), splitter.pad_token_id)
        first = torch.zeros(pieces.shape, dtype=torch.bool)
        for row, number in enumerate(numbers):
            words = encoded.word_ids(number)
            pieces[row, : len(words)] = torch.tensor(encoded.input_ids[number])
            first[row, [words.index(word) for word in range(len(sentences[number]))]] = True
        yield numbers, pieces, first


def scores(model: PreTrainedModel, pieces: torch.Tensor, first: torch.Tensor) -> torch.Tensor:
    """(words, tags) logits."""
    with torch.autocast("cpu", torch.bfloat16):
        return model(pieces, pieces != model.config.pad_token_id).logits[first].float()


def gold_batches(splitter: PreTrainedTokenizerBase, treebank: Treebank) -> list[GoldBatch]:
    words = [[word for word, _ in sentence] for sentence in treebank]
    return [
        (pieces, first, torch.tensor([CODES[tag] for n in numbers for _, tag in treebank[n]]))
        for numbers, pieces, first in batches(splitter, words, 640)
    ]


@torch.no_grad()
def accuracy(model: PreTrainedModel, gold: list[GoldBatch]) -> float:
    model.eval()
    right = [scores(model, pieces, first).argmax(1) == codes for pieces, first, codes in gold]
    return torch.cat(right).float().mean().item()


def fine_tune(model: PreTrainedModel, gold: list[GoldBatch]) -> None:
    model.roberta.embeddings.requires_grad_(False)
    model.roberta.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
    groups = [
        {"params": model.roberta.encoder.layer[FROZEN_LAYERS:].parameters(), "lr": LEARNING_RATE},
        {"params": model.classifier.parameters(), "lr": 10 * LEARNING_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    steps = EPOCHS * len(gold)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 40, 1 - step / steps)
    )
    model.train()
    for _ in range(EPOCHS):
        for pieces, first, codes in random.sample(gold, len(gold)):
            loss = torch.nn.functional.cross_entropy(scores(model, pieces, first), codes)
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            if schedule.last_epoch % 25 == 0:
                print(f"step {schedule.last_epoch} of {steps}: loss {loss.item():.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    splitter = load_splitter()
    # Random masks cost more than the products on a CPU, and two epochs do not overfit.
    model = AutoModelForTokenClassification.from_pretrained(
        BASE_MODEL,
        num_labels=len(TAGS),
        num_hidden_layers=LAYERS,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    fine_tune(model, gold_batches(splitter, read_treebank(options.data / "ewt/train.tsv")))
    model.save_pretrained(options.work / "teacher")
    dev = gold_batches(splitter, read_treebank(options.data / "ewt/dev.tsv"))
    print(f"EWT dev: {accuracy(model, dev):.2%}")


if __name__ == "__main__":
    main()
