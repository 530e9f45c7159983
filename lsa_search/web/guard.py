"""Keeps other web sites away from the index, and the page away from other web sites."""

import re
import socket
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lsa_search.web.responses import refusal

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}
_HOST = re.compile(r"(?:\[(?P<address>[^\]]+)\]|(?P<name>[^:]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_own_host(header: str, listening: str) -> bool:
    """Whether a Host header names this server.

    Any web site can point a name of its own at this machine, and then read what it answers.
    """
    if not (match := _HOST.fullmatch(header.lower())):
        return False
    host = match["address"] or match["name"]
    if is_loopback(host) or host == listening.lower():
        return True
    if is_loopback(listening):
        return False
    try:
        ip_address(host)  # Unlike a name, an address cannot be pointed elsewhere.
    except ValueError:
        return host.removesuffix(".local") == socket.gethostname().lower().removesuffix(".local")
    return True


class Guard:
    """Refuses a foreign Host, and puts the security headers on every response."""

    def __init__(self, app: ASGIApp, listening: str) -> None:
        self._app, self._listening = app, listening

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)  # An original file has a policy of its own.
            await send(message)

        app, host = self._app, Headers(scope=scope).get("host", "")
        if not is_own_host(host, self._listening):
            cause = f'The Host "{host}" is not this server. Use the address that it printed.'
            app = refusal(Request(scope), cause, 403)
        await app(scope, receive, send_with_headers)
