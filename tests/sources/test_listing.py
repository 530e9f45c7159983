import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from sample_files import read_all, reasons, write

from lsa_search.errors import OptionError, SourceError
from lsa_search.sources.listing import Skipped, list_files, read_file_list, source_file

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")


def make(folder, *paths):
    for path in paths:
        write(folder / path, "words")


def names(*sources, **options):
    return [file.name for file in list_files([str(path) for path in sources], **options).files]


def test_files_are_sorted_named_and_measured(tmp_path, monkeypatch):
    make(tmp_path, "b/z.TXT", "a.md", "b/c/d.jsonl.gz", "README", "x.PNG", "y.png", "z.tar.gz")
    monkeypatch.chdir(tmp_path)
    listing = list_files(["."])
    assert [file.name for file in listing.files] == ["README", "a.md", "b/c/d.jsonl.gz", "b/z.TXT"]
    path = tmp_path / "a.md"
    status = path.stat()
    assert listing.files[1] == (str(path), "a.md", 5, status.st_mtime_ns, status.st_ctime_ns)
    assert listing.unsupported == {".png": 2, ".gz": 1}


def test_what_is_passed_over_is_listed_with_its_rule(tmp_path):
    make(tmp_path, "a.txt", "C#/b.txt", "old~/c.txt", ".git/b.txt", ".git/c.txt", "~$d.docx")
    make(tmp_path, "e.txt~", "#e.txt#", "i/lsa-index.json", "i/g.txt", "drafts/h.txt")
    listing = list_files([str(tmp_path)], exclude=["drafts"])
    assert [file.name for file in listing.files] == ["C#/b.txt", "a.txt", "old~/c.txt"]
    assert (listing.skipped, listing.unsupported) == ([], {})
    assert {Path(path).name: rule for path, rule in listing.passed_over} == {
        "#e.txt#": "a backup",
        ".git": "hidden",
        "drafts": "excluded",
        "e.txt~": "a backup",
        "i": "an index",
        "~$d.docx": "a lock file",
    }


def test_the_summary_of_unsupported_types_is_short(tmp_path):
    make(tmp_path, "a.exe", "b.exe", "c.2023", "d.no such type", *(f"e.x{n}" for n in range(30)))
    unsupported = list_files([str(tmp_path)]).unsupported
    assert (len(unsupported), unsupported[".exe"], unsupported["other"]) == (11, 2, 23)


@pytest.mark.parametrize("year", [1601, 2300])
def test_times_fit_in_64_bits(year):
    time = (year - 1970) * 365 * 86400 * 10**9
    file = source_file("/a", "a", SimpleNamespace(st_size=1, st_mtime_ns=time, st_ctime_ns=5))
    assert (file.mtime_ns, file.ctime_ns) == ((2**63 - 1) * (1 if year > 1970 else -1), 5)


@posix_only
def test_a_link_to_a_missing_drive_is_unreachable(tmp_path):
    for name in ("drive", "photos.2020"):
        (tmp_path / name).symlink_to("/absent/drive")
    unreachable = list_files([str(tmp_path)], include=["*.pdf"]).unreachable
    assert [Path(path).name for path in unreachable] == ["drive", "photos.2020"]


def test_a_hidden_source_and_a_named_file_of_any_type_are_read(tmp_path):
    make(tmp_path, ".notes/a.txt", "b.log")
    assert names(tmp_path / ".notes", tmp_path / "b.log") == ["a.txt", "b.log"]
    assert read_all(tmp_path / "b.log").documents[0].text == "words"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"include": ["*.pdf"]}, ["old/b.PDF"]),
        ({"include": ["old"]}, ["new/old/c.txt", "old/b.PDF"]),
        ({"include": ["./old/"]}, ["old/b.PDF"]),
        ({"include": ["*.py"]}, ["old/d.py"]),
        ({"exclude": ["old"]}, ["a.txt"]),
        ({"include": ["*.txt"], "exclude": ["new/**"]}, ["a.txt"]),
    ],
)
def test_patterns(tmp_path, options, expected):
    make(tmp_path, "a.txt", "old/b.PDF", "new/old/c.txt", "old/d.py")
    assert names(tmp_path, **options) == expected


