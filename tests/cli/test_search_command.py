"""From `search` to the very place: passages, order, the original file."""

import csv
import time

import pytest
from pdf_writer import prose, write_pdf
from terminal import on_terminal
from viewers import stand_in_viewers

from lsa_search import Document, Index

FILLER = "The road goes on and nothing happens here. " * 40
MAIL = (
    "From: {0} <{0}@example.org>\nDate: {1} Mar 2021 12:00 +0000\nMessage-ID: <{1}@example.org>\n"
)


@pytest.fixture
def indexed(cli, write_files):
    """indexed(files) builds the index that `cli` then uses, and gives the files' folder."""

    def build(files):
        folder = write_files(files)
        Index.build(folder, cli.folder / "index")
        cli.environment["LSA_SEARCH_INDEX"] = str(cli.folder / "index")
        return folder

    return build


def piped(done):
    return [line.split("\t") for line in done.stdout.splitlines()]


def test_passages_have_their_own_lines_and_sections(cli, indexed):
    chapters = [f"## Chapter {n}\n\nIshmael waves {n} times.\n\n{FILLER}\n" for n in range(1, 6)]
    text = "# Novel\n\n" + "\n".join(chapters)
    indexed({"novel.md": text, "other.md": "An otter."})
    lines = {n for n, line in enumerate(text.split("\n"), 1) if "Ishmael" in line}
    (hit,) = cli.json("search", "ishmael", "--passages", 9, "--rank", "keyword")["results"]
    assert {passage["line"] for passage in hit["passages"]} == lines and hit["more"] == 0

    rows = piped(cli("search", "ishmael", "--passages", 2, "--rank", "keyword"))
    for row, passage in zip(rows, hit["passages"][:2], strict=True):
        assert row[1:5] == [
            "novel.md",
            f"docs/novel.md:{passage['line']}",
            "Novel",
            passage["snippet"],
        ]
        assert row[6:] == [hit["date"], "", passage["section"], "3"]
        assert f"waves {passage['section'].removeprefix('Chapter ')} times" in row[4]

    header, *cells = csv.reader(
        cli("search", "ishmael", "--passages", 5, "--csv").stdout.splitlines()
    )
    assert header[:9] == "id title path page line cosine snippet related copies".split()  # noqa: SIM905
    assert {int(row[4]) for row in cells if row[0] == "novel.md"} == lines
    shown = on_terminal(cli, "search", "ishmael", "--passages", "2", NO_COLOR="1")
    assert shown.count("*Ishmael*") == shown.count("§ Chapter") == 2 and "3 more passages" in shown


def test_sort_and_offset(cli):
    documents = [Document(str(n), f"An otter, number {n}.", date=f"200{n}-01-01") for n in range(7)]
    cli.environment["LSA_SEARCH_INDEX"] = str(Index.build(documents, cli.folder / "index").folder)
    done = cli("search", "otter", "--sort", "newest", "--offset", 2, "--top", 3)
    assert [row[1] for row in piped(done)] == ["4", "3", "2"]
    assert "3 to 5 of 7 documents" in done.stderr
    assert "None of 7 documents" in cli("search", "otter", "--offset", 7).stderr
    assert "\n  7 " in on_terminal(cli, "search", "otter", "--offset", "6", NO_COLOR="1")


def test_a_thread_an_attachment_and_stale_files_are_named(cli, indexed):
    attached = (
        'Subject: Offer\nContent-Type: multipart/mixed; boundary="b"\n\n--b\n\nSee it.\n--b\n'
        "Content-Disposition: attachment; filename=terms.txt\n\nA marquee is refundable.\n--b--\n"
    )
    folder = indexed(
        {
            "1.eml": MAIL.format("chair", 1) + "Subject: Marquee\n\nA marquee, a big marquee?",
            "2.eml": MAIL.format("clerk", 2)
            + "Subject: Re: Marquee\nIn-Reply-To: <1@example.org>\n\nThe old marquee leaks badly.",
            "3.eml": MAIL.format("supplier", 3) + attached,
            "changed.txt": "The marquee is up.",
            "gone.txt": "The marquee is down.",
        }
    )
    (folder / "changed.txt").write_text("Something else")
    (folder / "gone.txt").unlink()
    rows = {row[1]: row for row in piped(cli("search", "marquee", "--rank", "keyword"))}
    assert rows["1.eml"][5:8] == ["in its thread: 2.eml", "2021-03-01", "chair <chair@example.org>"]
    assert rows["3.eml/terms.txt"][2] == "docs/3.eml › terms.txt"
    assert "has changed" in rows["changed.txt"][5] and "is gone" in rows["gone.txt"][5]
    shown = on_terminal(cli, "search", "marquee", "--rank", "keyword", NO_COLOR="1")
    assert "↳ 2021-03-02 · clerk" in shown and "The old *marquee* leaks" in shown


def test_open_goes_to_the_page_the_anchor_or_the_file(cli, indexed, write_files):
    folder = write_files({"run": "#!/bin/sh\necho stoat"})
    (folder / "run").chmod(0o755)
    write_pdf(folder / "a b.pdf", [prose(1), prose(2) + "\nThe narwhal dives", prose(3)])
    page = f"<h1>Birds</h1><p>{FILLER}<h2 id='tall one'>Waders</h2><p>A heron stands."
    indexed({"b.html": page, "c#1.txt": "An otter.", "gone.txt": "A beaver."})
    (folder / "gone.txt").unlink()
    viewers = stand_in_viewers(cli)
    expected = {
        "narwhal": ("browser", f"{folder.as_uri()}/a%20b.pdf#page=2"),
        "heron": ("browser", f"{folder.as_uri()}/b.html#tall%20one"),
        "otter": ("viewer", str(folder / "c#1.txt")),
        "stoat": ("viewer", str(folder)),  # A program is not run.
    }
    for word in expected:
        assert word in cli("search", word, "--open", 1).stdout
    assert "is gone" in cli("search", "beaver", "--open", 1, code=1).stderr
    assert "no result 9" in cli("search", "otter", "--open", 9, code=1).stderr
    deadline = time.monotonic() + 30
    while len(viewers()) < len(expected) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert sorted(viewers()) == sorted(expected.values())


def test_an_unknown_option_is_text_if_the_documents_have_it(cli, indexed):
    indexed({"a.txt": "Run git push --force-with-lease to be safe.", "b.txt": "A lease on a flat."})
    assert piped(cli("search", "--force-with-lease"))[0][1] == "a.txt"
    assert piped(cli("search", "push", "--force-with-lease=main"))[0][1] == "a.txt"
    assert "no option --lease" in cli("search", "flat", "--lease", code=2).stderr


def test_a_run_never_spoils_a_source_or_an_earlier_run(cli, indexed, write_files):
    folder = indexed({"a.txt": "q1 Q0 otter 1 0.5 mine\n"})
    (cli.folder / "link").symlink_to(folder / "a.txt")
    write_files({"good": "1\totter\n", "bad": "1\totter\n2\totter_nn\n"}, ".")
    for name in ("docs/a.txt", "link"):
        assert "in the index" in cli("search", "--queries", "good", "--run", name, code=2).stderr
    assert (folder / "a.txt").read_text() == "q1 Q0 otter 1 0.5 mine\n"

    Index.build(folder, cli.folder / "index", tags="none")
    cli("search", "--queries", "good", "--run", "out.run")
    earlier = (cli.folder / "out.run").read_text()
    assert "no tags" in cli("search", "--queries", "bad", "--run", "out.run", code=1).stderr
    assert earlier and (cli.folder / "out.run").read_text() == earlier
