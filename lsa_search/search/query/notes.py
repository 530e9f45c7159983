"""What a person should know about how a query was read. Nothing in it is dropped in silence."""

import re
from collections.abc import Iterator

from lsa_search.reader.index_reader import IndexReader
from lsa_search.search.query.lookup import as_written, holders, seek, tables_of
from lsa_search.search.query.syntax import FILTERS, Clause, Filter, Phrase, Word, leaves_of
from lsa_search.search.search import Search
from lsa_search.search.words.uses import suggest

SUGGESTED_WORDS = 5

_UNKNOWN_FILTER = re.compile(r"(?<![^\s(+-])([A-Za-z]{2,}):(?![\s:/\\]|$)")
_UNSUPPORTED = {
    r"(?<!\S)(?:NEAR|ADJ|XOR|ANDNOT|ANDMAYBE)(?:/\d+)?(?!\S)": "Near words rank higher anyway.",
    r"(?<![\w*])\*_[A-Za-z$]+": "A tag alone is for a concordance.",
    r"(?<![\w*])\*\w+|\w+\*+[^\W_]\w*|\w+\?\w+": "Only a word's end can be left open: porcel*",
    r'[\w"]+~\d*(?!\S)': "Near spellings are suggested for words that are not found.",
    r"(?<!\S)(?:&&|\|\|?|![A-Za-z]\w*)(?!\S)": "Write AND, OR or NOT.",
    r"[\[{]\S+ TO \S+[\]}]": "For dates, write date:2023..2024.",
}


def reading_notes(search: Search, suggestions: dict[str, list[str]]) -> list[str]:
    """`suggestions` has what to try for the first few unknown words."""
    query = search.query
    notes = [
        f'The documents have "{text}" as typed, so it was read as words.' for text in query.pasted
    ]
    notes += (
        f'"{word}" is in no document.{_advice(others)}' for word, others in suggestions.items()
    )
    if more := list(map(str, search.unknown[SUGGESTED_WORDS:])):
        notes.append(f"Nor are: {', '.join(more[:20])}{', …' * (len(more) > 20)}")
    notes += (_unmet(clause, search.reader) for clause in search.empty)
    notes += _exclusions(search)
    if not query.literal:
        notes += _stop_words_under_operators(search)
        notes += _unsupported(query.text)
    if not query.words and query.condition is None:
        notes.append("The query has no words, only punctuation.")
    return list(dict.fromkeys(notes))


def _advice(others: list[str]) -> str:
    return f" Try: {', '.join(others)}" if others else ""


def _unmet(clause: Clause, reader: IndexReader) -> str:
    if isinstance(clause, Phrase):
        return f'No document has the phrase "{clause}".'
    if isinstance(clause, Word):
        return f'"{clause._replace(meaning=0)}" has no meaning number {clause.meaning} here.'
    known = {"label": "label", "type": "format"}.get(getattr(clause, "field", ""))
    values = sorted(set(reader.corpus.fields[known].tolist()) - {""}) if known else []
    there = f" There are: {', '.join(values[:12])}{', …' * (len(values) > 12)}" if values else ""
    return f"No document matches {clause}.{there}"


def _exclusions(search: Search) -> Iterator[str]:
    reader, held = search.reader, []
    for clause in search.query.excluded:
        if isinstance(clause, Phrase):
            held += [] if clause in search.empty else [f'"{clause}"']
            continue
        sought = seek(as_written([clause], reader), reader, search.space)
        if not sought.words:
            yield f'"{clause}" is a stop word, so it excluded nothing. Quote it: -"{clause}"'
        elif not len(holders(sought.arrays, tables_of(search.space), reader)):
            advice = _advice(suggest(clause, reader))
            yield f'"{clause}" is in no document, so it excluded nothing.{advice}'
        else:
            held.append(f'"{clause}"')
    if held:
        yield f"Documents with {' or '.join(held)} were excluded."


def _stop_words_under_operators(search: Search) -> Iterator[str]:
    """Beside other words a stop word helps the order, but under AND, OR or + it decides nothing."""
    for group in getattr(search.query.condition, "clauses", ()):
        for leaf, wanted in (
            leaves_of(group) if not isinstance(group, Word | Phrase | Filter) else ()
        ):
            if (
                wanted
                and isinstance(leaf, Word)
                and not seek([leaf], search.reader, search.space).words
            ):
                yield f'"{leaf}" is a stop word, so no document had to have it. Quote it: "{leaf}"'


def _unsupported(text: str) -> Iterator[str]:
    for match in _UNKNOWN_FILTER.finditer(text):
        if match[1].lower() not in FILTERS:
            filters = " ".join(f"{name}:" for name in FILTERS)
            yield f'"{match[0]}" is no filter, so it was read as a word. The filters are: {filters}'
    for pattern, advice in _UNSUPPORTED.items():
        for match in re.finditer(pattern, text):
            yield f'"{match[0]}" is not supported, so it was read as plain text. {advice}'
