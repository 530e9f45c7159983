"""From bytes to text."""

import codecs
import os
import re

from lsa_search.errors import SourceError
from lsa_search.sources.cleaning import with_line_feeds
from lsa_search.sources.opening import open_content
from lsa_search.sources.reasons import Unreadable, describe

_READ_AS = {
    "windows-1252": "utf-8",  # "us-ascii" and "iso-8859-1" name it too, and often label UTF-8.
    "gbk": "gb18030",  # The standard gives the two one decoder.
    "replacement": "utf-8",  # These two would give no text at all.
    "x-user-defined": "utf-8",
}
_UTF_16_LABELS = ("utf-16", "unicode", "ucs-2")
_INVALID_BYTES = "lsa_search.invalid_bytes"  # the name of an error handler
_LINE_END = re.compile(rb"[\r\n]")

# A file is binary if its start has a NUL or invalid bytes, and more control characters than one
# in so many.
_SAMPLE_BYTES = 1 << 16
_CHARACTERS_PER_CONTROL = 50
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


def read_text(path: str | os.PathLike[str]) -> str:
    """A text file in any usual encoding, with \\n for every line end."""
    try:
        with open_content(path) as content:
            return decode(content.read_all())
    except Exception as error:  # Each decompressor has its own classes.
        raise SourceError(f'"{path}" {describe(error)}.') from None


def decode(data: bytes, *, declared: str | None = None) -> str:
    """The text in `data`, with \\n for every line end. Raises Unreadable if it is binary.

    As in the WHATWG Encoding Standard, a byte order mark decides, and next the `declared` label.
    Any other text is UTF-8, and Windows-1252 where it is not valid as that.
    """
    import webencodings

    encoding = webencodings.lookup(declared) if declared else None
    name = _READ_AS.get(encoding.name, encoding.name) if encoding else "utf-8"
    sample, _ = webencodings.decode(data.rstrip(b"\0")[:_SAMPLE_BYTES], name)
    has_invalid_bytes = "\N{REPLACEMENT CHARACTER}" in sample[:-1]  # The last may be cut in two.
    if has_invalid_bytes or data.find(b"\0", 0, _SAMPLE_BYTES) >= 0:
        _refuse_binary(sample)
    text, _ = webencodings.decode(data, name, errors=_INVALID_BYTES)
    return with_line_feeds(text.replace("\0", " "))


def decode_html(data: bytes) -> str:
    """As `decode`, with the label that the page declares itself."""
    from bs4.dammit import EncodingDetector

    label = EncodingDetector.find_declared_encoding(data, is_html=True) or ""
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return decode(data, declared="utf-8" if label.startswith(_UTF_16_LABELS) else label)


def _decode_invalid_bytes(error: UnicodeError) -> tuple[str, int]:
    """A codec error handler: bytes that are not UTF-8 are Windows-1252.

    ftfy judges the rest of their line, because Windows-1252 can be valid UTF-8 by chance, as ß“ is
    in „groß“.
    """
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding != "utf-8":
        return "\N{REPLACEMENT CHARACTER}", error.end
    import ftfy

    line_end = _LINE_END.search(error.object, error.start)
    stop = line_end.start() if line_end else len(error.object)
    text = error.object[error.start : stop].decode("sloppy-windows-1252")
    invalid = error.end - error.start
    return text[:invalid] + ftfy.fix_encoding(text[invalid:]), stop


codecs.register_error(_INVALID_BYTES, _decode_invalid_bytes)


def _refuse_binary(sample: str) -> None:
    if len(_CONTROL.findall(sample)) > 1 + len(sample) // _CHARACTERS_PER_CONTROL:
        raise Unreadable("is binary, or UTF-16 without a byte order mark")
