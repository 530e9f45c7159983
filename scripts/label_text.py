"""Label the chosen sentences with the teacher. It can be stopped and started again.

python scripts/label_text.py WORK [--parts N]        writes WORK/labels/*.npz
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from corpus import TAGS_PER_TOKEN
from teacher import batches, load_splitter, scores
from transformers import AutoModelForTokenClassification, PreTrainedModel, PreTrainedTokenizerBase

SENTENCES_PER_PART = 4000


@torch.inference_mode()
def label(
    model: PreTrainedModel, splitter: PreTrainedTokenizerBase, sentences: list[list[str]]
) -> dict[str, np.ndarray]:
    """The sentences in labelling order, and each token's likeliest tags with their shares."""
    lines, likeliest = [], []
    for numbers, pieces, first in batches(splitter, sentences, 1024):
        lines += (" ".join(sentences[number]) for number in numbers)
        likeliest.append(scores(model, pieces, first).softmax(1).topk(TAGS_PER_TOKEN))
    shares = torch.cat([top.values for top in likeliest]).numpy()
    return {
        "text": np.frombuffer("\n".join(lines).encode(), np.uint8),
        "codes": torch.cat([top.indices for top in likeliest]).numpy().astype(np.uint8),
        "shares": shares / shares.sum(1, keepdims=True),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--parts", type=int, default=28)
    options = parser.parse_args()
    teacher = options.work / "teacher"
    model = AutoModelForTokenClassification.from_pretrained(teacher, dtype=torch.bfloat16).eval()
    splitter = load_splitter()
    lines = (options.work / "sentences.txt").read_text("utf-8").split("\n")
    (options.work / "labels").mkdir(exist_ok=True)
    for part, start in enumerate(range(0, len(lines), SENTENCES_PER_PART)[: options.parts]):
        path = options.work / f"labels/{part:03}.npz"
        if not path.exists():
            sentences = [line.split() for line in lines[start : start + SENTENCES_PER_PART]]
            np.savez(path, **label(model, splitter, sentences))
            print(path, flush=True)


if __name__ == "__main__":
    main()
