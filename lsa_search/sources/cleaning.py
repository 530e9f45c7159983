"""Normalises line ends, white space and the characters that an index cannot store."""


def with_line_feeds(text: str) -> str:
    """`text` with \\n for every line end."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def storable(text: str) -> str:
    """`text` without the NULs and lone surrogates that escapes in a file can produce."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", " ")


def one_line(text: str) -> str:
    """`text`, storable and with a single space for each run of white space."""
    return " ".join(storable(text).split())
