"""Concordances, collocations and frequencies, held against a plain scan of tagged text."""

import csv
import io
from collections import Counter
from math import log2

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_search import Document, Index, OptionError, QueryError, tag
from lsa_search.analysis import collocations, concordance, frequent_terms
from lsa_search.demo import LIBRARY

CLASSES = {"noun": "NN NNS", "propn": "NNP NNPS", "adj": "JJ JJR JJS", "adv": "RB RBR RBS"}
CLASSES["verb"] = "VB VBD VBG VBN VBP VBZ"
TEXTS = {
    f"{path.parent.name}/{path.stem}": path.read_text("utf-8").partition("\n\n")[2]
    for path in sorted(LIBRARY.rglob("*.md"))
}


@pytest.fixture(scope="module")
def tagged():
    """Each text as (word, tag) pairs, from the output of `tag`."""
    return {
        name: [tuple(token.rsplit("_", 1)) for token in tag(text).split()]
        for name, text in TEXTS.items()
    }


@pytest.fixture(scope="module")
def index():
    documents = [Document(name, text, label=name.split("/")[0]) for name, text in TEXTS.items()]
    return Index.build(documents, stem=False)


def fits(token, asked):
    (word, its_tag), (spelling, _, suffix) = token, asked.partition("_")
    if spelling.endswith("*"):
        same = word.lower().startswith(spelling[:-1]) and any(map(str.isalnum, word))
    else:
        same = word.lower() == spelling
    return same and (not suffix or its_tag in CLASSES.get(suffix, suffix.upper()).split())


def scan(tagged, pattern, folder=""):
    asked = pattern.split()
    return [
        (name, start)
        for name, tokens in tagged.items()
        for start in range(len(tokens) - len(asked) + 1)
        if name.startswith(folder) and all(map(fits, tokens[start : start + len(asked)], asked))
    ]


def word_class(its_tag):
    return next((name for name, tags in CLASSES.items() if its_tag in tags.split()), "other")


@pytest.mark.parametrize(
    "pattern",
    [
        *("china", "china_nn", "spring_verb", "the", "that_in", "will_md", "porcel*", "*_adv"),
        *("*_adj china_nn", "of the", "of * china", "*_adj *_noun", "china , *", "* china_nnp *"),
    ],
)
def test_every_match_is_listed_in_order(index, tagged, pattern):
    expected = scan(tagged, pattern)
    found = concordance(index, pattern, top=None)
    assert found.total == len(expected) > 0
    assert found.documents == len({name for name, _ in expected})
    for line, (name, start) in zip(found.lines, expected, strict=True):
        words, tags = zip(*tagged[name][start : start + len(pattern.split())], strict=True)
        assert (line.id, line.tags) == (name, " ".join(tags))
        assert line.match.replace(" ", "") == "".join(words)
        assert line.left + line.match + line.right in " ".join(TEXTS[name].split())
    assert concordance(index, f'"{pattern}"', top=None).lines == found.lines


@given(
    st.lists(
        st.lists(st.sampled_from(["cat_NN", "cat_VB", "the_DT", "old_JJ", ",_,"]), max_size=12)
    ),
    st.lists(
        st.sampled_from(["cat", "cat_nn", "the", "*", "*_adj", "ol*"]), min_size=1, max_size=3
    ),
)
def test_matches_cross_passages_but_not_documents(texts, asked):
    texts = [["cat_NN"], *texts]
    index = Index.from_texts(map(" ".join, texts), tagger="pretagged", passage_words=4)
    tokens = {str(n): [tuple(token.split("_")) for token in text] for n, text in enumerate(texts)}
    found = concordance(index, " ".join(asked))
    assert [line.id for line in found.lines] == [name for name, _ in scan(tokens, " ".join(asked))]


@pytest.mark.parametrize("side", ["left", "right"])
def test_lines_are_sorted_by_the_nearest_words_and_paged(index, tagged, side):
    def nearest_words(place):
        name, start = place
        tokens = tagged[name][start + 1 :] if side == "right" else tagged[name][:start][::-1]
        return [*(w.lower() for w, _ in tokens if any(map(str.isalnum, w))), *"~~~"][:3]

    expected = [name for name, _ in sorted(scan(tagged, "china"), key=nearest_words)]
    lines = concordance(index, "china", sort=side).lines
    assert [line.id for line in lines] == expected
    assert concordance(index, "china", sort=side, top=7, offset=5).lines == lines[5:12]


def test_filters_and_exclusions_choose_the_documents(index, tagged):
    assert concordance(index, "the label:russia").total == len(scan(tagged, "the", "russia"))
    with_tea = {name for name, _ in scan(tagged, "tea")}
    expected = [place for place in scan(tagged, "*_adj china") if place[0] not in with_tea]
    assert concordance(index, "*_adj china -tea").total == len(expected)
    assert "label:nowhere" in concordance(index, "china label:nowhere").notes[0]


