"""Whatever befalls a writer, the old index or the new one opens whole."""

import errno
import itertools
import json
import os
import shutil
import signal
import stat
import subprocess
import threading
import time
from pathlib import Path

import pytest
from oracle import random_texts

from lsa_search import Index, StoreError
from lsa_search.store import writing
from lsa_search.store.reading import LOCK, MANIFEST

OLD = {f"{n}.txt": text for n, text in enumerate(random_texts(0, 15))}


@pytest.fixture
def stale(tmp_path, write_files):
    """An index of 15 files, in a folder that now has 16."""
    index = Index.build(write_files(OLD), tmp_path / "index")
    write_files({"new.txt": "quince"})
    return index


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def rebuild(index):
    Index.build(index.info().sources, index.folder)


def assert_whole(folder):
    index = Index.open(folder)
    index.verify()
    assert bool(index.search("quince")) == (len(index) == 16)
    assert index.search("w1 w2 w3")[0].snippet
    return len(index)


def assert_no_debris(folder):
    named = {
        entry["name"] for entry in json.loads((folder / MANIFEST).read_text())["files"].values()
    }
    assert names_in(folder) == named | {MANIFEST, LOCK}


def strike_at(step, patch, strike):
    """Make the write step with this number call `strike` first."""
    steps = itertools.count()
    for owner, name in [
        (writing._NewFile, "__init__"),
        (os, "fsync"),
        (Path, "replace"),
        (Path, "unlink"),
    ]:

        def struck(*args, real=getattr(owner, name), **keywords):  # noqa: B008
            if next(steps) == step:
                strike()
            return real(*args, **keywords)

        patch.setattr(owner, name, struck)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("write", [rebuild, Index.update])
def test_a_writer_killed_at_every_step(stale, tmp_path, monkeypatch, write):
    shutil.copytree(stale.folder, tmp_path / "saved")
    outcomes = []
    for step in itertools.count():
        shutil.rmtree(stale.folder)
        shutil.copytree(tmp_path / "saved", stale.folder)
        if not (pid := os.fork()):
            try:
                strike_at(step, monkeypatch, lambda: os.kill(os.getpid(), signal.SIGKILL))
                write(stale)
            finally:
                os._exit(0)
        killed = os.waitpid(pid, 0)[1]
        outcomes.append(assert_whole(stale.folder))
        Index.open(stale.folder).update()
        assert_no_debris(stale.folder)
        if not killed:
            break
    assert len(outcomes) > 30
    assert outcomes == sorted(outcomes) and set(outcomes) == {15, 16}


