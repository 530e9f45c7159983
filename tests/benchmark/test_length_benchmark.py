import json

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from lsa_search import Document, Index, SourceError
from lsa_search.benchmark import measure_lengths
from lsa_search.benchmark.lengths import score_neighbours
from lsa_search.demo import LIBRARY


@pytest.mark.parametrize("space", ["untagged", "tagged"])
def test_the_product_gives_what_searching_with_each_document_gives(demo, space):
    ids = list(demo.reader.row_of_id)
    documents = [*map(demo.document, ids)]
    documents.append(Document(f"{ids[0]} again", documents[0].text, documents[0].title))
    index = Index.build(documents)
    labels = {document.id: document.id.partition("/")[0] for document in documents}
    found = score_neighbours(index, space, np.unique([*labels.values()], return_inverse=True)[1])
    units = index.reader.space(space).projection.vectors.units(np.arange(len(documents)))
    for row, document in enumerate(documents):
        hits = index.like(document.id, top=100, rank="latent", space=space)
        ranked = [name for hit in hits for name in (hit.id, *(c["id"] for c in hit.copies))]
        right = sum(labels[name] == labels[document.id] for name in ranked[:10])
        assert found["p@10"][row] == right / 10
        others = [n for n, other in enumerate(documents) if other.text != document.text]
        wanted = [labels[documents[n].id] == labels[document.id] for n in others]
        average = average_precision_score(wanted, units[others] @ units[row])
        assert found["map"][row] == pytest.approx(average, abs=0.03)  # The copies tie.


def test_subfolders_are_labels(cli):
    report = cli.json("benchmark", "--lengths", LIBRARY, "--words", "20,5")
    assert report["labels"] == {f.name: len([*f.iterdir()]) for f in LIBRARY.iterdir()}
    assert [length["words"] for length in report["lengths"]] == [5, 20, None]
    assert [length["mean_words"] for length in report["lengths"][:2]] == [5, 20]
    shortest, _, whole = (length["systems"] for length in report["lengths"])
    assert whole["untagged"]["map"] > shortest["untagged"]["map"]
    gain = whole["fine"]["map"] - whole["untagged"]["map"]
    assert whole["fine"]["differences"]["map"]["mean"] == pytest.approx(gain)


def test_records_that_are_left_out_are_counted(write_files):
    records = [("tea_NN cup_NN", "a"), ("tea_NN pot_NN", "a"), ("tea_NN pot_NN", "a")]
    records += [("oak_NN log_NN", "b"), ("oak_NN bark_NN", "b"), ("ice_NN", "c"), ("fog_NN", "")]
    lines = "\n".join(json.dumps({"text": text, "label": label}) for text, label in records)
    result = measure_lengths(write_files({"news.jsonl": lines}), words=[], tagger="pretagged")
    assert result.labels == {"a": 2, "b": 2}
    assert [note[-3:] for note in result.notes] == [": 1"] * 3
    assert result.lengths[0].scores["fine"]["map"].tolist() == [1] * 4


def test_a_sample_is_seeded_and_stated():
    first, again, other = (
        measure_lengths(LIBRARY, words=[], sample=30, seed=seed).to_dict() for seed in (1, 1, 2)
    )
    assert first == again
    assert first["lengths"] != other["lengths"]
    assert "sample of 30, drawn with seed 1" in first["notes"][0]


def test_documents_without_labels():
    with pytest.raises(SourceError, match="two labels or more"):
        measure_lengths(LIBRARY / "china")
