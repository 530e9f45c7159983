"""all-MiniLM-L6-v2's embeddings of texts, kept on disk so that they are computed once."""

from itertools import groupby
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

from lsa_search.text.words import hash_of

MODEL = "Xenova/all-MiniLM-L6-v2"  # in 8 bits for ONNX Runtime, which doubles the speed
DIMENSIONS = 384
MAX_TOKENS = 96
BATCH = 16


def load_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


def embeddings(texts: list[str], cache: Path) -> np.ndarray:
    """(texts, DIMENSIONS) float32 of unit length. New ones are added to the .npz file `cache`."""
    hashes, vectors = np.empty(0, np.uint64), np.empty((0, DIMENSIONS), np.float16)
    if cache.exists():
        with np.load(cache) as saved:
            hashes, vectors = saved["hashes"], saved["vectors"]
    wanted = np.array([hash_of(text) for text in texts], np.uint64)
    missing = np.flatnonzero(~np.isin(wanted, hashes))
    if len(missing):
        print(f"embedding {len(missing):,} texts", flush=True)
        hashes = np.concatenate([hashes, wanted[missing]])
        vectors = np.concatenate([vectors, _embed([texts[row] for row in missing])])
        np.savez(cache, hashes=hashes, vectors=vectors)
    order = hashes.argsort(kind="stable")
    return vectors[order[hashes[order].searchsorted(wanted)]].astype(np.float32)


def _embed(texts: list[str]) -> np.ndarray:
    options = SessionOptions()
    options.intra_op_num_threads = 1
    model = InferenceSession(hf_hub_download(MODEL, "onnx/model_quantized.onnx"), options)
    tokenizer = load_tokenizer()
    tokens = [tokenizer.encode(text).ids for text in texts]
    vectors = np.empty((len(texts), DIMENSIONS), np.float16)
    by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
    for _, group in groupby(by_length, lambda row: len(tokens[row])):  # so nothing is padded
        rows = np.fromiter(group, int)
        for batch in np.split(rows, range(BATCH, len(rows), BATCH)):
            ids = np.array([tokens[row] for row in batch])
            inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            means = model.run(None, {"input_ids": ids, **inputs})[0].mean(axis=1)
            vectors[batch] = means / np.linalg.norm(means, axis=1, keepdims=True)
    return vectors