@pytest.mark.parametrize(
    ("fault", "reported"),
    [
        (OSError(errno.ENOSPC, "No space left"), StoreError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_full_disk_or_ctrl_c_at_every_step(stale, monkeypatch, fault, reported):
    def strike():
        raise fault

    for step in itertools.count():
        with monkeypatch.context() as patch, pytest.raises(reported):
            strike_at(step, patch, strike)
            rebuild(stale)
        assert_no_debris(stale.folder)
        if assert_whole(stale.folder) == 16:
            break
    assert step > 20


def test_a_real_limit_on_file_size(stale, cli):
    cli.command = ("bash", "-c", 'ulimit -f 2; exec "$@"', "-", *cli.command)
    cli.environment["PYTHONDONTWRITEBYTECODE"] = "1"  # The limit would cut its cache short.
    assert "cannot be written" in cli("update", "--index", stale.folder, code=1).stderr
    assert assert_whole(stale.folder) == 15
    assert_no_debris(stale.folder)


def test_a_real_ctrl_c(stale, cli, write_files):
    write_files({f"big{n}.txt": "Otters swim far. " * 200_000 for n in range(8)})
    command = [
        *cli.command,
        "build",
        *stale.info().sources,
        "--index",
        stale.folder,
        "--workers",
        "2",
    ]
    files = len(names_in(stale.folder))
    with subprocess.Popen(command, stderr=subprocess.PIPE) as writer:
        while len(names_in(stale.folder)) == files:
            time.sleep(0.005)
        writer.send_signal(signal.SIGINT)
        assert b"Traceback" not in writer.communicate(timeout=60)[1]
    assert writer.returncode == 130
    assert assert_whole(stale.folder) == 15
    assert_no_debris(stale.folder)


def test_a_second_writer_is_turned_away(stale, cli):
    with writing.writing(stale.folder):
        with pytest.raises(StoreError, match="locked"):
            stale.update()
        assert "locked" in cli("update", "--index", stale.folder, code=1).stderr
        assert assert_whole(stale.folder) == 15
    assert stale.update().added == 1


def test_readers_keep_working_during_and_after_rebuilds(stale):
    before = stale.search("w1 w2").to_dict()
    writer = threading.Thread(target=lambda: [rebuild(stale) for _ in range(15)])
    writer.start()
    while writer.is_alive():
        assert_whole(stale.folder)
    assert stale.search("w1 w2").to_dict() == before


def test_an_index_is_private(stale):
    modes = {stat.S_IMODE(path.stat().st_mode) for path in [stale.folder, *stale.folder.iterdir()]}
    assert modes == {0o700, 0o600}


def test_a_moved_read_only_index_without_its_source(stale, tmp_path):
    before = list(map(dict, stale.search("w1 w2")))
    moved = stale.folder.rename(tmp_path / "moved")
    shutil.rmtree(tmp_path / "docs")
    for path in [*moved.iterdir(), moved]:
        path.chmod(0o500)
    assert list(map(dict, Index.open(moved).search("w1 w2"))) == before
    moved.chmod(0o700)


def test_each_damaged_file_is_named(stale):
    for path in stale.folder.glob("*.lsa"):
        if not (content := path.read_bytes()):
            continue
        path.unlink()
        for damaged in (None, content[:-1], content[:-1] + bytes([content[-1] ^ 1])):
            if damaged is not None:
                path.write_bytes(damaged)
            with pytest.raises(StoreError, match=rf"{path.name}.*Build it again"):
                Index.open(stale.folder).verify()
        path.write_bytes(content)


def test_garbage_in_a_file_gives_no_traceback(stale, cli):
    (path,) = stale.folder.glob("*.text.lsa")
    path.write_bytes(b"\xff" * path.stat().st_size)
    assert path.name in cli("search", "w1", "w2", "--index", stale.folder, code=1).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('"format": 2', '"format": 3'), "Upgrade"),
        (lambda text: text.replace('"stem": true', '"stem": false'), "checksum"),
        (lambda text: text[:100], "not a manifest"),
    ],
)
def test_a_manifest_that_cannot_be_used(stale, change, message):
    manifest, sources = stale.folder / MANIFEST, stale.info().sources
    manifest.write_text(change(manifest.read_text()))
    files = names_in(stale.folder)
    for use in (lambda: Index.open(stale.folder), lambda: Index.build(sources, stale.folder)):
        with pytest.raises(StoreError, match=message):
            use()
    assert names_in(stale.folder) == files
    Index.build(sources, stale.folder, replace=True)
    assert_no_debris(stale.folder)


def stream_of(index):
    (path,) = index.folder.glob("*.text.lsa")
    return path


def test_an_update_that_only_adds_lengthens_the_text_and_disturbs_no_reader(stale):
    reader, path = Index.open(stale.folder), stream_of(stale)
    before, content = reader.search("w1 w2").to_dict(), path.read_bytes()
    stale.update()
    assert path.read_bytes().startswith(content) and path.read_bytes() != content
    assert reader.search("w1 w2").to_dict() == before
    assert assert_whole(stale.folder) == 16


def test_a_failed_update_leaves_none_of_its_text(stale, monkeypatch):
    content = stream_of(stale).read_bytes()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(os, "fsync", lambda descriptor: 1 / 0)
        stale.update()
    assert stream_of(stale).read_bytes() == content


def test_a_backup_of_hard_links_stays_as_it_was(stale, tmp_path):
    backup = shutil.copytree(stale.folder, tmp_path / "backup", copy_function=os.link)
    content = {path: path.read_bytes() for path in backup.iterdir()}
    stale.update()
    assert {path: path.read_bytes() for path in backup.iterdir()} == content
    assert (assert_whole(backup), assert_whole(stale.folder)) == (15, 16)
