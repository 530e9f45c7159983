import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import random_texts
from pdf_writer import write_pdf

from lsa_search import Document, Index, OptionError, SourceError, StoreError, tag
from lsa_search.building import analysing, counting, pipeline

FIGURE_1 = [
    "After the first day I felt a spring in my step.",
    "The first day of Spring was a beautiful day.",
    'When she first comes in, spring up and shout, "Surprise!"',
]


def matrix_of(index, name):
    """{term: its row of the weighted term-document matrix}"""
    space = index.reader.spaces[name]
    weighted, _ = space.weighting.apply(space.counts.by_passage(), space.projection.weights)
    names = index.reader.vocabulary.name_terms(space.counts.keys, name)
    return dict(zip(names, weighted.toarray().T.astype(float).round(2).tolist(), strict=True))


def test_figure_1_of_rishel_et_al():
    index = Index.from_texts(FIGURE_1, stop_words=(), stem=False, weighting="scaled-frequency")
    untagged = matrix_of(index, "untagged")
    assert len(untagged) == 21
    assert untagged["spring"] == untagged["first"] == [0.09, 0.11, 0.10]
    assert untagged["day"] == [0.09, 0.22, 0]
    tagged = {term: row for term, row in matrix_of(index, "tagged").items() if "spring" in term}
    assert sorted(tagged.values()) == [[0, 0, 0.10], [0, 0.11, 0], [0.09, 0, 0]]


def test_factors_stop_at_the_rank_and_default_to_a_third():
    info = Index.from_texts(FIGURE_1, factors=100).info()
    assert info.spaces["untagged"]["factors"] == 3
    assert "allows only 3" in info.notes[0]
    assert Index.from_texts(random_texts(0, 60)).info().spaces["tagged"]["factors"] == 20


@pytest.mark.parametrize(
    "texts", [["otters swim"], ["otters swim"] * 10, ["otters swim", "swim otters"]]
)
@pytest.mark.parametrize("weighting", ["log-entropy", "tfidf", "scaled-frequency"])
def test_degenerate_collections_can_be_searched(texts, weighting):
    index = Index.from_texts(texts, weighting=weighting)
    for rank in ("hybrid", "latent", "keyword"):
        hits = index.search("otter", rank=rank, top=50)
        assert all(0 < hit.cosine <= 1 for hit in hits)
        assert sum(1 + len(hit.copies) for hit in hits) == len(texts)


