"""Real flair models, small enough to train here. Each learns one fixed tag per word."""

import subprocess
import sys

import pytest

from lsa_search.errors import TaggerError
from lsa_search.taggers import load_tagger
from lsa_search.taggers.flair import WINDOW, FlairTagger
from lsa_search.text.tags import TAGS
from lsa_search.text.tokens import Tokens

PENN = {"the": "DT", "dog": "NN", "'s": "POS", "barks": "VBZ", ".": ".", "(": "(", "eh": "ODD"}


def train(path, tags):
    pytest.importorskip("flair")
    import torch
    from flair.data import Dictionary, Sentence
    from flair.embeddings import OneHotEmbeddings
    from flair.models import SequenceTagger

    torch.manual_seed(0)
    words, labels = Dictionary(), Dictionary(add_unk=False)
    sentence = Sentence(list(tags))
    for token, (word, tag) in zip(sentence, tags.items(), strict=True):
        words.add_item(word)
        labels.add_item(tag)
        token.add_label("pos", tag)
    embeddings = OneHotEmbeddings(words, embedding_length=16)
    model = SequenceTagger(embeddings, labels, "pos", use_rnn=False, use_crf=False, word_dropout=0)
    optimiser = torch.optim.Adam(model.parameters(), 0.05)
    for _ in range(40):
        optimiser.zero_grad()
        sentence.clear_embeddings()
        model.forward_loss([sentence])[0].backward()
        optimiser.step()
    model.save(path)
    return str(path)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return train(tmp_path_factory.mktemp("flair") / "penn.pt", PENN)


def tags_of(model, runs):
    return [TAGS[code] for code in load_tagger("flair", model).tag(Tokens.from_words(runs))]


def test_tags_stay_aligned_around_empty_tokens_and_runs(model):
    runs = [[], ["the", "", "dog", "\u200b", " ", "barks"], [""], [], ["dog"]]
    assert tags_of(model, runs) == ["DT", "XX", "NN", "XX", "XX", "VBZ", "XX", "NN"]
    assert tags_of(model, []) == []
    assert tags_of(model, [["\ud800", "x" * 5_000_000, "dog"]])[2] == "NN"


def test_capitals_and_curly_quotes_reach_the_model_plain(model):
    assert tags_of(model, [["THE", "DOG", "’S"]]) == ["DT", "NN", "POS"]


def test_other_tags_are_translated_or_unknown(model):
    assert tags_of(model, [["(", "eh"]]) == ["-LRB-", "XX"]


@pytest.mark.parametrize("words", [["the", "dog", "barks"], ["the", "dog", "barks", "."]])
def test_a_long_run_is_read_in_windows(model, words, monkeypatch):
    tagger = FlairTagger.load(model)
    predict, seen = tagger.model.predict, []

    def recording(sentences, **options):
        seen.extend(sentences)
        predict(sentences, **options)

    monkeypatch.setattr(tagger.model, "predict", recording)
    codes = tagger.tag(Tokens.from_words([["dog", *words * 2500]]))
    assert [TAGS[code] for code in codes] == ["NN", *[PENN[word] for word in words] * 2500]
    assert max(map(len, seen)) <= WINDOW
    assert "." not in words or {sentence[-1].text for sentence in seen} == {"."}


def test_nothing_is_printed_on_standard_output(model):
    program = (
        "import sys; from lsa_search.taggers import load_tagger\n"
        "from lsa_search.text.tokens import tokenize\n"
        "print(len(load_tagger('flair', sys.argv[1]).tag(tokenize(['the dog barks', '']))))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, model], text=True) == "3\n"


def test_a_model_with_another_tag_set_is_refused(tmp_path):
    path = train(tmp_path / "universal.pt", {"the": "DET", "dog": "NOUN", "%": "SYM"})
    with pytest.raises(TaggerError, match="does not give Penn Treebank tags: it has DET, NOUN"):
        load_tagger("flair", path)


def test_a_broken_or_missing_model_shows_the_cause(tmp_path):
    pytest.importorskip("flair")
    (tmp_path / "broken.pt").write_bytes(b"")
    with pytest.raises(TaggerError, match=r"broken\.pt.* cannot be loaded\. \w+Error"):
        load_tagger("flair", str(tmp_path / "broken.pt"))
    with pytest.raises(TaggerError, match=r"missing\.pt.* not a file"):
        load_tagger("flair", str(tmp_path / "missing.pt"))


def test_a_failed_download_is_not_hidden_by_the_clean_up(monkeypatch):
    models = pytest.importorskip("flair.models")

    def load(name):
        try:
            raise ConnectionError(f"no route to {name}")
        finally:
            raise FileNotFoundError("cache folder")

    monkeypatch.setattr(models.SequenceTagger, "load", load)
    with pytest.raises(TaggerError, match="ConnectionError: no route to flair/pos-english"):
        load_tagger("flair")


def test_without_flair_the_error_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "flair.models", None)
    with pytest.raises(TaggerError, match=r'pip install "\.\[flair\]"'):
        load_tagger("flair", str(tmp_path / "model.pt"))
