"""Damage is a StoreError, wherever it shows."""

import random
import shutil

import pytest

from lsa_search import Index, StoreError
from lsa_search.store import reading
from lsa_search.store.damage import reports_damage


@pytest.fixture
def folder(demo, tmp_path):
    return shutil.copytree(demo.folder, tmp_path / "index")


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(reading, "CHECKED_ON_OPENING", 0)


def use(folder):
    index = Index.open(folder)
    for query in ('china_nnp "trade with" type:md', "chin* porcelian"):
        index.search(query, top=5).to_dict()
    index.terms("spring_verb")
    return [list(map(dict, hits)) for hits in index.search_many(["kiln"], top=3)]


def damaged_in_turn(folder, damage):
    for path in sorted(folder.glob("*.lsa"), key=lambda path: path.suffixes):
        if content := path.read_bytes():
            path.write_bytes(damage(content))
            yield path
            path.write_bytes(content)


def test_opening_notices_one_bit_in_any_small_table(folder):
    def flip(content, chance=random.Random(0)):  # noqa: B008
        place = chance.randrange(len(content))
        return content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :]

    for path in damaged_in_turn(folder, flip):
        with pytest.raises(StoreError, match=path.name):
            Index.open(folder)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("byte", [b"\0", b"\xff"])
def test_any_failure_on_a_large_index_is_a_store_error(folder, as_if_large, byte):
    failures = 0
    for _ in damaged_in_turn(folder, lambda content: byte * len(content)):
        try:
            use(folder)
        except StoreError:
            failures += 1
    assert failures >= 6


def test_a_hits_lazy_fields_report_damage(folder, as_if_large):
    hit = Index.open(folder).search("china")[0]
    (path,) = folder.glob("*.fields.lsa")
    with path.open("r+b") as file:
        file.write(b"\xfe" * path.stat().st_size)
    with pytest.raises(StoreError, match=r"fields\.lsa"):
        hit.author  # noqa: B018


def test_damaged_text_is_never_shown(folder, as_if_large):
    with next(folder.glob("*.text.lsa")).open("r+b") as file:
        file.seek(40)
        file.write(b"#")
    with pytest.raises(StoreError, match="checksum"):
        Index.open(folder).document("china/beijing.md")


def test_nothing_is_made_from_a_damaged_index(folder, as_if_large):
    index = Index.open(folder)
    with next(folder.glob("*.english.lsa")).open("r+b") as file:
        file.write(b"damage")
    for make in (index.update, index.variant):
        with pytest.raises(StoreError, match=r"english\.lsa"):
            make()


def test_a_mistake_on_a_whole_index_stays_what_it_is(demo):
    with pytest.raises(TypeError):
        demo.search("china", tpo=3)


def test_a_function_of_an_index_reports_damage_however_it_is_called(folder):
    @reports_damage(lambda index: index.folder)
    def study(index, divisor):
        return len(index) / divisor

    index = Index.open(folder)
    assert study(index=index, divisor=1) == len(index)
    next(folder.glob("*.stems.lsa")).unlink()
    with pytest.raises(StoreError, match=r"stems\.lsa"):
        study(divisor=0, index=index)
