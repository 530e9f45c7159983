"""The registry of formats: which reader takes which file, and what `type:` calls it.

The readers are the modules of this package. Each is imported on first use.
"""

from typing import NamedTuple


class Format(NamedTuple):
    """A kind of file.

    `reader` names the module that has its `read(part, options)`. The module of a `divisible`
    format also has `find_divider(head, name, options)`. An `isolated` reader can crash or take
    more than linear time, and runs in a child process.
    """

    name: str
    reader: str
    extensions: str
    aliases: str = ""  # what else `type:` takes for it, besides its name
    cost: int = 1  # the work that one byte on disk takes, relative to a byte of plain text
    divisible: bool = False
    isolated: bool = False
    needs_ocr: bool = False


PLAIN_TEXT = Format("text", "plain_text", ".txt .text .rst .tex .adoc .asciidoc .org .pos .tagged")
REGISTRY = (
    PLAIN_TEXT,
    Format("markdown", "markdown", ".md .markdown .mdown .mkd .mdx .rmd .qmd", "md"),
    Format("html", "html", ".html .htm .xhtml", "htm", isolated=True),
    Format("pdf", "pdf", ".pdf", cost=8, isolated=True),
    Format("image", "image", ".png .jpg .jpeg .tif .tiff", isolated=True, needs_ocr=True),
    Format("docx", "docx", ".docx .docm", "word", cost=16, isolated=True),
    Format("pptx", "pptx", ".pptx .pptm .ppsx", "powerpoint slides", cost=4, isolated=True),
    Format("sheet", "sheets", ".xlsx .xlsm .xls .ods", "excel spreadsheet", cost=16, isolated=True),
    Format("odt", "opendocument", ".odt", cost=16, isolated=True),
    Format("odp", "opendocument", ".odp", "slides", cost=4, isolated=True),
    Format("epub", "epub", ".epub", "ebook", cost=4, isolated=True),
    Format("rtf", "rtf", ".rtf", cost=4, isolated=True),
    Format("notebook", "notebook", ".ipynb", "jupyter"),
    Format("eml", "mail", ".eml", "mail email", cost=4, isolated=True),
    Format("emlx", "emlx", ".emlx", "mail email", cost=4, isolated=True),
    Format("msg", "outlook", ".msg", "mail email outlook", cost=4, isolated=True),
    Format("mbox", "mbox", ".mbox .mbx", "mail email", divisible=True, isolated=True),
    Format("table", "tables", ".csv .tsv", divisible=True),
    Format("json", "json_records", ".json .jsonl .ndjson", divisible=True),
    Format("conllu", "conllu", ".conllu"),
)
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}

FORMATS = {extension: kind for kind in REGISTRY for extension in kind.extensions.split()}
FORMATS[""] = PLAIN_TEXT
FORMATS_BY_NAME = {kind.name: kind for kind in REGISTRY}


def split_extensions(name: str) -> tuple[str, str]:
    """The format's and the compression's extension in a posix path: (".jsonl", ".gz")."""
    dot = name.rfind(".")
    extension = name[dot:].lower()
    if extension in COMPRESSIONS:
        return split_extensions(name[:dot])[0], extension
    if dot >= 0 and "/" not in extension:
        return extension, ""
    # Apple Mail exports Inbox.mbox/mbox.
    return ".mbox" if name.rpartition("/")[2] == "mbox" else "", ""


def format_of(name: str) -> Format:
    """A file of an unknown type gets this far only if the user asked for it: it is plain text."""
    return FORMATS.get(split_extensions(name)[0], PLAIN_TEXT)


def formats_called(name: str) -> set[str]:
    """The names of the formats that `type:name` stands for, besides files with that extension."""
    return {kind.name for kind in REGISTRY if name in (kind.name, *kind.aliases.split())}
