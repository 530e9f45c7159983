import bz2
import csv
import gzip
import io
import json
import lzma

import pytest
from sample_files import read_all, reasons, write

from lsa_search.schema import Document
from lsa_search.sources import limits
from lsa_search.sources.delimiters import sniff_delimiter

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
    "lists.json": json.dumps({key: [record[key] for record in RECORDS] for key in RECORDS[0]}),
    "split.json": json.dumps({"columns": [*RECORDS[0]], "data": [[*r.values()] for r in RECORDS]}),
    "nested.json": json.dumps({"response": {"found": 2, "docs": RECORDS}}),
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


def test_an_array_whose_inner_objects_fill_lines_is_not_json_lines(tmp_path):
    posts = (f'{{"text": "post {n}", "replies": [\n{{"text": "reply {n}"}}\n]}}' for n in "ab")
    reading = read_all(write(tmp_path / "a.json", "[\n" + ",\n".join(posts) + "\n]"))
    assert " ".join(texts(reading)).split() == "post a reply a post b reply b".split()  # noqa: SIM905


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
def test_mere_data_is_indexed_only_if_its_fields_are_chosen(tmp_path, name, content):
    path = write(tmp_path / name, content)
    (reason,) = reasons(read_all(path))
    assert 'has no prose in "Key", "Ask", "Reply"' in reason
    reading = read_all(path, text_field="ask,reply", id_field="key")
    assert (fields(reading), reading.skipped) == (
        [{"id": "1", "title": "", "text": "Why\n\nSo"}],
        [],
    )
    absent = reasons(read_all(path, text_field="answer"))[0]
    assert '"answer" to take text from, only "Key"' in absent
    assert '"no" to take ids from' in reasons(read_all(path, text_field="ask", id_field="no"))[0]


def texts(reading):
    return [document.text for document in reading.documents]


def notes(reading):
    assert all(skipped.note for skipped in reading.skipped)
    return " ".join(reasons(reading))


def test_beside_a_text_all_prose_is_indexed_and_the_rest_is_named(tmp_path):
    record = {"lang": "en", "said": "Fire it, 2 times", "text": "Kilns", "score": 4, "blank": ""}
    record |= {"url": "https://example.org/a", "more": {"deep": ["釉薬をかける"], "token": "a b"}}
    record |= {"From": "potter@example.org", "To": ["desk", "shop"]}
    reading = read_all(write(tmp_path / "a.jsonl", json.dumps(record)))
    (document,) = reading.documents
    assert document.text == "Kilns\n\nFire it, 2 times\n\n釉薬をかける"
    assert (document.author, document.recipients) == ("potter@example.org", "desk, shop")
    assert notes(reading).endswith('are not indexed, in "lang", "score", "url"')


def test_in_a_register_single_words_are_indexed_but_no_password(tmp_path):
    content = "Item,Shelf,Count,Password,Notes\nTeapot,Attic,3,hunter two,\nJug,B12,NaN,,chipped\n"
    reading = read_all(write(tmp_path / "a.csv", content))
    assert texts(reading) == ["Teapot\n\nAttic", "chipped\n\nJug"]
    assert notes(reading).endswith('in "Count", "Password", "Shelf"')


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("Ticket,Type,Field,Description\n1,Bug,Login,It fails\n2,Comment,Title,Bold\n", [2, 3]),
        (
            "Type,Field,Details\nBug,Login,It fails\nComment,Title,Please make the title bold\n",
            [2, 3],
        ),
        ("Type,Description\nBug,It fails\nComment,Note\n", [2, 3]),
        ("1,Comment,It fails\n2,Bug,It is slow\n", [1, 2]),
        ("Bug,The kiln does not get hot enough\nWish,A larger one\n", [1, 2]),
        ("Date,2024-03-01\nid,text\n1,It fails\n", [3]),
        ("Title,Report\n\nid,text\n1,It fails\n", [4]),
        ("Name,2023,2024\nRed clay,1,2\n", [2]),
    ],
)
def test_no_row_of_data_is_taken_for_the_header(tmp_path, content, lines):
    reading = read_all(write(tmp_path / "a.csv", content))
    assert [document.line for document in reading.documents] == lines
    notes(reading)


