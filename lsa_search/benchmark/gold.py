"""Sentences with the tags that people gave their words."""

import re
from typing import NamedTuple

from lsa_search.errors import SourceError
from lsa_search.settings import Location
from lsa_search.sources.decoding import read_text
from lsa_search.sources.formats.conllu import tagged_words
from lsa_search.text.pretagged import first_untagged, strip_tags

_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_COMMENT = re.compile(r"#(?!\t|[_/]\S+(\s|$))")  # "#" is also a word.


class Sentence(NamedTuple):
    text: str  # as it was written, if the file says; or else its words with spaces between
    tagged: str  # word_TAG word_TAG


def read_gold(path: Location) -> list[Sentence]:
    """Read `word<TAB>tag` lines or CoNLL-U, or else a sentence of `word_TAG` on each line."""
    lines = [line.strip() for line in read_text(path).split("\n")]
    first = next((line for line in lines if line and not _COMMENT.match(line)), "")
    columns = first.count("\t") + 1 if first_untagged(first) else 1
    sentences: list[Sentence] = []
    text, words = "", list[str]()
    for number, line in enumerate([*lines, ""], 1):
        if found := _TEXT.match(line):
            text = found[1]
        elif line and not _COMMENT.match(line):
            try:
                words += _read_words(line, columns)
            except SourceError as error:
                raise SourceError(f"{path}, line {number} {error}.") from None
        if words and (columns == 1 or not line):
            tagged = " ".join(words)
            sentences.append(Sentence(text or strip_tags(tagged), tagged))
            text, words = "", []
    if not sentences:
        raise SourceError(f"{path} holds no tagged words.")
    return sentences


def _read_words(line: str, columns: int) -> list[str]:
    fields = line.split("\t")
    if columns == 1:
        words = line.split()
    elif columns > 2:
        words = tagged_words(fields)
    elif len(fields) == 2:
        words = [f"{word}_{fields[1].strip()}" for word in fields[0].split()]
    else:
        raise SourceError("is not a word, a tab and a tag")
    if bad := first_untagged(" ".join(words)):
        raise SourceError(f'has "{bad[0][:60]}", which is not a word with a Penn tag like NN')
    return words
