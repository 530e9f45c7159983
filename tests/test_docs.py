"""Runs the `sh` and `python` examples of the README and the docs, and follows their links."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lsa_search.demo import LIBRARY

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("page", "language"),
    [
        (page, language)
        for page in PAGES
        for language in ("sh", "python")
        if examples(page, language)
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_examples_run(page, language, demo, cli):
    shutil.copytree(demo.folder, cli.folder / "indexes" / "demo")
    shutil.copytree(LIBRARY, cli.folder / "papers")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    program = ["bash", "-euo", "pipefail"] if language == "sh" else [sys.executable]
    done = subprocess.run(
        [*program, "-c", "\n".join(examples(page, language))],
        cwd=cli.folder,
        env=cli.environment | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
