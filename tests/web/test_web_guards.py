import json
import socket
from urllib.parse import urlencode

import pytest

from lsa_search import Index
from lsa_search.web.guard import is_own_host
from lsa_search.web.parameters import MAX_TEXT, MAX_TOP


@pytest.mark.parametrize(
    ("name", "parameters", "cause"),
    [
        ("search", {}, "q is missing"),
        ("search", {"q": " "}, "empty"),
        ("search", {"q": "a" * (MAX_TEXT + 1)}, "limit"),
        ("search", {"q": "china", "rank": "best"}, "rank is one of"),
        ("search", {"q": "china date:soon"}, "no date"),
        *(
            ("search", {"q": "china", "top": top}, f"from 1 to {MAX_TOP}")
            for top in (0, -1, MAX_TOP + 1, "ten", "", "1.5", "²")
        ),
        ("terms", {"q": "china", "space": "outer"}, "space is one of"),
        ("search", {"q": "china", "sort": "size"}, "sort is one of"),
        ("search", {"q": "china", "offset": -1}, "offset is"),
        ("search", {"q": "china", "passages": 0}, "passages is"),
        ("matches", {"id": "china/beijing.md", "q": "china", "space": "outer"}, "space is one of"),
        ("uses", {}, "word is missing"),
        ("document", {"id": "china/beijing.md", "start": 1}, "from 0 to 0"),
        ("document", {"id": "china/beijing.md", "count": 1000}, "count is"),
    ],
)
def test_a_bad_request_is_told_its_cause(site, name, parameters, cause):
    assert cause in site.api(name, 400, **parameters)["error"]


def test_unknown_paths_and_methods_get_json(site):
    assert site.api("nothing", 404)["error"]
    response, body = site.request("/api/search?q=china", "POST")
    assert response.status == 405 and json.loads(body)["error"]
    assert site.request("/api/search?q=%ff%00")[0].status == 200


def test_only_text_in_the_index_is_served(serve, write_files, tmp_path):
    folder = write_files({"a.txt": "An otter swims."})
    site = serve(Index.build(folder, tmp_path / "index"))
    write_files({"a.txt": "Changed since.", "later.txt": "Never indexed."})
    assert "otter" in str(site.api("document", id="a.txt"))
    for id in ("later.txt", str(folder / "later.txt"), "../docs/later.txt"):
        assert "no document" in site.api("document", 404, id=id)["error"]
        assert "no document" in site.api("search", 404, like=id)["error"]
        assert site.request(f"/original?{urlencode({'id': id})}")[0].status == 404
    for path in ("/../app.py", "/%2e%2e/app.py", "/%00", f"/{folder}/later.txt"):
        assert site.request(path)[0].status == 404


@pytest.mark.parametrize("path", ["/", "/page.js", "/api/search?q=china"])
def test_a_foreign_host_is_refused(site, path):
    response, body = site.request(path, headers={"Host": f"other.example:{site.port}"})
    assert response.status == 403 and "other.example" in json.loads(body)["error"]
    assert site.request(path, headers={"Host": f"localhost:{site.port}"})[0].status == 200


@pytest.mark.parametrize(
    ("header", "listening", "own"),
    [
        ("[::1]:8000", "127.0.0.1", True),
        ("LOCALHOST", "127.0.0.1", True),
        ("localhost.example", "127.0.0.1", False),
        ("127.0.0.1.example", "127.0.0.1", False),
        ("localhost:80@other.example", "127.0.0.1", False),
        ("", "127.0.0.1", False),
        ("192.0.2.7:8000", "127.0.0.1", False),
        ("192.0.2.7:8000", "0.0.0.0", True),
        ("other.example", "0.0.0.0", False),
        ("library.example:8000", "library.example", True),
    ],
)
def test_which_hosts_are_this_server(header, listening, own):
    assert is_own_host(header, listening) == own


@pytest.mark.parametrize(
    ("listening", "own"),
    [
        ("0.0.0.0", ["192.0.2.7", "[2001:db8::7]", "Desk", "desk.local", "localhost"]),
        ("::", ["192.0.2.7", "[2001:db8::7]", "Desk", "desk.local", "localhost"]),
        ("127.0.0.1", ["localhost"]),
    ],
)
def test_a_server_beyond_loopback_takes_addresses_and_its_own_name(
    serve, demo, monkeypatch, listening, own
):
    monkeypatch.setattr(socket, "gethostname", lambda: "desk")
    site = serve(demo, host=listening)
    hosts = ["192.0.2.7", "[2001:db8::7]", "Desk", "desk.local", "localhost"]
    hosts += ["desk.example", "other.local", "192.0.2.7.example"]
    for host in hosts:
        headers = {"Host": f"{host}:{site.port}"}
        assert site.request("/api/about", headers=headers)[0].status == (
            200 if host in own else 403
        )
        assert site.request("/api/about", headers=headers, with_key=False)[0].status in (401, 403)


@pytest.mark.parametrize("path", ["/", "/api/about", "/api/search", "/nothing"])
def test_every_response_has_the_strict_policy(site, path):
    headers = site.request(path)[0].headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "Access-Control-Allow-Origin" not in headers
