"""A word's senses: its uses, which tags tell apart, and its meanings, which contexts do."""

from dataclasses import dataclass

import numpy as np

from lsa_search.analysis.report import Report, study
from lsa_search.arrays.ragged import first_of_each
from lsa_search.errors import QueryError, check_range
from lsa_search.index import Index
from lsa_search.reader.index_reader import IndexReader
from lsa_search.reader.lines import documents_at, lines_at
from lsa_search.search.query.phrases import occurrences
from lsa_search.search.query.syntax import Word
from lsa_search.search.words.context_neighbours import CANDIDATES, CandidatePool, nearest_terms
from lsa_search.search.words.meanings import meanings_of
from lsa_search.search.words.neighbours import as_asked
from lsa_search.search.words.patterns import Pattern
from lsa_search.search.words.scope import Scope
from lsa_search.search.words.word_vectors import THIN, sample_of, why_absent
from lsa_search.text.analyzer import CONTENT
from lsa_search.text.markup import Marked, html_table
from lsa_search.text.words import keys_of

_CANDIDATES = 220  # for the neighbours of all a word's uses together
_REACH = 14  # tokens on each side in a line


@dataclass(frozen=True)
class Context:
    id: str
    text: str
    highlights: list[tuple[int, int]]  # [start, end) in `text` of this one occurrence


@dataclass(frozen=True)
class Sense:
    term: str  # as a query takes it: china_nnp
    tag: str
    description: str
    occurrences: int
    nearest: dict[str, float]  # terms and their cosines by context, the nearest first
    contexts: list[Context]  # from different documents, if there are enough


@dataclass(frozen=True)
class WordMeaning:
    query: str  # the query that finds it: mercury#2
    share: float  # of the word's occurrences
    terms: list[str]  # those around it that best tell it from the others
    contexts: list[Context]  # the most typical first


@dataclass(frozen=True)
class Senses(Report):
    word: str
    senses: list[Sense]  # one for each tag, the commonest first
    meanings: list[WordMeaning]  # the commonest first
    notes: list[str]

    def _repr_html_(self) -> str:
        def example(contexts: list[Context]) -> Marked | str:
            return Marked(contexts[0].text, contexts[0].highlights) if contexts else ""

        uses = (
            (s.term, s.occurrences, ", ".join(s.nearest), example(s.contexts)) for s in self.senses
        )
        meanings = (
            (m.query, f"{m.share:.0%}", ", ".join(m.terms), example(m.contexts))
            for m in self.meanings
        )
        caption = " ".join([f"Uses of {self.word}.", *self.notes])
        return html_table(caption, ("use", "count", "nearest", "example"), uses) + html_table(
            f"Meanings of {self.word}", ("meaning", "share", "terms", "example"), meanings
        )


@study
def senses(index: Index, word: str, *, terms: int = 8, lines: int = 3) -> Senses:
    """Each tag that a word's stem has, and each meaning of the word.

    Args:
        index: Where to look.
        word: One word. With a tag, only that use is described. Filters may follow it.
        terms: How many terms to give for each use and each meaning.
        lines: How many lines in context to give for each.
    """
    check_range(0, terms=terms, lines=lines)
    reader = index.reader
    tokens, scope = Pattern.parse(word, reader)
    words = [token for token in tokens if token.spelling or token.prefix]
    if len(words) != 1 or words[0].prefix:
        found = ", ".join(map(str, words[:5])) or "none"
        raise QueryError(f'Give one word. The words of "{word[:60]}" are: {found}.')
    asked, vocabulary = Word(words[0].spelling, words[0].suffix), reader.vocabulary
    uses = vocabulary.with_tag(vocabulary.with_stem(asked.spelling), asked.suffix)
    uses = uses[reader.corpus.lexicon.roles[uses] == CONTENT]
    by_tag = _by_tag(asked, uses, scope, reader, terms, lines) if "tagged" in reader.spaces else []
    meanings = [
        WordMeaning(m.query, m.share, m.terms[:terms], _contexts(m.examples, lines, reader))
        for m in meanings_of(asked, reader, scope.documents)
    ]
    notes = list(scope.notes)
    if "tagged" not in reader.spaces:
        notes.append("This index has no tags, so it tells only meanings apart.")
    if thin := [sense.term for sense in by_tag if sense.occurrences < THIN]:
        notes.append(f"With under {THIN} occurrences, the evidence is thin for {', '.join(thin)}.")
    if not by_tag and not meanings:
        notes.append(_why_none(asked, uses, reader))
    return Senses(asked.spelling, by_tag, meanings, notes)


