"""Refusals and slow paths, each in a process whose memory and time are capped."""

import gzip
import json
import subprocess
import sys
import zipfile

import pytest
from sample_files import read_all, reasons, write

from lsa_search.sources import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")

PROGRAM = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from lsa_search.sources.batches import ReadOptions, plan_batches, read_batch
from lsa_search.sources.listing import list_files
batches = plan_batches(list_files(sys.argv[1:]).files, ReadOptions(), size=4 << 20)
readings = list(map(read_batch, batches))
lines = [document.line for reading in readings for document in reading.documents]
print(json.dumps([lines, [item.reason for reading in readings for item in reading.skipped]]))
"""


def read_capped(path):
    """The first line of each document, and the reasons for what was skipped."""
    return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM, path], timeout=120))


def test_a_file_over_the_limit(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(limits.WHOLE_FILE_BYTES + 1)
    assert read_capped(tmp_path) == [[], ["is over the limit of 512 MB"]]


def test_a_record_over_the_limit_costs_only_itself(tmp_path):
    with (tmp_path / "a.jsonl").open("wb") as file:
        file.write(b'{"text": "before"}\n')
        file.seek(limits.RECORD_BYTES + 100)
        file.write(b'\n{"text": "after"}\n')
    assert read_capped(tmp_path) == [[1, 3], ["line 2 is over the limit of 64 MB for a record"]]


@pytest.mark.parametrize(("name", "megabytes"), [("a.txt.gz", 300), ("a.jsonl.gz", 1100)])
def test_a_compressed_file_that_expands_too_far(tmp_path, name, megabytes):
    write(tmp_path / name, gzip.compress(b"a" * limits.MB) * megabytes)
    lines, report = read_capped(tmp_path)
    assert not lines
    assert report[-1].startswith("expands to over 200 times its size")


def test_a_docx_that_expands_too_far(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as member,
    ):
        member.writelines([b" " * limits.MB] * 129)
    assert read_capped(tmp_path) == [[], ["expands to over 128 MB of markup"]]


@pytest.mark.parametrize("depth", [1000, 100_000])
def test_deep_nesting(tmp_path, depth):
    write(tmp_path / "a.jsonl", '{"text": ' + "[" * depth + "]" * depth + '}\n{"text": "flat"}')
    assert read_capped(tmp_path) == [[2], ["line 1 is nested too deeply"]]


def test_unclosed_markup_takes_linear_time(tmp_path):
    marks = ["[", "[a](", "][", "![[a]", "<", "<a b=", "<a:", "<!--", "<style ", "`", "`a``", "_"]
    marks += ["*", " ", "\n", "&", "[^", "\n[a]:", "\n>", "\n```a`", "~", "-", "#", "](("]
    marks += ["-----BEGIN PRIVATE KEY----- Comment: "]
    for number, mark in enumerate(marks):
        write(tmp_path / f"{number}.md", f"word\n{mark * 100_000}x")
    write(tmp_path / "front.md", "---\n" + "a: b\n" * 100_000)
    for number, mark in enumerate(["[", "- ", "? ", "-  ", "a: "]):
        write(tmp_path / f"deep{number}.md", f"---\na:\n  {mark * 20_000}\n---\nword")
    assert read_capped(tmp_path) == [[1] * (len(marks) + 6), []]


def test_stray_quotes_take_linear_time(tmp_path):
    write(tmp_path / "a.csv", "id,text\n1,fine\n" + 'x","y\n' * 100_000)
    lines, (reason,) = read_capped(tmp_path)
    assert lines == [2]
    assert reason.startswith("each of lines 3, 4, 5 and 99,997 more has a quotation mark")


def test_a_file_of_records_may_be_larger_than_a_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 1000)
    reading = read_all(write(tmp_path / "a.jsonl", '{"text": "word"}\n' * 500), size=900)
    assert (len(reading.documents), reasons(reading)) == (500, [])
