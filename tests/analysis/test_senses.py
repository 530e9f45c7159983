import pytest

from lsa_search import Document, Index, QueryError
from lsa_search.analysis import senses

TEXTS = [
    "Cats_NNS spring_VBP at_IN birds_NNS in_IN spring_NN ._.",
    "A_DT steel_NN spring_NN holds_VBZ the_DT door_NN ._.",
    "Water_NN springs_VBZ from_IN the_DT rock_NN ._.",
]


def marked(sense):
    """Each marked word, with the word before it."""
    spans = ((c.text, start, end) for c in sense.contexts for start, end in c.highlights)
    return {f"{text[:start].split()[-1]} {text[start:end]}" for text, start, end in spans}


def test_each_tag_has_its_count_and_marks_only_its_own_use():
    found = senses(Index.from_texts(TEXTS, tagger="pretagged"), "Spring").senses
    assert found[0].description == "noun"
    assert {sense.term: (sense.occurrences, marked(sense)) for sense in found} == {
        "spring_nn": (2, {"in spring", "steel spring"}),
        "spring_vbp": (1, {"Cats spring"}),
        "springs_vbz": (1, {"Water springs"}),
    }


def test_a_coarse_index_merges_the_verbs():
    found = senses(Index.from_texts(TEXTS, tagger="pretagged", tags="coarse"), "spring").senses
    assert {sense.tag: marked(sense) for sense in found}["VB"] == {"Cats spring", "Water springs"}


def test_neighbours_are_those_of_terms_without_the_word_itself(demo):
    for sense in senses(demo, "china", terms=5, lines=2).senses:
        others = [t for t in demo.terms(sense.term, top=6) if t.term != sense.term]
        assert list(sense.nearest.items()) == others[:5]
        assert 1 <= len(sense.contexts) <= 2


def test_a_use_in_a_title_or_with_an_odd_tag_is_shown():
    document = Document("a", "It_PRP costs_VBZ five_CD yen_$", title="Hot_JJ Springs_NNPS")
    index = Index.build([document], tagger="pretagged")
    assert marked(senses(index, "springs").senses[0]) == {"Hot Springs"}
    assert marked(senses(index, "yen").senses[0]) == {"five yen"}


def test_words_without_senses_are_explained(demo):
    assert "Try: china" in senses(demo, "chinna").notes[0]
    assert "stop word" in senses(demo, "the").notes[0]
    for wrong in ("two words", "...", ""):
        with pytest.raises(QueryError):
            senses(demo, wrong)
    assert "no tags" in senses(Index.from_texts(["spring"], tags="none"), "spring").notes[0]


def test_every_line_is_given_on_request_and_the_asked_spelling_goes_first():
    texts = ["Bearing_NN loads_NNS and_CC bearing_NN more_JJR", "A_DT bear_NN ,_, a_DT bear_NN"]
    index = Index.from_texts([*texts, texts[0], "They_PRP bear_VBP it_PRP"], tagger="pretagged")
    (sense,) = senses(index, "bear_nn", lines=100).senses
    assert (sense.term, sense.occurrences, len(sense.contexts)) == ("bear_nn", 6, 6)
    assert marked(senses(index, "bear", lines=2).senses[0]) == {"A bear", "a bear"}
    assert "thin for bear_nn" in senses(index, "bear_nn").notes[0]


def test_the_command_prints_a_row_for_each_use_and_no_control_codes(cli, write_files):
    files = {f"{n}.txt": text for n, text in enumerate(TEXTS)}
    files["2.txt"] += " \x1b[2J_SYM"
    cli("build", write_files(files), "--tagger", "pretagged")
    output = cli("senses", "spring").stdout
    rows = {row[0]: row for row in (line.split("\t") for line in output.splitlines())}
    assert rows["spring_vbp"][1:3] == ["verb, present", "1"]
    assert rows["spring_vbp"][4] == "Cats *spring* at birds in spring ."
    assert "\x1b" not in output
    assert cli.json("senses", "spring")["senses"][0]["occurrences"] == 2
