from playwright.sync_api import expect

from tests.browser.driving import figure


def test_a_sweep_runs_and_its_heat_map_takes_any_two_axes(visit):
    page = visit("/sweeps?k=3-4&s_weight=1%2C+2&similarity_scale=0.001")
    heat = figure(page, "How much the optima resemble")
    expect(heat.locator("[data-tip*='comparisons']")).to_have_count(4)
    page.get_by_label("Down").select_option("language")
    expect(heat).to_contain_text("Ejagam")

    page.get_by_label("Weight of S against D").fill("0,5")
    expect(page.get_by_text("write decimals with a point")).to_be_visible()
    expect(page.get_by_role("button", name="Run the sweep")).to_be_disabled()