def test_copies_are_one_result_but_not_in_a_run(write_files):
    index = Index.build(
        write_files({"a.txt": "Otters.", "old/a.txt": "Otters.\n", "b.txt": "Eels."})
    )
    (hit,) = index.search("otters", rank="keyword")
    assert (hit.id, [copy["id"] for copy in hit.copies]) == ("a.txt", ["old/a.txt"])
    assert index.search("otters path:old")[0].id == "old/a.txt"
    assert len(next(index.search_many(["otters"], rank="keyword", everything=True))) == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no file or folder"),
        ({"a.png": "x"}, r"\.png"),
        ({"a.txt": ""}, "empty"),
        ({"a.txt": "It is a, the."}, "stop words"),
    ],
)
def test_nothing_to_index_leaves_the_old_index(tmp_path, write_files, files, cause):
    Index.build([Document("a", "otters")], tmp_path / "index")
    with pytest.raises(SourceError, match=cause):
        Index.build(write_files(files), tmp_path / "index", replace=True)
    assert Index.open(tmp_path / "index").search("otters")
    with pytest.raises(SourceError):
        Index.build(write_files(files), tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_workers_and_shards_do_not_change_the_ranking(write_files, monkeypatch):
    folder = write_files({f"{n}.txt": text for n, text in enumerate(random_texts(0, 600, 900))})
    alone = Index.build(folder, workers=1, factors=30)
    monkeypatch.setattr(pipeline, "LARGEST_SHARD", 20_000)
    shared = Index.build(folder, workers=3, factors=30)
    for query in ("w1", "w5 w700", "w3_nn w9"):
        for rank in ("hybrid", "latent"):
            expected, found = (
                index.search(query, rank=rank).ranking() for index in (alone, shared)
            )
            assert list(found) == list(expected)
            assert found == pytest.approx(expected, abs=1e-4)


def test_a_huge_document_is_taken_in_stretches_with_the_same_result(monkeypatch):
    texts = ["\n\n".join(random_texts(0)), "An otter."]
    whole = Index.from_texts(texts, passage_words=50)
    monkeypatch.setattr(analysing, "CHARACTERS_AT_ONCE", 2000)
    monkeypatch.setattr(counting, "TOKENS_AT_ONCE", 300)
    parted = Index.from_texts(texts, passage_words=50)
    assert matrix_of(parted, "tagged") == matrix_of(whole, "tagged")
    assert parted.search("w7 w9 otter").to_dict() == whole.search("w7 w9 otter").to_dict()


def test_memory_follows_the_non_zeros():
    texts = [" ".join(f"w{n}" for n in range(row * 600, row * 600 + 610)) for row in range(500)]
    tracemalloc.start()
    index = Index.from_texts(texts, tags="none", workers=1, factors=20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500 * 300_000 * 4 / 2
    assert index.search("w123456")[0].id == "205"


@pytest.mark.parametrize(
    "filler", ["x" * 5_000_000, "a,1.'_-" * 50_000, "the old cat and " * 5000], ids=len
)
def test_long_lines_and_sentences_keep_tags_aligned(filler):
    index = Index.from_texts([f"{filler} They sell plates in China ."], passage_words=0)
    (hit,) = index.search("china_nnp")
    assert [hit.snippet[start:end] for start, end in hit.highlights] == ["China"]
    assert len(hit.snippet) < 400


@given(st.lists(st.tuples(st.text(), st.text()), max_size=4))
def test_any_text_is_indexed_and_comes_back(pairs):
    documents = [
        Document(str(n), f"{text} otter {text}", title) for n, (title, text) in enumerate(pairs)
    ]
    index = Index.build([*documents, Document("last", "otter")], passage_words=2)
    for document in documents:
        assert index.document(document.id).text == document.text.replace("\0", "\ufffd")
    for hit in index.search("otter", rank="keyword"):
        assert "otter" in [hit.snippet[start:end] for start, end in hit.highlights]


def test_equal_ids_are_told_apart(write_files):
    records = '{"id": 1, "text": "otter"}\n{"id": 1, "text": "heron"}\n{"id": "1#2", "text": "eel"}'
    sources = [
        write_files({"a.txt": "stoat", "r.jsonl": records}),
        write_files({"a.txt": "vole"}, "more"),
    ]
    index = Index.build(sources)
    ids = [index.search(word)[0].id for word in ("otter", "heron", "eel", "stoat", "vole")]
    assert ids == ["1", "1#3", "1#2", "docs/a.txt", "more/a.txt"]


def test_a_folder_with_other_files_is_refused(write_files):
    folder = write_files({"a.txt": "otter"})
    with pytest.raises(StoreError, match="holds other files"):
        Index.build(folder, folder, replace=True)
    assert list(folder.iterdir()) == [folder / "a.txt"]


def test_an_index_of_other_sources_takes_replace(tmp_path, write_files):
    first, second = write_files({"a.txt": "otter"}), write_files({"a.txt": "heron"}, "more")
    Index.build(first, tmp_path / "index")
    Index.build(f"{first}/", tmp_path / "index")
    with pytest.raises(StoreError, match="the option replace"):
        Index.build(second, tmp_path / "index")
    assert Index.build(second, tmp_path / "index", replace=True).search("heron")


def test_an_index_inside_its_source_is_not_indexed(write_files):
    folder = write_files({"a.txt": "otter"})
    (folder / "loop").symlink_to(folder)
    for _ in range(2):
        info = Index.build(folder, folder / "indexes" / "own").info()
        assert (info.documents, info.skipped, info.unsupported) == (1, [], {})


def test_a_result_names_the_page_of_its_match(tmp_path):
    write_pdf(tmp_path / "a.pdf", ["Otters swim.", "", "Herons wade."])
    index = Index.build(tmp_path / "a.pdf")
    assert [index.search(word)[0].page for word in ("otter", "heron")] == [1, 3]


def test_a_file_that_supplies_most_passages_is_named(write_files):
    dump = "\n".join(["text", *random_texts(0, 30)])
    assert (
        "dump.csv supplies 97%"
        in Index.build(write_files({"a.txt": "eel", "dump.csv": dump})).info().notes[0]
    )


def test_the_stop_list_can_be_replaced_or_turned_off():
    texts = ["The otter swims.", "A heron can wade."]
    assert not Index.from_texts(texts).uses("the")
    assert Index.from_texts(texts, stop_words=()).search("can_md")[0].id == "1"
    own = Index.from_texts(texts, stop_words=["Otter"])
    assert (bool(own.uses("the")), bool(own.uses("otter"))) == (True, False)
    assert (
        Index.from_texts(texts, stop_words="english").settings == Index.from_texts(texts).settings
    )
    with pytest.raises(OptionError, match="list of words"):
        Index.from_texts(texts, stop_words="otter")


def test_pretagged_text_gives_the_index_that_tagging_gives():
    direct = Index.from_texts(FIGURE_1)
    pretagged = Index.from_texts(map(tag, FIGURE_1), tagger="pretagged")
    assert matrix_of(pretagged, "tagged") == matrix_of(direct, "tagged")


def test_a_word_with_two_tags_counts_once_for_each():
    index = Index.from_texts(["They/PRP put_VB|NN it_prp down/RP"], tagger="pretagged")
    assert {(use.term, use.occurrences) for use in index.uses("put")} == {
        ("put_vb", 1),
        ("put_nn", 1),
    }
    assert index.search('"they put it"')[0].snippet == "They put it down"


def test_a_malformed_tagged_file_gets_its_line(write_files):
    with pytest.raises(SourceError, match=r'a\.txt, line 3: "dog_XYZ"'):
        Index.build(write_files({"a.txt": "cat_NN\n\nthe_DT dog_XYZ"}), tagger="pretagged")


def test_a_pronoun_counts_as_its_noun():
    texts = ["Mary_NNP saw_VBD Paris_NNP and_CC she_PRP left_VBD", "She_PRP sang_VBD"]
    for resolve, expected in ((False, 1), (True, 2)):
        index = Index.from_texts(texts, tagger="pretagged", resolve_pronouns=resolve)
        assert [index.uses(word)[0].occurrences for word in ("mary", "paris")] == [expected, 1]


@pytest.mark.parametrize(
    "options", [{"factors": 0}, {"tags": "some"}, {"workers": 0}, {"model": "m"}]
)
def test_wrong_options_are_refused(options):
    with pytest.raises(OptionError):
        Index.from_texts(["otter"], **options)


def test_wrong_documents_are_refused():
    for source in ([3], [Document("a", None)], [Document("a", "otter", date="May")]):
        with pytest.raises(OptionError):
            Index.build(source)


def test_a_variant_equals_a_fresh_build_and_pickles():
    texts = random_texts(3)
    fresh = Index.from_texts(texts, tags="coarse", factors=7)
    variant = pickle.loads(pickle.dumps(Index.from_texts(texts).variant(tags="coarse", factors=7)))
    for name in ("tagged", "untagged"):
        found, expected = (
            i.reader.spaces[name].projection.vectors.rows() for i in (variant, fresh)
        )
        np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_fault_in_the_callers_documents_is_not_blamed_on_the_index(tmp_path):
    def documents():
        yield Document("a", "otter")
        yield Document("b", (tmp_path / "missing.txt").read_text())

    with pytest.raises(FileNotFoundError):
        Index.build(documents(), tmp_path / "index")
