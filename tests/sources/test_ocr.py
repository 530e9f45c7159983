"""Runs the real Tesseract on pictures that the tests draw. The texts are model-written."""

import io
import os
import shutil

import pytest
from pdf_writer import Line, Picture, write_pdf
from PIL import ExifTags, Image, ImageDraw, ImageFont
from sample_files import read_all, reasons, write

from lsa_search import Index
from lsa_search.errors import SourceError
from lsa_search.sources import limits
from lsa_search.sources.isolation import reader_process
from lsa_search.sources.parts import Part, ReadOptions, read_part

needs_tesseract = pytest.mark.skipif(
    not shutil.which("tesseract") and not os.environ.get("CI"), reason="Tesseract is not installed"
)
HERONS, OTTERS = "Herons wade in the shallow creek.", "Otters swim below the old sluice."


def drawn(*lines, title="", mode="L", paper="white"):
    image = Image.new(mode, (900, 1270), paper)
    pen = ImageDraw.Draw(image)
    pen.text((80, 80), title, "black", ImageFont.load_default(56))
    pen.multiline_text((80, 220), "\n".join(lines), "black", ImageFont.load_default(28), spacing=12)
    return image


def read_picture(image, name, **saving):
    image.save(data := io.BytesIO(), Image.registered_extensions()[name[-4:]], **saving)
    part = Part("mail", name, data=data.getvalue(), attached=True)
    return read_part(part, ReadOptions(ocr=True))


def test_without_the_option_scans_are_reported(tmp_path):
    scan = [Picture(drawn(HERONS))]
    write_pdf(tmp_path / "all.pdf", [scan])
    write_pdf(tmp_path / "cover.pdf", [scan, "One", "Two", "Three", "Four"])
    write_pdf(tmp_path / "most.pdf", ["A typed letter", scan, scan])
    write_pdf(tmp_path / "stamped.pdf", [[*scan, Line("Phone Scanner", y=20)]] * 3)
    reading = read_all(tmp_path)
    assert [d.id for d in reading.documents] == ["cover.pdf", "most.pdf", "stamped.pdf"]
    whole, most, stamped = reasons(reading)
    assert all("--ocr" in reason for reason in (whole, most, stamped))
    assert "2 of its 3 pages" in most


def test_a_missing_tesseract_is_one_error(tmp_path, monkeypatch):
    write_pdf(tmp_path / "a.pdf", [[Picture(drawn(HERONS))]])
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SourceError, match="apt install tesseract-ocr"):
        Index.build(tmp_path / "a.pdf", ocr=True)


@needs_tesseract
def test_a_build_reads_scans_page_by_page_and_an_update_does_not_again(tmp_path):
    folder, steps = tmp_path / "papers", []
    folder.mkdir()
    stamped = [Picture(drawn(HERONS)), Line("Phone Scanner", y=20)]
    write_pdf(folder / "mixed.pdf", ["A typed page about voles.", stamped])
    drawn("Gulls follow the boat.").save(
        folder / "fax.tiff", save_all=True, append_images=[drawn(OTTERS)]
    )
    write(folder / "broken.png", "mixed.pdf\n")

    def progress(step, done, total):
        steps.extend([(done, total)] if step == "Reading scans" else [])

    index = Index.build(folder, tmp_path / "index", ocr=True, workers=2, progress=progress)
    found = [index.search(word)[0] for word in ("voles", "herons", "otters")]
    assert [(hit.id, hit.page) for hit in found] == [
        ("mixed.pdf", 1),
        ("mixed.pdf", 2),
        ("fax.tiff", 2),
    ]
    assert steps == [(0, 3), (1, 3), (2, 3)]

    steps.clear()
    drawn("Curlews call at dusk.").save(folder / "new.png")
    index.update(progress=progress)
    assert steps == [(0, 1)]
    assert Index.open(tmp_path / "index").search("curlews")[0].id == "new.png"


@needs_tesseract
def test_a_scan_has_its_title_and_mended_words():
    page = drawn(
        "The wardens found some fine porce-", "lain in the mud.", HERONS, title="Marsh Report"
    )
    (document,) = read_picture(page, "a.png")
    assert document.title == "Marsh Report"
    assert "fine porcelain in the mud" in document.text


@needs_tesseract
def test_pictures_are_read_as_a_viewer_shows_them():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.DateTime] = 6, "2020:05:17 09:30:00"
    (photo,) = read_picture(drawn(HERONS).rotate(90, expand=True), "a.jpg", exif=exif)
    assert (photo.text, photo.date) == (HERONS, "2020-05-17")
    (clear,) = read_picture(drawn(HERONS, mode="RGBA", paper=(0, 0, 0, 0)), "a.png")
    deep = drawn(HERONS).convert("I").point(lambda level: 5000 + 200 * level).convert("I;16")
    assert clear.text == read_picture(deep, "a.tif")[0].text == HERONS


@needs_tesseract
def test_a_page_that_is_upside_down_is_turned():
    (document,) = read_picture(drawn(*[HERONS, OTTERS] * 3).rotate(180), "a.png")
    assert OTTERS in document.text


@needs_tesseract
def test_a_picture_without_text_and_a_file_that_is_none():
    assert read_picture(drawn(), "a.png") == []
    (fault,) = read_part(Part("mail", "a.png", data=b"a.png\n"), ReadOptions(ocr=True))
    assert "not a picture" in fault.reason


@needs_tesseract
@pytest.mark.skipif(os.name == "nt", reason="The slow Tesseract is a shell script")
def test_ocr_does_not_count_against_the_parsers_time(tmp_path, monkeypatch, request):
    write_pdf(tmp_path / "a.pdf", [[Picture(drawn(HERONS))]])
    script = f'#!/bin/sh\nsleep 3\nexec {shutil.which("tesseract")} "$@"'
    write(tmp_path / "bin/tesseract", script).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setattr(limits, "PARSER_MAX_SECONDS", 3)
    reader_process.stop()
    request.addfinalizer(reader_process.stop)
    assert [page.text for page in read_all(tmp_path / "a.pdf", ocr=True).documents] == [HERONS]


@needs_tesseract
def test_a_page_that_takes_too_long_is_reported(monkeypatch):
    monkeypatch.setattr(limits, "OCR_SECONDS_PER_PAGE", 0.001)
    (fault,) = read_picture(drawn(HERONS), "a.png")
    assert (fault.number, fault.reason) == (1, "takes Tesseract over 0 seconds")
