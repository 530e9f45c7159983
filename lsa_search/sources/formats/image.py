"""A scan or a photograph of a page, or the pages of a TIFF file, read by OCR."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from lsa_search.sources.dates import unambiguous_date
from lsa_search.sources.layout.assembly import assemble
from lsa_search.sources.layout.pages import Page, page_of
from lsa_search.sources.ocr import MOST_PIXELS, Picture
from lsa_search.sources.parts import Fault, Findings, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable
from lsa_search.sources.scans import scanned_lines

_DECODERS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
_FEWEST_PIXELS = 2_000_000  # The type in a smaller picture, such as a screenshot, is too small.
_MOST_ENLARGEMENT = 2


def read(part: Part, options: ReadOptions) -> Findings:
    if not options.ocr:
        raise Unreadable("is a picture; to read the text in it, build with --ocr")
    with _opened(part) as image:
        count = _page_count(image)
        taken = str(image.getexif().get(ExifTags.Base.DateTime, ""))
    pages: list[Page] = []
    for number in range(count):
        lines = scanned_lines(part, number)
        if isinstance(lines, Fault):
            yield lines
            pages.append(Page())
        else:
            pages.append(page_of(lines, opening=not number))
    document = assemble(part.name, pages)
    if document.text.strip():
        yield replace(document, date=unambiguous_date(taken.replace(":", "-")))


def scanned_pages(part: Part) -> range:
    with _opened(part) as image:
        return range(_page_count(image))


def picture(part: Part, page: int) -> Picture:
    with _opened(part) as image:
        image.seek(page)
        grey = _grey(ImageOps.exif_transpose(image))
    area = grey.width * grey.height
    scale = min(_MOST_ENLARGEMENT if area < _FEWEST_PIXELS else 1, math.sqrt(MOST_PIXELS / area))
    # A fax has half as many rows to the inch as columns.
    across, down = image.info.get("dpi", (1, 1))
    stretch = 2 if across > 1.8 * down else 1
    grey = grey.resize((math.ceil(grey.width * scale), math.ceil(grey.height * scale * stretch)))
    return Picture(grey.width, grey.height, grey.tobytes())


@contextmanager
def _opened(part: Part) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(part.read_bytes()), formats=_DECODERS) as image:
            yield image
    except UnidentifiedImageError:
        raise Unreadable("is damaged, or not a picture") from None
    except Image.DecompressionBombError:
        raise Unreadable("is a picture of over 178 million pixels") from None


def _page_count(image: Image.Image) -> int:
    """The further frames of other formats are previews or an animation."""
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # Converting it would clip all but black to white.
        image = image.convert("I").point(lambda level: level / 256)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L")
