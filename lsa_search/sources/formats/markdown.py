"""Markdown without its markup, line for line.

A CommonMark parser would lose the line of each word and is many times slower than the rest of a
build. Every pattern here stops at the next mark of its own kind, which keeps the time linear.
"""

import html
import re

from lsa_search.schema import Document
from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.decoding import decode, one_line
from lsa_search.sources.parts import Findings, Part, ReadOptions

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=[\w\"#-]+ ?[:= ])(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)
_SETTING = re.compile(r"^(title|date)[ \t]*[:=](.*)", re.M | re.I)
_HEADING = re.compile(r"\s*(?:#{1,6}[ \t]|[^\n]+\n=+[ \t]*(?:\n|$))")
_CLOSING_MARKS = re.compile(r" #++$")

_FENCED_CODE = re.compile(
    r"^[ \t]*(`{3,}+|~{3,}+)[^`\n]*+$(.*?)(?:^[ \t]*\1[`~]*+[ \t]*$|\Z)", re.S | re.M
)
_LINE_MARKS = re.compile(
    r"""\n(?:
        [ ]{0,3}\[[^\]\n^]++\]:[ \t]*+\S++(?:[ \t]++["'(].*+)?  # a link's definition
        | [-=*_|:][-=*_|: \t]{2,}+(?=\n|\Z)                    # a rule or an underline
        | (?:[ \t]*+(?:>|\#{1,6}[ \t]|\[\^[^\]\n]++\]:))++[ \t]*+  # a quote, heading or footnote
    )""",
    re.X,
)
_INLINE = re.compile(
    r"""(?=[\\`<!\[\]&*_~])(?:
        \\(?P<escaped>[!-/:-@\[-`{-~])
        | (?<!`)(?P<ticks>`{1,3}+)(?P<code>[^`\n]++)(?P=ticks)
        | <!--(?:.*?-->|(?P<unclosed>.*))
        | <(?P<unseen>script|style)\b(?:.*?</(?P=unseen)>|(?P<unended>.*))
        | <(?P<address>[a-z]++:[^\s<>]++|[^\s<>@]++@[^\s<>]++)>
        | </?(?P<tag>[a-z][a-z0-9]*+)(?:\s++[\w:-]++=[^<>]*+|\s*+/?)>
        | \[\^[^\[\]\s]++\]
        | !?\[(?P<link>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]\((?:[^()\n]|\([^()\n]*+\))*+\)
        | !?(?<![\w\]])\[(?P<reference>[^\[\]]++)\]\[[^\[\]\n]*+\]
        | (?P<entity>&\#?\w{1,32};)
        | (?<![\s*])\*{1,3}+(?!\d) | (?<![\d*])\*{1,3}+(?![\s*])
        | (?<!\w)_{1,3}+(?=[^\s_]) | (?<=[^\s_])_{1,3}+(?!\w)
        | ~~
    )""",
    re.X | re.S | re.I,
)
_TAGS_WITHIN_WORDS = frozenset({"a", "b", "code", "em", "i", "mark", "span", "strong", "sub", "u"})


def read(part: Part, options: ReadOptions) -> Findings:
    source = decode(part.read_bytes())
    settings = {}
    if front := _FRONT_MATTER.match(source):
        settings = {key.lower(): value.strip(" \t\"'") for key, value in _SETTING.findall(front[2])}
        source = _line_ends(front[0]) + source[front.end() :]
    text = _visible_text(source)
    title = settings.get("title", "").lstrip(">|-")
    if not title and _HEADING.match(source.lstrip()):
        title = _CLOSING_MARKS.sub("", text.lstrip().partition("\n")[0].rstrip())
    if title or text.strip():
        date = unambiguous_date(settings.get("date", ""))
        yield Document(part.name, text, one_line(title), date=date, line=1, layout="lines")


def _visible_text(source: str) -> str:
    fenced = "```" in source or "~~~" in source
    pieces = _FENCED_CODE.split(source) if fenced else [source]  # prose, fence, code, prose, ...
    del pieces[1::3]
    pieces[::2] = [
        _INLINE.sub(_visible_part, _LINE_MARKS.sub("\n", "\n" + prose)[1:]) for prose in pieces[::2]
    ]
    return "".join(pieces)


def _visible_part(markup: re.Match[str]) -> str:
    if label := markup["link"] or markup["reference"]:
        return _INLINE.sub(_visible_part, label)
    if markup["unclosed"] or markup["unended"]:
        return markup[0]
    if markup["entity"]:
        return html.unescape(markup["entity"]).replace("\n", " ").replace("\r", " ")
    if markup["tag"] and markup["tag"].lower() not in _TAGS_WITHIN_WORDS:
        return " " + _line_ends(markup[0])
    return markup["escaped"] or markup["code"] or markup["address"] or _line_ends(markup[0])


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")
