"""What to offer for a word as it is typed: its uses by word class, and longer words."""

from collections import Counter
from typing import NamedTuple

from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.vocabulary import Use, tag_name
from lsa_search.search.query.lookup import as_written
from lsa_search.search.query.syntax import Word, read_words
from lsa_search.settings import TagSet
from lsa_search.text.analyzer import GRAMMATICAL
from lsa_search.text.tags import CLASS_OF, CLASSES, CODES, TAGS, TERM_TAGS, describe

COMPLETIONS = 6


class Offers(NamedTuple):
    word: str  # without its tag
    uses: list[Use]  # by word class, the commonest first
    current: str | None  # the term among `uses` that the typed tag belongs to
    completions: dict[str, int]  # longer words, with their counts


def offers_for(typed: str, reader: IndexReader) -> Offers:
    """What could be meant by the last word of `typed`, whose tag may be whole or half typed."""
    words = as_written(read_words(typed)[-1:], reader)
    if not words:
        return Offers("", [], None, {})
    spelling, suffix = words[0].spelling, words[0].suffix
    longer = reader.vocabulary.starting_with(spelling)
    if not len(longer):  # china_pr
        spelling = spelling.rpartition("_")[0] or spelling
    longer = longer[reader.corpus.lexicon.roles[longer] <= GRAMMATICAL]
    completions = reader.vocabulary.commonest_spellings(longer, COMPLETIONS)
    completions.pop(spelling, None)
    current = str(Word(spelling, _class_of(suffix, reader.settings.tags))) if suffix else None
    return Offers(spelling, uses_by_class(spelling, reader), current, completions)


def uses_by_class(spelling: str, reader: IndexReader) -> list[Use]:
    """The uses of a word's stem, the commonest first, with all the tags of a class as one.

    Function uses count too, such as `can` as a modal verb.
    """
    vocabulary, tag_set = reader.vocabulary, reader.settings.tags
    if tag_set == "none":
        return []
    totals = Counter[str]()
    for use in vocabulary.tags_of_word(vocabulary.with_stem(spelling)):
        if use.tag:
            totals[_class_of(use.tag, tag_set)] += use.occurrences
    return [
        Use(str(Word(spelling, suffix)), suffix, describe_suffix(suffix, tag_set), occurrences)
        for suffix, occurrences in totals.most_common()
    ]


def suffix_descriptions(tag_set: TagSet) -> dict[str, str]:
    """Each suffix that a query or a term may have, in plain words."""
    suffixes = [*(tag.lower() for tag in TAGS if tag), *CLASSES]
    return {suffix: describe_suffix(suffix, tag_set) for suffix in suffixes}


def describe_suffix(suffix: str, tag_set: TagSet) -> str:
    """nnp -> proper noun; but with coarse tags, which cannot tell it from nn, noun."""
    return describe(_first_tag(suffix, tag_set))


def _class_of(suffix: str, tag_set: TagSet) -> str:
    """The suffix of a tag's word class, or its own if it is in none."""
    tag = _first_tag(suffix, tag_set)
    return CLASS_OF.get(tag, tag.lower())


def _first_tag(suffix: str, tag_set: TagSet) -> str:
    tag = CLASSES.get(suffix, (suffix.upper(),))[0]
    return tag_name(TERM_TAGS[tag_set][CODES[tag]], tag_set) if tag_set == "coarse" else tag
