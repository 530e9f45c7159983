"""Pasted text is read as words, and nothing in a query is dropped in silence."""

import pytest

from lsa_search import Document, Index, OptionError

TEXTS = {
    "column": "Add a NOT NULL constraint. CREATE OR REPLACE the view; see ticket#4, type:int.",
    "key": "A foreign key is a constraint too, and so is a check on null values.",
    "shell": "Run python -m venv to begin, and push with --force-with-lease.",
    "snake": "The python is a snake, not a lantern.",
    "plates": "They sell china and porcelain plates.",
    "trade": "China exports steel and plates.",
}


@pytest.fixture(scope="module")
def index():
    return Index.build(Document(name, text, label="notes") for name, text in TEXTS.items())


def found(hits):
    return [hit.id for hit in hits if not hit.related]


@pytest.mark.parametrize(
    ("query", "first", "typed"),
    [
        ("NOT NULL constraint", "column", "NOT NULL"),
        ("constraint NOT NULL", "column", "NOT NULL"),
        ("CREATE OR REPLACE", "column", "CREATE OR REPLACE"),
        ("python -m venv", "shell", "-m"),
        ("type:int", "column", "type:int"),
        ("ticket#4", "column", "ticket#4"),
    ],
)
def test_text_that_the_documents_have_as_typed_is_words(index, query, first, typed):
    hits = index.search(query)
    assert hits[0].id == first
    assert hits.notes == [f'The documents have "{typed}" as typed, so it was read as words.']


@pytest.mark.parametrize(
    ("query", "expected", "excluded"),
    [
        ("constraint NOT null", [], "null"),
        ("python NOT lantern", ["shell"], "lantern"),
        ("python -lease", ["snake"], "lease"),
        ('constraint -"foreign key"', ["column"], "foreign key"),
    ],
)
def test_otherwise_the_operator_holds_and_says_so(index, query, expected, excluded):
    hits = index.search(query)
    assert (found(hits), hits.notes) == (expected, [f'Documents with "{excluded}" were excluded.'])


@pytest.mark.parametrize(
    ("query", "note"),
    [
        (
            "china -porcelian",
            '"porcelian" is in no document, so it excluded nothing. Try: porcelain',
        ),
        ("china -the", '"the" is a stop word, so it excluded nothing'),
        ("china AND the", '"the" is a stop word, so no document had to have it'),
        ("china colour:red", '"colour:" is no filter'),
        ("china label:sport", "No document matches label:sport. There are: notes"),
        ("china from:nobody", "No document matches from:nobody"),
        ('china OR "steel plates"', 'No document has the phrase "steel plates"'),
        ("china NEAR plates", '"NEAR" is not supported'),
        ("*_adj china", '"*_adj" is not supported'),
        ("china~2", '"china~2" is not supported'),
        ("*lain china", '"*lain" is not supported'),
        ("china && steel", '"&&" is not supported'),
        ("?!", "no words"),
    ],
)
def test_what_had_no_effect_gets_a_note(index, query, note):
    assert any(note in each for each in index.search(query).notes)


@pytest.mark.parametrize(
    "query", ["china", "Note: is it china?", "see https://example.org at 10:30"]
)
def test_plain_text_gets_no_note_on_its_syntax(index, query):
    assert all("is in no document" in note for note in index.search(query).notes)


def test_a_suggestion_keeps_the_tag(index):
    assert index.search("chnia_nnp").suggestions == {"chnia_nnp": ["china_nnp"]}


def test_an_index_without_tags_suggests_plain_words(index):
    hits = index.variant(tags="none").search("stele_nn", space="untagged")
    assert "steel" in hits.to_dict()["suggestions"]["stele_nn"]


def test_compare_does_not_search_for_what_it_excludes(demo):
    for side in demo.compare("china -porcelain"):
        found = [hit.id for hit in side.documents]
        assert found[0].startswith("china/")
        assert not any("porcelain" in demo.document(id).text.lower() for id in found)


def test_one_string_is_not_many_queries(index):
    with pytest.raises(OptionError, match="not one string"):
        index.search_many("tax")
