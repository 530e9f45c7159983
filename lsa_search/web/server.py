"""Listens on a port, and runs the application there."""

import errno
import os
import socket

import uvicorn
from starlette.types import ASGIApp
from threadpoolctl import threadpool_limits

from lsa_search.errors import LsaSearchError, OptionError


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (socket.gaierror, UnicodeError):
        raise OptionError(f'The host "{host}" is no address or known name.') from None
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise LsaSearchError(
                f"Port {port} is in use. Choose another, or the port 0 for any free one."
            ) from None
        cause = os.strerror(error.errno or 0)
        raise LsaSearchError(f"Cannot listen on {host}, port {port}: {cause}.") from None
    # asyncio sets this only on sockets that it made. Without it, a body waits for its header's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    """The page's address on this machine, without the key."""
    address, port = listener.getsockname()[:2]
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"


def make_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="off",
        log_level="error",
        access_log=False,  # It would hold the key and the queries.
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until interrupted."""
    with threadpool_limits(1):  # Requests already have a thread each.
        make_server(app).run([listener])
