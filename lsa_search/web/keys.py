"""Keeps the other users of this machine out: every request must bring the server's key."""

import re
import secrets
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from lsa_search.errors import OptionError
from lsa_search.web.responses import refusal

_RANDOM_BYTES = 24
_NO_KEY = (
    "This needs the server's key. Open the whole address that the server printed when it last "
    "started, with the part from ?key= on."
)


class Keys:
    """The server's `key`, which is random unless one is given, and keys that work only once."""

    def __init__(self, key: str | None = None) -> None:
        if key and not re.fullmatch(r"[\w-]{16,}", key, re.ASCII):
            raise OptionError("A key has 16 or more letters, digits, hyphens and underscores.")
        self.key = key or secrets.token_urlsafe(_RANDOM_BYTES)
        self._single_use: list[str] = []

    def single_use(self) -> str:
        """A key for an address that others may see, as they do a browser's command line."""
        self._single_use.append(secrets.token_urlsafe(_RANDOM_BYTES))
        return self._single_use[-1]

    def accepts(self, given: str) -> bool:
        return _equal(given, self.key)

    def redeem(self, given: str) -> bool:
        """Whether this is the key, or one for a single use, which is then spent."""
        unspent = [key for key in self._single_use if not _equal(given, key)]
        spent, self._single_use = len(unspent) < len(self._single_use), unspent
        return spent or self.accepts(given)


def _equal(given: str, key: str) -> bool:
    """Compares in constant time."""
    return secrets.compare_digest(given.encode(errors="replace"), key.encode())


class KeyCheck:
    """Takes the key as a bearer token, as a cookie, or as `?key=`.

    At the page's own address, `?key=` is traded for the cookie and leaves the address bar.
    """

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._choose(Request(scope))(scope, receive, send)

    def _choose(self, request: Request) -> ASGIApp:
        # A browser sends a host's cookies to all its ports, so each server needs its own name.
        cookie = f"lsa-search-{request.headers['host'].rpartition(':')[2].strip('[]')}"
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        in_address = request.query_params.get("key", "")
        bearer = token.strip() if scheme.lower() == "bearer" else ""
        admitted = any(
            map(self._keys.accepts, (bearer, request.cookies.get(cookie, ""), in_address))
        )
        opens_the_page = in_address and request.scope["path"] == "/"
        if opens_the_page and (self._keys.redeem(in_address) or admitted):
            return self._trade_for_cookie(request, cookie)
        if admitted:
            return self._app
        response = refusal(request, _NO_KEY, 401)
        response.headers["WWW-Authenticate"] = "Bearer"
        return response

    def _trade_for_cookie(self, request: Request, cookie: str) -> Response:
        others = [pair for pair in request.query_params.multi_items() if pair[0] != "key"]
        response = RedirectResponse(f"./?{urlencode(others)}" if others else "./", 303)
        response.set_cookie(cookie, self._keys.key, httponly=True, samesite="lax")
        return response
