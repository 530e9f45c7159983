"""A page's text, and measurements of its lines, from PDFium."""

import ctypes
import math
import re
from bisect import bisect_left
from itertools import accumulate, pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from lsa_search.sources.formats.pdf.glyphs import readable
from lsa_search.sources.layout.hyphens import BREAK
from lsa_search.sources.layout.lines import BLOCK_GAP

# A number right after a word or right before one may be a raised mark of a note.
_NUMBER_AT_WORD = re.compile(r"[0-9](?:(?<=[^\W\d_]{3}.)|(?<=[^\W\d_]{3}[.,].)|(?=[^\W\d_]{3}))")
_LAST_LETTER = re.compile(r"[a-z](?<=[^\W\d_]{3}.)(?=\r|,)")
_BYLINE_CHARACTERS = 400  # Letters mark the authors' addresses, at the start of a paper.
_FOOT_CHARACTERS = 1000  # Footnotes and a footer are seldom longer.
_LAST_BREAK = "\uffff"
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_BOLD = re.compile(rb"bold|black|heavy|demi|medi\b|bx|cmb\d", re.I)


class TextLayer:
    """The `Lines` of an open page. Each measurement is a call into PDFium."""

    def __init__(self, page: pypdfium2.PdfPage, *, opening: bool) -> None:
        self._layer = page.get_textpage()  # It is closed with its page.
        self._handle = self._layer.raw
        self._quarter_turns = page.get_rotation() // 90
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix = pdfium.FS_MATRIX()
        self._sizes: dict[int, float] = {}
        self._baselines: dict[int, float] = {}

        self.length = self._layer.count_chars()
        text = self._layer.get_text_range(errors="replace")
        # PDFium counts UTF-16 units, so two for each of these.
        plain = len(text) == self.length
        self._astral = [] if plain else [found.start() for found in _ASTRAL.finditer(text)]
        text = self._with_last_break_undone(text)
        self._raw_lines = text.replace(_LAST_BREAK, "\n").split("\n")
        self._lengths_before = [0, *accumulate(map(len, self._raw_lines))]
        text = self._with_marks_apart(text, opening)
        text = text.replace("\r\n", "\n").replace(_LAST_BREAK, "-\n")
        self.texts = list(map(str.strip, readable(text).split("\n")))

    def baseline(self, line: int) -> float:
        if line not in self._baselines:
            self._baselines[line] = self._height(self._sample(line))
        return self._baselines[line]

    def size(self, line: int) -> float:
        if line not in self._sizes:
            self._sizes[line] = self._size(self._sample(line)) if self.texts[line] else 0
        return self._sizes[line]

    def is_bold(self, line: int) -> bool:
        name = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self._handle, self._sample(line), name, len(name), None)
        return _BOLD.search(name.value) is not None

    def _height_of(self, x: float, y: float) -> float:
        """How high a point is on the page as it is shown, which may be turned."""
        return (y, -x, -y, x)[self._quarter_turns]

    def _sample(self, line: int) -> int:
        """The character that stands for a line: the first of the word in its middle.

        The line's first may be a bullet or a raised mark, and small capitals begin with a full one.
        """
        text = self._raw_lines[line]
        column = text.rfind(" ", 0, max(len(text) - 2, 0) // 2) + 1
        return self._character(self._lengths_before[line] + line + column)

    def _character(self, offset: int) -> int:
        units = offset + bisect_left(self._astral, offset)
        return pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, units)

    def _height(self, character: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._handle, character, self._x, self._y)
        return self._height_of(self._x.value, self._y.value)

    def _size(self, character: int) -> float:
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._handle, character, matrix)
        if abs(self._height_of(matrix.a, matrix.b)) > 0.3 * math.hypot(matrix.a, matrix.b):
            return 0
        scale = self._height_of(matrix.c, matrix.d)
        return abs(scale * pdfium.FPDFText_GetFontSize(self._handle, character))

    def _with_last_break_undone(self, text: str) -> str:
        """`text` with _LAST_BREAK for each hyphen near its end that comes before another block.

        PDFium joins a line that ends in a hyphen to whatever is next, even a page number.
        """
        text = text.replace("\x02", BREAK)
        offset = len(text)
        while (offset := text.rfind(BREAK, max(len(text) - _FOOT_CHARACTERS, 1), offset)) > 0:
            before, after = self._character(offset - 1), self._character(offset + 1)
            if abs(self._height(before) - self._height(after)) > BLOCK_GAP * self._size(before):
                text = text[:offset] + _LAST_BREAK + text[offset + 1 :]
        return text

    def _with_marks_apart(self, text: str, opening: bool) -> str:
        """Put a space between a word and a raised mark, as in "gypsum12" and "1Department"."""
        marks = [found.start() for found in _NUMBER_AT_WORD.finditer(text)]
        if opening:
            marks += [found.start() for found in _LAST_LETTER.finditer(text, 0, _BYLINE_CHARACTERS)]
        cuts = set()
        for mark in marks:
            if mark and not text[mark - 1].isspace() and self._is_raised(mark, mark - 1):
                cuts.add(mark)
            if text[mark + 1 : mark + 2].isalpha() and self._is_raised(mark, mark + 1):
                cuts.add(mark + 1)
        bounds = [0, *sorted(cuts), len(text)]
        return " ".join(text[start:stop] for start, stop in pairwise(bounds))

    def _is_raised(self, offset: int, neighbour: int) -> bool:
        mark, letter = self._character(offset), self._character(neighbour)
        rise = self._height(mark) - self._height(letter)
        return rise > 0.1 and 0 < 0.15 * self._size(letter) < rise
