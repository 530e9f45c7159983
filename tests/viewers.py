"""Stand-ins for the system's viewer and browser, which only write down what they were to open."""

import os
import sys

import pytest


def stand_in_viewers(cli):
    """Gives a function that lists each (program, argument) that `cli` has started so far."""
    if sys.platform == "win32":
        pytest.skip("The stand-ins are shell scripts.")
    folder = cli.folder / "viewers"
    folder.mkdir()
    log = folder / "log"
    log.touch()
    for name, program in (("xdg-open", "viewer"), ("open", "viewer"), ("browser", "browser")):
        (folder / name).write_text(f'#!/bin/sh\nprintf "{program}\\t%s\\n" "$1" >> "{log}"\n')
        (folder / name).chmod(0o755)
    cli.environment["PATH"] = f"{folder}{os.pathsep}{cli.environment['PATH']}"
    cli.environment["BROWSER"] = str(folder / "browser")
    return lambda: [tuple(line.split("\t")) for line in log.read_text().splitlines()]
