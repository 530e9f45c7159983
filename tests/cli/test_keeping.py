"""What build, update and info say, through the real command."""

import json
import shutil
import signal
import subprocess
from pathlib import Path


def test_what_is_passed_over_is_counted_and_listed(cli, write_files):
    hidden = {f".hidden{n}": "" for n in range(40)}
    folder = write_files({"a.txt": "otter", "a.txt~": "", "drafts/b.txt": "heron"} | hidden)
    summary = cli("build", "docs", "--exclude", "drafts/").stderr
    assert "Passed over: hidden (40), a backup (1), excluded (1)." in summary
    assert cli("info").stdout.count("passed over") == 30
    assert f"{folder / 'drafts'}: excluded" in cli("info", "--passed-over").stdout
    (folder / "a.txt~").unlink()
    assert len(cli.json("update")["passed_over"]) == 41


def test_a_readers_note_is_no_skipped_file(cli, write_files):
    write_files({"rows.csv": "date,text\n4/5/2024,otters swim\n5/6/2024,herons wade\n"})
    done = cli("build", "docs", "--json")
    report = json.loads(done.stdout)
    (remark,) = report["notes"]
    assert not report["skipped"] and "rows.csv: " in remark
    assert "rows.csv: " in done.stderr and "Skipped" not in done.stderr


def test_an_update_says_what_it_kept(cli, write_files, tmp_path):
    folder = write_files({"a.txt": "otter", "drive/b.txt": "heron"})
    cli("build", "docs")
    (folder / "drive").rename(tmp_path / "away")
    (folder / "drive").mkdir()
    done = cli("update")
    assert "as far as it could be read" in done.stdout
    assert "drive: is now empty" in done.stderr and "is kept" in done.stderr


def test_errors_get_their_flags_and_commands(cli, write_files, tmp_path):
    cli("build", write_files({"a.txt": "otter"}))
    other = write_files({"b.txt": "heron"}, "more/docs")
    assert (
        "with --replace, or choose another name with --index" in cli("build", other, code=1).stderr
    )
    next(tmp_path.glob("indexes/docs/*.text.lsa")).unlink()
    assert "again with: lsa-search build SOURCE --replace" in cli("info", code=1).stderr


def test_a_migration_is_told_once(cli, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "store/format-1", tmp_path / "indexes/notes")
    assert ["Converted" in cli("search", "heron").stderr for _ in range(2)] == [True, False]


def test_watching_follows_the_files_and_outlasts_an_error(cli, write_files, tmp_path):
    folder = write_files({"a.txt": "otter"})
    cli("build", "docs")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*cli.command, "update", "--watch", "--json"], cwd=tmp_path, **pipes
    ) as run:
        try:
            assert json.loads(run.stdout.readline())["added"] == 0
            assert "Watching" in run.stderr.readline()
            away = folder.rename(tmp_path / "away")
            assert "Not updated" in run.stderr.readline()
            (away / "b.txt").write_text("heron")
            away.rename(folder)
            assert json.loads(run.stdout.readline())["added"] == 1
            assert cli.json("search", "heron")["results"]
        finally:
            run.send_signal(signal.SIGINT)
        assert run.wait(60) == 0
