"""Separates a mail's own words from the mail that it quotes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsa_search.sources.formats.mail.headers import Envelope
from lsa_search.sources.formats.mail.signatures import signature_start

_MARK = (
    r"(?:[ \t]{0,8}>"
    r"|(?:(?!SQL|PS)[A-Z]{2,4}|[ \t]{2,8}\w{1,16})>(?=\s)"  # after the writer's initials or name
    r"|\|(?=\s)(?![^\n]*\|))"  # but not in a table
)
# Some programs wrap a long quoted line, and leave its last words without a mark.
_WRAPPED = rf"(?:(?<=[^\n]{{55}}\n)(?!{_MARK})\S[^\n]{{0,19}}(?<![.!?:])\n(?={_MARK}))?"
# A lone ">From " is a mailbox's escape.
_QUOTE = re.compile(rf"\n(?!>+From [^\n]*+\n(?!>)){_MARK}[^\n]*+(?:\n{_WRAPPED}{_MARK}[^\n]*+)*+")
_MARKS = re.compile(rf"\n{_MARK}(?:[ \t]*+[A-Z]{{0,4}}>)*+[ \t]*+")
_OUTER_MARK = re.compile(r"\n> ?")
_PROMPTS = re.compile(
    r"(?:\n>(?:>>)? (?:[\w.$:]+(?:\(| ?<- | = )|import \w+$|from \S+ import ).*)+", re.M
)

_WROTE = (
    r"wrote|writes|said|says|schrieb|schreibt|a écrit|escribió|ha scritto|schreef|skrev|escreveu"
    r"|kirjoitti|napisał|napsal|пишет|писал|写道|^quoting|^zitat von"
)
_SAYS_WHO_WROTE = re.compile(_WROTE, re.I)
_DATE = re.compile(r"\d:\d\d|\b(?:19|20)\d\d\b|\d[-/.]\d\d?[-/.]\d")
_ATTRIBUTION_CHARACTERS, _WORDS_IN_BARE_ATTRIBUTION = 300, 8
_OPENS_ATTRIBUTION = re.compile(
    r"(?:On|Am|Le|El|Il|Op|Em|Den|At|In (?:message|article|a message)) "
)

_FORWARDED = (
    r"forwarded (?:message|text|by)|weitergeleitete nachricht|message (?:transféré|réexpédié)"
    r"|mensaje reenviado|messaggio inoltrato|doorgestuurd bericht|mensagem encaminhada"
)
_ORIGINAL = (
    r"original[ -]?(?:message|nachricht)|ursprüngliche nachricht|message d.origine|mensaje original"
    r"|messaggio originale|oorspronkelijk bericht|mensagem original|原始邮件"
)
_FROM = r"From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人"
_OTHER_HEADER = (
    r"Sent|Date|To|Subject|Gesendet|Datum|An|Betreff|Envoyé|À|Objet|Enviad[oa](?: el| em)?"
    r"|Fecha|Para|Asunto|Assunto|Inviato|A|Oggetto|Verzonden|Aan|Onderwerp|Skickat|Sendt"
    r"|Till?|Ämne|Emne|Wysłano|Do|Temat|Отправлено|Кому|Тема|发送时间|收件人|主题"
    r"|送信日時|宛先|件名|Cc|CC|Reply-To|Importance"
)
_HEADER_LINE = rf"\n\n?[ \t*]*+(?:{_FROM}|{_OTHER_HEADER})\s?[:：][^\n]*+"
_CONTINUED = rf"(?:\n[^\n]++(?=(?:\n[^\n]++){{0,3}}?{_HEADER_LINE}))*?"
_HEADER = rf"(?:{_CONTINUED}{_HEADER_LINE})"
_FORWARD_RULE = rf"(?:-{{2,}}+\s?(?:[Bb]egin )?|Begin |Anfang der |Début du )(?i:{_FORWARDED})"
_REPLY_RULE = rf"-{{2,}}+\s?(?i:{_ORIGINAL})"
_FIRST_HEADER = rf"\*?(?:{_FROM})\s?[:：](?=[^\n]*+{_HEADER}{{2}})"
# What a program writes above an earlier mail that it appends, most often without marks.
_EARLIER_MAIL = re.compile(
    rf"\n[ \t]*+(?:(?P<forwarded>{_FORWARD_RULE})|{_REPLY_RULE}|{_FIRST_HEADER})[^\n]*+{_HEADER}*+"
)
_UNMARKED_QUOTE = re.compile(r"\nOn (?=.{0,100}\d:\d\d).{0,200}(?:\n.{0,200})??wrote: *\n")


class Stretch(NamedTuple):
    text: str
    own: bool


def own_and_other_words(body: str, about: Envelope) -> tuple[str, str]:
    """What the sender says or forwards in `body`, and its quotes and signatures without marks.

    `about` tells a reply, in which ">" quotes, from another mail, in which it may be a prompt.
    """
    stretches = list(_stretches(f"\n{body}\n", about))
    own = _joined(stretch.text for stretch in stretches if stretch.own)
    other = _joined(stretch.text for stretch in stretches if not stretch.own)
    return (own, other) if own or about.is_reply else (other, "")


def _joined(texts: Iterable[str]) -> str:
    return "\n\n".join(text.lstrip("\n").rstrip() for text in texts if text.strip()).lstrip()


def _stretches(text: str, about: Envelope) -> Iterator[Stretch]:
    """`text` in stretches that are the sender's own or not. A line feed precedes each line."""
    is_reply, is_forward = about.is_reply, about.is_forward
    if is_forward and not _EARLIER_MAIL.search(text):
        text, is_reply = _OUTER_MARK.sub("\n", text), True
    start, has_own_text = 0, False
    while earlier := _EARLIER_MAIL.search(text, start):
        above = list(_split_at_quotes(text[start : earlier.start()], is_reply, about.sender))
        yield from above
        yield Stretch(earlier[0], own=False)
        has_own_text = has_own_text or any(own and words.strip() for words, own in above)
        start = earlier.end()
        is_marked = text[start : start + 20].lstrip().startswith(">")
        if earlier["forwarded"] or is_forward:
            # A forwarded mail counts as the sender's own text, but its own quotes do not.
            if is_marked and not is_reply:
                text, start = _OUTER_MARK.sub("\n", text[start:]), 0
            has_own_text = False
        elif has_own_text and not is_marked and (is_reply or "--" in earlier[0]):
            yield Stretch(_MARKS.sub("\n", text[start:]), own=False)
            return
        is_reply, is_forward = True, False
    yield from _split_at_quotes(text[start:], is_reply, about.sender)


