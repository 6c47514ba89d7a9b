import re

from playwright.sync_api import expect

from tests.browser.driving import export, figure


def test_a_sweep_runs_and_its_heat_map_takes_any_two_axes(visit):
    page = visit("/sweeps?k=3-4&s_weight=1%2C+2&similarity_scale=0.0010000000000000002")
    heat = figure(page, "How much the optima resemble")
    expect(heat.locator("[data-tip*='comparisons']")).to_have_count(4)
    expect(page.locator(".stats")).to_contain_text("scale 0.001,")
    page.get_by_label("Down").select_option("language")
    expect(heat).to_contain_text("Ejagam")

    weights, mark = page.get_by_label("Weight of S against D"), page.get_by_text("of earlier settings")
    weights.fill("0,5")
    expect(page.locator("[data-field=s_weight]")).to_contain_text("Write decimals with a point")
    expect(page.get_by_role("button", name="Run the sweep")).to_be_disabled()
    weights.fill("2")
    expect(page).to_have_url(re.compile("s_weight=2&"))
    page.reload()
    expect(mark).to_be_visible()
    expect(weights).to_have_value("2")
    weights.fill("1 2")
    expect(mark).to_be_hidden()


def test_a_sweep_outlasts_a_refused_grid_and_its_cells_outlast_cancelling(page):
    page.goto('/#/sweeps?k=3-4&s_weight=1-90&match=all&languages=["wcs-31"]')
    expect(figure(page, "The cells so far")).to_be_visible()
    page.get_by_role("textbox", name="Categories, k").fill("51")
    page.get_by_role("button", name="Run the sweep").click()
    expect(page.locator("[data-field=k] .refusal")).to_contain_text("50")
    page.locator(".pane-status").get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The job was cancelled.")).to_be_visible()
    page.reload()
    cells = page.locator(".card", has_text="The finished cells")
    rows = export(page, cells, "Cells").read_text("utf-8-sig").splitlines()
    expect(figure(page, "The cells so far")).to_contain_text(f"{len(rows) - 1} of 540 cells")
    expect(figure(page, "How much the optima resemble")).to_contain_text("blank unless all its cells")
