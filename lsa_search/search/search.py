"""`Search`: a query as one space of an index understands it, and the documents that qualify."""

from functools import cached_property

import numpy as np

from lsa_search.arrays.ragged import distinct
from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.blocks import excluded_directions, latent_parts, scored_arrays, shares_of
from lsa_search.search.kernels.scoring import Asked, word_weights
from lsa_search.search.kernels.vectors import orthogonalize
from lsa_search.search.query.lookup import as_written, holders, seek, tables_of
from lsa_search.search.query.syntax import Clause, Group, Phrase, Query, Word, leaves_of
from lsa_search.settings import Ranking, SpaceChoice, SpaceName
from lsa_search.space.space import NOISE

_NO_TOKENS = np.zeros(0, np.int64)


class Search:
    """Beside what it was given, it has:

    - `space`, with "auto" decided, and `sought`, the query's words that count.
    - `documents`: a mask of those that the operators and filters allow, or None for all.
    - `marked`: the ascending token positions of the phrases and meanings that were asked for.
    - `empty`: the phrases and filters that no document meets.
    """

    def __init__(
        self,
        reader: IndexReader,
        query: Query,
        space: SpaceChoice = "auto",
        rank: Ranking = "hybrid",
    ) -> None:
        self.reader, self.query, self.rank = reader, query, rank
        # Excluding "bone china" says nothing against china.
        tokens, excluded = query.tokens, [w for w in query.excluded if isinstance(w, Word)]
        if tagged := "_" in query.text:
            tokens, excluded = as_written(tokens, reader), as_written(excluded, reader)
            tagged = any(word.suffix for word in tokens + excluded)
        self.space: SpaceName = ("tagged" if tagged else "untagged") if space == "auto" else space
        self.index = reader.derived(scored_arrays, self.space)
        articles = rank == "latent" or "a_dt" not in reader.analyzer.stop_list
        self.sought = seek(tokens, reader, self.space, articles=articles)
        condition = query.condition
        if self._has_only_stop_words() and query.has_words:
            self.sought, condition = seek([], reader, self.space), _as_phrase(tokens, condition)
        away = excluded_directions(excluded, reader, self.space)
        shares = shares_of(rank, len(self.sought.words))
        self.asked = Asked(
            self.sought.arrays, self.sought.typed, away, shares, self.space == "tagged"
        )
        self.documents: np.ndarray | None = None
        self.marked, self.empty, self._open_ended = _NO_TOKENS, list[Clause](), True
        if condition is not None:
            self._match(condition)

    def _has_only_stop_words(self) -> bool:
        """One in capitals is a word only if some document has it so."""
        sought = self.sought
        if len(sought.optional) < len(sought.words):
            return False
        return not (sought.words and word_weights(self.index.keywords, sought.arrays).any())

    def _match(self, condition: Clause) -> None:
        from lsa_search.search.query.matching import Matcher

        matcher = Matcher(self.reader, self.space)
        self.documents = matcher.holds(condition)
        self.marked = distinct(np.concatenate(matcher.marked))
        self.empty, self._open_ended = matcher.empty, matcher.open_ended

    def narrow(self, documents: np.ndarray) -> None:
        """Allow only the documents in a mask. Call it before anything is ranked."""
        self.documents = documents if self.documents is None else self.documents & documents

    @cached_property
    def weights(self) -> np.ndarray:
        """Each sought word's weight in the keyword blocks; 0 for one that is in no document."""
        return (
            word_weights(self.index.keywords, self.asked.words)
            if self.sought.words
            else np.zeros(0)
        )

    @property
    def unknown(self) -> list[Word]:
        """The query's words that are in no document."""
        sought, weights = self.sought, self.weights.tolist()
        found_as_one = {sought.words[n].spelling for n in sought.optional if weights[n]}
        return [
            word
            for n, word in enumerate(sought.words)
            if not weights[n] and n not in sought.optional
            if not any(
                whole.startswith(word.spelling) or whole.endswith(word.spelling)
                for whole in found_as_one
            )
        ]

    @cached_property
    def latent_parts(self) -> np.ndarray:
        """(words, factors). They add up to the query's unit latent vector, or are all 0."""
        parts = latent_parts(self.sought, self.reader, self.space)
        for part in parts if len(self.asked.away) else ():
            orthogonalize(part, self.asked.away)
        length = np.linalg.norm(parts.sum(axis=0))
        return parts / length if length > NOISE else parts * 0

    @cached_property
    def passages_with_words(self) -> np.ndarray:
        """A mask of the passages that have a query word, if only as an extra term, or a phrase."""
        return self._passages_with_words(tables_of(self.space))

    @cached_property
    def passages_showing_words(self) -> np.ndarray:
        """The same without extra terms, many of which are not in a passage's own text."""
        return self._passages_with_words(tables_of(self.space)[:-1])

    def _passages_with_words(self, tables: tuple[str, ...]) -> np.ndarray:
        mask = np.zeros(self.reader.passage_count, bool)
        mask[holders(self.sought.arrays, tables, self.reader)] = True
        mask[self.marked_passages] = True
        return mask

    @cached_property
    def marked_passages(self) -> np.ndarray:
        """The passage of each marked token."""
        return self.reader.corpus.passages_at(self.marked)

    @property
    def needs_no_word(self) -> bool:
        """Whether the operators alone say what matches, as in `"the who" OR type:pdf`."""
        return self.documents is not None and not self._open_ended

    @cached_property
    def matching(self) -> np.ndarray:
        """A mask of the documents that match. Related ones may be listed besides."""
        if self.documents is not None and self.needs_no_word:
            return self.documents
        return self.having_words if self.documents is None else self.having_words & self.documents

    @cached_property
    def having_words(self) -> np.ndarray:
        """A mask of the documents that have a query word or a phrase."""
        return self.reader.corpus.documents_with(self.passages_with_words)


def _as_phrase(tokens: list[Word], condition: Clause | None) -> Clause | None:
    """The condition for a query of only stop words, which is a phrase if it quotes none."""
    if any(getattr(leaf, "quoted", False) and wanted for leaf, wanted in leaves_of(condition)):
        return condition
    clauses = getattr(condition, "clauses", ())
    others = (clause for clause in clauses if not isinstance(clause, Word | Phrase))
    return Group("beside", (Phrase(tuple(tokens)), *others))
