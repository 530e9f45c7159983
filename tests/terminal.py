"""Runs a command on a pseudo-terminal."""

import os
import pty
import subprocess


def on_terminal(cli, *arguments, **environment):
    """What a terminal receives, from both streams."""
    reader, writer = pty.openpty()
    environment = (
        cli.environment | {"TERM": "xterm", "COLUMNS": "100", "NO_COLOR": ""} | environment
    )
    command = [*cli.command, *arguments]
    with subprocess.Popen(command, cwd=cli.folder, env=environment, stdout=writer, stderr=writer):
        os.close(writer)
        received = b""
        try:
            while data := os.read(reader, 65536):
                received += data
        except OSError:  # Linux's way of saying that the other end has closed
            pass
    os.close(reader)
    return received.decode()
