import json
import os
import shutil
import threading
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from email.message import EmailMessage
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from pdf_writer import write_pdf

from lsa_search import Document, Index
from lsa_search.web.app import make_app
from lsa_search.web.keys import Keys
from lsa_search.web.live import LiveIndex
from lsa_search.web.server import listen, make_server, url_of

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


class Site:
    """A real server on a free loopback port."""

    def __init__(self, listener, server, thread, keys):
        self.url, self.port, self.keys = url_of(listener), listener.getsockname()[1], keys
        self._server, self._thread = server, thread

    def request(self, path, method="GET", headers=None, *, with_key=True):
        key = {"Authorization": f"Bearer {self.keys.key}"} if with_key else {}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, headers=key | (headers or {}))
            response = connection.getresponse()
            return response, response.read()

    def api(self, name, status=200, **parameters):
        response, body = self.request(f"/api/{name}?{urlencode(parameters)}")
        assert response.status == status, body
        assert response.headers["Content-Type"] == "application/json"
        return json.loads(body)

    def visit(self, page, **state):
        """Open the page in this state, by an address with the key, and wait until it is drawn."""
        page.goto(f"{self.url}?{urlencode(state | {'key': self.keys.key}, doseq=True)}")
        page.wait_for_selector("main:not([aria-busy]) > div")

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


@contextmanager
def serving(folder, host="127.0.0.1"):
    """It listens on loopback whatever `host` is, which decides only the rules for Host headers."""
    keys = Keys()
    server = make_server(make_app(LiveIndex(folder), keys, host))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        site = Site(listener, server, thread, keys)
        thread.start()
        try:
            yield site
        finally:
            site.stop()


@pytest.fixture
def serve():
    """serve(index) gives a `Site` for a stored index, until the test ends."""
    with ExitStack() as stack:
        yield lambda index, **how: stack.enter_context(serving(index.folder, **how))


@pytest.fixture(scope="module")
def site(demo):
    with serving(demo.folder) as site:
        yield site


@pytest.fixture(scope="module")
def odd_site(tmp_path_factory):
    """Markup, characters outside the BMP, copies, and a long document with pages."""
    pages = [f"Sheet {n} lists ships. " + "The harbour is calm today. " * 60 for n in range(1, 61)]
    pages[39] += "A narwhal surfaced."
    otter = "The reeds sway in the wind.\n\n" * 400 + "An otter floats on its back."
    documents = [
        Document(f"{MARKUP}&q=#", f"A walrus wrote {MARKUP} here.", title=MARKUP),
        Document("emoji", "😀😀 𝒳 A (puffin) dives.\n\n🐧 Two puffins fly.", title="🐧 Puffin"),
        Document("log", "\f".join(pages), title="Harbour log", layout="pages"),
        Document("wrapped", "Seals\n" + "A line that was cut at the margin of a narrow page\n" * 2),
        Document("first", otter),
        Document("second", otter),
        *(Document(f"gull{n}", f"Gull number {n} circles the mast.") for n in range(230)),
    ]
    with serving(Index.build(documents, tmp_path_factory.mktemp("odd") / "odd").folder) as site:
        yield site


def mail(number, sender, subject, body, attachment=None):
    """Mails with one subject answer the first of them."""
    message = EmailMessage()
    message["From"], message["Subject"] = f"{sender} <{sender.lower()}@example.org>", subject
    message["Date"] = datetime(2021, 3, number, 12)
    message["Message-ID"] = f"<{number}@example.org>"
    if subject.startswith("Re:"):
        message["In-Reply-To"] = message["References"] = "<1@example.org>"
    message.set_content(body)
    if attachment:
        message.add_attachment(attachment, filename="terms.txt")
    return message.as_bytes()


def slide(number):
    """Every slide has both words, and the 25th has them as a phrase."""
    shop = "abcdefgh"[number % 8] * (2 + number // 8)
    middle = "The revenue forecast is raised" if number == 25 else f"Region {shop} grew slowly"
    return f"A forecast for {shop}\n{middle}\nShop {shop} has revenue enough"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """A stored index of real files: slides, a web page, notes, and mail with an attachment."""
    folder = tmp_path_factory.mktemp("office")
    write_pdf(folder / "slides.pdf", [slide(number) for number in range(1, 41)])
    filler = "<p>" + "Nothing happens in this part of the manual. " * 300 + "</p>"
    question = "Shall we hire a marquee for the fair?"
    files = {
        "work/slides.pdf": (folder / "slides.pdf").read_bytes(),
        "work/plans/manual.html": (
            "<title>Manual</title><script>document.title = 'ran'</script>"
            "<img src=x onerror=\"document.title = 'ran'\"><h1>Manual</h1>"
            f"{filler}<h2 id=tents>Tents</h2><p>A marquee needs twelve pegs.</p>{filler}"
        ).encode(),
        "work/plans/budget.md": b"# Budget\n\nThe marquee costs a lot.",
        "home/garden.txt": b"A marquee stood on the lawn all summer.",
        "mail/1.eml": mail(1, "Treasurer", "The fair", question),
        "mail/2.eml": mail(2, "Secretary", "Re: The fair", "A small marquee would do."),
        "mail/3.eml": mail(3, "Chair", "Re: The fair", f"Agreed.\n\n> {question}\n"),
        "mail/4.eml": mail(4, "Supplier", "Offer", "See the terms.", "The deposit is refundable."),
    }
    for year, (name, content) in enumerate(files.items(), 2010):
        path = folder / "docs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (datetime(year, 6, 15).timestamp(),) * 2)
    return Index.build(folder / "docs", folder / "index")


@pytest.fixture(scope="module")
def office_site(office):
    with serving(office.folder) as site:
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
