"""Ids and terms as single words, for formats in which white space separates columns."""

import re
from urllib.parse import quote, unquote

# A file name that is not UTF-8 holds surrogates. A "%" matters only where it looks like an escape.
_ESCAPED = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]|%(?=[0-9A-Fa-f]{2})")


def escape(name: str) -> str:
    """`a b` becomes `a%20b`, and `a%20b` becomes `a%2520b`, so no two names become one."""
    if name.isprintable() and " " not in name and "%" not in name:  # the usual case, quickly
        return name
    return _ESCAPED.sub(lambda found: quote(found[0], errors="surrogatepass"), name)


def unescape(name: str) -> str:
    """The reverse of `escape`. A name that it cannot have made stays as it is."""
    try:
        return unquote(name, errors="surrogatepass")
    except UnicodeDecodeError:
        return name
