import numpy as np
import pytest
from oracle import WORDS, Oracle, random_documents, random_texts

from lsa_search import Document, Index
from lsa_search.search.kernels import top
from lsa_search.space import fitting

TEXTS = random_texts(0)


@pytest.fixture(scope="module")
def index():
    return Index.from_texts(TEXTS, factors=12, tags="none")


def queries(oracle, count=25):
    random = np.random.default_rng(0)
    return [" ".join(random.choice(oracle.words, random.integers(1, 8))) for _ in range(count)]


def assert_ranks_like(hits, expected, top, tolerance=2e-4):
    best = np.sort(expected[expected > 2 * tolerance])[::-1][:top]
    np.testing.assert_allclose([hit.cosine for hit in hits][: len(best)], best, atol=tolerance)
    for hit in hits:
        assert hit.cosine == pytest.approx(expected[int(hit.id)], abs=tolerance)


DOCUMENTS = random_documents(0)
ROUNDING = 6e-4  # The passages' general-English vectors are stored in eight bits.


@pytest.fixture(scope="module")
def titled():
    """Documents with titles, tags and several passages, and an oracle for each of their spaces."""
    index = Index.build(DOCUMENTS, tagger="pretagged", factors=12, passage_words=35)
    sizes = [[len(text.split()) for text in index.passages(each.id)] for each in DOCUMENTS]
    assert max(map(len, sizes)) > 2
    spaces = ("untagged", "tagged")
    return index, {s: Oracle(DOCUMENTS, 12, tagged=s == "tagged", sizes=sizes) for s in spaces}


def mixed_queries(count=12):
    """Stretches of the documents, whose word order counts, and words at random."""
    random = np.random.default_rng(1)
    for document in DOCUMENTS[:count]:
        stretch = (document.title or document.text).split()[: random.integers(1, 6)]
        words = [chunk.partition("_")[0] for chunk in stretch]
        words += random.choice(WORDS, random.integers(0, 4)).tolist()
        stems = [word.removesuffix("ed").removesuffix("s")[:4] for word in words]
        suffix = {stem: random.choice(["", "", "_verb", "_nn"]) for stem in stems}
        suffix |= {"the": "", "of": ""}
        yield " ".join(word + suffix[stem] for word, stem in zip(words, stems, strict=True))


@pytest.mark.parametrize("rank", ["hybrid", "latent", "keyword"])
@pytest.mark.parametrize("space", ["untagged", "tagged"])
def test_the_ranking_equals_a_full_scan(titled, space, rank, kernels):
    index, oracles = titled
    for query in mixed_queries():
        expected = oracles[space].cosines(query, rank)
        for count in (1, 5, 30, 1000):
            (hits,) = index.search_many([query], top=count, rank=rank, space=space, everything=True)
            assert_ranks_like(hits, expected, count, ROUNDING)


@pytest.mark.parametrize("space", ["untagged", "tagged"])
def test_explain_gives_each_blocks_part(titled, space, kernels):
    index, oracles = titled
    for query in mixed_queries(6):
        parts = oracles[space].parts(query, "hybrid")
        for hit in index.search(query, space=space, top=4):
            passage = oracles[space].owners.index(int(hit.id)) + hit.passage
            expected = {f"({name})": part[passage] for name, part in parts.items()}
            found = hit.explain()
            words = sum(part for name, part in found.items() if not name.startswith("("))
            of_words = sum(expected.pop(f"({name})") for name in ("terms", "coverage", "titles"))
            assert words == pytest.approx(of_words, abs=1e-5)
            found = {name: found.get(name, 0) for name in expected}
            assert found == pytest.approx(expected, abs=ROUNDING)


def test_common_words_count_though_they_do_not_choose_the_pool(kernels):
    texts = [f"{text} filler" for text in random_texts(4, documents=700)] + ["w3 w9"]
    index, oracle = Index.from_texts(texts, factors=8, tags="none"), Oracle(texts, 8)
    hits = index.search("w3 w9 filler", rank="keyword", top=10)
    assert_ranks_like(hits, oracle.cosines("w3 w9 filler", "keyword"), 10)
    assert len(index.search("w3 filler", top=1000)) >= 700


@pytest.mark.parametrize("weighting", ["tfidf", "scaled-frequency"])
def test_the_other_weightings(weighting):
    index = Index.from_texts(TEXTS, factors=12, tags="none", weighting=weighting)
    oracle = Oracle(TEXTS, 12, weighting)
    for query in queries(oracle, 5):
        assert_ranks_like(index.search(query, rank="latent"), oracle.cosines(query, "latent"), 20)


def test_a_large_index_lists_nearly_what_a_full_scan_would(monkeypatch):
    texts = random_texts(1, documents=1500)
    index, asked = Index.from_texts(texts, factors=20, tags="none"), ["w1", "w7 w9", *texts[:8]]
    pruned = [index.search(query).ranking() for query in asked]
    monkeypatch.setattr(top, "SMALL_INDEX", 1500)
    full = [index.search(query).ranking() for query in asked]
    assert sum(len(a.keys() & b.keys()) for a, b in zip(pruned, full, strict=True)) >= 0.99 * 200
    assert all(
        list(index.search(q, top=5).ranking()) == list(b)[:5]
        for q, b in zip(asked, full, strict=True)
    )


