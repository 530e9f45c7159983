"""The command that starts the search page."""

import os
from importlib.util import find_spec
from threading import Thread
from typing import Annotated

import typer

from lsa_search.cli.options import IndexOption
from lsa_search.cli.output import counted, note
from lsa_search.errors import LsaSearchError
from lsa_search.index import Index
from lsa_search.store.names import find_index


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in the browser.")] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Update the index whenever its files change.")
    ] = False,
    index_name: IndexOption = None,
) -> None:
    """Start a search page for the browser, and a JSON API.

    Its address holds a random key, or the one in LSA_SEARCH_KEY.

    Example: lsa-search serve --index papers --open --watch
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise LsaSearchError("serve needs the web extra: pip install 'lsa-search[web]'")
    import webbrowser

    from lsa_search.cli.indexing import keep_updated
    from lsa_search.web.app import make_app
    from lsa_search.web.guard import is_loopback
    from lsa_search.web.keys import Keys
    from lsa_search.web.live import LiveIndex
    from lsa_search.web.server import listen, run, url_of

    keys = Keys(os.environ.get("LSA_SEARCH_KEY"))
    live = LiveIndex(find_index(index_name), loaded=_warm_up)
    with listen(host, port) as listener:
        note(
            f"Serving {live.folder} ({counted(len(live.current()), 'document')}). Ctrl-C stops it."
        )
        if not is_loopback(listener.getsockname()[0]):
            note("Nothing is encrypted: whoever can watch the network can read the key.")
        print(f"{url_of(listener)}?key={keys.key}", flush=True)
        if watch:
            Thread(target=keep_updated, args=[Index.open(live.folder)], daemon=True).start()
        if open_browser:
            address = f"{url_of(listener)}?key={keys.single_use()}"
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        run(make_app(live, keys, host), listener)


def _warm_up(index: Index) -> None:
    """Until the compiler is done, requests are answered without it."""
    Thread(target=index.warm_up, daemon=True).start()
