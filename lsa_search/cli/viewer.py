"""Leads from a hit to its file: the address, and the system's viewer."""

import os
import sys
from pathlib import Path
from urllib.parse import quote

import typer

from lsa_search.errors import LsaSearchError
from lsa_search.results import Hit
from lsa_search.search.display.page import Passage
from lsa_search.sources.formats import FORMATS, split_extensions


def address_of(hit: Hit, passage: Passage) -> str:
    """A file: address, with the page of a PDF or the anchor of a web page."""
    path = Path(hit.path or "")
    kind = FORMATS.get(path.suffix.lower())
    if kind and kind.name == "pdf" and passage.page:
        return f"{path.as_uri()}#page={passage.page}"
    if kind and kind.name == "html" and passage.anchor:
        return f"{path.as_uri()}#{quote(passage.anchor)}"
    return path.as_uri()


def open_in_viewer(hit: Hit) -> None:
    """Only a browser takes a page or an anchor on every system, so such a hit goes to one."""
    import webbrowser

    if hit.path is None:
        raise LsaSearchError(f'"{hit.id}" came from no file, so it cannot be opened.')
    if hit.file_state == "gone":
        raise LsaSearchError(f"{hit.path} is gone. To drop it from the index: lsa-search update")
    if "#" in (address := address_of(hit, hit.passages[0])) and webbrowser.open(address):
        return
    # To open a script or a launcher is to run it, so an unknown type is shown in its folder.
    extension, _ = split_extensions(Path(hit.path).name)
    is_document = extension in FORMATS and bool(extension or not os.access(hit.path, os.X_OK))
    target = hit.path if is_document else str(Path(hit.path).parent)
    if sys.platform == "win32":
        os.startfile(target)
    elif typer.launch(target):
        raise LsaSearchError(f"There is no program here that opens {target}.")
