"""Rich Text Format, version 1.9.1: the text that a word processor shows of it."""

import codecs
import re
from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

from lsa_search.sources.cleaning import storable
from lsa_search.sources.formats.manuscript import Manuscript, Style
from lsa_search.sources.formats.metadata import properties
from lsa_search.sources.formats.outline import tidy
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|(?P<brace>[{}])|\\(?P<symbol>.)",
    re.S,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)")
_DEEPEST_GROUP = 1000

_BODY, _IGNORED = "body", "ignored"
# Where the text of a group goes, by the control word that opens it.
_DESTINATIONS = {
    **dict.fromkeys(["header", "headerl", "headerr", "headerf"], "margins"),
    **dict.fromkeys(["footer", "footerl", "footerr", "footerf"], "margins"),
    **dict.fromkeys(["shptxt", "dptxbxtext"], "box"),
    **dict.fromkeys(["shpinst", "do", "info"], "wrapper"),
    **{word: word for word in ("footnote", "annotation", "fonttbl", "stylesheet")},
    **{word: word for word in ("title", "author", "creatim", "revtim")},
    **dict.fromkeys(["colortbl", "pict", "fldinst", "listtext", "pntext", "shprslt"], _IGNORED),
    **dict.fromkeys(["sp", "xe", "tc", "nonshppict", "nonesttables", "template"], _IGNORED),
}
_CHARACTERS = (
    dict.fromkeys(["tab", "emspace", "enspace", "qmspace", "~"], " ")
    | {"line": "\n", "emdash": "—", "endash": "–", "_": "-", "bullet": "•"}
    | {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
    | {"zwj": "\u200d", "zwnj": "\u200c"}
)
_PARAGRAPH_ENDS = frozenset(
    ["par", "\n", "\r", "cell", "nestcell", "row", "sect", "page", "column"]
)
_GROUP_SETTINGS = {
    "f": "font",
    "s": "style",
    "outlinelevel": "outline_level",
    "uc": "fallback_length",
}
_CODE_PAGES = {"ansi": 1252, "mac": 10000, "pc": 437, "pca": 850}
_CHARSET_PAGES = (
    {0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253}
    | {162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257}
    | {204: 1251, 222: 874, 238: 1250}
)


class _Group(NamedTuple):
    """What holds until the end of a group in braces."""

    destination: str = _BODY
    font: int | None = None
    style: int = 0
    outline_level: int | None = None
    hidden: bool = False
    deleted: bool = False
    fallback_length: int = 1  # characters that follow a Unicode character, for older programs


def read(part: Part, options: ReadOptions) -> Findings:
    data = part.read_bytes()
    start = data.find(b"{\\rtf", 0, 1024)
    if start < 0:
        raise Unreadable("is damaged, or not an RTF file")
    parser = _Parser()
    complete = parser.parse(data, start)
    dates = ("-".join(map(str, parser.dates[kind].values())) for kind in ("revtim", "creatim"))
    stored = properties(parser.stories["title"], parser.stories["author"][:1], dates)
    yield from parser.manuscript.document(part.name, stored)
    if not complete:
        yield Fault("is cut short; the text before the cut is indexed", note=True)


class _Parser:
    def __init__(self) -> None:
        self.manuscript = manuscript = Manuscript()
        # The finished paragraphs of each destination beside the body, and the unfinished ones.
        self.stories: dict[str, list[str]] = {
            "footnote": manuscript.notes,
            "annotation": manuscript.comments,
            "margins": manuscript.margins,
            **{destination: [] for destination in ("box", "title", "author")},
        }
        self.pieces: dict[str, list[str]] = {name: [] for name in (_BODY, *self.stories)}
        self.group = _Group()
        self.outer: list[_Group] = []
        self.code_page = 1252
        self.default_font = 0
        self.font_pages: dict[int | None, int] = {}
        self.styles: dict[int, Style] = defaultdict(Style)
        self.dates: dict[str, dict[str, int]] = defaultdict(lambda: {"yr": 0, "mo": 0, "dy": 0})
        self.to_skip = 0  # what remains of the last Unicode character's fallback
        self.starred = False  # After \*, a group that is not understood is ignored.

    def parse(self, data: bytes, position: int) -> bool:
        """Read from `position`, and say whether the outermost group was closed."""
        while token := _TOKEN.match(data, position):
            position = token.end()
            word, number, text, brace, symbol = token.groups()
            if brace == b"{":
                self.open_group()
            elif brace:
                self.close_group()
            elif word == b"bin":
                position += max(0, int(number or 0))
            elif self.group.destination == _IGNORED:
                continue
            elif text:
                self.add_text(text)
            else:
                self.apply_control(
                    (word or symbol).decode("latin-1"), None if number is None else int(number)
                )
        self.end_paragraph()
        return not self.outer

    def open_group(self) -> None:
        if len(self.outer) == _DEEPEST_GROUP:
            raise Unreadable("is nested too deeply")
        self.outer.append(self.group)
        self.to_skip = 0

    def close_group(self) -> None:
        if not self.outer:
            return
        if len(self.outer) == 1 or self.outer[-1].destination != self.group.destination:
            self.end_paragraph()
        self.group = self.outer.pop()
        self.to_skip, self.starred = 0, False

    def apply_control(self, word: str, number: int | None) -> None:
        """Act on a control word or symbol."""
        if word == "*":
            self.starred = True
        elif word in _DESTINATIONS or self.starred:
            self.change(destination=_DESTINATIONS.get(word, _IGNORED))
            self.starred = False
        elif word in _PARAGRAPH_ENDS:
            self.end_paragraph()
            self.to_skip = 0
        elif word in _CHARACTERS:
            self.add_character(_CHARACTERS[word])
        elif word == "u" and number is not None:
            self.add(chr(number % 0x10000))
            self.to_skip = self.group.fallback_length
        elif word == "pard":
            self.change(style=0, outline_level=None)
        elif word == "plain":
            self.change(font=None, hidden=False, deleted=False)
        elif word in ("v", "deleted"):
            self.change(**{"hidden" if word == "v" else "deleted": number != 0})
        elif word in _CODE_PAGES:
            self.code_page = _CODE_PAGES[word]
        elif number is not None:
            self.set_number(word, number)

    def set_number(self, word: str, number: int) -> None:
        if word in _GROUP_SETTINGS:
            self.change(**{_GROUP_SETTINGS[word]: number})
        elif word == "fcharset" and number in _CHARSET_PAGES:
            self.font_pages[self.group.font] = _CHARSET_PAGES[number]
        elif word == "ansicpg":
            self.code_page = number
        elif word == "deff":
            self.default_font = number
        elif word in ("yr", "mo", "dy"):
            self.dates[self.group.destination][word] = number

    def change(self, **settings: Any) -> None:
        self.group = self.group._replace(**settings)

    def add_text(self, escaped: bytes) -> None:
        group = self.group
        data = _ESCAPE.sub(_unescaped, escaped.translate(None, b"\r\n"))
        data, self.to_skip = data[self.to_skip :], max(0, self.to_skip - len(data))
        font = self.default_font if group.font is None else group.font
        text = data.decode(_codec(self.font_pages.get(font, self.code_page)), "replace")
        if group.destination == "stylesheet" and text.strip():
            self.styles[group.style] = Style().named(text.strip("; "))
        self.add(text)

    def add_character(self, character: str) -> None:
        """Add what a control word such as \\bullet stands for, unless it is a fallback."""
        if not self.to_skip or character.isspace():
            self.add(character)
        self.to_skip = max(0, self.to_skip - 1)

    def add(self, text: str) -> None:
        group = self.group
        if group.destination in self.pieces and not (group.hidden or group.deleted):
            self.pieces[group.destination].append(text)

    def end_paragraph(self) -> None:
        group = self.group
        if group.destination not in self.pieces:
            return
        text = tidy(storable("".join(self.pieces[group.destination])))
        self.pieces[group.destination] = []
        if group.destination != _BODY:
            self.stories[group.destination].append(text)
            return
        style = self.styles[group.style]
        if group.outline_level is not None:
            style = style.at_outline_level(group.outline_level)
        self.manuscript.add(text, style)
        for boxed in self.stories["box"]:
            self.manuscript.add(boxed, Style())
        self.stories["box"].clear()


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return escape[2] or bytes.fromhex(escape[1].decode())


@cache
def _codec(code_page: int) -> str:
    try:
        return codecs.lookup("mac-roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        return "cp1252"
