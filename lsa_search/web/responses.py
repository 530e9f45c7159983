"""Answers as JSON, and errors as JSON or plain text."""

import json
from typing import Any

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response


def json_response(body: dict[str, Any], status: int = 200) -> Response:
    # Escaped to ASCII, since the name of a file need not be valid Unicode.
    return Response(json.dumps(body, separators=(",", ":")), status, media_type="application/json")


def refusal(request: Request, cause: str, status: int) -> Response:
    """Plain text for a person who has opened the address in a browser, and otherwise JSON."""
    if "text/html" in request.headers.get("accept", ""):
        return PlainTextResponse(cause.encode(errors="replace"), status)
    return json_response({"error": cause}, status)
