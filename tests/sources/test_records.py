import bz2
import csv
import gzip
import io
import json
import lzma

import pytest
from sample_files import read_all, reasons, write

from lsa_search.schema import Document

RECORDS = [
    {"id": "a", "title": "Cafés", "text": 'Tea, or "chai";\n\nboth | hot'},
    {"id": "b", "title": "Kilns", "text": "Fire\tthe clay"},
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def table(delimiter=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **options).writerows(
        [list(RECORDS[0]), *(record.values() for record in RECORDS)]
    )
    return out.getvalue()


def fields(reading):
    return [{"id": item.id, "title": item.title, "text": item.text} for item in reading.documents]


SAVED = {
    "plain.jsonl": LINES,
    "windows.ndjson": LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "mac.jsonl": LINES.replace("\n", "\r"),
    "wide.jsonl": LINES.encode("utf-16"),
    "legacy.jsonl": LINES.encode("cp1252"),
    "lines.json": LINES,
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "packed.jsonl.bz2": bz2.compress(LINES.encode()),
    "packed.jsonl.xz": lzma.compress(LINES.encode()),
    "array.json": json.dumps(RECORDS, indent=2),
    "array.jsonl": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"count": 2, "data": RECORDS}),
    "keyed.json": json.dumps({record["id"]: record for record in RECORDS}),
    "columns.json": json.dumps(
        {key: dict(enumerate(r[key] for r in RECORDS)) for key in RECORDS[0]}
    ),
    "plain.csv": table(),
    "quoted.csv": table(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "semicolons.csv": table(";").encode("cp1252"),
    "pipes.csv": table("|", lineterminator="\r"),
    "tabs.tsv": table("\t").encode("utf-16"),
    "declared.csv": "sep=;\r\n" + table(";"),
    "titled.csv": "Notes,,\nExported by,Ann,today\n,,\n\n" + table() + ",,\n\n",
    "capitals.csv": table().replace("id,title,text", " ID , Title ,TEXT,"),
    "packed.csv.gz": gzip.compress(table().encode()),
}


@pytest.mark.parametrize("size", [16, 1 << 20])
@pytest.mark.parametrize("name", SAVED)
def test_records_however_they_were_saved(tmp_path, name, size):
    reading = read_all(write(tmp_path / name, SAVED[name]), size=size)
    assert (fields(reading), reading.skipped) == (RECORDS, [])


def test_usual_fields_in_any_case(tmp_path):
    record = {"id": "x", "_ID": 7, "Subject": "A\n b", "Abstract": "One", "Full Text": ["Two", "3"]}
    record |= {"Category": "art", "Date": "2020-01-31T08:00", "url": "unseen"}
    path = write(tmp_path / "a.jsonl", f'\n{json.dumps(record)}\n{{"body": "Four", "id": null}}')
    assert read_all(path).documents == [
        Document("7", "One\n\nTwo\n\n3", "A b", "art", "2020-01-31", line=2, format="json"),
        Document("a.jsonl:3", "Four", line=3, format="json"),
    ]


def test_a_record_keeps_its_text_beside_the_records_inside_it(tmp_path):
    path = write(tmp_path / "a.json", '{"text": "post", "replies": [{"text": "reply"}, 5]}')
    reading = read_all(path)
    assert [(item.id, item.text) for item in reading.documents] == [
        ("a.json:1", "post"),
        ("a.json:2", "reply"),
    ]
    assert reasons(reading) == ["record 3 is not a JSON object"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "Key;Ask;Reply\n1;Why;So\n"), ("a.jsonl", '{"Key":1,"Ask":"Why","Reply":"So"}')],
)
def test_unusual_fields_must_be_chosen(tmp_path, name, content):
    path = write(tmp_path / name, content)
    (reason,) = reasons(read_all(path))
    assert '"Key", "Ask", "Reply"; choose with --text-field' in reason
    (document,) = read_all(path, text_field="ask,reply", id_field="key").documents
    assert (document.id, document.text) == ("1", "Why\n\nSo")
    assert (
        '"answer" for --text-field, only "Key"' in reasons(read_all(path, text_field="answer"))[0]
    )
    assert '"no" for --id-field' in reasons(read_all(path, text_field="ask", id_field="no"))[0]


def test_the_only_other_column_is_the_text(tmp_path):
    path = write(tmp_path / "a.csv", ",id,story\n0,s1,Once\n")
    assert read_all(path).documents == [Document("s1", "Once", line=2, format="table")]


def test_a_table_of_one_column_keeps_its_commas(tmp_path):
    path = write(tmp_path / "a.csv", "text\nred,green\nblue\n")
    assert [item.text for item in read_all(path).documents] == ["red,green", "blue"]


def test_a_cell_that_looks_like_a_name_is_no_header(tmp_path):
    path = write(tmp_path / "a.csv", "kind,said\nremark,Hello\ncomment,Bye\nremark,Again\n")
    assert '"kind", "said"' in reasons(read_all(path))[0]


def test_what_pythons_json_writes_is_read(tmp_path):
    record = {"id": 3.0, "title": float("nan"), "text": "half \ud83d pair\0end"}
    (document,) = read_all(write(tmp_path / "a.jsonl", json.dumps(record))).documents
    assert (document.id, document.title, document.text) == ("3", "", "half \ufffd pair end")


def test_bad_lines_are_named_and_the_rest_is_kept(tmp_path):
    path = write(tmp_path / "a.jsonl", '{"text": "cut\n' + LINES + '5\n{"text": " "}\n[]\n')
    reading = read_all(path)
    assert fields(reading) == RECORDS
    assert reasons(reading) == [
        "line 1 is not valid JSON: unterminated string",
        "each of lines 4, 6 is not a JSON object",
        "line 5 has no text",
    ]


def test_the_report_of_many_bad_lines_is_short(tmp_path):
    lines = (f'{{"a{number}": 1, "b": 2}}\n' for number in range(5000))
    report = reasons(read_all(write(tmp_path / "a.jsonl", "".join(lines))))
    assert len(report) == 11
    assert report[-1] == "each of lines 11, 12, 13 and 4,987 more cannot be read either"


@pytest.mark.parametrize("size", [16, 1 << 20])
def test_a_stray_quote_or_comma_costs_one_row(tmp_path, size):
    content = 'id,text\n1,"open\n2,5" disk\n3,"two\nlines"\n4,a,b\n5,"last\n6,end'
    reading = read_all(write(tmp_path / "a.csv", content), size=size)
    assert [(item.id, item.line) for item in reading.documents] == [("2", 3), ("3", 4), ("6", 8)]
    report = " ".join(reasons(reading))
    assert "quotation mark" in report
    assert "line 6 has more cells" in report


def test_tab_separated_text_may_start_with_a_quotation(tmp_path):
    path = write(tmp_path / "a.tsv", 'id\ttext\n1\t"Stop," she said.\n2\t"Go\n3\tEnd\n')
    assert [item.text for item in read_all(path).documents] == ['"Stop," she said.', '"Go', "End"]


def test_a_long_cell(tmp_path):
    path = write(tmp_path / "a.csv", f'id,text\n1,"{"rain, " * 50_000}sun"\n')
    assert read_all(path).documents[0].text.endswith("rain, sun")
