"""The map step: read, cut, tag and count one shard of documents. It runs in any process."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain

import numpy as np

from lsa_search.arrays.ragged import offsets_of, row_numbers, stretches
from lsa_search.corpus.columns import Strings
from lsa_search.corpus.corpus import LAYOUTS, NO_FILE, Corpus, Documents, Passages
from lsa_search.corpus.growing import GrowingLexicon
from lsa_search.corpus.lexicon import Lexicon
from lsa_search.corpus.texts import Texts
from lsa_search.schema import Document
from lsa_search.settings import Settings, SpaceName
from lsa_search.sources.batches import Batch, read_batch
from lsa_search.sources.listing import Skipped
from lsa_search.sources.passages import cut_passages
from lsa_search.space.counts import Counts
from lsa_search.taggers.tagging import tag_text
from lsa_search.text.pretagged import strip_tags, with_tags_throughout
from lsa_search.text.pronouns import antecedents
from lsa_search.text.words import hash_of

# A shard is usually smaller than these. They bound the memory that one huge document takes.
CHARACTERS_AT_ONCE, TOKENS_AT_ONCE = 6 << 20, 4 << 20

_BREAK = {"flow": "", "lines": "\n", "pages": "\f"}


@dataclass(frozen=True)
class Shard:
    corpus: Corpus
    counts: dict[SpaceName, Counts]
    skipped: list[Skipped] = field(default_factory=list)
    size: int = 0  # the bytes on disk that it stands for


def make_shard(work: Batch | Sequence[Document], settings: Settings) -> Shard:
    if not isinstance(work, Batch):
        corpus = analyse(work, [NO_FILE] * len(work), settings)
        return Shard(corpus, count_terms(corpus, settings))
    reading = read_batch(work)
    corpus = analyse(reading.documents, reading.files, settings)
    return Shard(corpus, count_terms(corpus, settings), reading.skipped, work.size)


def analyse(documents: Sequence[Document], files: Sequence[int], settings: Settings) -> Corpus:
    """Cut documents into passages, and tag their tokens."""
    pretagged = settings.tagger == "pretagged"
    if pretagged:
        documents = list(map(with_tags_throughout, documents))
    headings = [document.heading for document in documents]
    cuts = [cut_passages(document.text, settings.passage_words) for document in documents]
    breaks = [n for d, cut in zip(documents, cuts, strict=True) for n in _breaks(d, cut)]
    for heading, cut in zip(headings, cuts, strict=True):
        cut[0] = heading + cut[0]
    texts = [text for cut in cuts for text in cut]
    lexicon, tokens, sizes = _tag_passages(texts, settings)

    if pretagged:
        texts, headings = list(map(strip_tags, texts)), list(map(strip_tags, headings))
        documents = [replace(document, title=strip_tags(document.title)) for document in documents]
    table = _catalogue(documents, files, headings, _lengths(cuts))
    titles = _title_tokens(documents, offsets_of(table.passages)[:-1], offsets_of(sizes), tokens)
    passages = Passages(sizes, titles, np.array(breaks, np.int32))
    return Corpus(table, passages, Texts.of(texts), lexicon, tokens)


def _tag_passages(texts: list[str], settings: Settings) -> tuple[Lexicon, np.ndarray, np.ndarray]:
    """The lexicon and the tokens of a `Corpus`, and how many tokens each passage has."""
    tagger = None if settings.tags == "none" and settings.tagger != "pretagged" else settings.tagger
    whole, streams, sizes = GrowingLexicon(), [], []
    for stretch in stretches(_lengths(texts), CHARACTERS_AT_ONCE):
        paragraphs = [text.split("\n\n") for text in texts[stretch]]
        tokens, tags = tag_text(chain.from_iterable(paragraphs), tagger, settings.model)
        lexicon, uses = Lexicon.of(tokens, tags, settings)
        streams.append(whole.add(lexicon, uses << 1 | tokens.glued))
        sizes.append(np.diff(tokens.runs[offsets_of(_lengths(paragraphs))]))
    return whole.whole(), np.concatenate(streams), np.concatenate(sizes, dtype=np.int32)


def count_terms(corpus: Corpus, settings: Settings) -> dict[SpaceName, Counts]:
    """The term-by-passage counts of each space, from one stream of tokens."""
    lexicon, passages, offsets = corpus.lexicon, corpus.passages, corpus.token_offsets
    parts: dict[SpaceName, list[Counts]] = {name: [] for name in settings.spaces}
    for some in stretches(passages.tokens, TOKENS_AT_ONCE):
        uses = corpus.tokens[offsets[some.start] : offsets[some.stop]] >> 1
        sizes, titles = passages.tokens[some], passages.title_tokens[some]
        if settings.resolve_pronouns:
            uses = uses[antecedents(lexicon.keys[uses], row_numbers(offsets_of(sizes)))]
        for name, tag_set in settings.spaces.items():
            parts[name].append(Counts.of(lexicon.terms(tag_set), uses, sizes, titles))
    return {name: Counts.join(counts) for name, counts in parts.items()}


def _breaks(document: Document, passages: list[str]) -> Sequence[int]:
    if len(passages) == 1 or not (mark := _BREAK[document.layout]):
        return [0] * len(passages)
    return list(accumulate((text.count(mark) for text in passages[:-1]), initial=0))


def _lengths(items: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(map(len, items), np.int32, len(items))


def _title_tokens(
    documents: Sequence[Document], firsts: np.ndarray, starts: np.ndarray, tokens: np.ndarray
) -> np.ndarray:
    """How many tokens of each passage are a title. Documents begin at the passages `firsts`."""
    words = _lengths([document.title.split() for document in documents])
    chunks = np.append(np.flatnonzero(tokens & 1 == 0), len(tokens))
    ends = chunks.take(chunks.searchsorted(starts[firsts]) + words, mode="clip")
    titles = np.zeros(len(starts) - 1, np.int32)
    titles[firsts] = np.minimum(ends, starts[firsts + 1]) - starts[firsts]
    return titles


def _catalogue(
    documents: Sequence[Document], files: Sequence[int], headings: list[str], passages: np.ndarray
) -> Documents:
    return Documents(
        ids=Strings.of([document.id for document in documents]),
        titles=Strings.of([document.title for document in documents]),
        labels=Strings.of([document.label for document in documents]),
        files=np.array(files, np.int32),
        dates=np.array([document.date for document in documents], "datetime64[D]"),
        lines=np.array([document.line for document in documents], np.int64),
        layouts=np.array([LAYOUTS.index(document.layout) for document in documents], np.uint8),
        headings=_lengths(headings),
        passages=passages,
        fingerprints=np.array([hash_of(d.title + d.text.strip()) for d in documents], np.uint64),
    )
