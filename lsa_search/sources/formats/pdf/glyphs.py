"""Turns the characters that PDFium reports into those that a reader sees."""

import re
import unicodedata

from lsa_search.sources.layout.assembly import MARK
from lsa_search.sources.layout.minor import LEADER

# TeX's bitmap fonts do not say what their glyphs mean, so their codes come through.
_TEX_CODES = dict(zip("\x0b\x0c\x0d\x0e\x0f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_TEX_CODES |= dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_REPLACEMENTS = {
    chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)
}
_REPLACEMENTS |= {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\t": " "}
_LOWER_CASE = re.compile("[a-z]")
_ODD = re.compile(rf"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufb00-\ufb06\ufffd{MARK}]")

# Or they name the glyph of code 101 "a101", which PDFium takes for the name of a dingbat.
_DINGBATS = (
    "✏✑✒✓✔✕✖✗✘✙✚✛✜✢✣✤✥✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀❁❂❃❄❅❆❇❈❉❊❋●❍■❏❑▲▼◆❖P◗❘❙❚❯❱❲❳❨❩❬❭❪❫❴❵"
    "❛❜❝❞❡❢❣❤✐❥❦❧♠♥♦♣qrst✉✈✇①②③④⑤⑥⑦"
)
_FROM_DINGBATS = {ord(dingbat): code for code, dingbat in enumerate(_DINGBATS, 16)}
_DINGBAT_WORD = re.compile("❡(?:[♥❞❧rs]|(?<=[❤rt].))")  # "en", "ed", "he" and the like

_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_ACCENT_IN_WORD = re.compile(rf"([^\W\d_{''.join(_ACCENTS)}]?)({_ACCENT.pattern})([^\W\d_]?)")
_SUPERSCRIPT = re.compile(r"[¹²³⁰⁴-⁹](?<=[^\W\d_¹²³⁰⁴-⁹]{3}.)")
_DOTS = re.compile(r"\.(?: ?\.){4,} ?")


def readable(text: str) -> str:
    """`text` with whole letters and no control characters. It keeps its lines."""
    if _DINGBAT_WORD.search(text):
        text = text.translate(_FROM_DINGBATS)
    text = _ODD.sub(_replacement, text)
    if not text.isascii() or "`" in text:
        if _ACCENT.search(text):
            lines = text.split("\n")
            text = "\n".join(
                _ACCENT_IN_WORD.sub(_accented, line) if _ACCENT.search(line) else line
                for line in lines
            )
        text = _SUPERSCRIPT.sub(r" \g<0>", text)
    if ". . . . ." in text or "....." in text:
        text = _DOTS.sub(f"{LEADER} ", text)
    return text


def _replacement(found: re.Match[str]) -> str:
    if found[0] in _TEX_CODES:
        around = found.string[max(found.start() - 1, 0) : found.end() + 1]
        if _LOWER_CASE.search(around):
            return _TEX_CODES[found[0]]
    return _REPLACEMENTS.get(found[0], " ")


def _accented(found: re.Match[str]) -> str:
    """An accent that is a glyph of its own is drawn before its letter, or less often after it."""
    before, accent, after = found.groups()
    if accent == "`" and not (before and after):  # a quotation mark
        return found[0]
    if accent == "´" and after in "dlmrstv" and before not in "eE":  # an apostrophe
        return found[0]
    if accent in "`´" and after and after not in "aeiouıyAEIOUYcnz":
        return found[0] if after == "s" else (_composed(before, accent) or before + accent) + after
    if letter := _composed(after, accent):
        return before + letter
    return (_composed(before, accent) or before + accent) + after


def _composed(letter: str, accent: str) -> str:
    whole = unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent])
    return whole if letter and len(whole) == 1 else ""