def test_a_word_with_two_tags_is_one_occurrence():
    index = Index.from_texts(["Old_JJ china_NN|NNP breaks_VBZ"], tagger="pretagged")
    for pattern in ("china", "china_nn", "china_nnp"):
        assert [line[3:6] for line in concordance(index, pattern).lines] == [
            ("Old ", "china", " breaks")
        ]


def test_what_cannot_be_found_is_explained(index):
    assert "Try: china" in concordance(index, "chinna").notes[0]
    assert "Try: china" in collocations(index, "chinna").notes[0]
    for wrong in ("", "china OR tea", "*_adjective china", "label:china"):
        with pytest.raises(QueryError):
            concordance(index, wrong)
    with pytest.raises(QueryError, match="no tags"):
        concordance(Index.from_texts(["china"], tags="none"), "*_adj")
    with pytest.raises(OptionError):
        concordance(index, "china", sort="up")
    with pytest.raises(OptionError):
        frequent_terms(index, word_class="nouns")


@pytest.mark.parametrize(
    ("pattern", "window", "folder"), [("china_nn", 3, ""), ("the", 1, "russia"), ("of the", 5, "")]
)
def test_collocations_are_counted_and_scored_by_log_dice(index, tagged, pattern, window, folder):
    places, together = scan(tagged, pattern, folder), Counter()
    for name, start in places:
        after = tagged[name][start + len(pattern.split()) :]
        for side, tokens in (("left", tagged[name][:start][::-1]), ("right", after)):
            for word, its_tag in tokens[:window]:
                if word in ".!?":
                    break
                together[side, word_class(its_tag), word.lower()] += any(map(str.isalnum, word))
    chosen = (tokens for name, tokens in tagged.items() if name.startswith(folder))
    anywhere = Counter((word_class(t), word.lower()) for tokens in chosen for word, t in tokens)

    query = f"{pattern} label:{folder}" if folder else pattern
    found = collocations(index, query, window=window, top=1000)
    assert {row[:3]: row.together for row in found.results} == {
        key: count for key, count in together.items() if count >= 2
    }
    for row in found.results:
        dice = 2 * row.together / (len(places) + anywhere[row[1:3]])
        assert row.log_dice == pytest.approx(14 + log2(dice), abs=1e-4)
    best = collocations(index, query, window=window, top=1).results
    assert {row[:2]: row.log_dice for row in best} == {
        row[:2]: row.log_dice for row in sorted(found.results, key=lambda row: row.log_dice)
    }


@pytest.mark.parametrize("filters", ["", "label:spring", "-label:spring"])
def test_the_commonest_terms_of_a_class(index, tagged, filters):
    counts = Counter(
        f"{word}_{its_tag}".lower()
        for name, tokens in tagged.items()
        if not filters or name.startswith("spring") == (filters[0] != "-")
        for word, its_tag in tokens
        if word_class(its_tag) == "noun"
    )
    found = frequent_terms(index, filters, word_class="noun", top=15).results
    assert [count for _, count in found] == [count for _, count in counts.most_common(15)]
    assert all(counts[term] == count for term, count in found)
    assert not {"the", "a"} & dict(frequent_terms(index, filters).results).keys()


def test_notebooks_and_data_frames_get_text_as_text():
    index = Index.from_texts(["<b>bold</b> china here"] * 2)
    for report in (
        concordance(index, "china"),
        collocations(index, "china"),
        frequent_terms(index),
    ):
        assert "<b>" not in report._repr_html_()
        assert "<table>" in report._repr_html_()
    assert list(pd.DataFrame(concordance(index, "china").lines)["match"]) == ["china"] * 2


def test_the_commands_give_places_json_and_csv(cli, write_files):
    text = "First line.\nThe fine china broke.\n\n=cmd \x1b[2J fine china again.\n"
    cli("build", write_files({"a.txt": text}))
    report = cli.json("concordance", "*_adj", "china", "--top", 1)
    assert (report["total"], [line["line"] for line in report["lines"]]) == (2, [2])
    output = cli("concordance", "china", "--csv", "--reach", 7).stdout
    rows = list(csv.DictReader(io.StringIO(output)))
    assert [(row["id"], row["line"]) for row in rows] == [("a.txt", "2"), ("a.txt", "4")]
    assert "\x1b" not in output + cli("concordance", "china").stdout
    assert {"side": "left", "word": "fine", "together": 2}.items() <= cli.json(
        "collocations", "china", "--window", 1
    )["results"][0].items()
    assert cli("terms", "--frequent", "--class", "adj", "--top", 1).stdout == "2\tfine_jj\n"
    assert "fine" not in cli("terms", "--frequent", "-fine").stdout
    cli("terms", code=2)
