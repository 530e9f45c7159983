"""From documents to a tagged corpus: cut passages, tag tokens, and catalogue both."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence, Sized
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np

from lsa_search.arrays.columns import Strings
from lsa_search.arrays.ragged import offsets_of, row_sums, stretches
from lsa_search.building.growing import GrowingLexicon
from lsa_search.building.headings import Headings, retag_names, tokens_between
from lsa_search.building.known_forms import known_forms
from lsa_search.reader.corpus import LAYOUTS, Corpus, Documents, Passages, Sections
from lsa_search.reader.fields import Fields
from lsa_search.reader.lexicon import Lexicon
from lsa_search.reader.texts import Texts
from lsa_search.reader.tokens import pack
from lsa_search.schema import Document
from lsa_search.settings import Settings
from lsa_search.sources.passages import cut_document
from lsa_search.taggers.tagging import tag_text
from lsa_search.text.pretagged import strip_tags, with_tags_throughout
from lsa_search.text.tokens import Tokens
from lsa_search.text.words import hash_of

# A shard is usually smaller than this. It bounds the memory that one huge document takes.
CHARACTERS_AT_ONCE = 6 << 20
_UNSPACED_COST = 8  # Text without spaces takes this many times the memory to tokenise.
NUMERIC_SHARE = 0.4  # A passage is numbers rather than prose if this share of its words are.

_NUMBERING = re.compile(r"(?:\d{1,3}|[A-Z](?=\.))(?:\.\d+)*\.?")
_BREAK = {"flow": "", "lines": "\n", "pages": "\f"}

# Takes a stretch of the passages. Gives their tokens, the tags, and where each passage starts.
Tagging = Callable[[slice], tuple[Tokens, np.ndarray, np.ndarray]]


def analyse(documents: Sequence[Document], files: Sequence[int], settings: Settings) -> Corpus:
    """Cut documents into passages, and tag their tokens. `files` has each one's row of files."""
    pretagged = settings.tagger == "pretagged"
    if pretagged:
        documents = list(map(with_tags_throughout, documents))
    cuts = [cut_document(document, settings.passage_words) for document in documents]
    for document, cut in zip(documents, cuts, strict=True):
        cut[0] = document.heading + cut[0]
    texts = list(chain.from_iterable(cuts))
    tagger = None if settings.tags == "none" and not pretagged else settings.tagger

    def tag(some: slice) -> tuple[Tokens, np.ndarray, np.ndarray]:
        paragraphs = [text.split("\n\n") for text in texts[some]]
        tokens, tags = tag_text(chain.from_iterable(paragraphs), tagger, settings.model)
        return tokens, tags, tokens.runs[offsets_of(_lengths(paragraphs))]

    if pretagged:
        cuts = [list(map(strip_tags, cut)) for cut in cuts]
        documents = [
            replace(document, title=strip_tags(document.title), text=strip_tags(document.text))
            for document in documents
        ]
    return assemble(documents, files, cuts, tag, settings, retag=not pretagged)


def assemble(
    documents: Sequence[Document],
    files: Sequence[int],
    cuts: list[list[str]],
    tag: Tagging,
    settings: Settings,
    *,
    retag: bool,
) -> Corpus:
    """The corpus of documents that are cut already, with the title in each first passage.

    With `retag`, the names in headings are tagged again by the text of their document.
    """
    texts = list(chain.from_iterable(cuts))
    table = _catalogue(documents, files, cuts)
    firsts = offsets_of(table.passages)
    headings, section_rows, minor = _locate_headings(documents, cuts, table.headings, firsts)

    known, lexicon = known_forms(settings), GrowingLexicon()
    streams: list[np.ndarray] = []
    sizes, heading_tokens, numeric = [], [], []
    costs = [len(text) * (1 if " " in text else _UNSPACED_COST) for text in texts]
    for some in stretches(np.array(costs, np.int64), CHARACTERS_AT_ONCE):
        tokens, tags, offsets = tag(some)
        forms, form_rows = known.look_up(tokens.forms)
        starts, ends = headings.within(some).token_spans(tokens.glued, offsets)
        places = tokens_between(starts, ends)
        if retag:
            document_ends = offsets[(firsts[1:] - some.start).clip(0, len(offsets) - 1)]
            retag_names(tokens.ids, tags, forms.words[form_rows], places, document_ends)
        uses, rows = forms.tagged(form_rows, tokens.ids, tags, known.analyzer)
        packed = pack(rows, tokens.glued, tokens.repeats, places, starts[starts < ends])
        heading_tokens.append(starts + sum(map(len, streams)))
        streams.append(lexicon.add(uses, packed))
        sizes.append(np.diff(offsets))
        numeric.append(_numeric(uses, rows, offsets))

    offsets = offsets_of(np.concatenate(sizes))
    passages = Passages(
        tokens=np.diff(offsets).astype(np.int32),
        breaks=_breaks(documents, cuts, table.headings),
        minor=minor,
        numeric=np.concatenate(numeric),
    )
    section_tokens = np.concatenate(heading_tokens)[section_rows]
    section_tokens -= np.repeat(offsets[firsts[:-1]], table.sections)
    sections = _sections(documents, section_tokens)
    whole, stream = lexicon.whole(), np.concatenate(streams)
    return Corpus(table, Fields.of(documents), passages, sections, Texts.of(texts), whole, stream)


