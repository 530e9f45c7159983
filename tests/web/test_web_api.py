import json
from math import dist

import numpy as np
import pytest

from lsa_search import Document, Index
from lsa_search.analysis.plane import flatten
from lsa_search.demo import LIBRARY


def as_json(value):
    return json.loads(json.dumps(value.to_dict()))


def marked(passages):
    return [p["text"][start:end] for p in passages for start, end in p["highlights"]]


def test_answers_are_the_library_s(site, demo):
    beijing = "china/beijing.md"
    assert site.api("search", q="china_nnp", top=3) == as_json(demo.search("china_nnp", top=3))
    assert site.api("search", q="river", rank="latent", space="tagged") == as_json(
        demo.search("river", rank="latent", space="tagged")
    )
    assert site.api("search", like=beijing) == as_json(demo.like(beijing))
    how = {"sort": "oldest", "offset": 2, "passages": 2}
    assert site.api("search", q="river", filters="path:russia", **how) == as_json(
        demo.search("path:russia river", **how)
    )
    assert site.api("terms", q="kiln", top=5) == as_json(demo.terms("kiln", top=5))
    assert site.api("compare", q="spring") == as_json(demo.compare("spring"))


def test_uses_are_counted_by_word_class(site, demo):
    uses = site.api("uses", word="Bear")["uses"]
    by_class = {use["description"]: use for use in uses}
    verbs = [use.occurrences for use in demo.uses("bear") if use.tag.startswith("VB")]
    assert by_class["verb"] == {
        "term": "bear_verb",
        "description": "verb",
        "occurrences": sum(verbs),
    }
    counts = [use["occurrences"] for use in uses]
    assert counts == sorted(counts, reverse=True)
    assert sum(counts) == sum(use.occurrences for use in demo.uses("bear"))
    assert all(demo.search(use["term"]) for use in uses)


@pytest.mark.parametrize("typed", ["china_", "china_pr", "china_propn"])
def test_a_half_typed_tag_still_offers_the_uses(site, typed):
    assert site.api("uses", word=typed)["uses"] == site.api("uses", word="china")["uses"]


def test_a_prefix_is_completed_without_stop_words(site):
    assert site.api("uses", word="chi")["completions"][0]["term"] == "china"
    assert "the" not in [each["term"] for each in site.api("uses", word="th")["completions"]]
    for nothing in ("", "?!", "zzzz", "\0"):
        assert site.api("uses", word=nothing)["uses"] == []


def test_every_example_finds_documents(site, demo):
    examples = site.api("examples")
    assert examples["homographs"] and examples["subjects"]
    for homograph in examples["homographs"]:
        assert len(homograph["uses"]) == 2
        assert all(demo.search(use["term"]) for use in homograph["uses"])
    assert all(map(demo.search, examples["subjects"]))


def test_the_map_keeps_the_two_chinas_apart(site):
    plane = site.api("map", q="china")
    points = {point["id"]: (point["x"], point["y"]) for point in plane["documents"]}
    assert list(points) == [hit["id"] for hit in site.api("search", q="china")["results"]]
    assert all(0 <= p[axis] <= 1 for p in plane["documents"] + plane["terms"] for axis in "xy")
    assert len({term["term"] for term in plane["terms"]}) == len(plane["terms"]) > 10
    land, ware = (
        [point for id, point in points.items() if id.startswith(folder)]
        for folder in ("china/", "porcelain/")
    )
    between = np.mean([dist(a, b) for a in land for b in ware])
    assert between > 1.5 * np.mean([dist(a, b) for a in ware for b in ware])
    assert site.api("map", q="zzzz")["documents"] == []


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (4, 1), (4, 0)])
def test_vectors_that_coincide_lie_in_the_middle(shape):
    assert flatten(np.ones(shape, np.float32)).tolist() == [[0.5, 0.5]] * shape[0]


def test_a_document_is_marked_by_use_and_by_phrase(site, demo):
    id = "china/beijing.md"
    whole = site.api("document", id=id, q="china_propn")
    text = whole["passages"][0]["text"]
    assert whole["title"] + text == demo.document(id).text
    assert set(marked(whole["passages"])) == {"China"}
    assert marked(site.api("document", id=id, q="china_adv")["passages"]) == []
    phrase = site.api("document", id=id, q='"the forbidden city"')["passages"]
    assert "the Forbidden City" in " ".join(marked(phrase))


def test_offsets_count_code_points_and_leave_out_the_title(odd_site):
    passages = odd_site.api("document", id="emoji", q="puffin")["passages"]
    assert marked(passages) == ["puffin", "puffins"]


def test_a_long_document_comes_a_few_passages_at_a_time(odd_site):
    (hit,) = odd_site.api("search", q="narwhal", top=1)["results"]
    found = odd_site.api("document", id="log", q="narwhal", start=hit["passage"], count=2)
    first = found["passages"][0]
    assert found["length"] > 50 and len(found["passages"]) == 2
    assert marked(found["passages"]) == ["narwhal"]
    assert first["page"] + first["text"].partition("narwhal")[0].count("\f") == hit["page"] == 40


def test_coarse_and_untagged_indexes(serve, tmp_path):
    coarse = serve(Index.build(LIBRARY, tmp_path / "coarse", tags="coarse"))
    terms = [use["term"] for use in coarse.api("uses", word="china")["uses"]]
    assert terms[0] == "china_noun" and "china_propn" not in terms
    assert coarse.api("compare", q="china")["tagged"]["documents"]["results"]
    assert coarse.api("examples")["homographs"]

    plain = serve(Index.build(LIBRARY, tmp_path / "plain", tags="none"))
    assert plain.api("uses", word="china")["uses"] == []
    assert plain.api("uses", word="chin")["completions"]
    assert plain.api("examples")["homographs"] == []
    assert plain.api("map", q="china")["terms"]
    assert "no tags" in plain.api("compare", 400, q="china")["error"]


@pytest.mark.parametrize("texts", [["otter"], ["otter", "otter"], ["otter swims", "", "the"]])
def test_the_smallest_indexes_answer_everything(serve, tmp_path, texts):
    documents = [Document(str(n), text) for n, text in enumerate(texts)]
    site = serve(Index.build(documents, tmp_path / "tiny"))
    for name in (
        "search",
        "terms",
        "compare",
        "map",
        "uses",
        "examples",
        "meanings",
        "document",
        "matches",
    ):
        site.api(name, q="otter", word="otter", id="0", facets=1)
    site.api("map", like="0")
