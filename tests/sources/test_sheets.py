import csv
import gzip

import pytest
from sample_files import (
    RELATIONSHIPS,
    core_properties,
    minor_text,
    outline_of,
    read_all,
    reasons,
    relationships,
    write,
    write_opendocument,
    write_zip,
)

from lsa_search.sources.batches import read_path

MAIN = (
    f'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="{RELATIONSHIPS}"'
)
BUDGET = [
    ["Spring budget"],
    [],
    ["Item", "Cost", "Notes"],
    ["Clay", 12.0, "red"],
    ["Gas", 0.1 + 0.2],
]
ARTICLES = [["Id", "Title", "Text"], [7, "Kilns", "Fire it.\nWait."], [], [8, "Clay", "Dig it."]]


def cell(value, place):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'


def worksheet(rows):
    """`rows` start in the second column."""
    xml = "".join(
        f'<row r="{number}">{"".join(map(cell, row, (f"{c}{number}" for c in "BCDE")))}</row>'
        for number, row in enumerate(rows, 1)
    )
    return f"<worksheet {MAIN}><sheetData>{xml}</sheetData></worksheet>"


def write_xlsx(path, sheets, *, hidden="", members=None):
    entries = "".join(
        f'<sheet name="{name}" sheetId="{number + 1}" r:id="r{number}" '
        f'state="{"hidden" if name == hidden else "visible"}"/>'
        for number, name in enumerate(sheets)
    )
    targets = [("worksheet", f"worksheets/{name}.xml") for name in sheets]
    return write_zip(
        path,
        {
            "_rels/.rels": relationships(("officeDocument", "xl/workbook.xml")),
            "docProps/core.xml": core_properties("Studio"),
            "xl/workbook.xml": f"<workbook {MAIN}><sheets>{entries}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": relationships(*targets),
            **{f"xl/worksheets/{name}.xml": worksheet(rows) for name, rows in sheets.items()},
            **(members or {}),
        },
    )


def test_a_workbook_is_a_document_with_a_section_for_each_sheet(tmp_path):
    comments = "<comments><comment><text><r><t>Too </t></r><r><t>dear</t></r></text></comment>"
    sheets = {"Costs": BUDGET, "Empty": [], "Sheet3": [["Ring the guild"]], "Old": [["unseen"]]}
    members = {
        "xl/comments1.xml": comments
        + "<comment><t>See ?linkid=870924 Agreed</t></comment></comments>",
        "xl/threadedComments/threadedComment1.xml": "<all><one><text>Agreed</text></one></all>",
    }
    write_xlsx(tmp_path / "a.xlsx", sheets, hidden="Old", members=members)
    reading = read_all(tmp_path)
    (document,) = reading.documents
    assert outline_of(document) == [
        ("Costs", "Costs\n\nSpring budget\n\nItem | Cost | Notes\n\nClay | 12 | red\n\nGas | 0.3"),
        ("Sheet3", "Ring the guild"),
        ("Comments", "Too dear\n\nAgreed"),
    ]
    assert (document.title, document.author, document.date) == ("Studio", "A Potter", "2024-03-05")
    assert reasons(reading) == ['has hidden sheets, which are not indexed: "Old"']


def test_a_sheet_of_texts_gives_the_records_of_its_csv_file(tmp_path):
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows(ARTICLES)
    from_sheet = read_path(write_xlsx(tmp_path / "a.xlsx", {"Posts": [[], [], *ARTICLES]}))
    assert [(found.id, found.title, found.text) for found in from_sheet] == [
        (found.id, found.title, found.text) for found in read_path(tmp_path / "a.csv")
    ]
    assert [found.line for found in from_sheet] == [4, 6]


def test_records_in_two_sheets_have_their_own_ids(tmp_path):
    rows = [["Question", "Reply"], ["Why?", "Heat"]]
    write_xlsx(tmp_path / "a.xlsx", {"May": rows, "June": rows})
    documents = read_all(tmp_path, text_field="reply").documents
    assert [(found.id, found.text) for found in documents] == [
        ("a.xlsx:May:2", "Heat"),
        ("a.xlsx:June:2", "Heat"),
    ]


def test_a_table_of_numbers_is_minor_below_its_labels(tmp_path):
    rows = [["time", "kiln heat"], *([1000 + minute, 1.5] for minute in range(300))]
    (document,) = read_path(write_xlsx(tmp_path / "a.xlsx", {"Log": rows}))
    assert "kiln heat" in document.text
    assert minor_text(document).split("\n\n") == [f"{time} | 1.5" for time in range(1009, 1300)]


def test_passwords_are_left_out(tmp_path):
    write_xlsx(tmp_path / "a.xlsx", {"Sheet1": [["Site", "Password"], ["Guild", "hunter"]]})
    reading = read_all(tmp_path)
    assert reading.documents[0].text == "Site | Password\n\nGuild"
    assert '"Password"' in reasons(reading)[0]


def test_a_sheet_too_wide_costs_only_itself(tmp_path):
    cells = f'<row r="1">{cell("a", "A1")}</row><row r="1048576">{cell("z", "XFD1048576")}</row>'
    members = {"xl/worksheets/Far.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>"}
    write_xlsx(tmp_path / "a.xlsx", {"Far": [], "Near": [["Clay"]]}, members=members)
    reading = read_all(tmp_path)
    assert reading.documents[0].text == "Near\n\nClay"
    assert reasons(reading)[0].startswith('has a sheet "Far" that cannot be read')


def test_opendocument(tmp_path):
    body = """<table:table table:name="Stock"><table:table-row><table:table-cell
        office:value-type="string"><office:annotation><text:p>Reorder</text:p></office:annotation
        ><text:p>Clay</text:p></table:table-cell><table:table-cell office:value-type="date"
        office:date-value="2024-04-01"/></table:table-row><table:table-row
        table:number-rows-repeated="1048575"><table:table-cell table:number-columns-repeated="1024"
        /></table:table-row></table:table>"""
    (document,) = read_path(write_opendocument(tmp_path / "a.ods", body, kind="spreadsheet"))
    assert document.text == "Stock\n\nClay | 2024-04-01\n\nReorder"
    assert (document.author, document.date) == ("A Potter", "2024-03-05")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("export", ["<table><tr><td>Red clay</table>", "id\ttext\n1\tRed clay\n"])
def test_exports_that_are_only_called_xls(tmp_path, export, encoding):
    data = export.encode(encoding)
    assert read_path(write(tmp_path / "a.xls", data))[0].text == "Red clay"
    assert read_path(write(tmp_path / "a.xls.gz", gzip.compress(data)))[0].text == "Red clay"
