import pytest

from lsa_search import SourceError
from lsa_search.benchmark.qrels import as_known, read_qrels

FORMS = {
    "beir": b"query-id\tcorpus-id\tscore\n1\td1\t2\n1\td2\t0\n2\td1\t1\n",
    "no header": b"1\td1\t2\n1\td2\t0\n2\td1\t1",
    "trec": b"1 0 d1 2\n1 0 d2 0\n2 0 d1 1\n",
    "lined up": b"  1  Q0   d1  2\n1\tQ0 d2\t0 \n\n2\t0\td1\t1\n",
    "tabs and spaces": b"1 0\td1\t2\n1 0\td2\t0\n2 0\td1\t1\n",
    "windows": b"\xef\xbb\xbf1\td1\t2\r\n1\td2\t0\r\n2\td1\t1\r\n",
    "utf-16": "qid\tdocno\trel\n1\td1\t2\n1\td2\t0\n2\td1\t1\n".encode("utf-16"),
    "commas": b'"Query ID","Doc ID","Relevance"\n"1","d1",2.0\n1, d2, 0\n,,\n2,d1,1,\n',
    "spreadsheet": b"sep=;\nGrades;;\nScore;Note;Document;Topic\n2,0;;d1;1\n0;no;d2;1\n1;;d1;2\n",
    "repeated line": b"# first round\n1 d1 2\n1 d2 0\n2 d1 1\n1 d1 2\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "qrels").write_bytes(content)
        return read_qrels(tmp_path / "qrels")

    return read


@pytest.mark.parametrize("form", FORMS)
def test_forms_that_people_save(read, form):
    assert read(FORMS[form]) == {"1": {"d1": 2, "d2": 0}, "2": {"d1": 1}}


def test_ids_keep_their_spaces_and_commas(read):
    assert read(b"q 1\tmy notes, old.txt\t1\n") == {"q 1": {"my notes, old.txt": 1}}


@pytest.mark.parametrize("names", [["a b", "a%20b"], ["a%20b", "a%2520b"]])
def test_ids_are_known_as_they_are_or_as_a_run_has_them(names):
    assert list(as_known(names, {"a b", "a%20b"}).values()) == ["a b", "a%20b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"1 d1 1\n\n1 d2\n", "line 3: expected 3 columns, but there are 2"),
        (b"1 d1 1\n1 0 d2 1\n", "line 2: expected 3 columns, but there are 4"),
        (b"1 d1 yes\n1 d2 1\n", 'line 1: the grade "yes" is not a whole number'),
        (b"qid,docid,rel\n1,d1,0.5\n", 'line 2: the grade "0.5"'),
        (b"1,d1,1\n1,,1\n", "line 2: the id of the query or of the document is missing"),
        (b"1 d1 1\n1 d1 2\n", 'line 2: "d1" already has the grade 1'),
        (b"1 Q0 d1 1 0.93 a-run\n", 'line 1: expected "query document grade"'),
        (b"query-id\tcorpus-id\tscore\n", "holds no judgements"),
    ],
)
def test_faults_name_their_line(read, content, message):
    with pytest.raises(SourceError, match=message):
        read(content)
