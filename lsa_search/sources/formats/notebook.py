"""Jupyter notebooks: their Markdown, their code, and the start of what the code printed."""

import re
from collections.abc import Iterator
from typing import Any

from lsa_search.schema import Document, Section
from lsa_search.sources.cleaning import one_line, with_line_feeds
from lsa_search.sources.decoding import decode
from lsa_search.sources.formats.front_matter import as_line
from lsa_search.sources.formats.json_records import parse_json
from lsa_search.sources.formats.markdown import text_and_sections
from lsa_search.sources.parts import Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable

_OUTPUT_CHARACTERS = 2000  # of each cell: a training log must not outweigh the notebook
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_PLACEHOLDER = re.compile(r"\[?<[^\n]*>\]?")  # <Figure size 640x480 with 1 Axes>


def read(part: Part, options: ReadOptions) -> Findings:
    notebook = parse_json(decode(part.read_bytes()).encode())
    if not isinstance(notebook, dict) or not {"cells", "worksheets"} & notebook.keys():
        raise Unreadable("is not a Jupyter notebook: it has no cells")
    # Up to version 3 of the format, the cells lie in worksheets.
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    paragraphs: list[str] = []
    sections: list[Section] = []
    length = 0
    for cell in cells:
        text, headings = _cell(cell)
        if shown := text.strip():
            shift = length - (len(text) - len(text.lstrip()))
            # Jupyter's anchors keep the letter case and the punctuation.
            sections += (
                Section(start + shift, heading, heading.replace(" ", "-"))
                for start, heading, *_ in headings
            )
            paragraphs.append(shown)
            length += len(shown) + len("\n\n")
    metadata = notebook.get("metadata") or {}
    first_heading = sections[0].heading if sections else ""
    title = as_line(metadata.get("title")) or first_heading
    author = as_line(metadata.get("authors") or metadata.get("author"))
    if paragraphs:
        text = "\n\n".join(paragraphs)
        yield Document(part.name, text, title, author=author, sections=tuple(sections))


def _cell(cell: dict[str, Any]) -> tuple[str, list[Section]]:
    source, kind = _joined(cell.get("source", cell.get("input"))), cell.get("cell_type")
    if kind == "heading":
        return text_and_sections(f"# {one_line(source)}")
    if kind == "markdown":
        return text_and_sections(source)
    printed = "\n".join(filter(None, map(str.strip, _outputs(cell))))
    if len(printed) > _OUTPUT_CHARACTERS:
        printed = printed[:_OUTPUT_CHARACTERS].rsplit(maxsplit=1)[0]
    return f"{source.rstrip()}\n\n{printed}", []


def _outputs(cell: dict[str, Any]) -> Iterator[str]:
    for output in cell.get("outputs") or ():
        data = output.get("data") or {}
        if "ename" in output:
            text = _joined(f"{output['ename']}: {output.get('evalue', '')}")
        else:
            text = _joined(
                output.get("text") or data.get("text/markdown") or data.get("text/plain")
            )
        if not _PLACEHOLDER.fullmatch(text.strip()):
            yield _COLOUR.sub("", text)


def _joined(lines: object) -> str:
    """The format allows any text to be split into a list of lines."""
    text = "".join(map(str, lines)) if isinstance(lines, list) else str(lines or "")
    return with_line_feeds(text).replace("\0", " ")
