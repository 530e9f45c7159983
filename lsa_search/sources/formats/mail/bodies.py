"""Turns each kind of body into plain text, in which quoted lines start with ">"."""

import re

import compressed_rtf
from selectolax.lexbor import LexborHTMLParser

from lsa_search.sources.formats.html import title_and_text
from lsa_search.sources.formats.mail.headers import Envelope
from lsa_search.sources.parts import Fault, Part, ReadOptions, read_part
from lsa_search.sources.reasons import Unreadable

_QUOTES = "blockquote[type=cite], blockquote.gmail_quote, [class*=yahoo_quoted]"
# Gmail indents with a blockquote that has no border.
_QUOTES_IN_REPLIES = f"{_QUOTES}, blockquote:not([style*='border:none'], [style*='border: none'])"
_SIGNATURES = "[class*=gmail_signature], .moz-signature, #Signature, #signature"
_MAY_QUOTE = re.compile("blockquote|BLOCKQUOTE|yahoo_quoted|ignature")
# Two noncharacters carry the bounds of quotes through the conversion to text.
_OPEN, _CLOSE = "\U0001fffe", "\U0001ffff"
_BOUND = re.compile(f"([{_OPEN}{_CLOSE}])")
_DEEPEST_QUOTE = 4

# The RTF around wrapped HTML does not always separate words where these tags do.
_WRAPPED_BLOCK_TAG = re.compile(rb"\{\\\*\\htmltag\d+ ?</?(?:br|p|div|td|li|h\d)\b", re.I)

_EVENT_FIELD = re.compile(r'^(?:SUMMARY|LOCATION|DESCRIPTION)(?:[^:"\n]|"[^"\n]*")*+:(.*)', re.M)
_NOT_THE_EVENT = re.compile(r"^BEGIN:VALARM\n(?:.*\n){0,20}?END:VALARM", re.M)


def html_text(markup: str, about: Envelope) -> str:
    """The text of `markup`. In a reply, any blockquote is taken for quoted mail."""
    if not _MAY_QUOTE.search(markup):
        return title_and_text(markup)[1]
    page = LexborHTMLParser(markup)
    quotes = page.css(_QUOTES_IN_REPLIES if about.is_reply else _QUOTES)
    for quote in {node.mem_id: node for node in quotes}.values():  # each once, whatever matches
        quote.insert_before(_OPEN)
        quote.insert_after(_CLOSE)
    for signature in page.css(_SIGNATURES):
        signature.insert_before(LexborHTMLParser("<p>--</p>").css("p")[0])
    blocks, depth = [], 0
    for piece in _BOUND.split(title_and_text(page.html or "")[1]):
        if piece in (_OPEN, _CLOSE):
            depth = depth + 1 if piece == _OPEN else max(depth - 1, 0)
        elif piece.strip():
            marks = "> " * min(depth, _DEEPEST_QUOTE)
            blocks.append(marks + piece.strip().replace("\n", f"\n{marks}"))
    return "\n\n".join(blocks)


def compressed_rtf_text(data: bytes) -> str:
    """The text of a body in Outlook's compressed RTF ([MS-OXRTFCP]), which may wrap HTML."""
    if not data:
        return ""
    rtf = _WRAPPED_BLOCK_TAG.sub(rb"{ }\g<0>", compressed_rtf.decompress(data))
    body = Part("", "body.rtf", data=rtf, attached=True)
    for found in read_part(body, ReadOptions()):
        if isinstance(found, Fault):
            raise Unreadable(f"has a body that {found.reason}")
        return found.text.replace("\f", "\n\n")
    return ""


def unflowed(text: str, *, delete_space: bool) -> str:
    """Joins the lines of format=flowed (RFC 3676): one that ends in a space goes on in the next.

    With `delete_space` (delsp=yes), the sender added that space, perhaps inside a word.
    """
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth or content == "-- ":
            pieces.append(f"\n{'>' * depth} " if depth else "\n")
        flows = content.endswith(" ") and content != "-- " and not content.isspace()
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]


def invitation_text(calendar: str) -> str:
    """The titles, places and descriptions of the events in an iCalendar text (RFC 5545)."""
    unfolded = _NOT_THE_EVENT.sub("", re.sub(r"\n[ \t]", "", calendar))
    values = (
        re.sub(r"\\(.)", lambda escape: "\n" if escape[1] in "nN" else escape[1], value).strip()
        for value in _EVENT_FIELD.findall(unfolded)
    )
    return "\n\n".join(filter(None, dict.fromkeys(values)))
