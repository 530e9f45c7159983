"""Nearest terms by context, and similarity."""

from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from lsa_search import Document, Index, OptionError, QueryError, SourceError
from lsa_search.search.words import word_vectors


def random_texts():
    random = np.random.default_rng(1)
    words = [f"w{n}x" for n in range(200)]
    return [
        " ".join(random.choice(words[start : start + 30], 25))
        for start in random.integers(0, 170, 150)
    ]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def test_the_sparse_block_is_the_shifted_ppmi_of_a_window(monkeypatch):
    monkeypatch.setattr(word_vectors, "_LATENT_SHARE", 0)
    monkeypatch.setattr(word_vectors, "_SMALL_SHARE", 0)
    texts = [text.split() for text in random_texts()]
    totals = Counter(word for text in texts for word in text)
    chance = np.array(list(totals.values())) ** 0.75

    def vector(word):
        near = Counter(
            other
            for text in texts
            for place in range(len(text))
            for other in text[max(place - 10, 0) : place + 11]
            if text[place] == word != other
        )
        counts = np.array([near[other] for other in totals])
        ratios = counts / counts.sum() / (chance / chance.sum())
        return np.log(np.maximum(ratios / 3, np.exp(0.01))) * counts / (counts + 2)

    words = ["w50x", "w55x", "w70x", "w150x"]
    vectors = unit(np.array(list(map(vector, words))))
    found = Index.from_texts(map(" ".join, texts)).similarities(words)
    assert np.array(found.matrix) == pytest.approx(vectors @ vectors.T, abs=2e-4)


def test_a_rare_use_gets_the_words_around_it_and_not_its_documents_subject():
    def text(sentence, subject):
        filler = " ".join(f"{subject}{n % 7}_NN" for n in range(30))
        return f"{filler} {'the_DT ' * 10}{sentence}{' the_DT' * 10} {filler}"

    pottery = "glazed_JJ white_JJ {}_NN cups_NNS saucers_NNS"
    texts = [text(pottery.format("china"), "village")] * 3
    texts += [text(pottery.format("porcelain"), f"subject{n}x") for n in range(6)]
    texts += [text("trade_NN with_IN China_NNP grew_VBD", "village")] * 8
    index = Index.from_texts(texts, tagger="pretagged")
    found = index.terms("china_nn", top=5)
    assert [term.term for term in found[:2]] == ["china_nn", "porcelain_nn"]
    assert found.notes == ['"china_nn" occurs only 3 times, so the evidence is thin.']
    assert "porcelain_nn" not in index.terms("china_nn", top=5, rank="latent").ranking()


@pytest.mark.parametrize("word", ["china_nn", "river", "spring_verb"])
def test_terms_and_similarity_agree(demo, word):
    found = demo.terms(word, top=8)
    assert found[0] == (word, 1)
    assert [term.cosine for term in found] == sorted((t.cosine for t in found), reverse=True)
    for other, cosine in found:
        assert demo.similarity(word, other) == pytest.approx(cosine, abs=2e-4)
        assert demo.similarity(other, word) == demo.similarity(word, other)


def test_a_term_is_shown_as_it_was_asked_for():
    index = Index.from_texts(
        ["Physics_NN explains_VBZ", *["physical_NN exercise_NN"] * 3], tagger="pretagged"
    )
    assert index.terms("physics").ranking().keys() >= {"physics", "explains"}
    assert "physics" in index.terms("physics", rank="latent").ranking()
    assert index.uses("physics")[0].term == "physics_nn"


def test_any_term_can_be_asked_for(monkeypatch):
    monkeypatch.setattr("lsa_search.space.fitting.SVD_TERMS", 150)
    index = Index.from_texts([*random_texts(), "w50x w51x zebra w52x w53x the"])
    assert len(index.reader.space("untagged").factors.keys) == 150
    for word in ("zebra", "the"):
        own, nearest, *_ = index.terms(word)
        assert own == (word, 1)
        assert 25 <= int(nearest.term[1:-1]) <= 80


def test_function_words_have_neighbours_and_a_tag_needs_a_tagged_index(demo):
    assert demo.terms("will_md")[0] == ("will_md", 1)
    assert demo.similarity("will_md", "will_nn") < 1
    with pytest.raises(QueryError, match="no tags"):
        Index.from_texts(["china"], tags="none").terms("china_nn")


def test_filters_choose_the_contexts(demo):
    assert "porcelain" in demo.terms("china path:porcelain").ranking()
    assert "porcelain" not in demo.terms("china -porcelain", top=100).ranking()
    assert "none of the chosen" in demo.terms("kiln path:russia").notes[0]
    within = demo.similarity("china", "cup", filters="path:porcelain")
    assert within > demo.similarity("china", "cup")


def test_texts_files_and_documents_are_compared_in_the_latent_space(tmp_path):
    texts = random_texts()[:40]
    counts = CountVectorizer().fit_transform(texts).toarray()
    matrix = counts / counts.sum(axis=1, keepdims=True)
    vectors = unit(matrix @ np.linalg.svd(matrix)[2][:4].T)[:4]
    index = Index.from_texts(texts, weighting="scaled-frequency", factors=4)
    (file := tmp_path / "text.txt").write_text(texts[2])
    found = index.similarities(["0", texts[1], file, Document("new", texts[3])])
    assert (found.kinds, found.rank) == (["document", "text", "file", "document"], "latent")
    assert np.array(found.matrix) == pytest.approx(vectors @ vectors.T, abs=5e-3)


def test_a_plain_text_is_tagged_for_the_tagged_space(demo):
    text = "The fine china was laid on the table."
    assert demo.similarity(text, "china_nn") > demo.similarity(text, "china_nnp") + 0.3


def test_what_has_no_cosine_is_refused_with_the_reason(demo, tmp_path):
    with pytest.raises(QueryError, match="Try: china"):
        demo.similarity("chinna", "cup")
    with pytest.raises(QueryError, match="knows nothing"):
        demo.similarity("zzzq qqqz", "cup")
    with pytest.raises(SourceError):
        demo.similarity(tmp_path / "missing.txt", "cup")
    for items, options in ((["cup"], {}), ("cup", {}), (["a cup", "tea"], {"rank": "context"})):
        with pytest.raises(OptionError):
            demo.similarities(items, **options)
    assert "zzzq" in demo.similarities(["zzzq cup", "tea"]).notes[0]


def test_the_command_prints_a_cosine_or_a_matrix(cli, demo):
    options = "--index", demo.folder
    cosine = demo.similarity("china", "cup", filters="path:porcelain")
    assert cli.json("similarity", "china", "cup", "path:porcelain", *options)["cosine"] == cosine
    (cli.folder / "new.txt").write_text("A glazed cup.")
    rows = cli("similarity", "new.txt", "porcelain/bone-china.md", "russia", *options).stdout
    header, first, *_ = (row.split("\t") for row in rows.splitlines())
    assert header == ["", "new.txt", "porcelain/bone-china.md", "russia"]
    assert float(first[1]) == 1 > float(first[2]) > float(first[3])
    assert "missing.txt" in cli("similarity", "missing.txt", "cup", *options, code=1).stderr
