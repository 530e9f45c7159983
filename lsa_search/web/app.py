"""The ASGI application: routes, and how errors become responses."""

import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from lsa_search.errors import LsaSearchError, StoreError
from lsa_search.search.words.completion import suffix_descriptions
from lsa_search.web.answers import ANSWERS, Answer
from lsa_search.web.guard import Guard
from lsa_search.web.keys import KeyCheck, Keys
from lsa_search.web.live import LiveIndex
from lsa_search.web.originals import original_file
from lsa_search.web.parameters import MAX_TOP, Parameters
from lsa_search.web.responses import json_response, refusal

STATIC = Path(__file__).with_name("static")


def make_app(live: LiveIndex, keys: Keys, host: str = "127.0.0.1") -> ASGIApp:
    """The page and its API, behind `keys`, for a server that listens on `host`."""
    # Windows may call scripts text/plain, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")

    def about(request: Request) -> Response:
        index = live.current()
        facts = {"index": live.folder.resolve().name, "documents": len(index), "fault": live.fault}
        tags = index.settings.tags
        return json_response(
            facts | {"tags": tags, "suffixes": suffix_descriptions(tags), "top": MAX_TOP}
        )

    def original(request: Request) -> Response:
        index = live.current()
        return original_file(index, Parameters(request.query_params).document("id", index))

    routes = [
        Route("/api/about", about),
        *(Route(f"/api/{name}", _endpoint(live, answer)) for name, answer in ANSWERS.items()),
        Route("/original", original),
        Mount("/", StaticFiles(directory=STATIC, html=True)),
    ]
    handlers: dict[Any, Any] = dict.fromkeys(
        (HTTPException, LsaSearchError, Exception), _error_response
    )
    return Guard(KeyCheck(Starlette(routes=routes, exception_handlers=handlers), keys), host)


def _endpoint(live: LiveIndex, answer: Answer) -> Callable[[Request], Response]:
    def respond(request: Request) -> Response:
        index = live.current()
        try:
            return json_response(answer(index, Parameters(request.query_params)))
        except (LsaSearchError, HTTPException):
            raise
        except Exception:
            index.verify()  # Damage is a likelier cause than a bug, and has a remedy.
            raise

    return respond


def _error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(request, error.detail, error.status_code)
    if isinstance(error, LsaSearchError):
        return refusal(request, str(error), 500 if isinstance(error, StoreError) else 400)
    return refusal(request, "The server failed. Its terminal shows why.", 500)
