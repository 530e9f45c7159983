"""The command that starts the search page."""

from importlib.util import find_spec
from typing import Annotated

import typer

from lsa_search.cli.options import IndexOption
from lsa_search.cli.output import counted, note
from lsa_search.errors import LsaSearchError
from lsa_search.store.names import find_index


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    index: IndexOption = None,
) -> None:
    """Start a search page for the browser, and a JSON API.

    Example: lsa-search serve --index papers --port 8080
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise LsaSearchError("serve needs the web extra: pip install 'lsa-search[web]'")
    from lsa_search.web.app import make_app
    from lsa_search.web.guard import is_loopback
    from lsa_search.web.live import LiveIndex
    from lsa_search.web.server import listen, run, url_of

    live = LiveIndex(find_index(index))
    with listen(host, port) as listener:
        note(
            f"Serving {live.folder} ({counted(len(live.current()), 'document')}). Ctrl-C stops it."
        )
        if not is_loopback(listener.getsockname()[0]):
            note("There is no password: whoever can reach this port can read every document.")
        print(url_of(listener), flush=True)
        run(make_app(live, host), listener)