def _split_at_quotes(text: str, is_reply: bool, sender: str) -> Iterator[Stretch]:
    start = last_end = 0
    for quote in _QUOTE.finditer(text):
        above = text[last_end : quote.start()].rstrip()
        attribution = _attribution_start(above)
        above_start, last_end = last_end, quote.end()
        is_attributed, is_code = attribution < len(above), bool(_PROMPTS.fullmatch(quote[0]))
        is_quote = (is_attributed or not is_code) if is_reply else (is_attributed and not is_code)
        if not is_quote:
            continue
        yield from _split_at_signature(text[start : above_start + attribution], sender)
        yield Stretch(above[attribution:] + _MARKS.sub("\n", quote[0]), own=False)
        start, is_reply = quote.end(), True
    unmarked = is_reply and not start and "wrote:" in text and _UNMARKED_QUOTE.search(text)
    if unmarked and text[: unmarked.start()].strip():
        yield from _split_at_signature(text[: unmarked.start()], sender)
        yield Stretch(text[unmarked.start() :], own=False)
    else:
        yield from _split_at_signature(text[start:], sender)


def _attribution_start(above: str) -> int:
    """Where the lines begin that say who wrote the quote below; `len(above)` if there are none."""
    before, _, line = above.rpartition("\n")
    previous = before.rpartition("\n")[2]
    if len(line) > _ATTRIBUTION_CHARACTERS or not line.endswith((":", "：", "...", ">", "wrote")):
        return len(above)
    is_wrapped = _OPENS_ATTRIBUTION.match(previous) and not _OPENS_ATTRIBUTION.match(line)
    if is_wrapped and _DATE.search(previous):
        return len(before) - len(previous)
    is_dated = _DATE.search(line)
    is_terse = len(line.split()) <= _WORDS_IN_BARE_ATTRIBUTION
    if _SAYS_WHO_WROTE.search(line) and (is_dated or is_terse or "@" in line):
        return len(before)
    return len(before) if is_dated and "@" in line else len(above)


def _split_at_signature(text: str, sender: str) -> Iterator[Stretch]:
    text = text.rstrip()
    start = signature_start(text, sender)
    yield Stretch(text[:start], own=True)
    yield Stretch(text[start:], own=False)
