"""Which reader takes which file name. The readers themselves are imported on first use."""

from typing import NamedTuple


class Format(NamedTuple):
    """A kind of file.

    `reader` names the module of this package that has its `read(part, options)`. The module of a
    `divisible` format also has `find_divider(head, name, options)`. An `isolated` reader can
    crash or take more than linear time, and runs in a child process. `cost` is the work that one
    byte on disk takes, beside a byte of plain text.
    """

    reader: str
    cost: int = 1
    divisible: bool = False
    isolated: bool = False


PLAIN_TEXT = Format("plain_text")
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}

_EXTENSIONS = {
    PLAIN_TEXT: ".txt .text .rst .tex .adoc .asciidoc .org .pos .tagged",
    Format("markdown"): ".md .markdown .mdown .mkd .mdx .rmd .qmd",
    Format("html", isolated=True): ".html .htm .xhtml",
    Format("pdf", cost=8, isolated=True): ".pdf",
    Format("docx", cost=16, isolated=True): ".docx .docm",
    Format("mail", cost=4, isolated=True): ".eml",
    Format("mbox", divisible=True, isolated=True): ".mbox .mbx",
    Format("tables", divisible=True): ".csv .tsv",
    Format("json_records", divisible=True): ".json .jsonl .ndjson",
    Format("conllu"): ".conllu",
}
FORMATS = {extension: kind for kind, names in _EXTENSIONS.items() for extension in names.split()}
FORMATS[""] = PLAIN_TEXT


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
