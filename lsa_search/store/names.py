"""Which folder an index's name stands for."""

import os
from contextlib import suppress
from pathlib import Path

from lsa_search.errors import MissingIndexError, StoreError
from lsa_search.store.reading import MANIFEST, read_manifest

HOME = Path("indexes")
DEMO = "demo"


def folder_of(name: str) -> Path:
    """A bare name lies in ./indexes; anything with a slash is a path."""
    is_path = "/" in name or os.sep in name or name in (".", "..")
    return Path(name).expanduser() if is_path else HOME / name


def name_after(source: str) -> str:
    """`papers/` and `papers.jsonl.gz` give "papers"; a `corpus.jsonl` takes its folder's name."""
    path = Path(os.path.abspath(source))  # noqa: PTH100 (resolves "..", but no links)
    if path.is_dir():
        return path.name or "root"
    stem = Path(path.name.removesuffix(".gz")).stem
    return path.parent.name or stem if stem == "corpus" else stem


def find_index(name: str | None) -> Path:
    """The named index, or else the most recently built one, and the demo only as a last resort."""
    if name and (folder_of(name).parent != HOME or folder_of(name).exists()):
        return folder_of(name)
    folders = sorted(manifest.parent for manifest in HOME.glob(f"*/{MANIFEST}"))
    if name or not folders:
        others = f" There are: {', '.join(folder.name for folder in folders)}." if folders else ""
        named = f' named "{name}"' if name else ""
        raise MissingIndexError(f"No index{named} in ./{HOME}.{others} Build one.")
    return max(folders, key=lambda folder: (folder.name != DEMO, _built(folder)))


def _built(folder: Path) -> float:
    with suppress(StoreError):
        return read_manifest(folder)["about"]["built"]
    return (folder / MANIFEST).stat().st_mtime  # Opening it will say what is wrong.


def is_of(folder: Path, ending: tuple[str, ...]) -> bool:
    """Whether `folder` is an index of one source, whose path ends in these parts."""
    with suppress(StoreError):
        sources = read_manifest(folder)["about"]["sources"]
        return [Path(source).parts[-len(ending) :] for source in sources] == [ending]
    return False
