"""Reads the text in a picture of a page, with the program Tesseract."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple
from xml.etree import ElementTree

from lsa_search.errors import SourceError
from lsa_search.sources import limits
from lsa_search.sources.child import clock_stopped
from lsa_search.sources.cleaning import one_line
from lsa_search.sources.reasons import Unreadable

MOST_PIXELS = 16_000_000  # A4 at 400 dots an inch. A larger picture is scaled down.

_PAGE_POINTS = 842  # Whatever a picture's size, it is measured as if it were as high as A4.
# Tesseract's confidence is a percentage. It finds "words" of low confidence in photographs, and
# on a page that is upside down.
_MIN_CONFIDENCE = 50
_UPRIGHT, _DETECT_ORIENTATION = "3", "1"  # its page segmentation modes
_LINE = re.compile(r"bbox \d+ \d+ \d+ (\d+);(?:.*baseline \S+ (-?\d+))?.*x_size ([\d.]+)")
_CONFIDENCE = re.compile(r"x_wconf (\d+)")


class Picture(NamedTuple):
    width: int
    height: int
    pixels: bytes  # one byte of grey for each, row by row


@dataclass
class ScannedLines:
    """The `Lines` that were recognised on a page."""

    texts: list[str] = field(default_factory=list)
    baselines: list[float] = field(default_factory=list)
    sizes: list[float] = field(default_factory=list)
    doubtful: int = 0  # how many more were left out

    def baseline(self, line: int) -> float:
        return self.baselines[line]

    def size(self, line: int) -> float:
        return self.sizes[line]

    def is_bold(self, line: int) -> bool:
        return False


def find_tesseract() -> str:
    """The program's path. Without it or its English data, raise an error that says what to do."""
    if program := shutil.which("tesseract"):
        listed = subprocess.run([program, "--list-langs"], capture_output=True, check=False)
        if b"eng" in (listed.stdout + listed.stderr).split():
            return program
    raise SourceError(
        "Reading scans needs the program Tesseract on the PATH, with its data for English. "
        'Install it with "apt install tesseract-ocr" on Debian or Ubuntu, "brew install '
        'tesseract" on macOS, or "winget install UB-Mannheim.TesseractOCR" on Windows.'
    )


def recognise(picture: Picture) -> ScannedLines:
    """The lines of text in a picture. If most are doubtful, Tesseract tries other orientations."""
    lines = _parse(_run(picture, _UPRIGHT), picture)
    if lines.doubtful > len(lines.texts):
        turned = _parse(_run(picture, _DETECT_ORIENTATION), picture)
        return max(lines, turned, key=lambda reading: sum(map(len, reading.texts)))
    return lines


def _run(picture: Picture, mode: str) -> bytes:
    """Tesseract's result as hOCR. It gets one thread, because each core has a page of its own."""
    image = b"P5 %d %d 255\n%b" % picture
    command = ["tesseract", "stdin", "stdout", "--psm", mode, "-c", "tessedit_create_hocr=1"]
    try:
        with clock_stopped():
            done = subprocess.run(
                command,
                input=image,
                capture_output=True,
                env={**os.environ, "OMP_THREAD_LIMIT": "1"},
                timeout=limits.OCR_SECONDS_PER_PAGE,
                check=False,
            )
    except subprocess.TimeoutExpired as error:
        raise Unreadable(f"takes Tesseract over {error.timeout:.0f} seconds") from None
    except FileNotFoundError:
        raise Unreadable("needs the program Tesseract, which is not installed") from None
    if done.returncode:
        complaint = one_line(done.stderr[-200:].decode(errors="replace"))
        raise Unreadable(f"made Tesseract fail: {complaint or done.returncode}")
    return done.stdout


def _parse(hocr: bytes, picture: Picture) -> ScannedLines:
    lines, points = ScannedLines(), _PAGE_POINTS / picture.height
    for element in ElementTree.fromstring(hocr).iter():
        if measures := _LINE.match(element.get("title", "")):
            text = one_line(" ".join("".join(word.itertext()) for word in element))
            if not text:
                continue
            scores = [int(_CONFIDENCE.findall(word.attrib["title"])[0]) for word in element]
            if fmean(scores) < _MIN_CONFIDENCE:
                lines.doubtful += 1
                continue
            bottom, shift, size = map(float, measures.groups("0"))
            lines.texts.append(text)
            lines.baselines.append((picture.height - bottom - shift) * points)
            lines.sizes.append(size * points)
    return lines
