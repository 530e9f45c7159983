"""Only whoever has the server's key gets an answer."""

import json

import pytest
from playwright.sync_api import expect

PATHS = ["/", "/page.js", "/api/about", "/api/search?q=china", "/original?id=china/beijing.md"]


@pytest.mark.parametrize("path", PATHS)
def test_nothing_is_served_without_the_key(site, path):
    key, joint = site.keys.key, "&" if "?" in path else "?"
    for suffix, headers in [
        ("", {}),
        ("", {"Authorization": "Bearer "}),
        ("", {"Authorization": f"Bearer {key[:-1]}"}),
        ("", {"Authorization": f"Basic {key}"}),
        ("", {"Authorization": "Bearer clé"}),
        ("", {"Cookie": f"lsa-search-{site.port}={key}x"}),
        ("", {"Cookie": f"lsa-search-{site.port + 1}={key}"}),
        (f"{joint}key=", {}),
        (f"{joint}key=%ff", {}),
    ]:
        response, body = site.request(path + suffix, headers=headers, with_key=False)
        assert response.status == 401 and "key" in json.loads(body)["error"]
        assert "Set-Cookie" not in response.headers and key not in body.decode()
    for headers in (
        {"Authorization": f"bearer {key}"},
        {"Cookie": f"lsa-search-{site.port}={key}"},
    ):
        assert site.request(path, headers=headers, with_key=False)[0].status == 200


def test_the_key_leaves_the_address_and_no_script_can_read_it(page, site):
    referers = []
    page.on("request", lambda request: referers.append(request.headers.get("referer", "")))
    site.visit(page, q="china")
    expect(page).to_have_url(f"{site.url}?q=china")
    page.reload()
    expect(page.locator(".hit").first).to_be_visible()
    assert page.evaluate("document.cookie") == "" and not any(referers)


def test_two_servers_keep_a_cookie_each(page, site, serve, demo):
    other = serve(demo)
    assert other.keys.key != site.keys.key
    site.visit(page)
    assert page.goto(other.url).status == 401
    expect(page.locator("body")).to_contain_text("Open the whole address")
    other.visit(page)
    assert page.goto(site.url).status == page.goto(other.url).status == 200


def test_an_open_page_says_that_its_key_is_out_of_date(page, serve, demo):
    site = serve(demo)
    site.visit(page)
    site.keys.key = "as-after-a-restart"
    page.locator(".chips a").first.click()
    expect(page.get_by_role("alert")).to_contain_text("needs the server's key")
