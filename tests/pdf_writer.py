"""Writes small PDFs with a text layer, for tests."""

from pathlib import Path

FONT = (
    b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica "
    b"/Encoding << /BaseEncoding /WinAnsiEncoding /Differences [1 /fi /fl] >> >>"
)
LIGATURE_CODES = {ord("\ufb01"): 1, ord("\ufb02"): 2}


def write_pdf(path, pages, *, title="", password=False):
    """One page for each string, in cp1252 with the fi and fl ligatures. Lines end at \\n."""
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count %d /Kids [%s] >>" % (len(pages), kids),
        FONT,
        b"<< /Title <feff%s> >>" % title.encode("utf-16-be").hex().encode(),
    ]
    for page in pages:
        lines = (line.translate(LIGATURE_CODES).encode("cp1252") for line in page.split("\n"))
        shown = b" ".join(b"<%s> Tj T*" % line.hex().encode() for line in lines)
        stream = b"BT /F1 10 Tf 12 TL 50 780 Td %s ET" % shown
        objects.append(
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents %d 0 R "
            b"/Resources << /Font << /F1 3 0 R >> >> >>" % (len(objects) + 2)
        )
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream))

    data = b"%PDF-1.4\n"
    table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"/Size %d /Root 1 0 R /Info 4 0 R" % (len(objects) + 1)
    if password:  # Keys that no password opens; a reader gets no further.
        keys = b"/O <%s> /U <%s>" % (b"11" * 32, b"22" * 32)
        trailer += b" /ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 %s >>" % keys
    ending = b"trailer\n<< %s >>\nstartxref\n%d\n%%%%EOF\n" % (trailer, len(data))
    Path(path).write_bytes(data + table + ending)
