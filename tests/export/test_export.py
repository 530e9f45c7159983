import os
from urllib.parse import unquote

import numpy as np
import pytest
from scipy.io import mmread
from scipy.sparse import coo_array

from lsa_search import Document, Index, OptionError, QueryError, StoreError
from lsa_search import export as exporting
from lsa_search.export import export
from lsa_search.export.matrix_market import write_matrix


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def test_gensim_loads_the_vectors_and_finds_the_same_neighbours(demo, tmp_path):
    models = pytest.importorskip("gensim.models")
    export(demo, tmp_path, space="tagged")
    for kind in ("documents", "terms"):
        loaded = models.KeyedVectors.load_word2vec_format(tmp_path / f"tagged.{kind}.vec")
        assert loaded.index_to_key == lines(tmp_path / f"tagged.{kind}.txt")
        assert np.array_equal(loaded.vectors, np.load(tmp_path / f"tagged.{kind}.npy"))
    for term, cosine in demo.terms("china_nnp", rank="latent"):
        assert loaded.similarity("china_nnp", term) == pytest.approx(cosine, abs=1e-3)


def test_every_spelling_leads_to_its_terms_vector(tmp_path):
    texts = ["Physical tests. Physical cat. The physics of cats.", "The cat sat.", "A kiln."]
    export(Index.from_texts(texts), tmp_path, formats="npy")
    labels = lines(tmp_path / "untagged.terms.txt")
    vectors = dict(zip(labels, np.load(tmp_path / "untagged.terms.npy").tolist(), strict=True))
    assert len(vectors) == len(labels) and set(labels[-2:]) == {"physics", "cats"}
    assert vectors["physics"] == vectors["physical"] != vectors["cat"] == vectors["cats"]
    assert {"physical_jj", "cat_nn", "cats_nns"} <= set(lines(tmp_path / "tagged.terms.txt"))


@pytest.mark.parametrize("values", [[1, 300, 70_000], [1.0, 0.99999999, 0.00012345]])
def test_scipy_reads_matrices_back(tmp_path, values):
    matrix = coo_array((values, ([0, 9, 999], [99, 0, 10])), (1000, 100))
    with (tmp_path / "m.mtx").open("wb") as file:
        write_matrix(matrix, "a comment", file)
    assert np.allclose(mmread(tmp_path / "m.mtx").toarray(), matrix.toarray(), 0, 1e-8)


def test_any_id_is_one_word_that_unquotes(tmp_path):
    models = pytest.importorskip("gensim.models")
    ids = ["my notes.txt", "my%20notes.txt", "tab\tand\nline\u2028", "café\u00a0x", "bad\udcff"]
    index = Index.build([Document(id, f"kiln word{n}") for n, id in enumerate(ids)], tags="none")
    export(index, tmp_path, formats="word2vec")
    assert [path.suffix for path in tmp_path.iterdir()] == [".vec", ".vec"]
    loaded = models.KeyedVectors.load_word2vec_format(tmp_path / "untagged.documents.vec")
    assert [unquote(key, errors="surrogatepass") for key in loaded.index_to_key] == ids


def test_the_matrices_hold_counts_and_scaled_frequencies(tmp_path):
    texts = ["cats_NNS spring_VB in_IN spring_NN", "the_DT spring_NN of_IN the_DT clock_NN"]
    options = {"stem": False, "stop_words": (), "weighting": "scaled-frequency"}
    export(Index.from_texts(texts, tagger="pretagged", **options), tmp_path, formats=["mtx"])
    tagged = [text.lower().split() for text in texts]
    bare = [[word.split("_")[0] for word in words] for words in tagged]
    for space, documents in (("tagged", tagged), ("untagged", bare)):
        terms = lines(tmp_path / f"{space}.rows.txt")
        counts = np.array([[words.count(term) for words in documents] for term in terms])
        assert counts.sum(axis=0).tolist() == [4, 5]
        assert lines(tmp_path / f"{space}.columns.txt") == ["0\t0", "1\t0"]
        assert np.array_equal(mmread(tmp_path / f"{space}.counts.mtx").toarray(), counts)
        assert np.allclose(mmread(tmp_path / f"{space}.weighted.mtx").toarray(), counts / [4, 5])


def test_the_vectors_are_the_svd_of_the_weighted_matrix(demo, tmp_path):
    export(demo, tmp_path, space="untagged")
    matrix = mmread(tmp_path / "untagged.weighted.mtx").toarray()
    terms, documents = (np.load(tmp_path / f"untagged.{k}.npy") for k in ("terms", "documents"))
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    terms, rank = terms[: len(matrix)], terms.shape[1]  # The other rows are other spellings.
    assert np.allclose(abs(terms), abs(left * values)[:, :rank], atol=1e-3)
    assert np.allclose(abs(documents), abs(right.T * values)[:, :rank], atol=1e-3)


def test_a_long_document_has_one_vector_and_a_column_for_each_passage(tmp_path):
    texts = ["kiln " * 10 + "\n\n" + "cat " * 10, "kiln", "cat"]
    export(Index.from_texts(texts, passage_words=10, tags="none"), tmp_path)
    assert lines(tmp_path / "untagged.columns.txt") == ["0\t0", "0\t1", "1\t0", "2\t0"]
    both, kiln, cat = np.load(tmp_path / "untagged.documents.npy")
    assert np.allclose(both, (kiln + cat) / 2, atol=1e-4)


def test_nothing_of_a_deleted_file_is_exported(write_files, tmp_path):
    folder = write_files({f"{n}.txt": f"kiln word{n} glaze{n % 3}" for n in range(30)})
    index = Index.build(folder)
    (folder / "7.txt").unlink()
    assert not index.update().refactored
    for file in export(index, tmp_path / "out").files:
        assert b"word7" not in (tmp_path / "out" / file.name).read_bytes()
    assert len(np.load(tmp_path / "out/tagged.documents.npy")) == 29


def test_a_failure_leaves_nothing_behind(demo, tmp_path, monkeypatch):
    def full_disk(*arguments, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(exporting.np, "save", full_disk)
    with pytest.raises(StoreError, match="No space left"):
        export(demo, tmp_path / "out")
    with pytest.raises(OptionError, match="format is one of"):
        export(demo, tmp_path / "out", formats=["xlsx"])
    with pytest.raises(QueryError, match="no tags"):
        export(Index.from_texts(["kiln"], tags="none"), tmp_path / "out", space="tagged")
    assert not any(tmp_path.iterdir())


def test_the_command_writes_private_files_and_overwrites_none(cli, demo, tmp_path):
    report = cli.json("export", "out", "--index", demo.folder, "--format", "npy")
    paths = [tmp_path / "out" / file["name"] for file in report["files"]]
    assert sorted(paths) == sorted((tmp_path / "out").iterdir()) and len(paths) == 8
    if os.name == "posix":
        assert not any(path.stat().st_mode & 0o077 for path in [tmp_path / "out", *paths])
    paths[0].write_text("mine")
    for target in ("out", paths[0]):
        assert "overwrites nothing" in cli("export", target, "--index", demo.folder, code=1).stderr
    assert paths[0].read_text() == "mine"