def test_terms_compare_as_rows_of_v_s(index):
    expected = Oracle(TEXTS, 12).term_cosines("w7")
    found = index.terms("w7", top=10, rank="latent")
    assert found[0] == ("w7", 1.0)
    assert [cosine for _, cosine in found] == pytest.approx(
        sorted(expected.values())[:-11:-1], abs=2e-4
    )
    assert found.ranking() == pytest.approx({term: expected[term] for term, _ in found}, abs=2e-4)


@pytest.mark.parametrize("svd_terms", [fitting.SVD_TERMS, 150])
def test_a_passages_own_text_has_latent_cosine_one(monkeypatch, svd_terms):
    monkeypatch.setattr(fitting, "SVD_TERMS", svd_terms)
    index = Index.from_texts(TEXTS, factors=12, tags="none")
    for row in range(0, 120, 7):
        first = index.search(TEXTS[row], rank="latent")[0]
        assert (first.id, first.cosine) == (str(row), pytest.approx(1, abs=1e-4))


def test_a_term_outside_the_svd_is_found_and_has_a_direction(monkeypatch):
    monkeypatch.setattr(fitting, "SVD_TERMS", 150)
    index = Index.from_texts([TEXTS[0] + " marmalade", *TEXTS[1:]], factors=12, tags="none")
    for rank in ("hybrid", "keyword", "latent"):
        assert index.search("marmalade", rank=rank)[0].id == "0"
    assert index.terms("marmalade", rank="latent")[0] == ("marmalade", 1.0)


def test_a_word_whose_vector_is_noise_has_no_latent_part():
    index = Index.from_texts([*TEXTS, "zither quoits"], factors=6, tags="none")
    assert index.search("zither", rank="latent") == []
    assert index.terms("zither", rank="latent") == []
    assert "hold nothing" in index.terms("zither", rank="latent").notes[0]
    assert [hit.id for hit in index.search("zither")] == ["120"]


def test_negative_cosines_are_not_listed(index):
    cosines = Oracle(TEXTS, 12).cosines("w7", "latent")
    assert cosines.min() < -0.1
    assert all(cosines[int(hit.id)] > 0 for hit in index.search("w7", rank="latent", top=1000))


def test_only_clearly_related_documents_appear_without_a_query_word(demo):
    hits = demo.search("china_nn", top=50)
    assert all(hit.id.startswith("porcelain/") for hit in hits)
    assert {hit.related for hit in hits} == {True, False}
    assert all(
        hit.related == ("china" not in "".join(demo.passages(hit.id)).lower()) for hit in hits
    )


def test_the_shares_of_the_words_add_up_to_the_cosine(index):
    for rank in ("hybrid", "latent", "keyword"):
        hit = index.search("w3 w7 w7", rank=rank)[0]
        assert {"w3", "w7"} <= set(hit.explain())
        assert sum(hit.explain().values()) == pytest.approx(hit.cosine, abs=1e-4)


def test_an_excluded_words_direction_is_projected_out(index):
    oracle = Oracle(TEXTS, 12)
    wanted, unwanted = oracle.project("w3"), oracle.project("w7")
    turned = wanted - wanted @ unwanted * unwanted
    expected = oracle.latent @ turned / np.linalg.norm(turned)
    expected[["w7" in text.split() for text in TEXTS]] = 0
    assert_ranks_like(index.search("w3 -w7", rank="latent"), expected, 20)


def test_a_word_counts_for_more_in_a_title():
    index = Index.build(
        [Document("a", "otter swim", "river bank"), Document("b", "river swim", "otter bank")]
    )
    assert [hit.id for hit in index.search("otter")] == ["b", "a"]


def test_the_document_that_the_query_names_comes_first():
    texts = {"Otter": TEXTS[0] + " otter", "Otter Bay": "otter, otter bay", "Bay": "otter"}
    index = Index.build(Document(title, text, title) for title, text in texts.items())
    for query, expected in (("otters", "Otter"), ("the bay of otter", "Otter Bay"), ("bay", "Bay")):
        hit = index.search(query)[0]
        assert (hit.id, hit.cosine) == (expected, pytest.approx(sum(hit.explain().values())))


def test_a_long_document_is_one_result_at_its_best_passage():
    filler = [f"{text}.\n\n" for text in TEXTS[:60]]
    long = "".join([*filler[:50], "A heron, and another heron.\n\n", *filler[50:]])
    index = Index.build([Document("long", long, line=1, layout="lines"), Document("b", TEXTS[70])])
    (hit,) = index.search("heron", rank="keyword")
    assert (hit.line, "heron" in index.passages("long")[hit.passage]) == (101, True)
    assert len(index.passages("long")) > 3
    assert index.document("long").text == long


def test_like_leaves_out_the_document_and_its_copies():
    index = Index.from_texts([*TEXTS, TEXTS[4]], tags="none")
    as_text = [hit.id for hit in index.search(TEXTS[4], rank="latent", top=6)]
    assert as_text[0] == "4"
    assert [hit.id for hit in index.like("4", rank="latent", top=5)] == as_text[1:]
