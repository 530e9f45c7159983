"""The list of results in Chromium."""

from playwright.sync_api import expect


def titles(page):
    return page.locator(".hit h3 a")


def test_each_facet_narrows_to_its_count_and_can_be_undone(page, office_site):
    office_site.visit(page, q="marquee", rank="keyword")
    expect(page.locator(".facet h2")).to_have_text(["Folder", "Type", "Date", "Sender or author"])
    expect(page.locator(".folder-facet a")).to_have_text(["work 2", "mail 1", "home 1"])
    for place in range(page.locator(".facet a").count()):
        choice = page.locator(".facet a").nth(place)
        count = int(choice.locator(".count").inner_text())
        choice.click()
        expect(titles(page)).to_have_count(count)
        page.get_by_role("link", name="Remove the filter").click()
        expect(titles(page)).to_have_count(4)


def test_sorting_by_date(page, office_site):
    office_site.visit(page, q="marquee -type:mail", rank="keyword")
    page.get_by_label("Order").select_option("oldest")
    expect(titles(page)).to_have_text(["Manual", "Budget", "garden"])
    page.get_by_label("Order").select_option("newest")
    expect(titles(page)).to_have_text(["garden", "Budget", "Manual"])


def test_likes_and_related_terms_keep_typed_and_chosen_filters(page, site):
    for link in (".terms a", ".hit a[aria-label^='More like']", ".uses a:not([aria-current])"):
        site.visit(page, q="china path:porcelain", filter="-path:bone-china.md")
        page.locator(link).first.click()
        expect(page.locator("#filters a")).to_have_text(["-path:bone-china.md×", "path:porcelain×"])
        page.wait_for_selector("main:not([aria-busy])")
        paths = page.locator(".hit .path").all_inner_texts()
        assert paths and all("porcelain" in path and "bone-china" not in path for path in paths)


def test_a_thread_takes_one_place_and_an_attachment_names_its_mail(page, office_site):
    office_site.visit(page, q="hire marquee type:mail", rank="keyword")
    expect(titles(page)).to_have_text(["The fair"])
    expect(page.locator(".byline")).to_contain_text(
        "Treasurer <treasurer@example.org> · 2021-03-01"
    )
    expect(page.locator(".thread .snippet")).to_have_text(["A small marquee would do."])
    page.locator(".thread").get_by_role("link", name="Secretary").click()
    expect(page.locator("#reader mark.current")).to_have_text("marquee")
    office_site.visit(page, q="refundable", rank="keyword")
    expect(page.locator(".hit .source")).to_contain_text("4.eml › terms.txt")


def test_every_other_passage_can_be_listed_and_opened(page, odd_site):
    odd_site.visit(page, q="ships", rank="keyword")
    page.get_by_text("59 more passages").click()
    others = page.locator(".passages li a")
    for count in range(10, 60, 10):
        expect(others).to_have_count(count)
        page.get_by_role("button", name="Show more of the 59").click()
    expect(others).to_have_count(59)
    expect(page.get_by_role("button", name="Show more of the 59")).to_be_hidden()
    places = {*others.all_inner_texts(), page.locator(".byline").inner_text()}
    assert places == {f"page {number}" for number in range(1, 61)}
    page.reload()
    expect(others).to_have_count(59)
    place = others.last.inner_text()
    others.last.click()
    expect(page.locator("#reader-place")).to_have_text(place)


def test_the_list_goes_on_to_its_last_result_and_no_further(page, odd_site):
    odd_site.visit(page, q="gull", rank="keyword", top=180)
    page.get_by_role("link", name="Show more").click()
    expect(titles(page).nth(180)).to_be_focused()
    expect(page.locator(".summary")).to_contain_text("1–200 of 230 documents")
    page.get_by_role("link", name="Go on from 201").click()
    expect(page.locator(".summary")).to_contain_text("201–220 of 230 documents")
    page.get_by_role("link", name="Show more").click()
    expect(titles(page)).to_have_count(30)
    expect(page.locator(".paging a")).to_have_text(["Earlier results"])
    odd_site.visit(page, q="gull", rank="keyword", offset=210)
    expect(titles(page)).to_have_count(20)
    expect(page.locator(".paging a")).to_have_text(["Earlier results"])


def test_back_and_reload_keep_the_scroll_position_and_the_focus(page, odd_site):
    odd_site.visit(page, q="gull", rank="keyword", top=40)
    link = page.get_by_role("link", name="More like this").nth(30)
    link.focus()
    scroll = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.locator(".summary")).to_contain_text("like")
    assert page.evaluate("scrollY") == 0 < scroll
    for again in (page.go_back, page.reload):
        again()
        expect(titles(page)).to_have_count(40)
        expect(link).to_be_focused()
        assert page.evaluate("scrollY") == scroll


def test_changing_the_ranking_searches_for_what_has_been_typed(page, site, demo):
    site.visit(page, q="china")
    expect(page.locator(".hits .caption")).to_contain_text("Cosine: ")
    page.locator("#query").fill("kiln glaze")
    page.get_by_label("Ranking").select_option("keyword")
    expect(titles(page)).to_have_text([h.title for h in demo.search("kiln glaze", rank="keyword")])
    expect(page.locator("#query")).to_have_value("kiln glaze")
