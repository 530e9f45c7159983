import os
import random
import shutil

import pytest
from oracle import random_texts

from lsa_search import Index, SourceError, StoreError
from lsa_search.building import shards

TEXTS = random_texts(0, 100)


@pytest.fixture
def folder(write_files):
    return write_files({"empty.txt": ""} | {f"{n}.txt": text for n, text in enumerate(TEXTS[:80])})


@pytest.fixture
def index(folder, tmp_path):
    return Index.build(folder, tmp_path / "index")


def test_only_new_and_changed_files_are_read(folder, index, monkeypatch):
    read, real = [], shards.read_batch
    monkeypatch.setattr(
        shards, "read_batch", lambda b: read.extend(p.name for p in b.parts) or real(b)
    )
    (folder / "new.txt").write_text(f"marmalade {TEXTS[3]}")
    (folder / "1.txt").write_text("quince jelly")
    (folder / "2.txt").unlink()
    assert index.update() == (1, 1, 1, False)
    assert sorted(read) == ["1.txt", "new.txt"]
    for current in (index, Index.open(index.folder)):
        assert [current.search(word)[0].id for word in ("marmalade", "quince")] == [
            "new.txt",
            "1.txt",
        ]
        assert current.search("marmalade", rank="latent")[0].id in ("new.txt", "3.txt")
        assert "2.txt" not in current
        assert [fault["path"][-9:] for fault in current.info().skipped] == ["empty.txt"]


def test_with_nothing_changed_nothing_is_written(index):
    before = sorted(index.folder.iterdir())
    assert not any(index.update())
    assert sorted(index.folder.iterdir()) == before


def test_an_edit_that_keeps_size_and_date_is_seen(folder, index):
    path = folder / "1.txt"
    status = path.stat()
    path.write_text("quince".ljust(status.st_size))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert index.update().changed == 1


def test_a_folded_in_passage_lies_where_its_text_does(folder, index):
    (folder / "new.txt").write_text(TEXTS[90])
    index.update()
    for name, text in (("new.txt", TEXTS[90]), ("5.txt", TEXTS[5])):
        hit = index.search(text, rank="latent")[0]
        assert (hit.id, hit.cosine) == (name, pytest.approx(1, abs=1e-4))


def test_many_small_updates_agree_with_a_fresh_build(folder, index):
    chance, refactored = random.Random(0), []
    for step in range(12):
        (folder / f"{chance.randrange(100)}.txt").write_text(f"{TEXTS[80 + step]} extra{step}")
        (folder / f"{chance.randrange(100)}.txt").unlink(missing_ok=True)
        refactored.append(index.update().refactored)
        fresh = Index.build(folder)
        assert index.info().words == fresh.info().words
        for query in ("w1 w7", f"extra{step - 1} w3_nn", '"w5 w5"'):
            rank = "hybrid" if refactored[-1] else "keyword"
            found, expected = (
                {
                    h.id: (round(h.cosine, 2), h.snippet, h.path)
                    for h in i.search(query, rank=rank, top=99)
                }
                for i in (index, fresh)
            )
            assert found == expected
    assert 1 <= sum(refactored) <= 3


def test_nothing_of_a_deleted_file_stays(folder, tmp_path):
    (folder / "secret.txt").write_text("zanzibar " * 20 + TEXTS[0])
    index = Index.build(folder, tmp_path / "index")
    (folder / "secret.txt").unlink()
    assert not index.update().refactored
    assert not any(b"zanzibar" in path.read_bytes() for path in index.folder.iterdir())
    assert index.search("zanzibar").unknown == ["zanzibar"]
    assert "zanzibar" not in index.terms(TEXTS[0], top=1000).ranking()


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unmounted_source_never_empties_the_index(folder, index, mount_point_stays):
    shutil.rmtree(folder)
    if mount_point_stays:
        folder.mkdir()
    with pytest.raises(SourceError, match="mounted"):
        index.update()
    assert len(Index.open(index.folder)) == 80


def test_every_file_may_change_at_once(write_files):
    index = Index.build(write_files({"a.txt": "otter"}))
    write_files({"a.txt": "grey heron"})
    assert index.update() == (0, 1, 0, True)
    assert (len(index.search("heron")), len(index.search("otter"))) == (1, 0)


def test_damage_is_not_carried_into_new_files(folder, index):
    with next(index.folder.glob("*.tokens.lsa")).open("r+b") as file:
        file.write(b"\7")
    (folder / "new.txt").write_text("quince")
    with pytest.raises(StoreError, match="checksum"):
        index.update()


def test_an_index_of_strings_has_nothing_to_update():
    with pytest.raises(SourceError, match="Python objects"):
        Index.from_texts(["otter"]).update()
