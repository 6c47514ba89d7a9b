import re

from playwright.sync_api import expect

from tests.browser.driving import export, figure


def test_predicted_bias_follows_its_controls_and_links_to_its_check(visit, settle):
    page = visit("/predict?language=optimum-6")
    mean = page.locator(".stats dd").first
    before = float(mean.inner_text().split()[0])
    page.get_by_label("Memory SD, exact value").fill("30")
    page.keyboard.press("Enter")
    settle()
    assert float(mean.inner_text().split()[0]) > before

    grid = figure(page, "Predicted memory bias").locator("svg")
    grid.scroll_into_view_if_needed()
    row, column = (grid.get_by_text(text, exact=True).bounding_box() for text in ("G", "12"))
    page.mouse.click(column["x"] + column["width"] / 2, row["y"] + row["height"] / 2)
    expect(page.locator(".tooltip")).to_have_text(re.compile(r"^G12 .*bias \d", re.DOTALL))
    assert "column,munsell_hue" in export(page, figure(page, "along row G"), "Data as CSV").read_text("utf-8")
    page.get_by_role("link", name="See the check").click()
    expect(page.get_by_text("r = 0.86")).to_be_in_viewport()


def test_the_link_to_design_says_what_it_leaves_behind(sourced_server, visit):
    for settings, carried in (("speaker=3", "the whole language"), ("min_chips=20", "its usual map")):
        page = visit(f"/predict?language=wcs-16&sd=9&{settings}")
        link = page.get_by_role("link", name=f"Design a study with {carried}")
        expect(link).to_have_attribute("href", re.compile(r"a=wcs-16&b=marjieh-english&sd=9"))
