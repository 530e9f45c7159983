from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from lsa_search import Document, Index, LsaVectorizer, OptionError, QueryError
from lsa_search.analysis import classify, evaluate, importance
from lsa_search.analysis.evaluation import split
from lsa_search.analysis.labels import labelled
from lsa_search.taggers.tagging import tag

CLASSES = {"NN": "noun", "VB": "verb", "JJ": "adj", "RB": "adv"}
PLAIN = {"stem": False, "stop_words": ()}


def noisy_documents(count=45):
    """Three categories that favour different words, too little to be told apart every time."""
    random = np.random.default_rng(0)

    def text(category):
        numbers = (random.geometric(0.08, 25) + 4 * category) % 40
        return " ".join(f"w{number}_{random.choice(list(CLASSES))}" for number in numbers)

    return [Document(str(n), text(n % 3), label="abc"[n % 3]) for n in range(count)]


def rocchio(training, labels, tests):
    """Equations 12 and 13."""
    units, labels = normalize(training), np.array(labels)
    centres = [16 * units[labels == c].mean(0) - 4 * units[labels != c].mean(0) for c in "abc"]
    return cosine_similarity(tests, centres)


def vectors(training, tests, method):
    """Both lists of pretagged texts as the method's vectors, learned from the first."""
    if method == "latent":
        model = LsaVectorizer(tags="none", tagger="pretagged", **PLAIN).fit(training)
        return model.transform(training), model.transform(tests)
    if method == "untagged":
        bags = [Counter(t.split("_")[0] for t in text.split()) for text in training + tests]
    else:
        tokens = ([t.rpartition("_") for t in text.split()] for text in training + tests)
        bags = [Counter((word, tag[:2]) for word, _, tag in text) for text in tokens]
    terms = sorted(set().union(*bags[: len(training)]))
    counts = np.array([[bag[term] for term in terms] for bag in bags], float)
    counts *= np.log(len(training) / (counts[: len(training)] > 0).sum(axis=0))
    if method == "weighted":
        weights = importance(Index.from_texts(training, tagger="pretagged", **PLAIN)).importance
        counts *= [max(weights.get(CLASSES.get(tag), 0), 0) for _, tag in terms]
    elif method != "untagged":
        counts *= [tag in CLASSES and method in ("all", CLASSES[tag]) for _, tag in terms]
    return counts[: len(training)], counts[len(training) :]


@pytest.mark.parametrize("method", ["noun", "all", "weighted", "untagged", "latent"])
def test_cosines_are_rocchios(method):
    text, random = "Old potters often fire clay pots and sell pots", np.random.default_rng(0)
    extras = (" ".join(random.choice(tag(text).split()[:-2], 3)) for _ in range(45))
    documents = [replace(d, text=f"{d.text} {next(extras)}") for d in noisy_documents()]
    index = Index.build(documents, tagger="pretagged", passage_words=10, **PLAIN)
    training, tests = vectors([d.text for d in documents], [tag(text)], method)
    expected = rocchio(training, [d.label for d in documents], tests)[0]
    (verdict,) = classify(index, text, method=method).results
    assert verdict.cosines == pytest.approx(dict(zip("abc", expected, strict=True)), abs=1e-3)
    assert verdict.category == "abc"[expected.argmax()]


def test_evaluation_equals_training_that_never_saw_the_test_documents():
    documents = noisy_documents(150)
    copies = [replace(d, id=f"copy of {d.id}", label="b") for d in documents[:30]]
    index = Index.build(documents + copies, tagger="pretagged", **PLAIN)
    report = evaluate(index, train=8, splits=1, seed=3)
    assert (report.training_documents, report.test_documents, report.copies) == (24, 126, 30)

    places = split(np.arange(150) % 3, np.full(3, 8), np.random.default_rng(3))
    taught, tested = ([documents[n] for n in some] for some in places)
    assert Counter(d.label for d in taught) == dict.fromkeys("abc", 8)
    assert not {*taught} & {*tested}
    assert list(report.accuracy) == [*CLASSES.values(), "all", "weighted", "untagged", "latent"]
    for method, accuracy in report.accuracy.items():
        training, tests = vectors([d.text for d in taught], [d.text for d in tested], method)
        best = rocchio(training, [d.label for d in taught], tests).argmax(axis=1)
        right = (best == ["abc".index(d.label) for d in tested]) & tests.any(axis=1)
        assert accuracy == pytest.approx(right.mean()), method


