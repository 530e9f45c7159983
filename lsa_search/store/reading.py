"""Opens a stored index by mapping its files, which reads nothing until it is used."""

import json
import mmap
import os
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64, xxh3_64_hexdigest

from lsa_search.errors import StoreError
from lsa_search.store.tables import Arrays

FORMAT = 2
MANIFEST = "lsa-index.json"
LOCK = "lsa-index.lock"


class Stored(NamedTuple):
    about: dict[str, Any]  # settings, sources and other facts that fit in JSON
    tables: dict[str, Arrays]
    files: dict[str, Any]  # for each table, its entry in the manifest; empty if in memory
    format: int = FORMAT


def damaged(folder: Path | None, fault: str) -> StoreError:
    return StoreError(
        f"The index {folder} is damaged: {fault}. "
        "Build it again with: lsa-search build SOURCE --replace"
    )


def seal(manifest: dict[str, Any]) -> str:
    """The checksum of a manifest's other keys."""
    body = {key: value for key, value in manifest.items() if key != "checksum"}
    return xxh3_64_hexdigest(json.dumps(body, sort_keys=True).encode())


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = int(manifest["format"])
    except (FileNotFoundError, NotADirectoryError):
        raise StoreError(
            f"There is no index at {folder} ({MANIFEST} is missing). "
            f"Build one with: lsa-search build FOLDER --index {folder}"
        ) from None
    except OSError as error:
        raise StoreError(f"The index {folder} cannot be read: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError):
        raise damaged(folder, f"{MANIFEST} is not a manifest") from None
    if version > FORMAT:
        raise StoreError(
            f"The index {folder} has format {version}, which is newer than this release's "
            f"({FORMAT}). Upgrade lsa-search, or build the index again with --replace."
        )
    if manifest.get("checksum") != seal(manifest):
        raise damaged(folder, f"{MANIFEST} does not match its checksum")
    return manifest


def open_stored(folder: Path) -> Stored:
    manifest = read_manifest(folder)
    while True:
        try:
            tables = {name: map_table(folder, entry) for name, entry in manifest["files"].items()}
            return Stored(manifest["about"], tables, manifest["files"], manifest["format"])
        except FileNotFoundError as error:
            earlier, manifest = manifest, read_manifest(folder)
            if manifest == earlier:  # Otherwise a writer has just replaced the index.
                raise damaged(folder, f"{Path(error.filename).name} is missing") from None
        except OSError as error:
            raise StoreError(f"The index {folder} cannot be read: {error.strerror}.") from None


def map_table(folder: Path, entry: dict[str, Any]) -> Arrays:
    path = folder / Path(entry["name"]).name
    with path.open("rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        if size != entry["size"]:
            raise damaged(folder, f"{path.name} has {size:,} bytes instead of {entry['size']:,}")
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if size else b""
    return {
        name: np.frombuffer(data, kind, prod(shape), offset).reshape(shape)
        for name, (kind, shape, offset) in entry["arrays"].items()
    }


def verify(folder: Path, files: dict[str, Any]) -> None:
    """Read every file, and compare it with its checksum."""
    buffer = memoryview(bytearray(1 << 18))
    for entry in files.values():
        path, checksum = folder / Path(entry["name"]).name, xxh3_64()
        try:
            with path.open("rb", buffering=0) as file:
                while size := file.readinto(buffer):
                    checksum.update(buffer[:size])
        except OSError as error:
            if read_manifest(folder)["files"] != files:
                return verify(folder, read_manifest(folder)["files"])
            raise damaged(folder, f"{path.name} cannot be read ({error.strerror})") from None
        if checksum.hexdigest() != entry["checksum"]:
            raise damaged(folder, f"{path.name} does not match its checksum")
    return None
