"""An index that is moved or copied with its sources follows them."""

import shutil

import pytest

from lsa_search import Index, StoreError


@pytest.fixture
def project(write_files, tmp_path):
    write_files({"a.txt": "grey heron", "sub/b.txt": "otter", "empty.txt": ""}, "project/docs")
    outside = write_files({"c.txt": "curlew"}, "outside")
    Index.build([tmp_path / "project/docs", outside], tmp_path / "project/indexes/docs")
    return tmp_path / "project"


@pytest.mark.parametrize("carry", [shutil.copytree, shutil.move])
def test_a_project_at_a_new_place(project, tmp_path, carry, files_read):
    new = tmp_path / "deeper/copy"
    new.parent.mkdir()
    carry(project, new)
    index = Index.open(new / "indexes/docs")
    hit = index.search(f"otter path:{new}/docs/sub")[0]
    assert (hit.path, hit.file_state) == (str(new / "docs/sub/b.txt"), "unchanged")
    assert index.search("curlew")[0].path == str(tmp_path / "outside/c.txt")
    assert index.info().skipped[0]["path"] == str(new / "docs/empty.txt")

    (new / "docs/sub/b.txt").unlink()
    (new / "docs/new.txt").write_text("water vole")
    assert index.update()[:3] == (1, 0, 1)
    assert files_read == ["new.txt"]
    assert not any(bytes(project) in path.read_bytes() for path in index.folder.iterdir())


def test_a_copy_can_be_built_again_from_its_own_sources(project, tmp_path):
    new = shutil.copytree(project, tmp_path / "copy")
    assert len(Index.build([new / "docs", tmp_path / "outside"], new / "indexes/docs")) == 3


def test_a_folder_that_only_has_the_same_name_is_no_source(project, write_files, tmp_path):
    other = write_files({"a.txt": "another text", "z.txt": "stoat"}, "other/docs")
    folder = shutil.move(project / "indexes", tmp_path / "other") + "/docs"
    index = Index.open(folder)
    assert index.search("heron")[0].path == str(project / "docs/a.txt")
    assert not any(index.update())
    with pytest.raises(StoreError, match="replace"):
        Index.build([other, tmp_path / "outside"], folder)
