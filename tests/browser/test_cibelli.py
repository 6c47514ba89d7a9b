import csv

from playwright.sync_api import expect

from tests.browser.driving import export, figure


def test_the_paper_is_redrawn_beside_its_printed_values(visit, page, settle, sourced_server):
    visit("/papers/cibelli")
    expect(page.locator(".stats")).to_contain_text("30 of 30")
    for number in (4, 5, 6, 7, 9):
        expect(figure(page, f"Fig {number}.").locator(".chart > svg")).to_be_visible()
    expect(page.get_by_role("table", name="Repeated-measures ANOVA")).to_contain_text("61.61")

    explained = page.get_by_role("region", name="The answers").locator("div", has_text="these categories")
    expect(explained.get_by_role("listitem")).to_have_text(["✕Nosimultaneous", "?Uncleardelayed"])
    expect(figure(page, "Bias by hue")).to_contain_text("clipped at the ends")
    assert "delayed" in export(page, figure(page, "Bias by condition"), "Data as CSV").read_text("utf-8")

    seventh = figure(page, "Fig 7.")
    bars = seventh.locator("[data-tip*=Matched]")
    tips = "bars => bars.map((bar) => bar.dataset.tip)"
    native = bars.evaluate_all(tips)
    seventh.get_by_label("The other language's categories").check()
    settle()
    assert bars.count() == len(native) == 48
    assert bars.evaluate_all(tips) != native
    rows = csv.DictReader(export(page, seventh, "Data as CSV").read_text("utf-8-sig").splitlines())
    assert {row["categories_of"].lower() for row in rows if row["panel"] == "Berinmo speakers"} == {
        "",
        "english",
    }


def test_without_the_responses_the_page_offers_to_fetch_them(visit, page, client):
    offline = client.get("/studies/cibelli-1").json()
    page.route("**/studies/cibelli-1", lambda route: route.fulfill(json=offline))
    visit("/papers/cibelli")
    expect(page.locator(".stats")).to_contain_text("27 of 27")
    expect(page.get_by_role("button", name="Download it")).to_be_visible()
