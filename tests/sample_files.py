"""Writes small files of each format, and reads files as a build does."""

import zipfile
from pathlib import Path

from lsa_search.sources.batches import Reading, ReadOptions, plan_batches, read_batch
from lsa_search.sources.listing import list_files

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OFFICE = (
    f'xmlns:r="{RELATIONSHIPS}" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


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


def write_zip(path, members):
    """`members` maps the names in the zip file to their content."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_docx(path, body, members=None):
    """`body` is the XML inside w:body, and `members` maps further names in the zip to XML."""
    document = f"<w:document {WORD} {OFFICE}><w:body>{body}</w:body></w:document>"
    return write_zip(path, {"word/document.xml": document, **(members or {})})


def relationships(*targets):
    """The XML of relationships, each given as a kind and a target. Their ids are r0, r1 and on."""
    items = "".join(
        f'<Relationship Id="r{number}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets)
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{items}</Relationships>'


def core_properties(title):
    """The XML of an Office file's properties, by "A Potter" and last changed on 2024-03-05."""
    return f"""<coreProperties {DUBLIN_CORE} xmlns:dcterms="http://purl.org/dc/terms/">
        <dc:title>{title}</dc:title><dc:creator>A Potter</dc:creator>
        <dcterms:created>2001-01-01T00:00:00Z</dcterms:created>
        <dcterms:modified>2024-03-05T10:00:00Z</dcterms:modified></coreProperties>"""


def outline_of(document):
    """Each section's heading and text."""
    stops = [*(section.start for section in document.sections), None][1:]
    return [
        (section.heading, document.text[section.start : stop].strip())
        for section, stop in zip(document.sections, stops, strict=True)
    ]


def minor_text(document):
    """The text of the minor sections."""
    pairs = zip(document.sections, outline_of(document), strict=True)
    return "\n\n".join(text for section, (_, text) in pairs if section.minor)


def write_opendocument(path, body, *, styles="", kind="text", members=None):
    """`body` is the XML inside the element `kind`, and `styles` that inside styles.xml."""
    prefixes = ["office", "text", "style", "table", "meta", "presentation", "drawing"]
    spaces = " ".join(
        f'xmlns:{name.removesuffix("ing")}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in prefixes
    )
    spaces += f" {DUBLIN_CORE}"
    meta = """<meta:initial-creator>A Potter</meta:initial-creator><dc:creator>Editor</dc:creator>
        <meta:creation-date>2001-01-01T00:00:00</meta:creation-date>
        <dc:date>2024-03-05T10:00:00</dc:date>"""
    roots = {
        "content": f"<office:body><office:{kind}>{body}</office:{kind}></office:body>",
        "styles": styles,
        "meta": f"<office:meta>{meta}</office:meta>",
    }
    return write_zip(
        path,
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": "<manifest/>",
            **{
                f"{name}.xml": f"<office:document-{name} {spaces}>{xml}</office:document-{name}>"
                for name, xml in roots.items()
            },
            **(members or {}),
        },
    )
