"""From raw text to tagged tokens, and from those to `word_TAG` text."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from lsa_search.settings import TaggerName
from lsa_search.taggers import load_tagger
from lsa_search.text.pretagged import read_tagged
from lsa_search.text.tags import TAGS, UNTAGGED
from lsa_search.text.tokens import Tokens, tokenize

_PIECE_CHARACTERS = 4 << 20


def tag_text(
    runs: Iterable[str], tagger: TaggerName | None, model: str | None = None
) -> tuple[Tokens, np.ndarray]:
    """The tokens of some paragraphs, and each token's tag code."""
    if tagger == "pretagged":
        return read_tagged(runs)
    tokens = tokenize(runs)
    if tagger is None:
        return tokens, np.full(len(tokens.ids), UNTAGGED, np.uint8)
    return tokens, load_tagger(tagger, model).tag(tokens)


def _spell_out(tokens: Tokens, tags: np.ndarray, edges: np.ndarray) -> list[str]:
    """The `word_TAG` text of the tokens between each two edges."""
    pairs, places = np.unique(tokens.ids.astype(np.int64) * 256 + tags, return_inverse=True)
    written = [f"{tokens.forms[pair >> 8]}_{TAGS[pair & 255]}" for pair in pairs.tolist()]
    words = np.array(written, object)[places].tolist()
    return [" ".join(words[start:end]) for start, end in pairwise(edges.tolist())]


def tag(
    text: str, *, tagger: TaggerName = "builtin", model: str | None = None, tokenized: bool = False
) -> str:
    """`text` as `word_TAG` text, line for line.

    With `tokenized`, each line is one sentence whose tokens are separated by spaces.
    """
    pieces = _pieces(text, "\n" if tokenized else "\n\n")
    return "\n".join(
        line for piece in pieces for line in _tag_lines(piece, tagger, model, tokenized)
    )


def _pieces(text: str, boundary: str) -> Iterator[str]:
    """Stretches that bound the memory in use. A line feed joins them again."""
    start = 0
    while (end := text.find(boundary, start + _PIECE_CHARACTERS)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def _tag_lines(text: str, tagger: TaggerName, model: str | None, tokenized: bool) -> list[str]:
    lines = text.split("\n")
    if tokenized:
        tokens = Tokens.from_words(
            filter(None, line.replace("\t", " ").split(" ")) for line in lines
        )
        return _spell_out(tokens, load_tagger(tagger, model).tag(tokens), tokens.runs)
    tokens, tags = tag_text(text.split("\n\n"), tagger, model)
    chunks = np.append(np.flatnonzero(~tokens.glued), len(tags))
    return _spell_out(tokens, tags, chunks[np.cumsum([0, *(len(line.split()) for line in lines)])])
