"""Serves a document's own file, if it is as it was indexed, and so that it can run no script."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from lsa_search.index import Index

_TEXT = "text/plain; charset=utf-8"
# What a browser may show. Any other file is a download.
_SHOWN = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "text/html"),
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".rst", ".tex", ".adoc", ".org"), _TEXT),
    **dict.fromkeys((".jpg", ".jpeg"), "image/jpeg"),
    ".png": "image/png",
    ".pdf": "application/pdf",
}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_REFUSALS = {
    None: (404, "This document came from no file."),
    "gone": (410, "The file has been moved or deleted since it was indexed."),
    "changed": (409, "The file has changed since it was indexed, so it is not shown from here."),
}


def original_file(index: Index, id: str) -> Response:
    """The file of the document with this `id`. For an attachment, that is its mail's."""
    reader = index.reader
    row = reader.row_of_id[id]
    if (state := reader.file_state(row)) != "unchanged":
        raise HTTPException(*_REFUSALS[state])
    path = Path(reader.path(row) or "")
    try:
        path.open("rb").close()
    except OSError as error:
        raise HTTPException(403, f"The file cannot be read: {error.strerror}.") from None
    shown = _SHOWN.get(path.suffix.lower())
    # A sandbox has an origin of its own, and no scripts, forms or redirections. A PDF viewer is
    # kept apart from the page anyway, and some browsers do not start theirs in a sandbox.
    policy = _POLICY if shown == "application/pdf" else f"sandbox; {_POLICY}"
    headers = {
        "Content-Type": shown or "application/octet-stream",
        "Content-Security-Policy": policy,
        "Cache-Control": "no-store",
    }
    return FileResponse(
        path,
        headers=headers,
        filename=path.name.encode(errors="replace").decode(),
        content_disposition_type="inline" if shown else "attachment",
    )
