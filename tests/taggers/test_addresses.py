import pytest

from lsa_search.taggers.tagging import tag


@pytest.mark.parametrize("tagger", ["builtin", "brill"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The news is at https://example.org/news/world-cup.", "https example org news world cup"),
        ("Our home page (www.example.org) is new", "www example org"),
        ("desk,help.desk@example.org,open", "help desk example org"),
        ("[the book](file:///book)\n\nend", "file book"),
        ("Tea and/or coffee, 3@5 each. Use @cache.clear, a/b.txt or www.", ""),
    ],
)
def test_the_words_of_an_address_have_no_word_class(tagger, text, words):
    pairs = [token.rsplit("_", 1) for token in tag(text, tagger=tagger).split()]
    found = [word for word, code in pairs if code == "ADD" and word.isalnum()]
    if words:
        assert found == words.split()
    else:
        assert not {"Tea", "coffee", "3", "5"} & set(found)
