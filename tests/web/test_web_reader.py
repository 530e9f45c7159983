"""The reader in Chromium."""

import re

from playwright.sync_api import expect

from lsa_search import Document, Index


def open_first(page):
    page.locator(".hit h3 a").first.click()
    return page.locator("#reader mark.current")


def test_a_phrase_among_short_slides_opens_at_its_page(page, office_site):
    office_site.visit(page, q='"revenue forecast"')
    expect(page.locator(".byline")).to_contain_text("page 25")
    current = open_first(page)
    expect(current).to_have_text(["revenue", "forecast"])
    expect(current.first).to_be_in_viewport()
    expect(page.locator("#reader-count")).to_have_text("1 of 1")
    expect(page.locator("#reader-place")).to_have_text("page 25")
    expect(page.locator("#reader .original")).to_have_attribute("href", re.compile("#page=25$"))
    page.keyboard.press("Home")
    expect(page.locator("#reader-place")).not_to_have_text("page 25")


def test_a_long_document_opens_at_its_match_and_grows(page, odd_site):
    odd_site.visit(page, q="narwhal")
    expect(page.locator(".byline").first).to_have_text("page 40")
    expect(open_first(page)).to_be_in_viewport()
    expect(page.locator("#reader-place")).to_have_text("page 40")
    sections = page.locator("#reader section")
    expect(sections).to_have_count(8)
    page.get_by_role("button", name="Show earlier text").click()
    expect(sections).to_have_count(16)
    page.get_by_role("button", name="Show more text").scroll_into_view_if_needed()
    expect(sections).to_have_count(24)
    numbers = sections.evaluate_all("all => all.map(section => Number(section.dataset.passage))")
    assert numbers == list(range(numbers[0], numbers[0] + 24))


def test_a_search_within_the_document_steps_through_every_match(page, odd_site):
    odd_site.visit(page, q="narwhal", doc="log")
    expect(page.locator("#reader mark.current")).to_have_text("narwhal")
    page.keyboard.press("/")
    page.keyboard.type('"sheet 58" OR "sheet 3" OR "sheet 30"\n')
    expect(page.locator("#reader-count")).to_contain_text("of 3")
    start = int(page.locator("#reader-count").inner_text()[0]) - 1
    for step, by in enumerate(("Enter", "Enter", "Enter", "Shift+Enter"), 1):
        page.keyboard.press(by)
        at = (start + (step if by == "Enter" else -1)) % 3
        number = ("3", "30", "58")[at]
        expect(page.locator("#reader mark.current")).to_have_text(["Sheet", number])
        expect(page.locator("#reader mark.current").first).to_be_in_viewport()
        expect(page.locator("#reader-place")).to_have_text(f"page {number}")
        expect(page.locator("#reader-count")).to_have_text(f"{at + 1} of 3")
    page.get_by_role("button", name="Next match").click()
    expect(page.locator("#reader-count")).to_have_text(f"{start + 1} of 3")
    page.get_by_label("Search this document").fill("walrus")
    page.keyboard.press("Enter")
    expect(page.locator("#reader-count")).to_have_text("No matches")
    expect(page.locator("#query")).to_have_value("narwhal")


def test_a_copy_opens_at_its_match(page, odd_site):
    odd_site.visit(page, q="otter", rank="keyword")
    page.get_by_text("1 copy").click()
    page.locator(".copies").get_by_role("link", name="second").click()
    expect(page.locator("#reader-title")).to_have_text("second")
    expect(page.locator("#reader mark.current")).to_be_in_viewport()


def test_a_double_click_leaves_it_open_and_a_click_beside_it_closes_it(page, odd_site):
    odd_site.visit(page, q="narwhal")
    page.locator(".hit h3 a").first.dblclick(delay=50)
    expect(page.locator("#reader mark.current")).to_be_visible()
    page.mouse.click(20, 400)
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_link_to_a_passage_that_is_gone_still_shows_the_document(page, odd_site):
    for passage in ("9999", "-1", "x"):
        odd_site.visit(page, q="narwhal", doc="log", passage=passage)
        expect(page.locator("#reader mark.current")).to_be_in_viewport()
        expect(page.locator("#reader .notice")).to_have_count(int(passage == "9999"))


def test_marks_fall_on_the_word_after_emoji(page, odd_site):
    odd_site.visit(page, q="puffin", rank="keyword", doc="emoji")
    expect(page.locator(".snippet mark")).to_have_text(["puffin", "puffins"])
    expect(page.locator("#reader mark")).to_have_text(["puffin", "puffins"])
    expect(page.locator("#reader article p")).to_have_count(2)


def test_wrapped_lines_are_joined_and_short_ones_kept(page, odd_site):
    odd_site.visit(page, doc="wrapped")
    text = page.locator("#reader article p").text_content()
    assert text.startswith("Seals\nA line") and "narrow page A line" in text


def test_a_section_has_its_heading_and_its_anchor(page, office_site):
    office_site.visit(page, q="pegs", rank="keyword")
    expect(page.locator(".byline")).to_have_text("2011-06-15 · § Tents")
    expect(open_first(page)).to_be_in_viewport()
    expect(page.locator("#reader h3")).to_have_text("Tents")
    expect(page.locator("#reader .original")).to_have_attribute("href", re.compile("#tents$"))


def test_a_filter_is_no_part_of_what_is_sought_in_a_document(page, serve, tmp_path):
    site = serve(Index.build([Document("a.txt", "An otter swims.")], tmp_path / "index"))
    site.visit(page, q="type:txt", doc="a.txt")
    expect(page.locator("#reader article")).to_have_text("An otter swims.")
    expect(page.get_by_role("button", name="Next match")).to_be_disabled()
