"""The way from a result to its own file."""

from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

from lsa_search import Index


def original(site, id):
    return site.request(f"/original?{urlencode({'id': id})}")


def test_a_pdf_is_served_whole_and_linked_at_its_page(page, office_site, office):
    office_site.visit(page, q='"revenue forecast"')
    (hit,) = office.search('"revenue forecast"')
    expect(page.locator(".path")).to_have_text(hit.path)
    link = page.get_by_role("link", name="Open original")
    expect(link).to_have_attribute("href", "original?id=work%2Fslides.pdf#page=25")
    response, body = original(office_site, hit.id)
    assert response.headers["Content-Type"] == "application/pdf"
    assert body == Path(hit.path).read_bytes()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy path").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == hit.path


def test_a_web_page_opens_at_its_section_and_runs_no_script(page, office_site):
    office_site.visit(page, q="pegs", rank="keyword")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open original").click()
    tab = opened.value
    tab.wait_for_load_state()
    assert tab.url.endswith("#tents") and tab.title() == "Manual"
    assert tab.evaluate("window.origin") == "null"
    assert 0 <= tab.evaluate("Math.round(tents.getBoundingClientRect().top)") < 100


def test_any_other_type_is_a_download(office_site, odd_site):
    headers = original(office_site, "mail/4.eml/terms.txt")[0].headers
    assert headers["Content-Type"] == "application/octet-stream"
    assert headers["Content-Disposition"] == 'attachment; filename="4.eml"'
    assert "sandbox" in headers["Content-Security-Policy"]
    assert original(odd_site, "emoji")[0].status == 404


def test_a_changed_or_gone_file_is_said_to_be_and_is_not_served(page, serve, write_files, tmp_path):
    names = ["changed.txt", "gone.txt", 'ü "same" #1.txt']
    folder = write_files({name: f"An otter is {name}" for name in names})
    site = serve(Index.build(folder, tmp_path / "index"))
    write_files({"changed.txt": "A secret that was never indexed."})
    (folder / "gone.txt").unlink()
    answers = [original(site, name) for name in names]
    assert [response.status for response, _ in answers] == [409, 410, 200]
    assert b"secret" not in answers[0][1]

    site.visit(page, q="otter")
    expect(page.get_by_role("link", name="Open original")).to_have_count(1)
    expect(page.locator(".hit", has_text="changed.txt")).to_contain_text("file has changed")
    page.locator(".hit", has_text="The file is gone").get_by_role("link").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("The file is gone")
    expect(page.locator("#reader article")).to_have_text("An otter is gone.txt")
