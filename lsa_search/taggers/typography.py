"""Typeset text, respelled as the typewriter text that taggers were trained on."""

import unicodedata

from lsa_search.text.tokens import INVISIBLE

PLAIN_MARKS = {
    mark: plain
    for plain, marks in {"'": "‘’‚′ʼ", '"': "“”„«»", "-": "‐‑−", "–": "—―"}.items()
    for mark in marks
}
_TRANSLATION = str.maketrans(PLAIN_MARKS | dict.fromkeys(INVISIBLE, ""))
_KEPT = 32  # characters at each end of a form; the middle of a longer one says nothing


def plain_form(form: str) -> str:
    """A short form with straight quotes, composed accents and only characters that can be seen."""
    if len(form) > 2 * _KEPT:
        form = form[:_KEPT] + form[-_KEPT:]
    if form.isascii():
        return form
    whole = form.encode(errors="replace").decode()  # without lone surrogates
    return unicodedata.normalize("NFC", whole.translate(_TRANSLATION))
