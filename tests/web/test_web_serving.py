import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.request import ProxyHandler, build_opener

import pytest

from lsa_search import Index
from lsa_search.store.reading import MANIFEST


@pytest.fixture
def index(write_files, tmp_path):
    files = {"a.txt": "An otter swims in the river.", "b.txt": "A heron stands in the river."}
    return Index.build(write_files(files), tmp_path / "index")


def found(site, query):
    return [hit["id"] for hit in site.api("search", q=query, rank="keyword")["results"]]


def test_updates_and_rebuilds_are_picked_up(serve, index, write_files):
    site = serve(index)
    assert found(site, "beaver") == []
    write_files({"c.txt": "A beaver builds a dam."})
    index.update()
    assert found(site, "beaver") == ["c.txt"]
    Index.build(write_files({"d.txt": "A beaver gnaws."}, "other"), index.folder, replace=True)
    assert found(site, "beaver") == ["d.txt"]


def test_the_old_snapshot_serves_until_a_new_one_opens(serve, index, write_files, tmp_path):
    site = serve(index)
    newer = Index.build(write_files({"d.txt": "An otter dives."}, "other"), tmp_path / "newer")
    shutil.copy(newer.folder / MANIFEST, index.folder)
    assert found(site, "otter") == ["a.txt"]
    assert "is missing" in site.api("about")["fault"]
    shutil.copytree(newer.folder, index.folder, ignore=lambda *_: [MANIFEST], dirs_exist_ok=True)
    assert found(site, "otter") == ["d.txt"]
    assert site.api("about")["fault"] is None
    (index.folder / MANIFEST).unlink()
    assert found(site, "otter") == ["d.txt"]


def test_no_request_fails_during_updates(serve, index, write_files):
    site, done = serve(index), Event()

    def keep_asking():
        answers = [found(site, "otter")]
        while not done.wait(0.01):
            answers.append(found(site, "otter"))
        return answers

    with ThreadPoolExecutor(4) as pool:
        clients = [pool.submit(keep_asking) for _ in range(4)]
        try:
            for number in range(3):
                write_files({f"{number}.txt": f"Trout number {number} leaps."})
                index.update()
        finally:
            done.set()
    assert all(answer == ["a.txt"] for client in clients for answer in client.result())


def test_damage_is_named(serve, index):
    (text,) = index.folder.glob("*.text.*")
    with text.open("r+b") as file:
        file.write(b"spoilt")
    assert "is damaged" in serve(index).api("search", 500, q="otter")["error"]


@pytest.mark.skipif(sys.platform == "win32", reason="Sends SIGINT.")
def test_serve_prints_its_url_and_stops_at_ctrl_c(cli, demo):
    command = [*cli.command, "serve", "--port", "0", "--index", str(demo.folder)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(f"{url}api/search?q=china&top=2") as response:
                assert len(json.load(response)["results"]) == 2
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
        finally:
            server.kill()


def test_serve_explains_why_it_cannot_start(cli, demo, site):
    taken = cli("serve", "--port", site.port, "--index", demo.folder, code=1)
    assert f"Port {site.port} is in use" in taken.stderr and not taken.stdout
    assert "No index" in cli("serve", code=1).stderr
    assert "--port" in cli("serve", "--port", 70000, code=2).stderr


def test_without_the_extra_help_works_and_serve_names_it(cli):
    hide = "import sys; sys.modules['starlette'] = None; from lsa_search.cli import main; main()"
    cli.command = (sys.executable, "-c", hide)
    assert "Example:" in cli("serve", "--help").stdout
    assert "lsa-search[web]" in cli("serve", code=1).stderr
