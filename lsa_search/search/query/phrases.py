"""Finds words in order in the stored tokens."""

from collections.abc import Sequence

import numpy as np

from lsa_search.arrays.compiling import Compilable
from lsa_search.arrays.ragged import distinct, stretches
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.tokens import is_glued, is_repeat, lexicon_rows, marked_tokens
from lsa_search.search.query.syntax import Word, read_tokens
from lsa_search.text.analyzer import CAPITALS, GRAMMATICAL, PUNCTUATION, capitals_key
from lsa_search.text.words import WORD_MASK, find_keys, keys_of

_TOKENS_AT_ONCE = 1 << 20


def uses_of(word: Word, reader: IndexReader) -> np.ndarray:
    """The lexicon's rows that have a word's own spelling, or its prefix, and its tag."""
    vocabulary = reader.vocabulary
    uses = (
        vocabulary.starting_with(word.spelling)
        if word.prefix
        else vocabulary.spelled(word.spelling)
    )
    return vocabulary.with_tag(uses, word.suffix)


def find_phrase(words: Sequence[Word], reader: IndexReader) -> np.ndarray:
    """The token positions, (occurrences, words), of a phrase.

    Punctuation between the words is passed over, so "well known" finds "well-known".
    """
    return find_sequence([uses_of(word, reader) for word in words], reader)


def find_sequence(
    uses: Sequence[np.ndarray], reader: IndexReader, *, skip_punctuation: bool = True
) -> np.ndarray:
    """The ascending positions, (occurrences, len(uses)), of tokens in a row within one document.

    The first has one of the lexicon's rows uses[0], the next one of uses[1], and so on.
    """
    corpus, lexicon = reader.corpus, reader.corpus.lexicon
    rarest = int(np.argmin([lexicon.counts[some].sum() for some in uses]))
    anchors = occurrences(uses[rarest], reader)
    columns, kept = {rarest: anchors}, np.arange(len(anchors))
    for place in [*range(rarest + 1, len(uses)), *range(rarest - 1, -1, -1)]:
        step = 1 if place > rarest else -1
        found = _step(
            columns[place - step][kept], step, _marks(uses[place], reader), reader, skip_punctuation
        )
        columns[place] = np.zeros_like(anchors)
        columns[place][kept] = found
        kept = kept[found >= 0]
    positions = np.stack([columns[place][kept] for place in range(len(uses))], axis=1)
    first, last = corpus.document_of[corpus.passages_at(positions[:, [0, -1]])].T
    return positions[first == last]


def _step(
    positions: np.ndarray, step: int, marks: np.ndarray, reader: IndexReader, skip_punctuation: bool
) -> np.ndarray:
    """The position of the marked token that comes next after, or before, each; -1 for none."""
    tokens, roles = reader.corpus.tokens, reader.corpus.lexicon.roles
    found, waiting = np.full(len(positions), -1), np.arange(len(positions))
    # A word with two tags is two tokens. A step leaves one word, and may try each tag of the next.
    on_next_word = np.zeros(len(positions), bool)
    while len(waiting):
        positions = positions + step
        inside = (positions >= 0) & (positions < len(tokens))
        positions, waiting, on_next_word = positions[inside], waiting[inside], on_next_word[inside]
        same_word = is_repeat(tokens[positions + (step < 0)])
        uses = lexicon_rows(tokens[positions])
        arrived = ~same_word & ~on_next_word
        arrived &= (roles[uses] != PUNCTUATION) | (not skip_punctuation)
        passed = on_next_word & ~same_word
        on_next_word |= arrived
        matched = on_next_word & ~passed & (marks[uses] != 0)
        found[waiting[matched]] = positions[matched]
        going = ~(matched | passed)
        positions, waiting, on_next_word = positions[going], waiting[going], on_next_word[going]
    return found


def occurrences(uses: np.ndarray, reader: IndexReader) -> np.ndarray:
    """The ascending positions of all the tokens that have one of these rows of the lexicon."""
    corpus, marks = reader.corpus, _marks(uses, reader)
    passages = distinct(_passages_with(uses, reader))
    starts, stops = corpus.token_offsets[passages], corpus.token_offsets[passages + 1]
    parts = stretches(stops - starts, _TOKENS_AT_ONCE)
    return np.concatenate(
        [scan_tokens(corpus.tokens, marks, starts[some], stops[some]) for some in parts]
    )


def passages_holding(uses: np.ndarray, reader: IndexReader) -> np.ndarray:
    """The passages, some of them more than once, that have any of these uses.

    Postings can tell for a stem whose uses are all among them. For runn*, they would give run too.
    """
    lexicon = reader.corpus.lexicon
    kin = reader.vocabulary.stems.uses_of(distinct(lexicon.stems[uses]))
    strangers = kin[(find_keys(np.sort(uses), kin) < 0) | (lexicon.roles[kin] > GRAMMATICAL)]
    if not len(strangers):
        return _passages_with(uses, reader)
    mixed = find_keys(distinct(lexicon.stems[strangers]), lexicon.stems[uses]) >= 0
    scanned = reader.corpus.passages_at(occurrences(uses[mixed], reader))
    return np.append(_passages_with(uses[~mixed], reader), scanned)


@Compilable
def scan_tokens(
    tokens: np.ndarray, marks: np.ndarray, starts: np.ndarray, stops: np.ndarray
) -> np.ndarray:
    return marked_tokens(tokens, marks, starts, stops).copy()


def _marks(uses: np.ndarray, reader: IndexReader) -> np.ndarray:
    marks = np.zeros(len(reader.corpus.lexicon), np.uint8)
    marks[uses] = 1
    return marks


def _passages_with(uses: np.ndarray, reader: IndexReader) -> np.ndarray:
    """The passages that may have these uses: their postings end to end, or all for a stop word."""
    lexicon = reader.corpus.lexicon
    roles = lexicon.roles[uses]
    if (roles > CAPITALS).any():
        return np.arange(reader.passage_count)
    keys = {"untagged.counts": lexicon.stems[uses[roles <= GRAMMATICAL]]}
    if len(capitals := uses[roles == CAPITALS]):
        keys["extras"] = keys_of(list(map(capitals_key, lexicon.spellings.take(capitals))))
    found = []
    for table, some in keys.items():
        terms = find_keys(reader.postings[table].keys, distinct(some))
        found.append(reader.postings[table].holders(terms[terms >= 0]))
    return np.concatenate(found)


def has_as_typed(text: str, reader: IndexReader) -> bool:
    """Whether some document has this text, with the same capitals, punctuation and spaces."""
    tokens, lexicon = read_tokens(text), reader.corpus.lexicon
    stems = keys_of(reader.analyzer.analyze([token.form for token in tokens]).stems)
    uses = []
    for place, token in enumerate(tokens):
        some = reader.vocabulary.stems.uses_of(stems[place : place + 1])
        uses.append(
            some[
                lexicon.keys[some] & WORD_MASK
                == keys_of([token.form.encode(errors="replace").decode()])
            ]
        )
    if not uses or not all(map(len, uses)):
        return False
    glued = is_glued(reader.corpus.tokens[find_sequence(uses, reader, skip_punctuation=False)])
    first = int(bool(tokens[0].spelling))  # A sign must have a space before it; a word need not.
    return bool((glued == [token.glued for token in tokens])[:, first:].all(axis=1).any())
