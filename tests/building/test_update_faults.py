"""An update loses no document to a cause that may pass, and does no OCR twice."""

import errno
import os
import shutil

import pytest

from lsa_search import Index
from lsa_search.building import inventory
from lsa_search.reader.files import KEPT

FILES = {"a.txt": "grey heron", "drive/b.txt": "sleek otter", "drive/deep/c.txt": "water vole"}


@pytest.fixture
def folder(write_files):
    return write_files(FILES)


@pytest.fixture
def index(folder, tmp_path):
    return Index.build(folder, tmp_path / "index")


@pytest.fixture
def forbidden(monkeypatch):
    """A set of paths that cannot be opened or listed. Real permissions would not stop root."""
    paths = set()
    for name in ("open", "scandir"):

        def refusing(path, *rest, real=getattr(os, name), **keywords):  # noqa: B008
            if str(path) in map(str, paths):
                raise PermissionError(errno.EACCES, "Permission denied", path)
            return real(path, *rest, **keywords)

        monkeypatch.setattr(os, name, refusing)
    return paths


def kept_paths(index):
    return [fault["path"] for fault in index.info().skipped if fault["reason"].endswith(KEPT)]


def assert_kept_until_back(index, path, bring_back):
    (path.parent / "new.txt").write_text("curlew")
    for added in (1, 0, 0):
        assert index.update()[:3] == (added, 0, 0)
        assert len(index) == 4 and index.search("otter") and index.search("vole")
        assert kept_paths(index) == [str(path)] and len(index.info().skipped) == 1
    bring_back()
    assert not any(index.update())
    assert not Index.open(index.folder).info().skipped


def test_an_unreadable_subfolder_keeps_its_documents(folder, index, forbidden):
    forbidden.add(folder / "drive")
    assert_kept_until_back(index, folder / "drive", forbidden.clear)


def test_an_empty_mount_point_keeps_its_documents(folder, index, tmp_path):
    away = (folder / "drive").rename(tmp_path / "away")
    (folder / "drive").mkdir()
    assert_kept_until_back(index, folder / "drive", lambda: away.replace(folder / "drive"))


def test_a_mount_point_that_is_gone_keeps_its_documents(folder, tmp_path, monkeypatch):
    look, drive = inventory.look_at_folder, folder / "drive"
    monkeypatch.setattr(
        inventory, "look_at_folder", lambda p: look(p) and look(p)._replace(mounted=p == str(drive))
    )
    index = Index.build(folder, tmp_path / "index")
    away = drive.rename(tmp_path / "away")
    assert_kept_until_back(index, drive, lambda: away.rename(drive))


def test_a_link_to_a_drive_that_is_gone_keeps_its_documents(folder, tmp_path):
    drive = (folder / "drive").rename(tmp_path / "drive")
    (folder / "link").symlink_to(drive)
    index = Index.build(folder, tmp_path / "index")
    away = drive.rename(tmp_path / "away")
    assert_kept_until_back(index, folder / "link", lambda: away.rename(drive))


def test_one_missing_source_among_several_keeps_its_documents(folder, tmp_path):
    drive = (folder / "drive").rename(tmp_path / "drive")
    index = Index.build([folder, drive], tmp_path / "index")
    shutil.rmtree(drive)
    (folder / "new.txt").write_text("curlew")
    assert index.update()[:3] == (1, 0, 0)
    assert (len(index), kept_paths(index)) == (4, [str(drive)])


def test_a_subfolder_that_is_emptied_or_deleted_loses_its_documents(folder, index):
    (folder / "drive/deep/c.txt").unlink()
    assert index.update().removed == 1
    shutil.rmtree(folder / "drive")
    assert index.update().removed == 1
    assert (len(index), index.info().skipped) == (1, [])


def test_a_passing_fault_is_tried_again_and_a_lasting_one_is_not(
    folder, write_files, tmp_path, forbidden, files_read
):
    write_files({"empty.txt": ""})
    forbidden.add(folder / "a.txt")
    index = Index.build(folder, tmp_path / "index")
    files_read.clear()
    stored = set(index.folder.iterdir())
    assert not any(index.update())
    assert files_read == ["a.txt"] and set(index.folder.iterdir()) == stored
    forbidden.clear()
    assert index.update()[:3] == (1, 0, 0)
    assert index.search("heron") and len(index.info().skipped) == 1


def test_a_changed_file_that_cannot_be_read_keeps_its_documents(folder, index, forbidden):
    (folder / "a.txt").write_text("little egret")
    (folder / "new.txt").write_text("curlew")
    forbidden.add(folder / "a.txt")
    for added in (1, 0):
        assert index.update()[:3] == (added, 0, 0)
        assert index.search("heron")[0].file_state == "changed"
        assert index.search("curlew")[0].path == str(folder / "new.txt")
        assert kept_paths(index) == [str(folder / "a.txt")]
    forbidden.clear()
    assert index.update()[:3] == (0, 1, 0)
    assert index.search("egret") and not index.info().skipped


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_scan_that_is_touched_or_renamed_is_not_recognised_again(folder, tmp_path, files_read):
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("L", (700, 200), "white")
    ImageDraw.Draw(image).text((40, 60), "Gulls follow the boat.", font=ImageFont.load_default(36))
    image.save(folder / "scan.png")
    index = Index.build(folder, tmp_path / "index", ocr=True, workers=1)
    document = index.document("scan.png")
    files_read.clear()
    os.utime(folder / "scan.png", (1e9, 1e9))
    assert not any(index.update())
    (folder / "scan.png").rename(folder / "drive/harbour.png")
    assert index.update()[:3] == (1, 0, 1)
    assert not files_read
    assert index.document("drive/harbour.png").text == document.text
    assert [index.search(word)[0].id for word in ("gulls", "harbour")] == ["drive/harbour.png"] * 2
