"""Excel and OpenDocument workbooks.

A sheet whose rows are texts is read as a CSV file is, with a document for each row. Most sheets
are budgets, lists or forms, which make sense only whole: these are sections of one document.
"""

import io
import re
from collections.abc import Iterator
from datetime import datetime, time

import python_calamine as calamine

from lsa_search.sources import limits
from lsa_search.sources.cleaning import one_line, storable
from lsa_search.sources.decoding import decode
from lsa_search.sources.formats import ooxml, opendocument, split_extensions
from lsa_search.sources.formats.fields import choose_fields, is_secret_name, is_text_name, listed
from lsa_search.sources.formats.metadata import properties, texts
from lsa_search.sources.formats.outline import Outline, Properties
from lsa_search.sources.formats.package import COMPOUND_FILE, PROTECTED, ZIP_FILE, Package
from lsa_search.sources.formats.rows import Row, find_header, read_rows
from lsa_search.sources.parts import Fault, Findings, Header, Part, ReadOptions
from lsa_search.sources.reasons import Unreadable

SHEET_MARKUP_BYTES = 512 * limits.MB  # The parser streams it, so it may be more than for a text.

_KIND = "a workbook"
_SAMPLE_ROWS = 200
_SHORTEST_MEAN_TEXT = 100  # characters in a column such as "abstract", for its rows to be records
_LABEL_ROWS = 10  # At the top of a sheet of numbers, they say what the numbers are.
_WORD = re.compile(r"\b[^\W\d]{2,}\b")
# For older programs, Excel repeats a thread of comments below a notice with this link.
_THREAD_NOTICE = "linkid=870924"
_DEFAULT_NAME = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha|лист) ?\d*", re.I)


def read(part: Part, options: ReadOptions) -> Findings:
    data = part.read_bytes()
    if split_extensions(part.name)[0] == ".xls" and not data.startswith((ZIP_FILE, COMPOUND_FILE)):
        # Many programs export a web page or tab-separated text under this name, and Excel opens it.
        export = part._replace(data=data, format="html" if "</" in decode(data) else "table")
        yield from export.reader.read(export, options)
        return
    package = None if data.startswith(COMPOUND_FILE) else _checked_package(data)
    workbook = _open(data)
    outline = Outline()
    sheets = [s for s in workbook.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    hidden = [sheet.name for sheet in sheets if sheet.visible != calamine.SheetVisibleEnum.Visible]
    for name in (sheet.name for sheet in sheets if sheet.name not in hidden):
        try:
            rows = list(_rows(workbook.get_sheet_by_name(name, load_merged_cells=False)))
        except calamine.CalamineError as error:
            yield Fault(f'has a sheet "{name}" that cannot be read: {one_line(str(error))[:200]}')
            continue
        if not rows:
            continue
        header = find_header(rows, options)
        if _holds_records(rows, header, options):
            source = part.name if len(sheets) == 1 else f"{part.name}:{name}"
            sheet_part = part._replace(name=source, format="sheet")
            yield from read_rows(rows, header, sheet_part, options, unit="row")
        else:
            yield from _blank_secrets(rows, header)
            _add_sheet(outline, name, rows)
    outline.add_section("Comments", _remarks(package) if package else [])
    yield from outline.document(part.name, _properties(workbook))
    if hidden:
        yield Fault(f"has hidden sheets, which are not indexed: {listed(hidden)}", note=True)


def _checked_package(data: bytes) -> Package:
    """The package, if it is neither too large nor encrypted."""
    # What Calamine will read is counted apart from what is read here.
    Package(data, _KIND, SHEET_MARKUP_BYTES).reserve_all((".xml", ".rels"))
    package = Package(data, _KIND, SHEET_MARKUP_BYTES)
    opendocument.refuse_encrypted(package)
    return package


def _open(data: bytes) -> calamine.CalamineWorkbook:
    try:
        return calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    except calamine.PasswordError:
        raise Unreadable(PROTECTED) from None
    except calamine.CalamineError:
        raise Unreadable(f"is damaged, protected by a password, or not {_KIND}") from None


def _properties(workbook: calamine.CalamineWorkbook) -> Properties:
    stored = workbook.workbook_properties
    dates = (date.isoformat() for date in (stored.modified, stored.created) if date)
    return properties([stored.title or ""], [stored.creator or ""], dates)


def _rows(sheet: calamine.CalamineSheet) -> Iterator[Row]:
    """The rows that are not empty."""
    if not sheet.height:
        return
    for number, values in enumerate(sheet.iter_rows(), 1):
        if values.count("") < len(values) and any(cells := list(map(_shown, values))):
            yield Row(number, number, cells)


def _shown(value: object) -> str:
    """A cell's value as people would type it."""
    if isinstance(value, str):
        return storable(value).strip()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _holds_records(rows: list[Row], header: Header, options: ReadOptions) -> bool:
    columns = [at for at, name in enumerate(header.columns) if is_text_name(name, options)]
    sample = [
        row.cells for row in rows[:_SAMPLE_ROWS] if row.cells and row.first > header.last_line
    ]
    if not columns or not sample:
        return False
    fields = choose_fields(header.columns, None, None)
    roles = fields.roles
    described = any(at is not None for at in (roles.id, roles.title, roles.label))
    if options.text_field or (fields.has_body and described):
        return True
    characters = sum(len(cells[at]) for cells in sample for at in columns)
    return characters >= _SHORTEST_MEAN_TEXT * len(sample)


def _blank_secrets(rows: list[Row], header: Header) -> Iterator[Fault]:
    """Empty the columns of passwords and keys, and say so."""
    secrets = {at: name for at, name in enumerate(header.columns) if is_secret_name(name)}
    for number, _, cells in rows:
        if cells and number > header.last_line:
            for at in secrets:
                cells[at] = ""
    if secrets:
        names = listed(list(secrets.values()))
        yield Fault(f"has passwords or keys, which are not indexed, in {names}", note=True)


def _add_sheet(outline: Outline, name: str, rows: list[Row]) -> None:
    """Add a paragraph for each row. Measurements are minor, or the factors would be about them."""
    lines = [" ".join(" | ".join(filter(None, row.cells or ())).split()) for row in rows]
    sample = lines[:: 1 + len(lines) // _SAMPLE_ROWS]
    few_words = 2 * len(set(_WORD.findall(" ".join(sample)))) < len(sample)
    cut = _LABEL_ROWS if few_words else len(lines)
    outline.start_section(name)
    outline.add("" if _DEFAULT_NAME.fullmatch(name) else name)
    outline.add("\n\n".join(filter(None, lines[:cut])))
    outline.add_section(name, filter(None, lines[cut:]), minor=True)


def _remarks(package: Package) -> Iterator[str]:
    """The text of comments and text boxes, which are in no cell."""
    if "content.xml" in package:
        yield from opendocument.comments(package)
    for member in package.names:
        if re.fullmatch(r"xl/(comments/)?comments?\d*\.xml", member):
            for comment in package.xml(member).iter("comment"):
                if _THREAD_NOTICE not in (text := "".join(texts(comment, "t"))):
                    yield one_line(text)
        elif re.fullmatch(r"xl/threadedcomments/\w+\.xml", member):
            yield from map(one_line, texts(package.xml(member), "text"))
        elif re.fullmatch(r"xl/drawings/drawing\d*\.xml", member):
            yield from ooxml.drawn_paragraphs(package.xml(member))
