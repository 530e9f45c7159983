"""Sentences with the tags that people gave their words."""

import re
from typing import NamedTuple

from lsa_search.errors import SourceError
from lsa_search.export.delimited import split_line
from lsa_search.settings import Location
from lsa_search.sources.decoding import read_text
from lsa_search.sources.delimiters import sniff_delimiter
from lsa_search.sources.formats.conllu import tagged_words
from lsa_search.text.pretagged import first_untagged, strip_tags

_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_COMMENT = re.compile(r"#(?!\S*\t|\S*[_/][A-Za-z$#|]{1,9}(\s|$))")  # "#" and "#tea" are also words.
_HEADER = re.compile(r"\W?(word|token|form)s?\W+(x?pos|penn|gold)?[\W_]?(tag|x?pos)s?\W?", re.I)

Word = tuple[str, str]  # as written, and its Penn tag


class Sentence(NamedTuple):
    text: str  # as it was written, if the file says; or else its words with spaces between
    words: list[Word]

    @property
    def tagged(self) -> str:
        """The sentence as `word_TAG` text."""
        return _tagged(self.words)


def read_gold(path: Location) -> list[Sentence]:
    """Read `word<TAB>tag` lines or CoNLL-U, or else a sentence of `word_TAG` on each line."""
    lines = [line.strip() for line in read_text(path).split("\n")]
    lines = ["" if _HEADER.fullmatch(line) else line for line in lines]
    first = next((line for line in lines if line and not _COMMENT.match(line)), "")
    delimiter, columns = _layout(first)
    lines = [line if line.strip(delimiter) else "" for line in lines]
    sentences: list[Sentence] = []
    text, words = "", list[Word]()
    for number, line in enumerate([*lines, ""], 1):
        if found := _TEXT.match(line):
            text = found[1]
        elif line and not _COMMENT.match(line):
            try:
                words += _read_words(line, delimiter, columns)
            except SourceError as error:
                raise SourceError(f"{path}, line {number} {error}.") from None
        if words and (columns == 1 or not line):
            sentences.append(Sentence(text or " ".join(word for word, _ in words), words))
            text, words = "", []
    if not sentences:
        raise SourceError(f"{path} holds no tagged words.")
    return sentences


def _layout(line: str) -> tuple[str, int]:
    """A file's delimiter, and its columns: 1 for `word_TAG`, 2 for word and tag, or CoNLL-U's."""
    delimiter = "\t" if "\t" in line else sniff_delimiter(line, ";,")
    columns = len(_cells(line, delimiter)) if first_untagged(line) else 1
    if delimiter != "\t":  # A comma or semicolon counts only between one word and its tag.
        columns = 2 if columns == 2 and " " not in line else 1
    return delimiter, columns


def _cells(line: str, delimiter: str) -> list[str]:
    """Quotation marks may enclose a word and its tag. In any other line they are words."""
    cells = split_line(line, delimiter)
    if len(cells) != 2 or not all(cells):
        cells = line.split(delimiter)
    return [cell.strip() for cell in cells]


def _read_words(line: str, delimiter: str, columns: int) -> list[Word]:
    fields = _cells(line, delimiter)
    if columns == 2:
        if len(fields) != 2:
            raise SourceError("is not a word, a tab and a tag")
        words = [(fields[0], fields[1])]
        _check_tags(_tagged(words))
        return words
    chunks = line.split() if columns == 1 else tagged_words(fields)
    _check_tags(" ".join(chunks))
    return [(word := strip_tags(chunk), chunk[len(word) + 1 :]) for chunk in chunks]


def _tagged(words: list[Word]) -> str:
    return " ".join(f"{part}_{tag}" for word, tag in words for part in word.split())


def _check_tags(text: str) -> None:
    if bad := first_untagged(text):
        raise SourceError(
            f'has "{bad[0][:60]}", which is not a word with a Penn tag. '
            "Write book_NN, or the word, a tab and NN"
        )
