"""Finds words by their spelling, in order, in the stored tokens."""

from collections.abc import Sequence

import numpy as np

from lsa_search.arrays.ragged import stretches
from lsa_search.contents import Contents
from lsa_search.query.lookup import term_tags
from lsa_search.query.syntax import Word
from lsa_search.text.tags import TERM_TAGS
from lsa_search.text.words import WORD_MASK, keys_of

_TOKENS_AT_ONCE = 1 << 19


def find_phrase(words: Sequence[Word], documents: np.ndarray, contents: Contents) -> np.ndarray:
    """The token positions, (occurrences, words), of a phrase in these documents.

    Punctuation between the words is passed over, so "well known" finds "well-known".
    """
    corpus, lexicon = contents.corpus, contents.corpus.lexicon
    fitting = {word: _uses_of(word, contents) for word in set(words)}
    is_word, spellings = lexicon.words, lexicon.keys & WORD_MASK
    edges = corpus.token_offsets[corpus.passage_offsets]
    found = []
    for some in stretches(np.diff(edges)[documents], _TOKENS_AT_ONCE):
        positions, _ = corpus.document_tokens(documents[some])
        tokens = corpus.tokens[positions]
        uses = tokens >> 1
        counted = is_word[uses]
        if contents.settings.tagger == "pretagged":  # put_VB|NN is two tokens, but one word.
            counted[1:] &= (tokens[1:] & 1 == 0) | (spellings[uses[1:]] != spellings[uses[:-1]])
        positions, uses = positions[counted], uses[counted]
        starts = np.flatnonzero(fitting[words[0]][uses[: max(len(uses) - len(words) + 1, 0)]])
        for place, word in enumerate(words[1:], 1):
            starts = starts[fitting[word][uses[starts + place]]]
        found.append(positions[starts[:, None] + np.arange(len(words))])
    places = np.concatenate(found)
    first, last = edges.searchsorted(places[:, [0, -1]], "right").T
    return places[first == last]


def _uses_of(word: Word, contents: Contents) -> np.ndarray:
    """A mask of the lexicon's uses that have the word's spelling and tag."""
    lexicon, tag_set = contents.corpus.lexicon, contents.settings.tags
    if word.prefix:
        uses = np.zeros(len(lexicon), bool)
        uses[lexicon.spellings.starting_with(word.spelling)] = True
    else:
        uses = lexicon.keys & WORD_MASK == keys_of([word.spelling])
    if word.suffix:
        tags = TERM_TAGS[tag_set][lexicon.keys[uses] & ~WORD_MASK]
        uses[uses] = np.isin(tags, list(term_tags(word.suffix, tag_set)))
    return uses
