"""The command that prints tagged text."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from lsa_search.cli.options import ModelOption
from lsa_search.cli.output import counted, note, on_terminal, safe
from lsa_search.errors import OptionError
from lsa_search.export.tagged_copy import readable_text, write_tagged_copy
from lsa_search.taggers import tagging


def tag(
    file: Annotated[
        Path | None, typer.Argument(help="A file or a folder.", show_default="standard input")
    ] = None,
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="Each line is a sentence, split at spaces.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write a tagged copy to this new folder.")
    ] = None,
    tagger: Annotated[
        Literal["builtin", "flair", "brill"], typer.Option(help="What tags the words.")
    ] = "builtin",
    model: ModelOption = None,
) -> None:
    """Print text with each word's part of speech, as word_TAG.

    Example: echo 'China exports fine china.' | lsa-search tag
    """

    def tagged(text: str) -> str:
        return tagging.tag(text, tagger=tagger, model=model, tokenized=tokenized)

    if output and file:
        written, skipped = write_tagged_copy(file, output, tagged)
        for fault in skipped:
            note(safe(f"Skipped {fault.path}: {fault.reason}"))
        return note(f"Wrote {counted(written, 'tagged file')} to {output}.")
    if output or (file and file.is_dir()):
        raise OptionError("To tag a folder, write: lsa-search tag FOLDER --output NEW_FOLDER")
    text = readable_text(None if file in (None, Path("-")) else file)
    result = tagged(text.removesuffix("\n")) + "\n" * bool(text)
    sys.stdout.write("\n".join(map(safe, result.split("\n"))) if on_terminal() else result)
    return None
