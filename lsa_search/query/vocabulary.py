"""Questions about an index's words: a word's uses, near spellings, and the nearest terms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lsa_search.contents import Contents
from lsa_search.query.lookup import terms_of
from lsa_search.query.ranking import POSITIVE
from lsa_search.query.syntax import Word
from lsa_search.query.vector import QueryVector
from lsa_search.settings import SpaceName, TagSet
from lsa_search.text.tags import TAG_MASK, TAGS, describe
from lsa_search.text.words import NO_WORD, WORD_MASK, find_keys, keys_of, tags_of

SUGGESTIONS = 3


class Term(NamedTuple):
    term: str
    cosine: float


class Use(NamedTuple):
    """A word with one of its tags."""

    term: str  # as a query takes it: china_nnp
    tag: str
    description: str  # proper noun
    occurrences: int


def tag_name(code: int, tag_set: TagSet) -> str:
    tag = TAGS[code]
    return tag[:2] if tag_set == "coarse" and tag[:2] in TAGS else tag


def name_terms(keys: np.ndarray, contents: Contents, space: SpaceName) -> list[str]:
    """Terms as people see them: the commonest spelling, and the tag if the space has tags."""
    tag_set = contents.settings.spaces[space]
    spellings = contents.corpus.lexicon.commonest_spellings(keys, tag_set)
    tags = [tag_name(code, tag_set).lower() for code in tags_of(keys).tolist()]
    return [str(Word(*parts)) for parts in zip(spellings, tags, strict=True)]


def uses_of(spelling: str, contents: Contents) -> list[Use]:
    """The tagged terms with this word's stem, the commonest first."""
    space = contents.space("tagged")
    if spelling in contents.settings.stop_list:
        return []
    terms = np.array(terms_of([Word(spelling)], contents, "tagged")[0], np.int64)
    keys, totals = space.counts.keys[terms], space.projection.totals[terms].tolist()
    tags = [tag_name(code, contents.settings.tags) for code in tags_of(keys).tolist()]
    uses = map(Use, name_terms(keys, contents, "tagged"), tags, map(describe, tags), totals)
    return sorted(uses, key=lambda use: -use.occurrences)


def with_commonest_tag(word: Word, contents: Contents) -> Word:
    """A bare word with the tag that its spelling most often has, or else its stem."""
    lexicon, tag_set = contents.corpus.lexicon, contents.settings.tags
    if word.suffix:
        return word
    uses = np.flatnonzero(lexicon.keys & WORD_MASK == keys_of([word.spelling]))
    terms = lexicon.terms(tag_set, uses)
    totals = np.bincount(tags_of(terms), lexicon.counts[uses] * (terms != NO_WORD), 1)
    if totals.any():
        return word._replace(suffix=tag_name(int(totals.argmax()), tag_set).lower())
    related = uses_of(word.spelling, contents)
    return word._replace(suffix=related[0].tag.lower()) if related else word


def words_of(document: int, contents: Contents, *, tagged: bool) -> list[Word]:
    """A document's own words, as a query."""
    corpus, lexicon = contents.corpus, contents.corpus.lexicon
    uses = corpus.tokens[corpus.document_tokens(np.array([document]))[0]] >> 1
    uses = uses[lexicon.stems[uses] != NO_WORD].tolist()
    tags = {use: TAGS[lexicon.keys.item(use) & TAG_MASK].lower() * tagged for use in set(uses)}
    words = {use: Word(lexicon.spellings[use], tag) for use, tag in tags.items()}
    return [words[use] for use in uses]


def suggest(word: Word, contents: Contents) -> list[str]:
    """What to try for a word that was not found: its other tags, or else near spellings."""
    if word.suffix and (uses := uses_of(word.spelling, contents)):
        return [use.term for use in uses]
    if word.prefix:
        return []
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    lexicon, edits = contents.corpus.lexicon, 1 if len(word.spelling) < 6 else 2
    lengths = np.diff(lexicon.spellings.offsets) - 1
    near = (abs(lengths - len(word.spelling.encode())) <= edits) & (lexicon.stems != NO_WORD)
    spellings, counts = lexicon.spellings.select(near).tolist(), lexicon.counts[near]
    found = process.extract(
        word.spelling, spellings, scorer=OSA.distance, score_cutoff=edits, limit=None
    )
    found.sort(key=lambda each: (each[1], -counts[each[2]]))
    others = dict.fromkeys(spelling for spelling, distance, _ in found if distance)
    return list(others)[:SUGGESTIONS]


def nearest_terms(query: QueryVector, top: int) -> tuple[np.ndarray, Sequence[float]]:
    """The keys and cosines of the terms whose rows of V S lie nearest to the query's."""
    space, (latent, _) = query.space, query.latent()
    if latent is None:
        return space.counts.keys[:0], []
    vector = latent * space.factors.singular_values
    keys = space.factors.keys
    cosines = space.factors.terms.cosines(vector / np.linalg.norm(vector))
    asked = space.counts.keys[[term for match in query.matches for term in match.terms]]
    if len(asked) == 1 and find_keys(keys, asked)[0] < 0:  # a rare term, outside the SVD
        keys, cosines = np.append(keys, asked), np.append(cosines, np.float32(1))
    cosines = np.minimum(cosines.astype(float).round(4), 1)
    floor = np.partition(cosines, -top)[-top] if top < len(cosines) else 0
    rows = np.flatnonzero(cosines >= max(floor, POSITIVE))
    terms = find_keys(space.counts.keys, keys[rows])
    if (terms < 0).any() and floor > 0:  # An update has removed some since the SVD.
        rows = np.flatnonzero(cosines >= POSITIVE)
        terms = find_keys(space.counts.keys, keys[rows])
    rows, totals = rows[terms >= 0], space.projection.totals[terms[terms >= 0]]
    # Words of one passage all have one direction: the query's own goes first, then the commonest.
    rows = rows[np.lexsort((totals, np.isin(keys[rows], asked), cosines[rows]))[::-1][:top]]
    return keys[rows], cosines[rows].tolist()
