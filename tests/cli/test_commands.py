"""The commands, run as a user runs them."""

import csv
import gc
import json
import math
import os
import re
import subprocess
import sys

import pytest
from oracle import random_texts
from terminal import on_terminal

from lsa_search import __version__
from lsa_search.arrays import compiling
from lsa_search.cli import COMMANDS, _tune_for

HOSTILE = "=1+1 [bold]x[/bold] \x1b[31m <script>"


@pytest.fixture
def on_demo(cli, demo):
    cli.environment["LSA_SEARCH_INDEX"] = str(demo.folder)
    return cli


def test_after_the_demo_a_tagged_search_works_as_typed(cli):
    assert all(query in cli("demo").stdout for query in ("china ", "china_nnp ", "china_nn "))
    for query, folder in (
        ("china_nnp", "china/"),
        ("china_nn", "porcelain/"),
        ("spring_verb", "spring/"),
    ):
        report = cli.json("search", query, "--top", "3")
        assert (report["space"], report["unknown"]) == ("tagged", [])
        assert [hit["id"].startswith(folder) for hit in report["results"]] == [True] * 3
    assert report["results"][0].keys() >= {"id", "title", "path", "page", "cosine", "snippet"}


def test_the_demo_does_not_replace_a_users_index(cli, write_files):
    cli("build", write_files({"a.txt": "otter"}, "demo"))
    cli("demo", code=1)
    assert cli.json("search", "otter")["results"]


def test_which_index_is_meant(cli, write_files):
    assert "lsa-search build" in cli("search", "otter", code=1).stderr
    cli("build", write_files({"a.txt": "otter"}, "papers"))
    cli(
        "build",
        write_files({"corpus.jsonl": '{"_id": 7, "text": "otter"}'}, "cisi") / "corpus.jsonl",
    )
    cli("demo")
    assert " in cisi" in cli("search", "otter").stderr
    assert cli.json("search", "otter", "--index", "papers")["results"][0]["id"] == "a.txt"
    assert " in papers" in cli("search", "otter", env={"LSA_SEARCH_INDEX": "indexes/papers"}).stderr
    assert "cisi, demo, papers" in cli("info", "--index", "paper", code=1).stderr


def test_build_update_info_and_verify(cli, write_files):
    folder = write_files(
        {"a.txt": "The otter", "b.txt": "", "c.png": "x", "d.md": "eel", "stop": "Otter\n"}
    )
    done = cli(
        "build", "docs", "--exclude", "*.md", "--exclude", "stop", "--stop-words", "docs/stop"
    )
    assert "1 document," in done.stdout
    assert "b.txt: is empty" in done.stderr and "1 .png" in done.stderr
    assert cli.json("info")["settings"]["stop_words"] == 1
    assert "up to date" in cli("update").stdout
    write_files({"e.txt": "heron", "f.md": "stoat"})
    report = cli.json("update")
    assert (report["documents"], report["added"]) == (2, 1)
    assert report["skipped"] == [{"path": str(folder / "b.txt"), "reason": "is empty"}]
    assert "b.txt: is empty" in cli("info").stdout
    assert cli.json("verify")["whole"]


def test_a_list_of_files_as_the_source(cli, write_files):
    write_files({"a.txt": "otter", "b.txt": "heron", "list": "b.txt\n"})
    assert cli.json("build", "--files-from", "docs/list")["documents"] == 1
    assert cli.json("search", "heron", "--index", "list")["results"][0]["id"] == "b.txt"


@pytest.mark.parametrize(
    "call",
    [
        "build docs --factors 0",
        "build docs --tags some",
        "build",
        "search china --top -1",
        "search china --tpo 3",
        "search",
        "search --queries q.tsv",
        "search --queries q.tsv --run r --csv",
        "search china --json --csv",
        "search china --explain --csv",
        "compare china --tpo 3",
        "concordance china --json --csv",
        "terms",
        "terms china --class noun",
        "nonsense",
    ],
)
def test_wrong_calls_exit_with_2(on_demo, call):
    assert on_demo(*call.split(), code=2).stdout == ""


def test_what_cannot_be_done_exits_with_1(on_demo):
    assert "no file or folder" in on_demo("build", "missing", code=1).stderr
    assert "excludes" in on_demo("search", "-china", code=1).stderr
    assert "missing.txt" in on_demo("tag", "missing.txt", code=1).stderr


