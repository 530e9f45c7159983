import os
import random
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from oracle import random_texts

from lsa_search import Index, SourceError, StoreError
from lsa_search.text.stems import stems_of
from lsa_search.text.words import keys_of

TEXTS = random_texts(0, 100)


@pytest.fixture
def folder(write_files):
    return write_files({"empty.txt": ""} | {f"{n}.txt": text for n, text in enumerate(TEXTS[:80])})


@pytest.fixture
def index(folder, tmp_path):
    return Index.build(folder, tmp_path / "index")


def test_only_new_and_changed_files_are_read(folder, index, files_read):
    (folder / "new.txt").write_text(f"marmalade {TEXTS[3]}")
    (folder / "1.txt").write_text("quince jelly")
    (folder / "2.txt").unlink()
    assert index.update() == (1, 1, 1, False)
    assert sorted(files_read) == ["1.txt", "new.txt"]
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


def test_nothing_of_a_deleted_file_stays(folder, write_files, tmp_path):
    """Each word is in one field. None may stay as text, or as a hash that a word list recovers."""
    secrets = {
        "hideaway/dossier.md": "# Zanzibar\n\nA tryst. snakeCased\n\n## Quagmire\n\nre-scuttle "
        * 9,
        "rows.jsonl": '{"id": "ledgerline", "text": "embezzle w1", "label": "shady"}\n{bad',
        "mail.eml": "From: Informant <mole@example.org>\nTo: handler@example.org\n"
        "Message-ID: <threadkey@example.org>\nSubject: Rendezvous\n\nBring doubloons.\n",
        ".concealed": "",
        "blankness.txt": "",
    }
    words = """hideaway dossier zanzibar tryst snakecased snake quagmire scuttle rescuttle shady
        ledgerline embezzle informant mole handler threadkey rendezvous doubloons concealed
        blankness"""
    words = words.split()
    hashes = keys_of([*words, *stems_of(words)]).tolist()
    # A key's lowest byte holds its tag.
    traces = {word.encode() for word in words} | {key.to_bytes(8, "little")[1:] for key in hashes}

    def traces_in(index):
        stored = b"".join(path.read_bytes() for path in index.folder.iterdir())
        texts = "".join(index.reader.corpus.texts.read(0, index.reader.passage_count)).encode()
        return {trace for trace in traces if trace in stored + stored.lower() + texts.lower()}

    write_files({f"more{n}.txt": text for n, text in enumerate(TEXTS)} | secrets)
    index = Index.build(folder, tmp_path / "index")
    assert len(traces_in(index)) > 1.6 * len(words)
    for name in secrets:
        (folder / name).unlink()
    assert index.update() == (0, 0, 4, False)
    assert traces_in(index) == set()
    assert index.search("zanzibar").unknown == ["zanzibar"]


def test_equal_ids_are_numbered_as_a_build_numbers_them(write_files):
    def records(word):
        return "".join(f'{{"id": "{id}", "text": "{word} {id}"}}\n' for id in ("x", "x", "x#2"))

    folder = write_files({"b.jsonl": records("badger"), "c.jsonl": records("curlew")})
    index = Index.build(folder)
    for name, word in (
        ("a", "avocet"),
        ("b", "bittern"),
        ("a", None),
        ("d", "dunlin"),
        ("b", None),
    ):
        path = folder / f"{name}.jsonl"
        path.write_text(records(word)) if word else path.unlink()
        index.update()
        updated, built = (
            {id: each.document(id).text for id in each.reader.row_of_id}
            for each in (index, Index.build(folder))
        )
        assert updated == built


def test_a_mail_whose_flags_change_is_not_read_again(write_files, tmp_path, files_read):
    mail = "From: a@example.org\nSubject: Kiln\n\nThe {} is fired.\n"
    names = {"new/1709546400.M1P2.host": "glaze", "cur/1709546401.M1P3.host:2,S": "bisque"}
    folder = write_files({name: mail.format(word) for name, word in names.items()})
    index = Index.build(folder, tmp_path / "index")
    first, flagged = index.search("glaze")[0], folder / "cur/1709546400.M1P2.host:2,RS"
    Path(first.path).rename(flagged)
    files_read.clear()
    assert not any(index.update()) and not files_read
    hit = Index.open(index.folder).search("glaze")[0]
    assert (hit.id, hit.path, hit.file_state) == (first.id, str(flagged), "unchanged")


@pytest.mark.parametrize("seconds", [-11_644_473_600, -86_400, 10_413_792_000])  # 1601, 1969, 2300
def test_an_absurd_modification_time_is_no_date(write_files, monkeypatch, seconds):
    def absurd(status):  # Few file systems can hold such a time.
        names = [name for name in dir(status) if name.startswith("st_")]
        fields = {name: getattr(status, name) for name in names}
        return SimpleNamespace(**fields | {"st_mtime_ns": seconds * 10**9})

    path, real = write_files({"a.txt": "otter"}) / "a.txt", os.stat
    monkeypatch.setattr(
        os, "stat", lambda p, **k: absurd(real(p, **k)) if str(p) == str(path) else real(p, **k)
    )
    index = Index.build(path)
    (hit,) = index.search("otter", sort="newest")
    assert (hit.date, hit.file_state) == (None, "unchanged")
    assert not any(index.update())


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
