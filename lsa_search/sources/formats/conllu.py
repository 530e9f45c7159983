"""CoNLL-U treebanks, as word_TAG text with a paragraph for each sentence."""

import re

from lsa_search.schema import Document
from lsa_search.sources.decoding import decode
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable

_COLUMNS = 10
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[\s_]+id\s*=(.*)|\b)")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # A multiword token's range, or an empty node.


def read(part: Part, options: ReadOptions) -> Findings:
    if not options.pretagged:
        raise Unreadable('is a treebank, which is read only with the tagger "pretagged"')
    identifier, start = part.name, 1
    sentences: list[list[str]] = [[]]
    for number, line in enumerate(decode(part.read_bytes()).split("\n"), 1):
        line = line.lstrip()
        if not line:
            sentences.append([])
        elif found := _NEW_DOCUMENT.match(line):
            yield from _document(identifier, sentences, start)
            identifier = (found[1] or "").strip() or f"{part.name}:{number}"
            sentences, start = [[]], number
        elif not line.startswith("#"):
            try:
                sentences[-1] += tagged_words(line.split("\t"))
            except Unreadable as error:
                yield Fault(str(error), number)
    yield from _document(identifier, sentences, start)


def tagged_words(columns: list[str]) -> list[str]:
    """The word_TAG tokens of one line's `columns`. Editors may leave empty ones after the last."""
    if len(columns) < _COLUMNS or "".join(columns[_COLUMNS:]).strip():
        raise Unreadable(f"does not have the {_COLUMNS} tab-separated columns of CoNLL-U")
    position, form, _, _, tag = columns[:5]
    if _NOT_A_WORD.fullmatch(position):
        return []
    if not position.isdigit() or not form.strip():
        raise Unreadable("does not start with a word's number and the word")
    if tag.strip() in ("", "_"):
        raise Unreadable("has no tag in its fifth column, XPOS")
    return [f"{word}_{tag.strip()}" for word in form.split()]


def _document(identifier: str, sentences: list[list[str]], line: int) -> Findings:
    if text := "\n\n".join(" ".join(words) for words in sentences if words):
        yield Document(identifier, text, line=line)