def test_an_unknown_word_is_no_error(on_demo):
    done = on_demo("search", "porcelian")
    assert (done.stdout, "Try: porcelain" in done.stderr) == ("", True)


def test_a_pipe_gets_one_plain_line_for_each_result(on_demo, demo):
    rows = [line.split("\t") for line in on_demo("search", "china", "-kiln").stdout.splitlines()]
    expected = [[f"{hit.cosine:.4f}", hit.id] for hit in demo.search("china -kiln")]
    assert [row[:2] for row in rows] == expected
    assert on_demo("terms", "china_nnp").stdout.startswith("1.0000\tchina_nnp\n")


def test_compare_gives_both_sides_for_either_query(on_demo):
    report = on_demo.json("compare", "china")
    assert report == on_demo.json("compare", "china_nnp")
    for side in (report["tagged"], report["untagged"]):
        for found in (side["documents"], side["terms"]):
            cosines = [row["cosine"] for row in found["results"]]
            assert found["range"] == pytest.approx(max(cosines) - min(cosines))
            assert found["average"] == pytest.approx(sum(cosines) / len(cosines))
    assert "(average)" in on_demo("compare", "china").stdout


def test_compare_takes_an_exclusion(on_demo, demo):
    expected = demo.compare("china -kiln").to_dict()
    assert on_demo.json("compare", "china", "-kiln")["tagged"] == json.loads(
        json.dumps(expected["tagged"])
    )


def test_a_misspelt_file_is_not_searched_for_as_a_text(on_demo):
    assert "china/bejing.md" in on_demo("search", "--like", "china/bejing.md", code=1).stderr


@pytest.mark.parametrize("call", [["--queries", "q.tsv"], ["--queries=q.tsv"], ["china"]])
def test_only_a_file_of_queries_may_compile(call, monkeypatch):
    monkeypatch.setattr(compiling, "PATIENCE", 1)
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(gc, "set_threshold", lambda threshold: None)
    _tune_for("search", call)
    assert math.isinf(compiling.PATIENCE) == (call == ["china"])


def test_a_long_title_without_spaces_is_shown(cli, write_files):
    cli("build", write_files({"r.jsonl": json.dumps({"title": "ab" * 80, "text": "otter"})}))
    assert re.search(r"1 [\d.]+  [ab]+…", on_terminal(cli, "search", "otter", NO_COLOR="1"))


def test_like_and_explain(on_demo, demo):
    first = demo.search("china_nn")[0]
    for what in (first.id, first.path, "teacups AND NOT (saucers"):
        assert on_demo.json("search", "--like", what)["results"][0]["id"].startswith("porcelain/")
    hit = on_demo.json("search", "china", "russia", "--explain")["results"][0]
    assert list(hit["explain"])[:2] == ["china", "russia"] and "(latent)" in hit["explain"]
    assert sum(hit["explain"].values()) == pytest.approx(hit["cosine"], abs=1e-4)


@pytest.mark.parametrize(
    "queries",
    [
        '{"_id": "q1", "text": "otter AND NOT heron"}\n\n{"_id": "q2", "text": ""}\n',
        "\ufeffID\tText\r\nq1\totter AND NOT heron\r\nq2\t\r\n",
    ],
)
def test_batch_queries_give_a_trec_run(cli, write_files, queries):
    cli("build", write_files({"my otter.txt": "otter heron", "b.txt": "heron eel"}))
    write_files({"q": queries}, ".")
    cli("search", "--queries", "q", "--run", "out.run")
    rows = [line.split() for line in (cli.folder / "out.run").read_text().splitlines()]
    assert [row[:4] for row in rows] == [
        ["q1", "Q0", "my%20otter.txt", "1"],
        ["q1", "Q0", "b.txt", "2"],
    ]
    assert float(rows[0][4]) > float(rows[1][4]) > 0


@pytest.mark.parametrize("second", ["no tab", '{"_id": "2"}', '{"_id": ', "1\tagain"])
def test_a_malformed_query_file_gets_its_line(on_demo, write_files, second):
    write_files({"q": f"1\tchina\n{second}\n"}, ".")
    assert "q, line 2" in on_demo("search", "--queries", "q", "--run", "r", code=1).stderr


