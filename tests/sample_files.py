"""Writes small files of each format, and reads files as a build does."""

import zipfile
from pathlib import Path

from lsa_search.sources.batches import Reading, ReadOptions, plan_batches, read_batch
from lsa_search.sources.listing import list_files

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_all(source, *, size=1 << 20, **options):
    """Everything in a file or folder as one Reading."""
    files = list_files([str(source)]).files
    batches = list(plan_batches(files, ReadOptions(**options), size=size))
    assert sum(batch.size for batch in batches) == sum(file.size for file in files)
    whole = Reading([], [], [])
    for batch in batches:
        for gathered, more in zip(whole, read_batch(batch), strict=True):
            gathered += more
    return whole


def reasons(reading):
    return [skipped.reason for skipped in reading.skipped]


def word_paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def write_docx(path, body, members=None):
    """`body` is the XML inside w:body, and `members` maps further names in the zip to XML."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        document = (
            f'<w:document {WORD} xmlns:v="urn:schemas-microsoft-com:vml">'
            f"<w:body>{body}</w:body></w:document>"
        )
        for name, content in {"word/document.xml": document, **(members or {})}.items():
            archive.writestr(name, content)
    return path


def outline_of(document):
    """Each section's heading and text."""
    stops = [*(section.start for section in document.sections), None][1:]
    return [
        (section.heading, document.text[section.start : stop].strip())
        for section, stop in zip(document.sections, stops, strict=True)
    ]
