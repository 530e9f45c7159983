import os
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_search import Index, OptionError, StoreError
from lsa_search.export.escaping import escape
from lsa_search.export.tagged_copy import write_tagged_copy
from lsa_search.export.trec import write_run

RANKINGS = [("1", {"a b": 0.5})]
LINE = "1 Q0 a%20b 1 0.5000000 lsa-search\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs permissions, links or pipes")


@given(st.text("% 025Aé\t\u00a0\udcff"))
def test_an_escaped_id_is_one_word_and_comes_back(name):
    assert escape(name).encode().decode().split() == [escape(name)] * bool(name)
    assert unquote(escape(name), errors="surrogatepass") == name


def test_an_interrupted_run_leaves_the_earlier_one(tmp_path):
    def interrupted():
        yield "2", {"c": 1.0}
        raise KeyboardInterrupt

    for _ in range(2):
        write_run(tmp_path / "a.run", RANKINGS)
    with pytest.raises(KeyboardInterrupt):
        write_run(tmp_path / "a.run", interrupted())
    assert [path.read_text() for path in tmp_path.iterdir()] == [LINE]


@pytest.mark.parametrize("content", ["1\tmy query\n", "1 Q0 d1 2\n", "%PDF-1.7"])
def test_a_run_replaces_no_other_kind_of_file(write_files, content):
    path = write_files({"mine": content}) / "mine"
    with pytest.raises(OptionError, match="no TREC run"):
        write_run(path, RANKINGS)
    assert path.read_text() == content


def test_a_run_replaces_no_indexed_source(write_files):
    folder = write_files({"a.txt": LINE})
    with pytest.raises(OptionError, match="in the index"):
        write_run(folder / "a.txt", [], index=Index.build(folder, tags="none"))
    assert (folder / "a.txt").read_text() == LINE


@posix
def test_links_and_pipes_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "a.run")
    write_run(tmp_path / "link", RANKINGS)
    assert (tmp_path / "a.run").read_text() == LINE and (tmp_path / "link").is_symlink()
    reading, writing = os.pipe()
    write_run(f"/dev/fd/{writing}", RANKINGS)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        assert pipe.read() == LINE


@posix
@pytest.mark.parametrize("exists", [False, True])
def test_a_tagged_copy_is_private_and_whole_or_absent(write_files, tmp_path, exists):
    source, target = write_files({"a.txt": "tea", "b/c/d.txt": "kiln"}), tmp_path / "copy"
    if exists:
        target.mkdir()
    before = sorted(tmp_path.rglob("*"))

    def fill_the_disk(text):
        if "kiln" in text:
            raise OSError(28, "No space left on device")
        return text

    with pytest.raises(StoreError, match="No space"):
        write_tagged_copy(source, target, fill_the_disk)
    assert sorted(tmp_path.rglob("*")) == before
    assert write_tagged_copy(source, target, str.upper) == (2, [])
    assert (target / "b/c/d.txt").read_text() == "KILN\n"
    assert [path.stat().st_mode & 0o077 for path in target.rglob("*")] == [0] * 4
    with pytest.raises(StoreError, match="overwrites nothing"):
        write_tagged_copy(source, target, str.upper)