def test_a_title_stays_text(cli, write_files):
    text = f"The otter swims up the river and down again, and all day long it writes {HOSTILE}"
    records = [{"id": HOSTILE, "title": HOSTILE, "text": text}, {"text": "eel"}]
    cli("build", write_files({"r.jsonl": "\n".join(map(json.dumps, records))}))
    for command in ("search", "compare"):
        for shown in (on_terminal(cli, command, "otter"), cli(command, "otter").stdout):
            assert "[bold]x[/bold]" in shown and "\x1b[31m" not in shown
    (row,) = csv.DictReader(cli("search", "otter", "--csv").stdout.splitlines())
    assert row["title"].startswith("'=1+1") and row["id"].startswith("'=1+1")


def test_a_terminal_gets_highlights_and_links_unless_no_color(on_demo):
    shown = on_terminal(on_demo, "search", "china_nn")
    assert "\x1b]8;;file://" in shown and re.search(r"\x1b\[1mchina\x1b\[0m", shown)
    for command in ("search", "terms", "compare"):
        assert "\x1b" not in on_terminal(on_demo, command, "china_nn", NO_COLOR="1")


def test_a_terminal_sees_progress(cli, write_files):
    write_files({"a.txt": "otter"})
    assert re.search(r"(?s)Storing.*Built indexes/docs", on_terminal(cli, "build", "docs"))


def test_a_reader_that_leaves_early_causes_no_traceback(cli, write_files):
    cli("build", write_files({"r.csv": "\n".join(["text", *random_texts(0, 1500, 20)])}))
    cli.command = ("bash", "-c", '"$@" | head -1', "-", *cli.command)
    done = cli("search", "w1", "--top", "1500")
    assert len(done.stdout.splitlines()) == len(done.stderr.splitlines()) == 1


def test_tag_keeps_lines(cli):
    done = cli("tag", stdin="The dog sleeps\r\nin China.\n\nIt isn't happy.\n")
    assert done.stdout.split("\n") == [
        "The_DT dog_NN sleeps_VBZ",
        "in_IN China_NNP ._.",
        "",
        "It_PRP is_VBZ n't_RB happy_JJ ._.",
        "",
    ]
    lines = cli("tag", "--tokenized", stdin="e-mail me\n\na\xa0b ,\n").stdout.splitlines()
    assert [re.sub(r"_[^ ]+", "", line) for line in lines] == ["e-mail me", "", "a\xa0b ,"]


def test_a_tagged_copy_builds_the_same_index(cli, write_files):
    record = '{"id": "r", "title": "Old plates", "text": "They wash the china.", "label": "home"}'
    write_files({"a.md": "# Trade\n\nChina exports steel.", "in/b.jsonl": record})
    cli("tag", "docs", "--output", "tagged")
    assert "not empty" in cli("tag", "docs", "--output", "docs", code=1).stderr
    direct, copied = cli.json("build", "docs"), cli.json("build", "tagged", "--tagger", "pretagged")
    assert (copied["spaces"], copied["words"]) == (direct["spaces"], direct["words"])
    assert cli.json("search", "wash_verb")["results"][0]["title"] == "Old plates"


def test_a_search_imports_nothing_heavy(on_demo):
    on_demo.command = (sys.executable, "-X", "importtime", "-m", "lsa_search")
    imported = set(re.findall(r"\| +(\w+)", on_demo("search", "china_nnp").stderr))
    assert "numpy" in imported
    assert not imported & {"scipy", "sklearn", "whoosh", "rich", "bs4", "sqlite3"}


def test_importing_the_package_is_free():
    program = "import sys, lsa_search; assert 'numpy' not in sys.modules; lsa_search.Index"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stdout + done.stderr == b""


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example(cli, command):
    assert re.search(rf"Example:.*lsa-search {command}", cli(command, "--help").stdout)


def test_version_and_completion(cli):
    assert cli("--version").stdout == f"lsa-search {__version__}\n"
    asked = {
        "_LSA_SEARCH_COMPLETE": "complete_bash",
        "COMP_WORDS": "lsa-search se",
        "COMP_CWORD": "1",
    }
    assert cli(env=asked).stdout.split() == ["search", "serve", "senses"]
