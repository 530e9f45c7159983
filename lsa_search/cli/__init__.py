"""The command line. Each command parses its arguments, calls the library and renders the answer."""

import gc
import io
import math
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from lsa_search import __version__
from lsa_search.arrays import compiling
from lsa_search.cli.messages import error_message
from lsa_search.cli.output import note
from lsa_search.errors import LsaSearchError, OptionError

# Each command: the module of `cli` that has its function, and its heading in --help.
COMMANDS = {
    "demo": ("demo", "Search"),
    "build": ("indexing", "Search"),
    "search": ("searching", "Search"),
    "terms": ("terms", "Search"),
    "compare": ("searching", "Search"),
    "serve": ("serving", "Search"),
    "update": ("indexing", "Keep an index"),
    "info": ("indexing", "Keep an index"),
    "verify": ("indexing", "Keep an index"),
    "export": ("exporting", "Keep an index"),
    "tag": ("tagging", "Study"),
    "senses": ("words", "Study"),
    "similarity": ("terms", "Study"),
    "concordance": ("words", "Study"),
    "collocations": ("words", "Study"),
    "topics": ("analysing", "Study"),
    "importance": ("analysing", "Study"),
    "classify": ("analysing", "Study"),
    "benchmark": ("benchmarking", "Study"),
}
_QUERY_COMMANDS = {
    "search",
    "compare",
    "terms",
    "senses",
    "similarity",
    "concordance",
    "collocations",
}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"lsa-search {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Latent semantic search over your own documents, with part-of-speech tags.

    Example: lsa-search build ~/Documents && lsa-search search china_nnp
    """


def make_app(only: str | None = None) -> typer.Typer:
    """The application. Loading `only` the command that was asked for makes it start sooner."""
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=only is None,
        pretty_exceptions_enable=False,
    )
    for name, (module, title) in COMMANDS.items():
        if only in (None, name):
            command = getattr(import_module(f"{__name__}.{module}"), name)
            # In a query, -word is an exclusion and not an option.
            settings = {"ignore_unknown_options": name in _QUERY_COMMANDS}
            app.command(rich_help_panel=title, context_settings=settings)(command)
    return app


def _set_up_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows, redirected output would get the locale's code page.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _tune_for(command: str | None, arguments: list[str]) -> None:
    """One query is answered sooner than BLAS threads start, or than its kernels compile."""
    many_queries = command in ("serve", "benchmark") or any(
        argument.partition("=")[0] == "--queries" for argument in arguments
    )
    if not many_queries:
        compiling.PATIENCE = math.inf
        if command in _QUERY_COMMANDS:
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # The work makes many objects, and hardly any cycles.


def main() -> None:
    command = sys.argv[1] if sys.argv[1:] and sys.argv[1] in COMMANDS else None
    _set_up_streams()
    _tune_for(command, sys.argv[2:])
    try:
        try:
            make_app(command)(prog_name="lsa-search", windows_expand_args=False)
        finally:
            gc.freeze()  # Skips the garbage collection that Python runs as it exits.
            sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
    except (LsaSearchError, OSError, MemoryError) as error:
        note(f"Error: {error_message(error)}")
        sys.exit(2 if isinstance(error, OptionError) else 1)
