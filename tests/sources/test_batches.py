import csv
import gzip
import io
import json
import os
import pickle

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pdf_writer import write_pdf
from sample_files import read_all, reasons, word_paragraph, write, write_docx

from lsa_search.sources.batches import ReadOptions, plan_batches, read_batch
from lsa_search.sources.listing import Skipped, list_files

seeded = settings(
    derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck)
)
RECORDS = "".join(f'{{"text": "record {number**3}"}}\n' for number in range(2000))


def plan(source, size):
    return list(plan_batches(list_files([str(source)]).files, ReadOptions(), size=size))


def test_small_files_share_a_batch_and_documents_know_their_file(tmp_path):
    write(tmp_path / "a.txt", "")
    write(tmp_path / "b.jsonl", '"one"\n"two"\n')
    write(tmp_path / "c.md", "three")
    (batch,) = plan(tmp_path, 1 << 20)
    reading = read_batch(pickle.loads(pickle.dumps(batch)))
    assert reading.files == [1, 1, 2]
    assert reading.skipped == [Skipped(str(tmp_path / "a.txt"), "is empty")]


def test_a_plain_file_is_divided_into_ranges_that_the_worker_reads(tmp_path):
    batches = plan(write(tmp_path / "a.jsonl", RECORDS), 5000)
    assert all(4900 < batch.size <= 5000 for batch in batches[:-1])
    assert all(len(pickle.dumps(batch)) < 1000 for batch in batches)


def test_pdfs_weigh_more_than_text(tmp_path):
    for number in range(20):
        write(tmp_path / f"pdf/{number}.pdf", bytes(20_000))
        write(tmp_path / f"txt/{number}.txt", bytes(20_000))
    assert len(plan(tmp_path / "pdf", 1 << 20)) >= 4 * len(plan(tmp_path / "txt", 1 << 20))


def test_a_compressed_file_that_is_cut_short_keeps_its_start(tmp_path):
    packed = gzip.compress(RECORDS.encode())
    reading = read_all(write(tmp_path / "a.jsonl.gz", packed[: len(packed) // 2]), size=5000)
    assert len(reading.documents) > 500
    (reason,) = reasons(reading)
    assert not reading.skipped[0].transient
    assert reason.endswith(f"nothing from line {len(reading.documents) + 1} on was read")


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_files_that_change_after_planning(tmp_path):
    for name in ("a.txt", "b.pdf", "c.jsonl"):
        write(tmp_path / name, RECORDS if name == "c.jsonl" else "words")
    batches = plan(tmp_path, len(RECORDS) - 1)
    (tmp_path / "a.txt").unlink()
    (tmp_path / "b.pdf").unlink()
    os.mkfifo(tmp_path / "b.pdf")
    write(tmp_path / "c.jsonl", "short")
    skipped = [skipped for batch in batches for skipped in read_batch(batch).skipped]
    assert [(each.reason, each.transient) for each in skipped[:3]] == [
        ("cannot be read: no such file or directory", True),
        ("is not a regular file", False),
        ("the stretch from line 1 changed while it was being read", True),
    ]


@seeded
@given(
    texts=st.lists(st.text('ab é,;"\n\t', max_size=12).map("x{}x".format), min_size=1, max_size=20),
    size=st.integers(1, 100),
    name=st.sampled_from(["a.csv", "a.csv.gz", "a.jsonl", "a.jsonl.gz"]),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
)
def test_dividing_changes_nothing(tmp_path, texts, size, name, encoding):
    out = io.StringIO()
    if "csv" in name:
        csv.writer(out).writerows([("id", "text"), *enumerate(texts)])
    else:
        out.writelines(json.dumps({"text": text}) + "\r\n" for text in texts)
    data = out.getvalue().encode(encoding)
    path = write(tmp_path / name, gzip.compress(data) if name.endswith(".gz") else data)
    whole = read_all(path)
    assert [document.text for document in whole.documents] == texts
    assert read_all(path, size=size) == whole


def assert_documents_or_reason(path, size=1 << 20):
    reading = read_all(path, size=size, pretagged=True)
    # A file that is divided, yet blank below its header, has nothing to lose.
    assert reading.documents or reading.skipped or reasons(read_all(path)) == ["has no text"]
    for document in reading.documents:
        stored = "".join([document.id, document.title, document.text, document.label])
        assert b"\0" not in stored.encode()
    for reason in reasons(reading):
        assert reason.encode()
        assert "crashed" not in reason
    return reading


PIECES = [
    *(piece.encode() for piece in '{}[]",;:\t\n\r\0 é*_`<>&#\\'),
    *(
        b"text",
        b'"text":',
        b"\\ud800",
        b"&#xd800;",
        b"\xff\xfe",
        b"\xef\xbb\xbf",
        b"\x81",
        b"---\n",
    ),
    *(b"From a\n", b"Subject: ", b"=?utf-8?q?=ED=A0=80=00?=", b"<p>", b"sep=", b"title: "),
    b"Content-Type: text/plain; charset=utf-7\n\n+2AA-",
]


@pytest.mark.parametrize(
    "extension", ["txt", "md", "html", "csv", "tsv", "json", "jsonl", "eml", "mbox", "conllu"]
)
@seeded
@given(
    data=st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=30).map(b"".join),
    size=st.sampled_from([8, 1 << 20]),
)
def test_any_bytes_give_documents_or_a_reason(tmp_path, extension, data, size):
    reading = assert_documents_or_reason(write(tmp_path / f"a.{extension}", data), size)
    assert not any("is damaged" in reason for reason in reasons(reading))


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.jsonl.gz"])
@seeded
@given(place=st.floats(0, 1), damage=st.binary(min_size=1, max_size=8))
def test_any_damage_gives_documents_or_a_reason(tmp_path, name, place, damage):
    write_pdf(tmp_path / "a.pdf", ["one", "two"], title="Title")
    write_docx(tmp_path / "a.docx", word_paragraph("one"))
    write(tmp_path / "a.jsonl.gz", gzip.compress(RECORDS[:200].encode(), mtime=0))
    data = (tmp_path / name).read_bytes()
    at = int(place * len(data))
    assert_documents_or_reason(
        write(tmp_path / name, data[:at] + damage + data[at + len(damage) :])
    )