def _why_none(word: Word, uses: np.ndarray, reader: IndexReader) -> str:
    vocabulary = reader.vocabulary
    if not len(uses) and len(vocabulary.with_tag(vocabulary.spelled(word.spelling), word.suffix)):
        return f'"{word}" is a stop word here, so it has no senses. A concordance lists it.'
    return why_absent(word, reader)


def _by_tag(
    asked: Word, uses: np.ndarray, scope: Scope, reader: IndexReader, terms: int, lines: int
) -> list[Sense]:
    """`uses` are the rows of the lexicon that have the word's stem."""
    positions = scope.select(occurrences(uses, reader), reader)
    uses_there, found = reader.corpus.uses_at(positions), {}
    for use in reader.vocabulary.tags_of_word(uses):
        own = positions[np.isin(uses_there, reader.vocabulary.with_tag(uses, use.tag.lower()))]
        if len(own):
            term = as_asked(use.term, asked, reader, "tagged")
            found[use._replace(term=term, occurrences=len(own))] = own

    # The uses share the work of finding neighbours, and those with more evidence get more of it.
    evidence = np.log1p([use.occurrences for use in found])
    candidates = np.minimum(_CANDIDATES * evidence // evidence.sum(), CANDIDATES) + terms + 1
    pool, described = CandidatePool(reader, "tagged", scope.documents), []
    for (use, own), count in zip(found.items(), candidates.astype(int).tolist(), strict=True):
        word, nearest = Word(use.term.rpartition("_")[0], use.tag.lower()), {}
        if terms and (sample := sample_of(word, reader, scope.documents)).total:
            ranked = nearest_terms({word: sample}, [1.0], count, pool)
            nearest = dict([pair for pair in ranked if pair.term != use.term][:terms])
        described.append(Sense(*use, nearest, _examples(word, own, lines, reader)))
    return sorted(described, key=lambda sense: -sense.occurrences)


def _examples(word: Word, positions: np.ndarray, lines: int, reader: IndexReader) -> list[Context]:
    """Lines of running text, in which the word has its own spelling, go first."""
    corpus = reader.corpus
    other_spelling = corpus.lexicon.words[corpus.uses_at(positions)] != keys_of([word.spelling])
    minor = corpus.passages.minor[corpus.passages_at(positions)]
    chance = np.random.default_rng(0).random(len(positions))
    # Each penalty outweighs all the later ones, and `chance` only breaks ties.
    penalties = 4 * other_spelling + 2 * minor + corpus.in_headings(positions)
    best = np.argsort(penalties + chance)[: max(lines, np.count_nonzero(penalties == 0))]
    return _contexts(positions[best], lines, reader)


def _contexts(positions: np.ndarray, count: int, reader: IndexReader) -> list[Context]:
    """The lines of `count` positions, in order, but no document twice until all have had one."""
    documents = documents_at(reader.corpus, positions)
    order = np.argsort(documents, kind="stable")
    later = np.ones(len(positions), bool)
    later[order[first_of_each(documents[order])]] = False
    chosen = np.argsort(later, kind="stable")[:count]
    texts = lines_at(reader.corpus, positions[chosen], positions[chosen], _REACH)
    return [
        Context(
            reader.field("id", row), "".join(text), [(len(text.left), len(text.left + text.match))]
        )
        for row, text in zip(documents[chosen].tolist(), texts, strict=True)
    ]
