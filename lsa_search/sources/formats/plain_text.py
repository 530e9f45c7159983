"""Plain text, indexed as it is."""

from lsa_search.schema import Document
from lsa_search.sources.decoding import decode
from lsa_search.sources.parts import Findings, Part, ReadOptions


def read(part: Part, options: ReadOptions) -> Findings:
    text = decode(part.read_bytes())
    if text.strip():
        yield Document(part.name, text, line=1, layout="lines")
