"""Writes small PDFs, for tests."""

import random
import zlib
from pathlib import Path
from typing import NamedTuple

ENCODING = b"/Encoding << /BaseEncoding /WinAnsiEncoding /Differences [1 /fi /fl] >>"
LIGATURE_CODES = {ord("\ufb01"): 1, ord("\ufb02"): 2}
TOP, LEADING = 780, 1.2
WORDS = "reed marsh heron tide sluice warden eel mud channel bank rush creek salt gull dyke"


class Line(NamedTuple):
    """Text between two ^ is raised. Without `y`, a line is `above` points below its usual place."""

    text: str
    size: float = 10
    bold: bool = False
    above: float = 0
    y: float | None = None


class Picture(NamedTuple):
    """A Pillow image that fills the page."""

    image: object


class Annotation(NamedTuple):
    kind: str
    text: str
    key: str = "Contents"


class Bookmark(NamedTuple):
    title: str
    page: int  # counted from 1
    top: float = 842


def prose(seed, lines=6):
    """Full lines that differ from each other, and end no sentence."""
    chance = random.Random(seed)
    return "\n".join(" ".join(chance.choices(WORDS.split(), k=14)) for _ in range(lines))


def write_pdf(path, pages, *, title="", password=False, outline=(), turned=False, **stored):
    """A page is a string, or a list of strings, Lines, Pictures and Annotations.

    Text is in cp1252 with the fi and fl ligatures, and its lines end at \\n. `stored` are further
    entries of the metadata. A `turned` page is drawn on its side, and shown upright.
    """
    info = b" ".join(
        b"/%s %s" % (k.encode(), _string(v)) for k, v in {"Title": title, **stored}.items()
    )
    objects = [b"", b"", b"<< %s >>" % info]

    def add(body):
        objects.append(body)
        return b"%d 0 R" % len(objects)

    fonts = [
        add(b"<< /Type /Font /Subtype /Type1 /BaseFont /%s %s >>" % (name, ENCODING))
        for name in (b"Helvetica", b"Helvetica-Bold")
    ]
    kids = [_page([page] if isinstance(page, str) else page, fonts, turned, add) for page in pages]
    objects[0] = b"<< /Type /Catalog /Pages 2 0 R /Outlines %s >>" % _outline(outline, kids, add)
    objects[1] = b"<< /Type /Pages /Count %d /Kids [%s] >>" % (len(kids), b" ".join(kids))

    data = bytearray(b"%PDF-1.4\n")
    table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"/Size %d /Root 1 0 R /Info 3 0 R" % (len(objects) + 1)
    if password:  # Keys that no password opens; a reader gets no further.
        keys = b"/O <%s> /U <%s>" % (b"11" * 32, b"22" * 32)
        trailer += b" /ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 %s >>" % keys
    ending = b"trailer\n<< %s >>\nstartxref\n%d\n%%%%EOF\n" % (trailer, len(data))
    Path(path).write_bytes(data + table + ending)


def _string(text):
    return b"<feff%s>" % text.encode("utf-16-be").hex().encode()


def _stream(data, entries=b""):
    return b"<< /Length %d %s >>\nstream\n%s\nendstream" % (len(data), entries, data)


def _page(items, fonts, turned, add):
    lines, notes, pictures = [], [], b""
    drawing = b"0 1 -1 0 842 0 cm " if turned else b""
    for item in items:
        if isinstance(item, Picture):
            grey = item.image.convert("L")
            entries = b"/Subtype /Image /Width %d /Height %d /ColorSpace /DeviceGray " % grey.size
            entries += b"/BitsPerComponent 8 /Filter /FlateDecode"
            pictures = b"/XObject << /P %s >>" % add(
                _stream(zlib.compress(grey.tobytes()), entries)
            )
            drawing += b"q 595 0 0 842 0 0 cm /P Do Q "
        elif isinstance(item, Annotation):
            fields = item.kind.encode(), item.key.encode(), _string(item.text)
            notes.append(add(b"<< /Type /Annot /Rect [9 9 30 30] /Subtype /%s /%s %s >>" % fields))
        else:
            lines += map(Line, item.split("\n")) if isinstance(item, str) else [item]
    contents = add(_stream(drawing + b"BT %s ET" % b" ".join(_shown(lines))))
    shape = b"/MediaBox [0 0 842 595] /Rotate 90" if turned else b"/MediaBox [0 0 595 842]"
    return add(
        b"<< /Type /Page /Parent 2 0 R %s /Contents %s /Annots [%s] /Resources << "
        b"/Font << /F0 %s /F1 %s >> %s >> >>"
        % (shape, contents, b" ".join(notes), *fonts, pictures)
    )


def _shown(lines):
    flow = TOP
    for line in lines:
        if line.y is None:
            flow -= LEADING * line.size + line.above
        yield b"1 0 0 1 50 %.1f Tm" % (flow if line.y is None else line.y)
        for number, piece in enumerate(line.text.split("^")):
            size, rise = (0.7 * line.size, 0.35 * line.size) if number % 2 else (line.size, 0)
            codes = piece.translate(LIGATURE_CODES).encode("cp1252").hex().encode()
            yield b"/F%d %.1f Tf %.1f Ts <%s> Tj" % (line.bold, size, rise, codes)


def _outline(bookmarks, kids, add):
    following = b"null"
    for title, page, top in reversed(bookmarks):
        fields = _string(title), kids[page - 1], top, following
        following = add(b"<< /Title %s /Dest [%s /XYZ 0 %d 0] /Next %s >>" % fields)
    return add(b"<< /Type /Outlines /First %s >>" % following)
