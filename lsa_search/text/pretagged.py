"""Text that carries its own tags: `word_TAG`, `word/TAG`, or `word_TAG|TAG`."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from lsa_search.errors import SourceError
from lsa_search.schema import Document
from lsa_search.text.tags import CODES
from lsa_search.text.tokens import Tokens, expand, split_words

_TAGGED = re.compile(r"(.+)[_/\\]([^_/\\]+)")
_SUFFIX = re.compile(r"[_/\\][^\s_/\\]++(?!\S)")
_CODES = {**CODES, "(": CODES["-LRB-"], ")": CODES["-RRB-"], '"': CODES["''"], ";": CODES[":"]}


def _parse(chunk: str) -> tuple[str, list[int]] | None:
    match = _TAGGED.fullmatch(chunk)
    codes = [_CODES.get(tag) for tag in match[2].upper().split("|")] if match else []
    return (match[1], [code for code in codes if code]) if match and all(codes) else None


def first_untagged(text: str) -> re.Match[str] | None:
    """The first chunk that is not a word with Penn tags."""
    bad = {chunk for chunk in set(text.split()) if not _parse(chunk)}
    return next(m for m in re.finditer(r"\S+", text) if m[0] in bad) if bad else None


def with_tags_throughout(document: Document) -> Document:
    """Refuse a text with an untagged word. The words of an untagged title get the tag XX."""
    if chunk := first_untagged(document.text):
        counted = document.layout == "lines" or not document.line
        line = max(document.line, 1) + counted * document.text.count("\n", 0, chunk.start())
        raise SourceError(
            f'{document.id}, line {line}: "{chunk[0][:60]}" is not a word with a Penn tag, such '
            "as china_NNP, china/NNP or put_VB|NN. Plain text needs another tagger than pretagged."
        )
    document = replace(document, sections=())  # Their places count the tags, which will go.
    if first_untagged(document.title):
        return replace(document, title=" ".join(f"{word}_XX" for word in document.title.split()))
    return document


def strip_tags(text: str) -> str:
    return _SUFFIX.sub("", text)


def read_tagged(runs: Iterable[str]) -> tuple[Tokens, np.ndarray]:
    """Tokens and tags of well-formed text. A word with two tags becomes two tokens."""
    chunks = Tokens.from_words(map(str.split, runs))
    pieces = [
        [(piece, code, order) for piece in split_words(word) for order, code in enumerate(codes)]
        for word, codes in filter(None, map(_parse, chunks.forms))
    ]
    words = Tokens.from_words([piece for piece, *_ in chunk] for chunk in pieces)
    tags = np.array([code for chunk in pieces for _, code, _ in chunk], np.uint8)
    again = np.array([order > 0 for chunk in pieces for *_, order in chunk], bool)
    places, starts, glued = expand(chunks.ids, chunks.runs, words.runs)
    repeats = np.flatnonzero(again[places])
    return Tokens(words.forms, words.ids[places], starts, glued, repeats), tags[places]
