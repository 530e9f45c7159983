import csv
import io

import pytest

from lsa_search import SourceError
from lsa_search.benchmark import measure_homographs
from lsa_search.benchmark.gold import Sentence, read_gold

# Model-written and model-labelled. The last sentence's tag is wrong on purpose.
GOLD = """\
She_PRP read_VBD the_DT book_NN ._.
The_DT book_NN is_VBZ long_JJ ._.
We_PRP want_VBP to_TO book_VB a_DT room_NN ._.
They_PRP sell_VBP books_NNS ._.
He_PRP lost_VBD his_PRP$ book_VB ._.
"""
WORDS = [("#", "SYM"), ("Do", "VB"), ("n't", "RB"), ("go", "VB")]
FORMS = {
    "columns": "# text = # Don't go\n" + "".join(f"{word}\t{tag}\n" for word, tag in WORDS),
    "conllu": "# sent_id = 1\n# text = # Don't go\n2-3\tDon't"
    + "\t_" * 8
    + "".join(f"\n{n}\t{w}\t_\t_\t{t}" + "\t_" * 5 for n, (w, t) in enumerate(WORDS, 1)),
}


@pytest.fixture
def gold(tmp_path):
    def write(content):
        (tmp_path / "gold.txt").write_bytes(content.encode())
        return tmp_path / "gold.txt"

    return write


def test_precision_and_recall_by_hand(cli, gold):
    report = cli.json("benchmark", "--homographs", gold(GOLD), "--minimum", 2)
    noun, verb = report["queries"]
    assert (noun["query"], verb["query"]) == ("book_noun", "book_verb")
    assert noun["tagged"] == {"returned": 3, "correct": 2, "precision": 2 / 3, "recall": 1}
    assert verb["tagged"] == {"returned": 1, "correct": 1, "precision": 1, "recall": 0.5}
    assert report["tagged"]["precision"] == pytest.approx(5 / 6)
    assert report["tagged"]["pooled_precision"] == 3 / 4
    assert (report["bare"]["precision"], report["bare"]["recall"]) == (0.5, 1)


def test_the_gold_tags_themselves_are_perfect_and_copies_count(gold):
    result = measure_homographs([gold(GOLD)] * 2, tagger="pretagged")
    assert [query.tagged for query in result.queries] == [(4, 4), (4, 4)]
    assert result.overall("tagged")["recall"] == 1


@pytest.mark.parametrize("form", FORMS)
def test_treebanks_keep_their_raw_text(gold, form):
    content = "\ufeff" + f"{FORMS[form]}\n\n{FORMS[form]}".replace("\n", "\r\n")
    assert read_gold(gold(content)) == [Sentence("# Don't go", WORDS)] * 2


@pytest.mark.parametrize("delimiter", "\t;,")
def test_columns_as_a_spreadsheet_saves_them(gold, delimiter):
    words, table = [("Go", "VB"), (",", ","), (";", ":"), ('"', "''")], io.StringIO()
    rows = [("Word", "POS tag"), *words, ("", ""), *words]
    csv.writer(table, delimiter=delimiter).writerows(rows)
    assert [sentence.words for sentence in read_gold(gold(table.getvalue()))] == [words] * 2


def test_a_hashtag_is_no_comment(gold):
    assert [s.text for s in read_gold(gold("#note\n#tea\tNN\nis\tVBZ"))] == ["#tea is"]


def test_a_sentence_on_each_line(gold):
    assert [s.text for s in read_gold(gold("#/SYM 1/CD\nput_VB|NN it_PRP"))] == ["# 1", "put it"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tDT\nbook\n", "line 2 is not a word, a tab and a tag"),
        ("a\tDT\n\nbook\tNOUN\n", 'line 3 has "book_NOUN"'),
        ("a_DT book_NN\nplain text\n", 'line 2 has "plain"'),
        ("1\ta\t_\t_\tDT\n", "line 1 does not have the 10"),
        ("\n", "no tagged words"),
        (GOLD, "lower the option minimum"),
    ],
)
def test_faults_name_their_line(gold, content, message):
    with pytest.raises(SourceError, match=message):
        measure_homographs(gold(content))
