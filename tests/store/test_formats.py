"""An index of each released format opens, whole. Never build these fixtures again."""

import shutil
from pathlib import Path

import pytest

from lsa_search import Index


@pytest.fixture
def index(tmp_path):
    """Model-written notes in Markdown, text, JSON Lines and PDF."""
    return Index.open(shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "index"))


def first(index, query, **options):
    hit = index.search(query, **options)[0]
    return hit.id, hit.page or hit.line, [hit.snippet[start:end] for start, end in hit.highlights]


def test_format_1_is_whole(index):
    index.verify()
    info = index.info()
    assert (info.documents, info.files, info.copies) == (6, 6, 1)
    assert info.skipped == [{"path": "/example/notes/empty.txt", "reason": "is empty"}]
    diary = index.document("d1")
    assert (diary.title, diary.text) == ("Cats", "Cats spring at birds.")
    assert (diary.date, diary.label) == ("2024-03-05", "pets")


def test_format_1_can_be_searched(index):
    assert first(index, "china_nnp") == ("trade.md", 3, ["China", "China"])
    assert first(index, '"bone china_nn" path:plates') == (
        "plates.txt",
        2,
        ["china", "Bone", "china"],
    )
    assert first(index, "heron") == ("otters.pdf", 2, ["Herons"])
    assert first(index, "cafe") == ("copy.txt", 2, ["café"])
    assert first(index, "bird date:2024") == ("d1", 1, ["birds"])
    assert index.terms("china_nnp")[0] == ("china_nnp", 1.0)
    own = index.search(index.document("trade.md").text, rank="latent")[0]
    assert (own.id, own.cosine) == ("trade.md", pytest.approx(1, abs=1e-4))


def test_format_1_has_the_tokens_to_make_its_spaces_again(index):
    stored, again = (i.search("china ships").ranking() for i in (index, index.variant()))
    assert stored == pytest.approx(again, abs=1e-3)
