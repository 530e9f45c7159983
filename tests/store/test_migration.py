"""Migrations. The release of format 1 wrote the archives in format-1-kinds, of model-written text.

The flair index had a stand-in model, which tags words FW, numbers CD and all else SYM.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

from lsa_search import Index, SourceError, StoreError, TaggerError
from lsa_search.arrays.columns import Strings
from lsa_search.building import rereading
from lsa_search.reader.tokens import is_repeat
from lsa_search.store import reading, writing
from lsa_search.store.tables import flatten
from lsa_search.taggers import load_tagger, tagging
from lsa_search.text.tags import TAGS

FLAIR_FILES = {
    "a.md": "# Kilns\n\nPotters fire china (see X3.135-1992).\n",
    "b.txt": "Herons wade.\n",
}


@pytest.fixture
def unpack(tmp_path):
    def unpacked(kind):
        shutil.unpack_archive(Path(__file__).parent / f"format-1-kinds/{kind}.zip", tmp_path / kind)
        return tmp_path / kind

    return unpacked


def rewrite(folder, tables=None, **facts):
    """Store an index again, in its own format, with some other tables and facts."""
    stored = reading.open_stored(folder)
    with pytest.MonkeyPatch.context() as patch, writing.writing(folder) as draft:
        patch.setattr(writing, "FORMAT", stored.format)
        for name, table in (stored.tables | (tables or {})).items():
            draft.put(name, table)
        draft.commit(stored.about | facts)


@pytest.fixture
def flair(unpack, write_files):
    """The flair index, as if it had been built from the test's own folder."""
    folder, source = unpack("flair"), write_files(FLAIR_FILES)
    paths = [source / name for name in FLAIR_FILES]
    files = reading.open_stored(folder).tables["files"] | {
        "modified": np.array([path.stat().st_mtime_ns for path in paths]),
        "changed": np.array([path.stat().st_ctime_ns for path in paths]),
        **flatten(Strings.of(list(map(str, paths))), "paths."),
    }
    rewrite(folder, {"files": files}, sources=[str(source)])
    return folder


def tagged_text(index):
    lexicon, uses = index.reader.corpus.lexicon, index.reader.corpus.uses_at(slice(None))
    return " ".join(f"{lexicon.forms[use]}_{TAGS[lexicon.tags[use]]}" for use in uses)


def test_tagged_text_keeps_all_its_tags(unpack):
    index = Index.open(unpack("pretagged"))
    assert tagged_text(index) == (
        "They_PRP put_VB put_NN v2.7.4_NN v2.7.4_JJ away_RB ._. China_NN well_JJ -_JJ known_JJ "
        "China_NNP ships_VBZ tea_NN"
    )
    assert is_repeat(index.reader.corpus.tokens).sum() == 2
    (hit,) = index.search("put_nn", rank="keyword")
    assert hit.snippet.startswith("They put v2.7.4 away .") and index.settings.tags == "coarse"


def test_a_models_tags_follow_words_that_are_now_cut_otherwise(unpack):
    assert tagged_text(Index.open(unpack("flair"))) == (
        "Kilns_FW Potters_FW fire_FW china_FW (_SYM see_FW X3.135_FW -_SYM 1992_CD )_SYM ._SYM "
        "Herons_FW wade_FW ._SYM"
    )


def test_python_documents_are_whole(unpack):
    index = Index.open(unpack("objects"))
    odd, empty = index.document("nul\ufffd"), index.document("long#2")
    assert (odd.text, odd.title) == ("Otters\ufffdswim ? far", "Odd \udc80")
    assert (odd.label, odd.date, empty.text, empty.line) == ("river", "2024-02-29", "", 7)
    assert index.document("long").text.count("\f") == 28
    assert index.search("curlews")[0].page == 29
    assert (index.search("run").unknown, list(index.reader.spaces)) == (["run"], ["untagged"])
    assert not index.info().notes


def test_a_read_only_index_is_migrated_in_memory(unpack):
    folder = unpack("pretagged")
    content = {path: path.read_bytes() for path in folder.iterdir()}
    folder.chmod(0o500)
    index = Index.open(folder)
    index.verify()
    assert index.search("tea")[0].id == "b.txt"
    assert {path: path.read_bytes() for path in folder.iterdir()} == content
    folder.chmod(0o700)
    next(folder.glob("*.tokens.lsa")).write_bytes(b"")
    with pytest.raises(StoreError, match="damaged"):
        index.verify()


def test_without_its_sources_an_update_changes_nothing(unpack):
    index = Index.open(unpack("pretagged"))
    assert not index.info().notes
    with pytest.raises(SourceError, match="mounted"):
        index.update()
    assert len(Index.open(index.folder)) == 2


@pytest.mark.parametrize("in_memory", [False, True])
def test_an_update_reads_all_again_once_it_has_the_model(flair, in_memory, monkeypatch, tmp_path):
    flair.chmod(0o500 if in_memory else 0o700)
    index = Index.open(flair)
    flair.chmod(0o700)
    assert not any(index.update())
    assert reading.read_manifest(flair)["format"] == reading.FORMAT
    (tmp_path / "docs/b.txt").unlink()
    assert index.update().removed == 1
    assert "china_FW" in tagged_text(index)
    assert "An update reads them all again" in index.info().notes[0]

    monkeypatch.setattr(tagging, "load_tagger", lambda *named: load_tagger())
    monkeypatch.setattr(rereading, "find_spec", lambda name: name)  # flair need not be installed.
    assert index.update(model="own-model.pt").changed == 1
    assert "china_NN" in tagged_text(index) and index.document("a.md").sections
    assert not index.info().notes and not any(index.update(model="own-model.pt"))
    (tmp_path / "docs/c.txt").write_text("otter")
    with pytest.raises(TaggerError, match=r"own-model\.pt"):
        index.update()


def test_building_over_format_1(flair, tmp_path):
    index = Index.build(tmp_path / "docs", flair)
    assert len(list(flair.glob("*.lsa"))) == len(index.reader.stored.files)
    assert "china_NN" in tagged_text(Index.open(flair))


def test_a_field_that_is_newer_than_an_index_is_empty(write_files, tmp_path):
    mail = "From: {}@example.org\nSubject: Kiln\n\nThe glaze of {} is fired.\n"
    folder = Index.build(
        write_files({"a.eml": mail.format("potter", "jugs")}), tmp_path / "i"
    ).folder
    fields = reading.open_stored(folder).tables["fields"]
    rewrite(folder, {"fields": {k: v for k, v in fields.items() if not k.startswith("author.")}})
    index = Index.open(folder)
    assert index.search("glaze")[0].author == ""
    write_files({"b.eml": mail.format("painter", "bowls")})
    index.update()
    assert [hit.id for hit in index.search("glaze from:painter")] == ["b.eml"]


@pytest.mark.parametrize("mode", [0o700, 0o500])
def test_vectors_from_another_english_table_are_made_again(demo, tmp_path, mode):
    folder = shutil.copytree(demo.folder, tmp_path / "index")
    english = demo.reader.stored.tables["english"]
    rewrite(folder, {"english": {k: np.zeros_like(v) for k, v in english.items()}}, english="other")
    folder.chmod(mode)
    assert Index.open(folder).search("crockery dishes").ranking() == (
        demo.search("crockery dishes").ranking()
    )
    assert (reading.read_manifest(folder)["about"]["english"] == "other") == (mode == 0o500)
    folder.chmod(0o700)
