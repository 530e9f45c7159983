import pytest

from lsa_search import SourceError
from lsa_search.export.queries import read_queries

FORMS = {
    "tabs": "1\tfine china\n\n2\ttea, green\n",
    "beir": (
        '# mine\n{"_id": "1", "title": "", "text": "fine china"}\n{"Query": "tea, green", "QID": 2}'
    ),
    "text first": "text\tid\nfine china\t1\ntea, green\t2\n",
    "text first, no header": "fine china\t1\ntea, green\t2\n",
    "commas": 'Query ID,Notes,Query\r\n1,"two\r\nlines",fine china\r\n,,\r\n2,,"tea, green"\r\n',
    "spreadsheet": "\ufeffsep=;\nMy queries;\nText;ID\nfine china;1\nText;ID\ntea, green;2\n",
    "quoted": '# first round\n"1"\t"fine china"\n"2"\t"tea, green"\n',
    "trec": (
        "<top>\n<num> Number: 001\n<title> Topic: fine\nchina\n<desc> Description:\nAny.\n</top>\n"
        "<TOP><NUM>2</NUM><DESC>tea&#44; green</DESC><NARR>None.</NARR></TOP>"
    ),
}


@pytest.fixture
def read(write_files):
    return lambda content: read_queries(write_files({"queries": content}) / "queries")


@pytest.mark.parametrize("form", FORMS)
def test_forms_that_people_save(read, form):
    assert read(FORMS[form]) == {"1": "fine china", "2": "tea, green"}


def test_a_quotation_mark_joins_no_lines(read):
    assert read('a\t"open\nb\t"bone china" 7"\n') == {"a": '"open', "b": '"bone china" 7"'}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fine china\ntea\n", "line 1: expected an id, a tab"),
        ("china, porcelain\ntea, green\n", "line 1: expected an id, a tab"),
        ("1\ttea\n\n1\tchina\n", 'line 3: the id "1" is used twice'),
        ("Nummer\tFrage\n1\ttea\n", "line 1: this looks like a header"),
        ("text,id\ntea, green,1\n", "line 2: expected 2 columns"),
        ('id,text\n1,"tea\n2,china\n', "line 2: its quotation marks"),
        ('{"_id": "1", "text": "tea"}\n[1]', 'line 2: a query needs an "_id"'),
        ("<top><num>1<title>a</top>\n<top><num>2</top>", "line 2: the topic has no <title>"),
        ('[\n{"_id": "1", "text": "tea"}]', "line 1: this is not one whole JSON object"),
        ("id\ttext\n1\t\n", "holds no queries"),
        ("id\ttext\n", "holds no queries"),
    ],
)
def test_faults_name_their_line(read, content, message):
    with pytest.raises(SourceError, match=message):
        read(content)