def test_a_bad_pattern_is_an_option_error(tmp_path):
    with pytest.raises(OptionError, match="not valid"):
        names(tmp_path, include=["[z-a]"])


def test_namesakes_are_told_apart_by_their_folders(tmp_path):
    make(tmp_path, "one/a.txt", "two/a.txt", "two/b.txt")
    assert names(tmp_path / "one", tmp_path / "two") == ["b.txt", "one/a.txt", "two/a.txt"]
    make(tmp_path, "two/one/a.txt")
    assert len(set(names(tmp_path / "one", tmp_path / "two"))) == 4


def test_overlapping_sources_list_a_file_once(tmp_path):
    make(tmp_path, "sub/a.txt")
    assert names(tmp_path, tmp_path / "sub", tmp_path / "sub/a.txt") == ["sub/a.txt"]


def test_a_judged_collection_lists_only_its_corpus(tmp_path):
    make(tmp_path, "corpus.jsonl", "queries.jsonl", "qrels/test.tsv")
    assert names(tmp_path) == ["corpus.jsonl"]


@pytest.mark.parametrize("source", ["absent", ""])
def test_a_missing_source_is_an_error(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SourceError, match="no file or folder"):
        list_files([source])


def test_an_unlistable_folder_is_skipped_unless_it_is_a_source(tmp_path, monkeypatch):
    make(tmp_path, "a.txt", "private/b.txt")
    scandir = os.scandir

    def refusing(path):  # Permissions do not hold for root.
        if path.endswith("private"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    listing = list_files([str(tmp_path)])
    private = str(tmp_path / "private")
    assert listing.skipped == [
        Skipped(private, "cannot be read: permission denied", transient=True)
    ]
    assert listing.unreachable == (private,)
    with pytest.raises(SourceError, match="permission denied"):
        names(tmp_path / "private")


@posix_only
def test_links_are_followed_once_and_never_upwards(tmp_path):
    make(tmp_path, "root/z/a.txt", "elsewhere/b.txt", "outside.txt")
    links = {"a": "z", "b.txt": "z/a.txt", "z/loop": "..", "up": "..", "far": "../elsewhere"}
    for name, target in {**links, "gone.txt": "absent", "self.txt": "self.txt"}.items():
        (tmp_path / "root" / name).symlink_to(target)
    listing = list_files([str(tmp_path / "root")])
    assert [file.name for file in listing.files] == ["far/b.txt", "z/a.txt"]
    assert [skipped.path.rpartition("/")[2] for skipped in listing.skipped] == [
        "gone.txt",
        "self.txt",
    ]


@posix_only
def test_a_named_pipe_is_skipped(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    assert reasons(list_files([str(tmp_path)])) == ["is not a regular file"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8(tmp_path):
    write(tmp_path / os.fsdecode(b"caf\xe9.txt"), "coffee")
    (document,) = read_all(tmp_path).documents
    assert (document.id, document.text) == ("caf\\xe9.txt", "coffee")


def test_a_file_list_is_relative_to_its_folder(tmp_path):
    lines = f'a.txt\r\n\r\n# a comment\r\n"sub/b c.txt" \r\n{tmp_path / "d.txt"}'
    path = write(tmp_path / "lists/all.txt", lines.encode("utf-16"))
    expected = ["lists/a.txt", "lists/sub/b c.txt", "d.txt"]
    assert read_file_list(path) == [str(tmp_path / name) for name in expected]
    with pytest.raises(SourceError, match="names no files"):
        read_file_list(write(tmp_path / "none.txt", "\n"))


def test_importing_loads_no_parser():
    program = "import sys, lsa_search.sources.batches; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "bs4", "orjson", "pypdfium2", "selectolax", "email"} & set(loaded)
