"""Counts a corpus's terms: for the papers' matrices, for titles, and the extra terms.

The extra terms help a search, and stay out of the matrices. They are the parts of compounds,
hyphenated words as one, stop words in capitals, the names of a document's file and folders, and
the title and heading that a passage lies under.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from lsa_search.arrays.ragged import offsets_of, ranges, row_numbers, stretches
from lsa_search.reader.corpus import Corpus
from lsa_search.reader.files import title_from_name
from lsa_search.reader.tokens import in_heading, is_glued, lexicon_rows, opens_heading
from lsa_search.settings import Settings
from lsa_search.space.counts import Counts
from lsa_search.text.analyzer import CAPITALS, CONTENT, Analyzer, capitals_key, parts_of
from lsa_search.text.pronouns import antecedents
from lsa_search.text.tokens import HYPHENS, Tokens, split_words
from lsa_search.text.words import keys_of

TOKENS_AT_ONCE = 4 << 20  # A shard usually has fewer. This bounds the memory of a huge one.
_NAME_BREAKS = re.compile(r"[/_]")
_known_parts = lru_cache(1 << 15)(parts_of)  # Technical text has the same compounds in each shard.


class Terms(NamedTuple):
    """Occurrences of terms that are no tokens of the text."""

    keys: np.ndarray
    passages: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Terms"]) -> "Terms":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def counts(self, passage_count: int) -> Counts:
        """Each is counted up to the 255 that one byte holds."""
        counts = Counts.of(self.keys, np.arange(len(self.keys)), self.passages, passage_count)
        return counts.clipped()


def count_spaces(corpus: Corpus, settings: Settings) -> dict[str, Counts]:
    """The term-by-passage matrix of each space, from one stream of tokens."""
    lexicon, offsets = corpus.lexicon, corpus.token_offsets
    parts: dict[str, list[Counts]] = {name: [] for name in settings.spaces}
    for some in stretches(corpus.passages.tokens, TOKENS_AT_ONCE):
        uses = corpus.uses_at(slice(offsets[some.start], offsets[some.stop]))
        passages = row_numbers(offsets_of(corpus.passages.tokens[some]))
        if settings.resolve_pronouns:
            uses = uses[antecedents((lexicon.words | lexicon.tags)[uses], passages)]
        for name, tag_set in settings.spaces.items():
            terms = lexicon.terms(tag_set)
            parts[name].append(Counts.of(terms, uses, passages, some.stop - some.start))
    return {f"{name}.counts": Counts.join(counts) for name, counts in parts.items()}


def count_terms(corpus: Corpus, names: Sequence[str], settings: Settings) -> dict[str, Counts]:
    """All the tables of counts. `names` has the file name that each document is found by, or ""."""
    analyzer, lexicon, size = Analyzer(settings), corpus.lexicon, len(corpus.passages)
    tables = count_spaces(corpus, settings)
    headings = np.flatnonzero(in_heading(corpus.tokens))
    uses, passages = corpus.uses_at(headings), corpus.passages_at(headings)
    titling, naming = _names(corpus, names, analyzer)
    for name, tag_set in settings.spaces.items():
        printed = Terms(lexicon.terms(tag_set, uses), passages)
        tables[f"{name}.titles"] = Terms.join([printed, titling]).counts(size)
    extras = [
        _parts(corpus, analyzer),
        _hyphenated(corpus, analyzer),
        _headings_above(corpus, headings),
        naming,
    ]
    tables["extras"] = Terms.join(extras).counts(size)
    return {name: counts.compact() for name, counts in tables.items()}


def _names(corpus: Corpus, names: Sequence[str], analyzer: Analyzer) -> tuple[Terms, Terms]:
    """The words of the file names that stand for titles, and those of whole paths."""
    rows = [row for row, name in enumerate(names) if name]
    titles, ids = (corpus.fields[field].tolist() if rows else [] for field in ("title", "id"))
    words_in = cache(lambda text: split_words(_NAME_BREAKS.sub(" ", text)))
    parts_in = cache(lambda text: [part for word in words_in(text) for part in parts_of(word)])
    titling, naming = [], []
    for row in rows:
        name = names[row]
        folder, base = name.rpartition("/")[0], title_from_name(name)
        titling.append(words_in(base) if not titles[row] and ids[row] == name else [])
        words = words_in(folder) + parts_in(folder) + words_in(base) + parts_in(base)
        if "_" in base:
            words += (each for word in split_words(base) for each in (word, *parts_of(word)))
        naming.append(dict.fromkeys(words))

    def in_first_passages(words: Iterable[Iterable[str]]) -> Terms:
        tokens = Tokens.from_words(words)
        passages = corpus.passage_offsets[rows].repeat(np.diff(tokens.runs))
        return Terms(analyzer.terms(tokens.forms)[tokens.ids], passages)

    return in_first_passages(titling), in_first_passages(naming)


def _parts(corpus: Corpus, analyzer: Analyzer) -> Terms:
    """The words within compounds, and the stop words that are written in capitals."""
    lexicon = corpus.lexicon
    compounds = np.flatnonzero(~lexicon.forms.simple_words() & (lexicon.roles == CONTENT))
    parts = Tokens.from_words(map(_known_parts, lexicon.forms.take(compounds)))
    capitals = np.flatnonzero(lexicon.roles == CAPITALS)
    keys = np.append(
        analyzer.terms(parts.forms)[parts.ids],
        keys_of(list(map(capitals_key, lexicon.spellings.take(capitals)))),
    )
    starts, sizes = np.zeros((2, len(lexicon)), np.int32)
    sizes[compounds], sizes[capitals] = np.diff(parts.runs), 1
    both = np.append(compounds, capitals)
    starts[both] = offsets_of(sizes[both])[:-1]
    positions = np.flatnonzero((sizes > 0).take(lexicon_rows(corpus.tokens)))
    uses = corpus.uses_at(positions)
    passages = np.repeat(corpus.passages_at(positions), sizes[uses])
    return Terms(keys[ranges(starts[uses], sizes[uses])], passages)


def _hyphenated(corpus: Corpus, analyzer: Analyzer) -> Terms:
    """Two words around a hyphen, as one: e-mail counts as email too."""
    lexicon, tokens = corpus.lexicon, corpus.tokens
    is_hyphen = np.isin(lexicon.stems, keys_of(analyzer.analyze(list(HYPHENS)).stems))
    hyphens = np.flatnonzero(is_hyphen.take(lexicon_rows(tokens[1:-1]))) + 1
    hyphens = hyphens[is_glued(tokens[hyphens]) & is_glued(tokens[hyphens + 1])]
    pairs = corpus.uses_at(hyphens - 1).astype(np.int64) * len(lexicon) + corpus.uses_at(
        hyphens + 1
    )
    pairs, pair_of = np.unique(pairs, return_inverse=True)
    halves = (lexicon.spellings.take(uses) for uses in np.divmod(pairs, max(len(lexicon), 1)))
    joined = [a + b if a.isalpha() and b.isalnum() else "" for a, b in zip(*halves, strict=True)]
    return Terms(analyzer.terms(joined)[pair_of], corpus.passages_at(hyphens))


def _headings_above(corpus: Corpus, headings: np.ndarray) -> Terms:
    """For each later passage of a document, the words of its title and of the section it is in."""
    owners, starts = corpus.document_of, corpus.token_offsets[:-1]
    later = np.flatnonzero(np.arange(len(owners)) != corpus.passage_offsets[owners])
    firsts = np.flatnonzero(opens_heading(corpus.tokens[headings]))
    if not len(later) or not len(firsts):
        return Terms(np.zeros(0, np.uint64), later[:0])
    openings, sizes = headings[firsts], np.diff(firsts, append=len(headings))
    document_starts = starts[corpus.passage_offsets[owners[later]]]
    title = np.minimum(openings.searchsorted(document_starts), len(openings) - 1)
    section = openings.searchsorted(starts[later], "right") - 1
    titled = openings[title] == document_starts
    continued = (section >= 0) & (document_starts < openings[section])
    continued &= openings[section] < starts[later]
    above = np.append(title[titled], section[continued])
    uses = corpus.uses_at(headings[ranges(firsts[above], sizes[above])])
    passages = np.repeat(np.append(later[titled], later[continued]), sizes[above])
    return Terms(corpus.lexicon.terms("none", uses), passages)