def test_a_header_without_a_usual_name_is_mentioned(tmp_path):
    reading = read_all(write(tmp_path / "a.csv", "Fruit,Look\nPear,Long and green\n"))
    assert notes(reading) == "line 1 is taken for the names of the columns"


@pytest.mark.parametrize("size", [16, 1 << 20])
def test_a_quotation_mark_joins_no_tab_separated_rows(tmp_path, size):
    content = 'id\ttext\n1\t"Hello\n2\tBetween\n3\tIt is 12"\n4\t"Two\nlines"\n'
    reading = read_all(write(tmp_path / "a.tsv", content), size=size)
    assert texts(reading) == ['"Hello', "Between", 'It is 12"', "Two\nlines"]


def test_a_cell_over_the_limit_costs_its_row_and_makes_no_others(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 1000)
    content = 'id,text\n1,before\n2,"' + 'rain, ""sun""\n' * 500 + '"\n3,after\n'
    reading = read_all(write(tmp_path / "a.csv", content))
    assert texts(reading) == ["before", "after"]
    (reason,) = reasons(reading)
    assert reason.startswith("line 3 is over the limit")
    assert "line 504" in reason


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_ids_beyond_64_bits_stay_apart(tmp_path, name):
    ids = [2**70, 2**70 + 1, -(2**63) - 1]
    records = [{"id": number, "text": "clay"} for number in ids]
    content = json.dumps(records) if name == "a.json" else "\n".join(map(json.dumps, records))
    reading = read_all(write(tmp_path / name, content))
    assert [document.id for document in reading.documents] == list(map(str, ids))


def test_paragraphs_beside_one_title_are_one_text(tmp_path):
    path = write(tmp_path / "a.json", '{"title": "Kilns", "text": ["One", "Two"]}')
    assert texts(read_all(path)) == ["One\n\nTwo"]


@pytest.mark.parametrize("size", [16, 1 << 20])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
@pytest.mark.parametrize(
    ("written", "dates", "note"),
    [
        (["4/5/2024", "3/25/2024"], ["2024-04-05", "2024-03-25"], ""),
        (["25.03.2024", "04.05.2024"], ["2024-03-25", "2024-05-04"], ""),
        (["4/5/24", "3/25/24"], ["2024-04-05", "2024-03-25"], ""),
        (["4/5/2024", "6/6/2024"], ["", "2024-06-06"], "can be read in two ways"),
        (["3/25/2024", "25/3/2024", "4/5/2024"], ["2024-03-25"] * 2 + [""], "in two ways"),
        (["soon", "2024-03-25"], ["", "2024-03-25"], "has a date that cannot be read"),
    ],
)
def test_a_column_settles_the_order_of_day_and_month(tmp_path, name, size, written, dates, note):
    if name == "a.csv":
        content = "date,text\n" + "".join(f"{date},clay\n" for date in written)
    else:
        content = "".join(json.dumps({"date": date, "text": "clay"}) + "\n" for date in written)
    reading = read_all(write(tmp_path / name, content), size=size)
    assert [document.date for document in reading.documents] == dates
    assert note in notes(reading) if note else not reading.skipped


@pytest.mark.parametrize(
    ("text", "delimiter"),
    [
        ("a;1,5\nb;2,5\n", ";"),
        ("Clay; glaze\nid,text\n1,a|b\n2,c\n", ","),
        ('id,text\n1,"a;b;c"\n2,"d;e;f"\n', ","),
        ("1\tred, green\n2\tblue, grey\n", "\t"),
        ("sep=:\na:b,c\n", ":"),
        ("one column\n", ","),
    ],
)
def test_delimiters(text, delimiter):
    assert sniff_delimiter(text) == delimiter


def test_the_only_other_column_is_the_text(tmp_path):
    path = write(tmp_path / "a.csv", ",id,story\n0,s1,Once\n")
    assert read_all(path).documents == [Document("s1", "Once", line=2, format="table")]


def test_a_table_of_one_column_keeps_its_commas(tmp_path):
    path = write(tmp_path / "a.csv", "text\nred, green\nblue\n")
    assert [item.text for item in read_all(path).documents] == ["red, green", "blue"]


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
