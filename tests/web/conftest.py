import json
import os
import shutil
import threading
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from lsa_search import Document, Index
from lsa_search.web.app import make_app
from lsa_search.web.live import LiveIndex
from lsa_search.web.server import listen, make_server, url_of

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


class Site:
    """A real server on a free loopback port."""

    def __init__(self, listener, server, thread):
        self.url, self.port = url_of(listener), listener.getsockname()[1]
        self._server, self._thread = server, thread

    def request(self, path, method="GET", headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            return response, response.read()

    def api(self, name, status=200, **parameters):
        response, body = self.request(f"/api/{name}?{urlencode(parameters)}")
        assert response.status == status, body
        assert response.headers["Content-Type"] == "application/json"
        return json.loads(body)

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


@contextmanager
def serving(folder):
    server = make_server(make_app(LiveIndex(folder)))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        site = Site(listener, server, thread)
        thread.start()
        try:
            yield site
        finally:
            site.stop()


@pytest.fixture
def serve():
    """serve(index) gives a `Site` for a stored index, until the test ends."""
    with ExitStack() as stack:
        yield lambda index: stack.enter_context(serving(index.folder))


@pytest.fixture(scope="module")
def site(demo):
    with serving(demo.folder) as site:
        yield site


@pytest.fixture(scope="module")
def odd_site(tmp_path_factory):
    """Markup, characters outside the BMP, copies, and a long document with pages."""
    pages = [f"Sheet {n} lists ships. " + "The harbour is calm today. " * 60 for n in range(1, 61)]
    pages[39] += "A narwhal surfaced."
    documents = [
        Document(f"{MARKUP}&q=#", f"A walrus wrote {MARKUP} here.", title=MARKUP),
        Document("emoji", "😀😀 𝒳 A (puffin) dives.\n\n🐧 Two puffins fly.", title="🐧 Puffin"),
        Document("log", "\f".join(pages), title="Harbour log", layout="pages"),
        Document("wrapped", "Seals\n" + "A line that was cut at the margin of a narrow page\n" * 2),
        Document("first", "An otter floats on its back."),
        Document("second", "An otter floats on its back."),
        *(Document(f"gull{n}", f"Gull number {n} circles the mast.") for n in range(30)),
    ]
    with serving(Index.build(documents, tmp_path_factory.mktemp("odd") / "odd").folder) as site:
        yield site


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        with closing(playwright.chromium.launch(executable_path=path, args=flags)) as browser:
            yield browser


@pytest.fixture
def page(browser):
    """A tab that fails the test on a script error, a breach of the policy or an outside request."""
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    faults = []
    with closing(browser.new_page(viewport={"width": 1200, "height": 800})) as page:
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
        yield page
    assert not faults
