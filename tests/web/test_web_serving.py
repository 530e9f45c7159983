import json
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest
from viewers import stand_in_viewers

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


def spoil(folder, table="text"):
    (path,) = folder.glob(f"*.{table}.*")
    with path.open("r+b") as file:
        file.write(b"spoilt")


def test_a_damaged_index_is_not_served(cli, index):
    spoil(index.folder)
    done = cli("serve", "--port", 0, "--index", index.folder, code=1)
    assert "is damaged" in done.stderr and not done.stdout


def test_the_old_snapshot_serves_while_a_new_one_is_damaged(serve, index, write_files):
    site = serve(index)
    write_files({"c.txt": "A beaver builds a dam."})
    index.update()
    (lexicon,) = index.folder.glob("*.lexicon.*")
    whole = lexicon.read_bytes()
    spoil(index.folder, "lexicon")
    assert (found(site, "beaver"), found(site, "otter")) == ([], ["a.txt"])
    assert "is damaged" in site.api("about")["fault"]
    lexicon.write_bytes(whole)
    assert found(site, "beaver") == ["c.txt"]


def test_damage_under_a_running_server_is_named(serve, index):
    site = serve(index)
    spoil(index.folder)
    assert "is damaged" in site.api("search", 500, q="otter")["error"]


@contextmanager
def started(cli, index, *options):
    """The real command, and the address that it prints."""
    command = [*cli.command, "serve", "--port", "0", "--index", str(index.folder), *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=cli.environment, **pipes) as server:
        try:
            yield server, server.stdout.readline().strip()
        finally:
            server.kill()


def search_at(address, word):
    url, key = address.split("?key=")
    request = Request(f"{url}api/search?q={word}", headers={"Authorization": f"Bearer {key}"})
    with build_opener(ProxyHandler({})).open(request) as response:
        return [hit["id"] for hit in json.load(response)["results"] if not hit["related"]]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform == "win32", reason="Sends SIGINT.")
def test_serve_prints_its_address_and_stops_at_ctrl_c(cli, index):
    with started(cli, index) as (server, address):
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?key=[\w-]{32}", address)
        assert search_at(address, "otter") == ["a.txt"]
        server.send_signal(signal.SIGINT)
        rest = "".join(server.communicate(timeout=60))
        assert "Traceback" not in rest and address[-32:] not in rest


def test_serve_watches_the_files_with_a_key_of_the_user_s(cli, index, write_files):
    cli.environment["LSA_SEARCH_KEY"] = "a-key-that-a-script-knows"
    with started(cli, index, "--watch") as (_, address):
        assert address.endswith("?key=a-key-that-a-script-knows")
        write_files({"c.txt": "A beaver builds a dam."})
        wait_until(lambda: search_at(address, "beaver") == ["c.txt"])
    assert "16 or more" in cli("serve", env={"LSA_SEARCH_KEY": "short"}, code=2).stderr


def test_the_browser_is_opened_with_a_key_that_works_once(cli, index):
    viewers = stand_in_viewers(cli)
    with started(cli, index, "--open") as (_, address):
        wait_until(viewers)
        ((program, opened),) = viewers()
        assert program == "browser" and address[-32:] not in opened

        def status():
            try:
                return build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(opened).status
            except HTTPError as error:
                return error.code

        assert [status(), status()] == [200, 401]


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
