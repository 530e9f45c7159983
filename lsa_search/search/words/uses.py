"""Questions about single words: their uses, their commonest tag, and what to try in their place."""

import numpy as np

from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.vocabulary import Use, tag_name
from lsa_search.search.query.lookup import terms_of
from lsa_search.search.query.syntax import Word
from lsa_search.text.analyzer import CONTENT, GRAMMATICAL
from lsa_search.text.english import load_english
from lsa_search.text.stems import stems_of
from lsa_search.text.tags import TAGS, describe
from lsa_search.text.words import find_keys, keys_of, tags_of

SUGGESTIONS = 3
_NEAR_IN_MEANING = 0.4  # the least cosine of a suggested word's general-English vector


def uses_of(spelling: str, reader: IndexReader) -> list[Use]:
    """The tagged terms with this word's stem, the commonest first."""
    space = reader.space("tagged")
    terms = np.array(terms_of(Word(spelling), reader, "tagged"), np.int64)
    keys, totals = space.counts.keys[terms], space.projection.totals[terms].tolist()
    tags = [tag_name(code, reader.settings.tags) for code in tags_of(keys).tolist()]
    names = reader.vocabulary.name_terms(keys, "tagged")
    return sorted(map(Use, names, tags, map(describe, tags), totals), key=lambda u: -u.occurrences)


def with_commonest_tag(word: Word, reader: IndexReader) -> Word:
    """A bare word with the tag that its spelling most often has, or else its stem."""
    if word.suffix or not word.spelling:
        return word
    uses = reader.vocabulary.spelled(word.spelling)
    uses = uses[reader.corpus.lexicon.roles[uses] == CONTENT]
    found = reader.vocabulary.tags_of_word(uses) or uses_of(word.spelling, reader)
    return word._replace(suffix=found[0].tag.lower()) if found else word


def words_of(document: int, reader: IndexReader, *, tagged: bool) -> list[Word]:
    """A document's own words, as a query."""
    corpus, lexicon = reader.corpus, reader.corpus.lexicon
    uses = corpus.uses_at(corpus.document_tokens(np.array([document]))[0])
    distinct, places = np.unique(uses[lexicon.roles[uses] <= GRAMMATICAL], return_inverse=True)
    tags = [TAGS[code].lower() if tagged else "" for code in tags_of(lexicon.keys[distinct])]
    words = list(map(Word, lexicon.spellings.take(distinct), tags))
    return [words[place] for place in places.tolist()]


def suggest(word: Word, reader: IndexReader) -> list[str]:
    """What to try for a word that was not found: its other tags, or near meanings and spellings."""
    has_tags = "tagged" in reader.spaces
    if word.suffix and has_tags and (uses := uses_of(word.spelling, reader)):
        return [use.term for use in uses]
    if word.prefix:
        return []
    spellings = reader.vocabulary.near_spellings(word.spelling, SUGGESTIONS)
    meanings = _near_in_meaning(word.spelling, reader)
    others = list(dict.fromkeys(meanings + spellings[:1] if meanings else spellings))
    if not (word.suffix and has_tags):
        return others
    with_tag = [Word(other, word.suffix) for other in others]
    return [str(w) for w in with_tag if terms_of(w, reader, "tagged")] or others


def _near_in_meaning(spelling: str, reader: IndexReader) -> list[str]:
    """The index's words that lie nearest to an English word that it lacks."""
    english = load_english()
    (row,) = find_keys(english.keys, keys_of(stems_of([spelling])))
    if row < 0:
        return []
    keys, rows = reader.derived(_english_terms)
    directions = english.directions[np.append(rows, row)].astype(np.float32)
    lengths = np.maximum(np.linalg.norm(directions, axis=1), 1)
    cosines = directions[:-1] @ directions[-1] / (lengths[:-1] * lengths[-1])
    best = np.argsort(-cosines, kind="stable")[:SUGGESTIONS]
    return reader.vocabulary.name_terms(keys[best[cosines[best] >= _NEAR_IN_MEANING]], "untagged")


def _english_terms(reader: IndexReader) -> tuple[np.ndarray, np.ndarray]:
    """The untagged terms that have a general-English vector, and its row."""
    keys = reader.space("untagged").counts.keys
    rows = find_keys(load_english().keys, keys)
    return keys[rows >= 0], rows[rows >= 0]
