"""Finds what ends a mail without being its message: a signature, a list's footer, a disclaimer."""

import re

_TAIL_CHARACTERS = 3000
_DELIMITER = re.compile(r"\n(?:- )?--[ \t\xa0]*+(?=\n|$)")
_LINES_AFTER_DELIMITER = 25

# A block starts after a blank line, or with a rule, a delimiter or the address of a list.
_BLOCK_START = re.compile(r"\n(?:[ \t]*+(?=\n)|(?=[-_=*~]{10}|-- \n|https?://\S*/listinfo/))")
_RULE = re.compile(r"\s*+[-_=*~]{10}")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"\w+")
_LINE = re.compile(r"\n.+")
_FILLED_LINE = re.compile(r"\S.*")
_FOOTER_LINES = 12
# These are looked for in lower case, with single spaces.
_FOOTER = re.compile(
    r"^https?://\S*/listinfo/|to unsubscribe\b.*(?:@|http|click)"
    r"|unsubscribe(?::|@| here)|-unsubscribe\b"
    r"|you (?:are |have )?receiv\w+ this (?:message|e?-?mail) (?:because|in error)"
    r"|(?:not|for) the intended recipient"
    r"|this (?:e-?mail|message)\b.{0,80}\b(?:confidential|privileged)\b.*\b(?:intended|addressee)"
    r"|^(?:sent from my|get outlook for|von meinem|envoyé de mon|enviado desde mi) .{0,40}$"
    r"|groups is subject to|majordomo info|^-+ next part -+|^\[\[alternative html version"
    r"|^to view this discussion"
)
_FOOTER_AFTER_RULE = re.compile(
    r"mailing list|subscri|sponsor|confidential|virus|yahoo!|msn\b|hotmail"
)

_CLOSING = re.compile(
    r"\n[ \t]*+(?:(?:best|kind|kindest|warm|warmest|with best|with kind|thanks and|many) )?"
    r"(?:regards|wishes|thanks|thank you|cheers|best|all the best|sincerely|yours(?: \w+)?"
    r"|(?:mit freundlichen|viele|beste|liebe) grü(?:ß|ss)en?|(?:bien )?cordialement|saludos"
    r"|cordiali saluti|met vriendelijke groet(?:en)?)[,.!]?[ \t]*+(?=\n)",
    re.I,
)
_LINES_AFTER_CLOSING = 10
_CHARACTERS_AFTER_CLOSING = 600
_SENTENCE = re.compile(r"^\W*(?i:p\.? ?s)\b|(?:\b[a-z']+,? ){4}|\b[a-z]+ [a-z]+[.?!:]$|\?$", re.M)


def signature_start(text: str, sender: str) -> int:
    """Where the signature and the footers start in `text`, or its length if it has none.

    `sender` is written `Name <address>`. A signature may start with that name.
    """
    if not text:
        return 0
    earliest = max(0, len(text) - _TAIL_CHARACTERS)
    end = _footers_start(text, earliest)
    for delimiter in _DELIMITER.finditer(text, earliest, end):
        if _count_lines(text[delimiter.end() : end]) <= _LINES_AFTER_DELIMITER:
            end = delimiter.start()
            break
    return _closing_start(text[:end], sender.partition(" <")[0])


def _footers_start(text: str, earliest: int) -> int:
    start = end = len(text)
    for block_start in reversed([found.start() for found in _BLOCK_START.finditer(text, earliest)]):
        footer = text[block_start:start]
        if _count_lines(footer) > _FOOTER_LINES:
            break
        words = " ".join(footer.lower().split())
        # Without a rule above it, a footer is a single block.
        if _RULE.match(footer):
            is_footer = _FOOTER.search(words) or _FOOTER_AFTER_RULE.search(words)
        else:
            is_footer = None if _LETTER.search(text, end, start) else _FOOTER.search(words)
        if is_footer:
            start = block_start
        end = block_start
    return start


def _closing_start(text: str, name: str) -> int:
    """Where "Kind regards" or the sender's name begins some last lines that are no sentences."""
    earliest = max(0, len(text) - _CHARACTERS_AFTER_CLOSING)
    closings = [found.span() for found in _CLOSING.finditer(text, earliest)]
    if (names := _WORD.findall(name)) and "@" not in name and names[0] in text[earliest:]:
        for line in _LINE.finditer(text, earliest):
            words = _WORD.findall(line[0])
            if words[:1] == names[:1] and (len(words) == 1 or names[-1] in words[1:]):
                closings.append((line.start(), line.start()))
    for start, end in sorted(closings):
        below = text[end:]
        is_short = 0 < _count_lines(below) <= _LINES_AFTER_CLOSING
        if is_short and not _SENTENCE.search(below) and len(text[:start].split(None, 3)) > 3:
            return start
    return len(text)


def _count_lines(text: str) -> int:
    return len(_FILLED_LINE.findall(text))
