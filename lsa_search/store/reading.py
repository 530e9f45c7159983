"""Opens a stored index by mapping its files, which reads a large one only where it is used."""

import json
import mmap
import os
import sys
from itertools import accumulate
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64, xxh3_64_hexdigest

from lsa_search.errors import DamagedIndexError, MissingIndexError, StoreError
from lsa_search.store.tables import Arrays

FORMAT = 2
MANIFEST = "lsa-index.json"
LOCK = "lsa-index.lock"
# Opening compares the smallest tables with their checksums, up to this many bytes in all.
CHECKED_ON_OPENING = 16 << 20


class Stored(NamedTuple):
    about: dict[str, Any]  # settings, sources and other facts that fit in JSON
    tables: dict[str, Arrays]
    files: dict[str, Any]  # for each table, its entry in the manifest; empty if in memory
    format: int = FORMAT
    folder: Path | None = None  # absolute; None if the index was built in memory
    migrated: bool = False  # It had an earlier format until it was opened just now.


def damaged(folder: Path, fault: str) -> DamagedIndexError:
    return DamagedIndexError(f"The index {folder} is damaged: {fault}. Build it again.")


def seal(manifest: dict[str, Any]) -> str:
    """The checksum of a manifest's other keys."""
    body = {key: value for key, value in manifest.items() if key != "checksum"}
    return xxh3_64_hexdigest(json.dumps(body, sort_keys=True).encode())


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = int(manifest["format"])
    except (FileNotFoundError, NotADirectoryError):
        raise MissingIndexError(
            f"There is no index at {folder} ({MANIFEST} is missing). Build one."
        ) from None
    except OSError as error:
        raise StoreError(f"The index {folder} cannot be read: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError):
        raise damaged(folder, f"{MANIFEST} is not a manifest") from None
    if version > FORMAT:
        raise StoreError(
            f"The index {folder} has format {version}, which is newer than this release's "
            f"({FORMAT}). Upgrade, or build the index again with the option replace."
        )
    if manifest.get("checksum") != seal(manifest):
        raise damaged(folder, f"{MANIFEST} does not match its checksum")
    return manifest


def open_stored(folder: Path) -> Stored:
    """Map an index. The shapes of its arrays are in the manifest, which has its own checksum."""
    manifest, absolute = read_manifest(folder), Path(os.path.abspath(folder))  # noqa: PTH100
    while True:
        files = manifest["files"]
        names = sorted(files, key=lambda name: files[name]["size"])
        totals = accumulate(files[name]["size"] for name in names)
        try:
            tables = {
                name: map_table(folder, files[name], check=total <= CHECKED_ON_OPENING)
                for name, total in zip(names, totals, strict=True)
            }
            return Stored(manifest["about"], tables, files, manifest["format"], absolute)
        except FileNotFoundError as error:
            earlier, manifest = manifest, read_manifest(folder)
            if manifest == earlier:  # Otherwise a writer has just replaced the index.
                raise damaged(folder, f"{Path(error.filename).name} is missing") from None
        except OSError as error:
            raise StoreError(f"The index {folder} cannot be read: {error.strerror}.") from None


def map_table(folder: Path, entry: dict[str, Any], *, check: bool = False) -> Arrays:
    path = folder / Path(entry["name"]).name
    with path.open("rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        if entry.get("stream"):  # A writer may be adding to its end.
            size = min(size, entry["size"])
        if size != entry["size"]:
            raise damaged(folder, f"{path.name} has {size:,} bytes instead of {entry['size']:,}")
        data = mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ) if size else b""
    if check and xxh3_64_hexdigest(data) != entry["checksum"]:
        raise damaged(folder, f"{path.name} does not match its checksum")
    return {
        name: np.frombuffer(data, kind, prod(shape), offset).reshape(shape)
        for name, (kind, shape, offset) in entry["arrays"].items()
    }


def verify(folder: Path) -> None:
    """Read every file of the index in `folder`, and compare it with its checksum."""
    files, buffer = read_manifest(folder)["files"], memoryview(bytearray(1 << 18))
    for entry in files.values():
        path, checksum = folder / Path(entry["name"]).name, xxh3_64()
        try:
            with path.open("rb", buffering=0) as file:
                left = entry["size"] if entry.get("stream") else sys.maxsize
                while size := file.readinto(buffer[:left]):
                    checksum.update(buffer[:size])
                    left -= size
        except OSError as error:
            if read_manifest(folder)["files"] != files:  # A writer has just replaced them.
                return verify(folder)
            raise damaged(folder, f"{path.name} cannot be read ({error.strerror})") from None
        if checksum.hexdigest() != entry["checksum"]:
            raise damaged(folder, f"{path.name} does not match its checksum")
    return None
