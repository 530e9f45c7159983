"""A pattern is tokens in a row, as a linguist asks for them: `*_adj china_nn`."""

import re
from typing import NamedTuple

import numpy as np

from lsa_search.errors import QueryError
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.lines import once_each
from lsa_search.search.query.lookup import as_written
from lsa_search.search.query.parsing import parse
from lsa_search.search.query.phrases import find_sequence, occurrences, uses_of
from lsa_search.search.query.syntax import GAP, Clause, Filter, Group, Word, leaves_of
from lsa_search.search.words.scope import Scope
from lsa_search.search.words.word_vectors import why_absent
from lsa_search.text.tags import codes_of
from lsa_search.text.words import keys_of

MAX_TOKENS = 100

_ANY = "xanywordx"  # stands in for the asterisk while the query is parsed
_WILDCARD = re.compile(r'(?<![^\s"“(])\*(?:_([A-Za-z$]+))?(?![^\s"”)])')


class Pattern(NamedTuple):
    tokens: list[Word]  # A prefix without a spelling is any word.
    scope: Scope

    @classmethod
    def parse(cls, text: str, reader: IndexReader) -> "Pattern":
        """Quotes around the pattern make no difference. Filters and exclusions may follow it."""
        query = parse(_WILDCARD.sub(_stand_in, text) if isinstance(text, str) else text, reader)
        if _joins_words(query.condition):
            raise QueryError("A pattern is words in a row. Ask for each side of AND or OR apart.")
        tokens = [
            token._replace(spelling="", prefix=True) if token.spelling == _ANY else token
            for token in as_written([token for token in query.tokens if token != GAP], reader)
        ]
        if not 1 <= len(tokens) <= MAX_TOKENS:
            raise QueryError(f"Give a word, or a pattern of up to {MAX_TOKENS} words.")
        if any(token.suffix for token in tokens):
            reader.require_tags()
        return cls(tokens, Scope.of(query, reader))

    def find(self, reader: IndexReader) -> np.ndarray:
        """The ascending token positions, (matches, tokens), of all its matches."""
        uses = [_uses(token, reader) for token in self.tokens]
        if len(uses) == 1:
            matches = occurrences(uses[0], reader)[:, None]
        else:
            matches = find_sequence(uses, reader, skip_punctuation=False)
        for place, token in enumerate(self.tokens):
            if token.meaning:
                from lsa_search.search.words.meanings import occurrences_of_meaning

                matches = matches[np.isin(matches[:, place], occurrences_of_meaning(token, reader))]
        return once_each(reader.corpus, self.scope.select(matches, reader))

    def notes(self, matches: int, reader: IndexReader) -> list[str]:
        """How its filters were read, and why there are no matches if a word is the cause."""
        words = [token for token in self.tokens if token.spelling and not matches]
        absent = (word for word in words if not len(Pattern([word], Scope(None, [])).find(reader)))
        return self.scope.notes + [why_absent(word, reader) for word in absent]

    def __str__(self) -> str:
        return " ".join(str(token) or token.form for token in self.tokens)


def _stand_in(wildcard: re.Match[str]) -> str:
    if wildcard[1] and not codes_of(wildcard[1]):
        raise QueryError(
            f'"{wildcard[1]}" is no tag. Give a Penn Treebank tag, such as nn or vbd, or one of: '
            "noun, propn, verb, adj, adv."
        )
    return _ANY + wildcard[0][1:]


def _joins_words(clause: Clause | None) -> bool:
    if not isinstance(clause, Group) or clause.operator == "not":
        return False
    sought = [
        inner
        for inner in clause.clauses
        if any(wanted and not isinstance(leaf, Filter) for leaf, wanted in leaves_of(inner))
    ]
    return (clause.operator != "beside" and len(sought) > 1) or any(map(_joins_words, sought))


def _uses(token: Word, reader: IndexReader) -> np.ndarray:
    vocabulary = reader.vocabulary
    if token.meaning:
        return vocabulary.with_stem(token.spelling)
    if token.spelling:
        return uses_of(token, reader)
    if token.prefix:
        uses = np.flatnonzero(reader.corpus.lexicon.is_word)
        return vocabulary.with_tag(uses, token.suffix)
    return vocabulary.stems.uses_of(keys_of(reader.analyzer.analyze([token.form]).stems))