def _locate_headings(
    documents: Sequence[Document], cuts: list[list[str]], titles: np.ndarray, firsts: np.ndarray
) -> tuple[Headings, list[int], np.ndarray]:
    """Every title and heading, which of them are the sections', and a mask of minor passages.

    `titles` is how many characters were put before each document's text.
    """
    found: list[tuple[int, int, int]] = []
    section_rows: list[int] = []
    minor = np.zeros(firsts[-1], bool)
    for row, (document, first) in enumerate(zip(documents, firsts.tolist(), strict=False)):
        if document.title_leads:
            found.append((first, 0, len(document.title.split())))
        if not document.sections:
            continue
        cut, shift = cuts[row], titles.item(row)
        edges = list(accumulate(map(len, cut[:-1]), initial=0))
        current = chunks = counted = 0
        for section in document.sections:
            passage = bisect_right(edges, section.start + shift) - 1
            if passage != current:
                current, chunks, counted = passage, 0, 0
            start, text = section.start + shift - edges[passage], cut[passage]
            chunks, counted = chunks + len(text[counted:start].split()), start
            words = section.heading.split()
            printed = text[start : start + 2 * len(section.heading) + 20].split()[: len(words)]
            section_rows.append(len(found))
            size = len(words) * _same_letters(printed, words)
            if size > 1 and _NUMBERING.fullmatch(words[0]):  # It stands apart from the words.
                found += (first + passage, chunks, 1), (first + passage, chunks + 1, size - 1)
            else:
                found.append((first + passage, chunks, size))
        starts = [section.start + shift for section in document.sections]
        for passage, edge in enumerate(edges):
            holder = bisect_right(starts, edge or shift) - 1
            is_title = passage == 0 and shift > 0 and len(cut) == 1
            minor[first + passage] = (
                holder >= 0 and document.sections[holder].minor and not is_title
            )
    return Headings(*np.array(found, np.int64).reshape(-1, 3).T), section_rows, minor


def _same_letters(printed: list[str], heading: list[str]) -> bool:
    first, second = ("".join(filter(str.isalnum, "".join(w))).lower() for w in (printed, heading))
    return first.startswith(second)


def _breaks(documents: Sequence[Document], cuts: list[list[str]], titles: np.ndarray) -> np.ndarray:
    breaks: list[int] = []
    for document, cut, title in zip(documents, cuts, titles.tolist(), strict=True):
        if len(cut) > 1 and (mark := _BREAK[document.layout]):
            within = (text.count(mark) for text in [cut[0][title:], *cut[1:-1]])
            breaks += accumulate(within, initial=0)
        else:
            breaks += [0] * len(cut)
    return np.array(breaks, np.int32)


def _numeric(lexicon: Lexicon, rows: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """A mask of the passages that are numbers. `rows` has each token's row in the lexicon."""
    initials = lexicon.spellings.data[lexicon.spellings.offsets[:-1]]
    is_number = (initials >= ord("0")) & (initials <= ord("9"))
    votes = (is_number - NUMERIC_SHARE * lexicon.is_word).astype(np.float32)
    return row_sums(votes.take(rows), offsets, np.float64) > 0


def _lengths(items: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(map(len, items), np.int32, len(items))


def _catalogue(
    documents: Sequence[Document], files: Sequence[int], cuts: list[list[str]]
) -> Documents:
    indexed = np.array([sum(map(len, cut)) for cut in cuts], np.int64)
    return Documents(
        files=np.array(files, np.int32),
        dates=np.array([document.date for document in documents], "datetime64[D]"),
        lines=np.array([document.line for document in documents], np.int64),
        layouts=np.array([LAYOUTS.index(document.layout) for document in documents], np.uint8),
        headings=(indexed - _lengths([document.text for document in documents])).astype(np.int32),
        passages=_lengths(cuts),
        sections=_lengths([document.sections for document in documents]),
        fingerprints=np.array([hash_of(d.title + d.text.strip()) for d in documents], np.uint64),
    )


def _sections(documents: Sequence[Document], tokens: np.ndarray) -> Sections:
    sections = [section for document in documents for section in document.sections]
    return Sections(
        starts=np.array([section.start for section in sections], np.int64),
        tokens=tokens,
        headings=Strings.of([section.heading for section in sections]),
        anchors=Strings.of([section.anchor for section in sections]),
        minor=np.array([section.minor for section in sections], bool),
    )
