import json
import shutil

import ir_measures
import pytest
from ir_measures import AP, P, R, nDCG
from scipy.stats import ttest_rel

from lsa_search import Document, Index, OptionError, SourceError
from lsa_search.benchmark import measure_retrieval, read_collection
from lsa_search.benchmark.baseline import WhooshBaseline
from lsa_search.benchmark.queries import bare_queries, tagged_queries
from lsa_search.demo import LIBRARY
from lsa_search.settings import Settings

ORACLES = {"ndcg@10": nDCG @ 10, "map": AP, "p@10": P @ 10, "recall@100": R @ 100}
SYSTEMS = [f"{t}-{rank}" for t in ("untagged", "fine", "coarse") for rank in ("latent", "hybrid")]


def test_the_runs_give_the_reported_measures(cli, collection):
    report = cli.json("benchmark", collection, "--runs", "out/runs")
    lines = (collection / "qrels/test.tsv").read_text().replace(" ", "%20").splitlines()[1:]
    qrels = [ir_measures.Qrel(q, d, int(grade)) for q, d, grade in map(str.split, lines)]
    assert list(report["systems"]) == [*SYSTEMS, "whoosh-bm25f"]
    for name, system in report["systems"].items():
        run = ir_measures.read_trec_run(str(cli.folder / f"out/runs/{name}.run"))
        expected = ir_measures.calc_aggregate(ORACLES.values(), qrels, run)
        assert [system[m] for m in ORACLES] == pytest.approx([*map(expected.get, ORACLES.values())])
        assert system["map"] > 0.25
        assert system["build_seconds"] > 0 < system["query_seconds"]

    fine, untagged = (report["systems"][name] for name in ("fine-latent", "untagged-latent"))
    pairs = ([query["map"] for query in each["by_query"].values()] for each in (fine, untagged))
    assert (fine["against"], untagged["against"]) == ("untagged-latent", None)
    assert fine["differences"]["map"]["p"] == pytest.approx(ttest_rel(*pairs).pvalue)
    for oddity in ("(unjudged)", "(lost)", "(not in the corpus)"):
        assert any(oddity in note for note in report["notes"])


@pytest.mark.parametrize("tags", ["fine", "coarse"])
def test_a_system_is_what_a_build_with_its_options_gives(collection, tmp_path, tags):
    options = {"tagger": "brill", "weighting": "tfidf", "factors": 6, "resolve_pronouns": True}
    measure_retrieval(collection, baseline=False, runs=tmp_path, **options)
    index = Index.build(collection / "corpus.jsonl", tags=tags, **options)
    [query] = tagged_queries({"russia": "rivers and cities of Russia"}, index.settings)
    [hits] = index.search_many([query], top=1000, rank="latent", everything=True)
    run = ir_measures.read_trec_run(str(tmp_path / f"{tags}-latent.run"))
    written = {d.doc_id.replace("%20", " "): d.score for d in run if d.query_id == "russia"}
    assert hits.space == "tagged"
    assert written == pytest.approx(hits.ranking(), abs=1e-4)


def test_a_sweep_point_is_a_build_with_that_many_factors(collection):
    swept = measure_retrieval(collection, baseline=False, sweep=[900, 4, 500])
    direct = measure_retrieval(collection, baseline=False, factors=4)
    few, all_that_exist = swept.sweep
    assert (few.factors, list(few.systems)) == (4, SYSTEMS)
    assert 40 <= all_that_exist.factors <= 43
    for name, system in direct.systems.items():
        assert few.systems[name] == pytest.approx(system.scores.means())


def test_queries_are_tagged_in_context_and_keep_their_own_tags():
    queries = {"1": "They visited China.", "2": "", "3": "the spring_verb"}
    tagged = ["They_PRP visited_VBD China_NNP", "", "the_DT spring_verb"]
    assert tagged_queries(queries, Settings()) == tagged
    assert bare_queries(queries, Settings()) == ["They visited China.", "", "the spring"]


def test_pretagged_queries_need_tags():
    settings = Settings(tagger="pretagged")
    assert tagged_queries({"1": "put/VB|NN ./."}, settings) == ["put_VB put_NN"]
    assert bare_queries({"1": "tin/NN cans/NNS"}, settings) == ["tin cans"]
    with pytest.raises(SourceError, match="query 7"):
        tagged_queries({"7": "tin cans"}, settings)


def test_whoosh_stems_reads_titles_and_needs_only_one_word(tmp_path):
    documents = [Document("a", "Other things", "Kilns"), Document("b", "A glazed kiln")]
    whoosh = WhooshBaseline([Document("c", "Rice and tea"), *documents], str(tmp_path))
    found = whoosh.rankings(["glazing AND kiln zyzzyva", "the", "tea tea tea kiln"], top=2)
    assert [list(ranking) for ranking in found] == [["b", "a"], [], ["c", "b"]]


def test_a_folder_of_files_with_trec_qrels(cli, write_files):
    files = write_files({"q.tsv": "1\tLake Baikal\n", "r.txt": "1 0 russia/lake-baikal.md 1\n"})
    done = cli("benchmark", LIBRARY, "--queries", files / "q.tsv", "--qrels", files / "r.txt")
    assert "untagged-hybrid\t1.0000\t1.0000\t0.1000\t1.0000" in done.stdout


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("qrels/test.tsv", "china\tx\t1\nchina\ty\n", "test.tsv, line 2: expected 3 columns"),
        ("qrels/test.tsv", "china\tx\t1\n", "No relevant document"),
        ("qrels/test.tsv", "china\ta copy\t0\n", "calls no document relevant"),
        ("qrels/test.tsv", "q1\ta copy\t1\n", "No query of"),
        ("queries.jsonl", json.dumps({"_id": "1", "text": "a"}) + "\n{", "queries.jsonl, line 2"),
    ],
)
def test_faulty_collections(collection, tmp_path, name, content, message):
    (shutil.copytree(collection, tmp_path / "copy") / name).write_text(content)
    with pytest.raises(SourceError, match=message):
        measure_retrieval(tmp_path / "copy")


def test_runs_replace_no_other_file(collection, tmp_path):
    (tmp_path / "coarse-hybrid.run").write_text("#!/bin/sh")
    with pytest.raises(OptionError, match="no TREC run"):
        measure_retrieval(collection, runs=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["#!/bin/sh"]


def test_what_is_no_collection(write_files):
    folder = write_files({"a.txt": "text", "q.tsv": "1\ttext", "r.tsv": "1\ta.txt\t1"})
    with pytest.raises(SourceError, match=r"no corpus\.jsonl or queries\.jsonl"):
        read_collection(folder)
    with pytest.raises(SourceError, match="would be indexed as a document"):
        read_collection(folder, queries=folder / "q.tsv", qrels=folder / "r.tsv")
    with pytest.raises(OptionError, match="every tag set"):
        measure_retrieval(folder, tags="coarse")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["china"], 1, "--query WORD"),
        (["--meanings", "--top", "5"], 2, "--top is for a benchmark with an index"),
        (["--runs", "out"], 2, "--runs is for a benchmark with COLLECTION"),
        (["x", "--index", "y"], 2, "--index is for a benchmark with --meanings or an index"),
        (["x", "--lengths", "y"], 2, "one at a time"),
        (["x", "--sweep", "1-5"], 2, "whole numbers"),
        (["--report", "queries.tsv"], 2, "an .html file"),
    ],
)
def test_wrong_calls(cli, arguments, code, message):
    assert message in cli("benchmark", *arguments, code=code).stderr