def test_labels_that_mean_nothing_are_not_learned():
    labels = np.random.default_rng(0).choice(list("abc"), 240)
    documents = [replace(d, label=c) for d, c in zip(noisy_documents(240), labels, strict=True)]
    report = evaluate(Index.build(documents, tagger="pretagged"), splits=2)
    assert max(report.accuracy.values()) < 0.45


def test_categories_are_labels_or_else_the_first_folders_that_differ(write_files):
    names = "readme.txt", "all/cats/a.txt", "all/cats/old/b.txt", "all/dogs/c.txt"
    folder = write_files({name: f"word{n}" for n, name in enumerate(names)})
    for source in (folder, [folder / "all/cats", folder / "all/dogs"]):
        found = labelled(Index.build(source).reader)
        assert (found.names, sorted(found.categories)) == (["cats", "dogs"], [0, 0, 1])
    write_files({"r.jsonl": '{"text": "ab", "label": "x"}\n{"text": "cd", "label": "y"}'})
    assert labelled(Index.build(folder).reader).names == ["x", "y"]


def test_small_and_untagged_indexes_give_a_result_or_say_why_not():
    pair = [Document("pots/a", "kiln glaze"), Document("cats/b", "purr whiskers")]
    index = Index.build(pair, tags="none")
    for method in ("untagged", "latent"):
        report = classify(index, ["a hot kiln", "", Document("x", "zebra")], method=method)
        assert [(v.id, v.category) for v in report.results] == [
            ("0", "pots"),
            ("1", None),
            ("x", None),
        ]
    assert classify(index, []).results == []
    assert classify(Index.build(pair), "kiln", method="adv").results[0].category is None
    more = Index.build([*pair, Document("pots/c", "the kiln")], tags="none")
    assert evaluate(more, train=5).accuracy.keys() == {"untagged", "latent"}
    empty = [Document("a/1", "the"), Document("b/2", "of"), Document("3", "kiln")]
    assert classify(Index.build(empty), "kiln", method="latent").results[0].category is None
    with pytest.raises(QueryError, match="none is left to test on"):
        evaluate(index)
    with pytest.raises(QueryError, match="no tags"):
        classify(index, "kiln", method="noun")
    with pytest.raises(QueryError, match="two or more categories"):
        classify(Index.from_texts(["kiln", "cat"]), "kiln")
    with pytest.raises(OptionError, match="Item 1"):
        classify(index, ["kiln", None])


def test_the_command_takes_text_input_and_files(cli, demo, write_files):
    index = "--index", demo.folder
    assert cli("classify", "glaze", "kiln", *index).stdout.split("\t")[1] == "porcelain"
    assert cli("classify", "-", *index, stdin="Moscow").stdout.split("\t")[1] == "russia"
    folder = write_files({"a.txt": "Trains run to Beijing.", "b.md": "zzz", "c.txt": ""})
    report = cli.json("classify", folder, *index)
    assert {v["id"]: v["category"] for v in report["results"]} == {"a.txt": "china", "b.md": None}
    assert [fault["path"] for fault in report["skipped"]] == [str(folder / "c.txt")]
    assert "no file or folder" in cli("classify", "typo.txt", *index, code=1).stderr
    cli("classify", "kiln", "--evaluate", *index, code=2)


def test_the_command_evaluates(cli, demo):
    done = cli("classify", "--evaluate", "--train", 4, "--splits", 2, "--index", demo.folder)
    assert "20 training and 22 test documents" in done.stderr
    rows = {name: float(mean) for name, mean, *_ in map(str.split, done.stdout.splitlines()[1:])}
    assert rows == pytest.approx(evaluate(demo, train=4, splits=2).accuracy, abs=1e-4)
    assert rows["untagged"] > 0.7 > rows["adv"]
