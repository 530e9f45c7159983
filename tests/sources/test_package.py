"""What all the formats that are zip files share."""

import random
import struct

import pytest
from sample_files import read_all, reasons, word_paragraph, write, write_docx, write_zip

from lsa_search.sources.batches import read_path
from lsa_search.sources.parts import Part, ReadOptions, read_part

FIRST_READ = {
    "a.docx": "word/document.xml",
    "a.pptx": "ppt/presentation.xml",
    "a.xlsx": "xl/workbook.xml",
    "a.odt": "content.xml",
    "a.ods": "content.xml",
    "a.epub": "META-INF/container.xml",
}


def patch_directory(path, offset, layout, value):
    """Change a field of the first entry in a zip file's central directory."""
    data = bytearray(path.read_bytes())
    struct.pack_into(layout, data, data.index(b"PK\1\2") + offset, value)
    path.write_bytes(data)


@pytest.mark.parametrize("name", FIRST_READ)
def test_a_file_that_expands_too_far_is_refused_unread(tmp_path, name):
    patch_directory(write_zip(tmp_path / name, {FIRST_READ[name]: "<a/>"}), 24, "<I", 1 << 30)
    (reason,) = reasons(read_all(tmp_path))
    assert reason.startswith("expands to over")


@pytest.mark.parametrize("name", FIRST_READ)
def test_foreign_and_cut_files(tmp_path, name):
    whole = write_zip(tmp_path / name, {"b": "c"})
    write(tmp_path / f"cut-{name}", whole.read_bytes()[:40])
    foreign, cut = reasons(read_all(tmp_path))
    assert foreign.startswith("is damaged")
    assert "cut short" in cut


def test_a_zip_password(tmp_path):
    patch_directory(write_docx(tmp_path / "a.docx", ""), 8, "<H", 1)
    assert reasons(read_all(tmp_path)) == ["is protected by a password"]


def test_an_attached_file_reads_as_one_on_disk(tmp_path):
    path = write_docx(tmp_path / "a.docx", word_paragraph("Clay"))
    part = Part("absent.eml", "a.docx", data=path.read_bytes(), attached=True)
    assert read_part(part, ReadOptions()) == read_path(path)


def test_a_changed_byte_never_changes_the_text(tmp_path):
    data = write_docx(tmp_path / "a.docx", word_paragraph("Fire the kiln")).read_bytes()
    chance = random.Random(0)
    for position in range(len(data)):
        changed = data[:position] + chance.randbytes(1) + data[position + 1 :]
        (found,) = read_part(Part("", "a.docx", data=changed), ReadOptions())
        assert getattr(found, "reason", "").startswith(("is ", "expands", "cannot")) or (
            found.text == "Fire the kiln"
        )
