"""The page's box and views in Chromium."""

import random
import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from lsa_search import Document, Index
from lsa_search.demo import LIBRARY
from lsa_search.web.app import STATIC

BOXES = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"


def titles(page):
    return page.locator(".hit h3 a")


def overlap(a, b):
    apart = a["right"] <= b["left"] or b["right"] <= a["left"]
    return not (apart or a["bottom"] <= b["top"] or b["bottom"] <= a["top"])


def test_choose_a_use_read_a_result_and_go_back_by_keyboard(page, site, demo):
    site.visit(page)
    box, reader = page.get_by_role("combobox", name="Search"), page.get_by_role("dialog")
    expect(box).to_be_focused()
    page.keyboard.type("trade china")
    count = site.api("uses", word="china")["uses"][0]["occurrences"]
    expect(page.locator("#offers li").first).to_have_text(f"china proper noun {count}")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    hits = demo.search("trade china_propn")
    expect(page).to_have_url(f"{site.url}?q=trade+china_propn")
    expect(titles(page)).to_have_text([hit.title for hit in hits])
    expect(page.locator(".cosine").first).to_have_text(f"{hits[0].cosine:.3f}")

    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(reader.get_by_role("heading", level=2)).to_have_text(hits[1].title)
    expect(reader.locator("mark").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(reader).to_be_hidden()
    expect(titles(page).nth(1)).to_be_focused()
    page.keyboard.press("/")
    expect(box).to_be_focused()

    page.go_back()
    expect(reader).to_be_visible()
    page.go_back()
    expect(reader).to_be_hidden()
    page.go_back()
    expect(box).to_have_value("")
    expect(page.locator(".welcome")).to_be_visible()


def test_examples_terms_likes_and_spellings_are_links(page, site, demo):
    site.visit(page)
    page.locator(".chips a").first.click()
    subject = site.api("examples")["subjects"][0]
    expect(titles(page).first).to_have_text(demo.search(subject)[0].title)

    site.visit(page, q="glaze Porcelian")
    page.locator("main .notice").get_by_role("link", name="porcelain", exact=True).click()
    expect(page.locator("#query")).to_have_value("glaze porcelain")
    expect(page.locator("main .notice")).to_have_count(0)
    page.locator(".terms a").nth(2).click()
    term = [near for near in demo.terms("glaze porcelain") if near.cosine < 1][2].term
    expect(page).to_have_url(f"{site.url}?q={term}")
    expect(titles(page)).to_have_text([hit.title for hit in demo.search(term)])

    page.get_by_role("link", name="More like this").first.click()
    similar = [hit.title for hit in demo.like(demo.search(term)[0].id)]
    expect(titles(page)).to_have_text(similar)
    page.reload()
    expect(titles(page)).to_have_text(similar)


def test_a_ranking_can_be_chosen_and_related_results_are_marked(page, site, demo):
    site.visit(page, q="kiln")
    expect(titles(page).first).to_be_visible()
    page.get_by_label("Ranking").select_option("latent")
    hits = demo.search("kiln", rank="latent")
    expect(titles(page)).to_have_text([hit.title for hit in hits])
    related = sum(hit.related for hit in hits)
    assert page.locator(".badge").count() == related > 0


def test_the_comparison_draws_ranges_and_averages(page, site, demo):
    site.visit(page, q="china")
    page.get_by_role("link", name="Tagged and untagged").click()
    for space, side in demo.compare("china")._asdict().items():
        spread, row = side.documents.spread, page.locator(f".documents tr.{space}")
        expect(row.locator(".figure")).to_have_text(
            [f"{spread.range:.3f}", f"{spread.average:.3f}"]
        )
        expect(row.locator(".dot")).to_have_count(spread.returned)
        bar, mean = row.locator(".range, .average").evaluate_all(BOXES)
        drawn = (mean["x"] + mean["width"] / 2 - bar["x"]) / bar["width"]
        assert drawn == pytest.approx((spread.average - spread.minimum) / spread.range, abs=0.01)


def test_the_comparison_shares_a_word_s_forms_and_keeps_identifiers(page, serve, tmp_path):
    texts = [
        "They sell oil by the barrel.",
        "The barrels hold oil.",
        "Call log_in to see oil prices.",
    ]
    index = Index.build([Document(str(n), text) for n, text in enumerate(texts)], tmp_path / "oil")
    site = serve(index)
    site.visit(page, q="oil", view="compare")
    expect(page.get_by_label("Legend")).to_contain_text("only in the tagged list")
    expect(page.locator(".terms div.tagged li", has_text="barrel")).to_have_count(2)
    expect(page.locator(".terms .only", has_text="barrel")).to_have_count(0)
    expect(page.locator(".terms div.untagged a", has_text="log")).to_have_text("log_in")
    site.visit(page, q="prices")
    expect(page.locator(".terms a span", has_text="log")).to_have_text("log_in")


def test_the_uses_mark_the_query_s_own_and_count_function_uses(page, site):
    site.visit(page, q="china_nnp")
    expect(page.locator(".uses [aria-current]")).to_contain_text("proper noun")
    site.visit(page, q="can")
    text = " ".join(path.read_text() for path in LIBRARY.rglob("*.md")).lower()
    count = len(re.findall(r"\bcan(?:s|ned|ning|not)?\b", text))
    expect(page.locator(".uses [aria-current]")).to_have_text(f"any use {count}")
    page.locator(".uses").get_by_role("link", name="modal verb").click()
    expect(page.locator(".uses [aria-current]")).to_contain_text("modal verb")
    expect(page.locator(".snippet mark").first).to_have_text("can")


def test_a_word_s_meanings_are_offered_and_can_be_searched_for(page, serve, tmp_path):
    subjects = {
        "planet": "planet orbit sun crater telescope moon venus astronomer gravity comet",
        "metal": "metal liquid poison thermometer element vapour alloy toxic chemist silver",
    }
    chance = random.Random(0)

    def text(words):
        before, after = (" ".join(chance.choices(words.split(), k=8)) for _ in range(2))
        return f"{before} mercury {after}"

    documents = [
        Document(f"{s}{n}", text(words)) for s, words in subjects.items() for n in range(40)
    ]
    site = serve(Index.build(documents, tmp_path / "index"))
    site.visit(page, q="mercury")
    rows = page.locator(".meanings a")
    expect(rows.locator(".count")).to_have_text(["100%", "50%", "50%"])
    naming = rows.nth(2).inner_text().split(",")[0]
    rows.nth(2).click()
    expect(page.locator("#query")).to_have_value("mercury#2")
    expect(page.locator(".meanings [aria-current]")).to_contain_text(naming)
    (subject,) = (name for name, words in subjects.items() if naming in words.split())
    expect(titles(page)).to_have_text([re.compile(subject)] * 20)
    site.visit(page, q="comet")
    expect(page.locator(".meanings")).to_have_count(0)


def test_the_s_of_a_possessive_is_not_completed(page, site):
    site.visit(page)
    page.keyboard.type("china'")
    page.keyboard.type("s")
    page.wait_for_timeout(300)
    expect(page.locator("#offers")).to_be_hidden()
    page.keyboard.type(" s")
    expect(page.locator("#offers")).to_be_visible()


def test_coarse_tags_are_named_in_every_view_and_promise_no_proper_nouns(page, serve, tmp_path):
    site = serve(Index.build(LIBRARY, tmp_path / "coarse", tags="coarse"))
    for state in ({}, *({"q": "china_nnp", "view": v} for v in ("results", "compare", "map"))):
        site.visit(page, **state)
        expect(page.get_by_text("_nn and _nnp are one")).to_be_visible()
        assert not re.search("_propn|proper noun", page.locator("main").inner_text())


def test_the_map_names_an_unknown_word_and_tells_like_named_files_apart(
    page, serve, write_files, tmp_path
):
    files = {f"Minutes of the parish council on the {n}th.txt": f"Drain {n}" for n in range(4, 9)}
    files |= {
        f"the projects of the last few years/{name}/notes.txt": name + " drain"
        for name in ("ash", "elm")
    }
    site = serve(Index.build(write_files(files), tmp_path / "index"))
    site.visit(page, q="drain zzzzqqqq", view="map")
    expect(page.locator("main .notice")).to_contain_text("zzzzqqqq is in no document")
    labels = page.locator(".plane .document span")
    assert len(set(labels.all_inner_texts())) == len(files)
    assert labels.evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")


def test_the_page_gives_no_command_line_advice():
    for path in STATIC.iterdir():
        assert not re.search(r"lsa-search (?:serve|search|build|update)", path.read_text()), path


@pytest.mark.parametrize("width", [1200, 340])
def test_no_label_of_the_map_covers_another(page, site, width):
    page.set_viewport_size({"width": width, "height": 800})
    site.visit(page, q="china", view="map")
    plane = site.api("map", q="china")
    expect(page.locator(".plane")).to_have_attribute("style", re.compile("height"))
    boxes = page.locator(".plane a:visible").evaluate_all(BOXES)
    assert len(boxes) == len(plane["documents"]) + len(plane["terms"])
    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    page.locator(".plane .document").first.click()
    expect(page.locator("#reader-title")).to_have_text(plane["documents"][0]["title"])


def test_markup_stays_text_and_fits_a_phone(page, odd_site, markup):
    page.set_viewport_size({"width": 340, "height": 700})
    for view in ("compare", "map", "results"):
        odd_site.visit(page, q="walrus", view=view)
        expect(page.locator("main")).to_contain_text(markup[:30])
        assert page.locator("main img, main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    titles(page).first.click()
    expect(page.locator("#reader article")).to_have_text(f"A walrus wrote {markup} here.")
    assert page.locator("#reader img, #reader script").count() == 0
    assert page.title() == "walrus · lsa-search"


def test_empty_loading_and_error_states(page, serve, demo):
    site, held = serve(demo), []
    site.visit(page, q="zzzzqqqq")
    expect(page.locator("main")).to_contain_text("zzzzqqqq is in no document")
    site.visit(page, q="china date:soon", doc="gone")
    expect(page.locator("main")).to_contain_text("is no date")
    expect(page.get_by_role("dialog")).to_contain_text("no document with the id")

    page.route("**/api/search?*", lambda route: held.append(route))
    with page.expect_request("**/api/search?*"):
        page.goto(f"{site.url}?q=china")
    expect(page.get_by_role("status")).to_have_text("Searching…")
    expect(page.get_by_role("status")).to_have_css("opacity", "1")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    expect(titles(page).first).to_be_visible()


def test_an_index_without_tags_offers_nothing_that_needs_them(page, serve, tmp_path):
    site = serve(Index.build(LIBRARY, tmp_path / "plain", tags="none"))
    site.visit(page)
    expect(page.locator("main .chips")).to_be_visible()
    assert "_noun" not in page.locator("main").inner_text()
    page.locator("#query").fill("chin")
    page.locator("#offers li").first.click()
    expect(page.locator("#query")).to_have_value("china")
    expect(page.locator("#views a:visible")).to_have_text(["Results", "Map"])


def test_the_page_follows_the_colour_scheme(page, site):
    site.visit(page)
    for scheme, bright in (("light", True), ("dark", False)):
        page.emulate_media(color_scheme=scheme)
        style = page.evaluate("({ ...getComputedStyle(document.documentElement) })")
        paper, ink = (int(re.findall(r"\d+", style[n])[0]) for n in ("backgroundColor", "color"))
        assert (paper > 200 and ink < 60) if bright else (paper < 60 and ink > 200)
