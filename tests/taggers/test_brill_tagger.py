import random

import pytest

from lsa_search.taggers.brill.lexicon import Lexicon
from lsa_search.taggers.brill.rules import Rule
from lsa_search.taggers.brill.tagger import DATA, BrillTagger
from lsa_search.text.tags import TAGS
from lsa_search.text.tokens import Tokens


def tags_of(tagger, runs):
    return [TAGS[code] for code in tagger.tag(Tokens.from_words(runs))]


def slow_tags(tagger, words):
    tags = [tagger.lexicon.first_tag(word) for word in words]

    def holds(condition, place):
        values = tags if condition.kind == "tag" else [word.lower() for word in words]
        nearby = [place + step for step in condition.steps]
        return condition.value in [values[n] for n in nearby if 0 <= n < len(words)]

    for rule in tagger.rules:
        tags = [
            rule.new if tag == rule.old and all(holds(c, place) for c in rule.conditions) else tag
            for place, tag in enumerate(tags)
        ]
    return tags


def test_agrees_with_a_loop_over_each_token():
    tagger = BrillTagger.load()
    words = [c.value for rule in tagger.rules for c in rule.conditions if c.kind == "word"]
    words += ["Paris", "walked", "running", "plan", "needs", "The", "blorfs", "42"] * 20
    choose = random.Random(0)
    runs = [choose.choices(words, k=choose.randrange(15)) for _ in range(150)]
    expected = [tag for run in runs for tag in slow_tags(tagger, run)]
    assert tags_of(tagger, runs) == expected
    assert expected != [tagger.lexicon.first_tag(word) for run in runs for word in run]


def test_rules_apply_in_order_and_to_all_tokens_at_once():
    rules = [Rule.parse("NN VB tag[-1]=NN"), Rule.parse("NN JJ tag[1]=VB word[0]=a")]
    tagger = BrillTagger(Lexicon({}, {}), rules)
    assert tags_of(tagger, [["A", "b", "c"], ["d"]]) == ["JJ", "VB", "VB", "NN"]


def test_a_new_word_takes_its_most_telling_clue():
    guesses = {
        "lower -ing": "VBG",
        "lower -g": "JJ",
        "capital": "NNP",
        "capital elsewhere RB": "RB",
    }
    lexicon = Lexicon({"king": "NN", "soon": "RB"}, guesses)
    words = ["king", "zorbing", "zorg", "Zorg", "Soon"]
    assert [lexicon.first_tag(word) for word in words] == ["NN", "VBG", "JJ", "NNP", "RB"]


def test_shipped_rules_read_back_as_written():
    lines = (DATA / "rules.txt").read_text("utf-8").splitlines()
    assert [str(Rule.parse(line)) for line in lines] == lines


@pytest.mark.parametrize("line", ["NN", "NN VERB tag[1]=DT", "NN VB tag[4]=DT", "NN VB tag[1]=the"])
def test_a_malformed_rule_is_refused(line):
    with pytest.raises(ValueError):
        Rule.parse(line)
