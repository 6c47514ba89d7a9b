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

    figure(page, "Predicted memory bias").locator("[data-tip^='G12 ']").click()
    assert "chip,row,column" in export(page, figure(page, "along row G"), "Data as CSV").read_text("utf-8")
    page.get_by_role("link", name="See the check").click()
    expect(page.get_by_text("r = 0.86")).to_be_in_viewport()


def test_a_design_is_simulated_reopened_and_handed_to_an_experiment(visit, settle):
    page = visit("/design?pairs=4&sd=1")
    expect(page.get_by_text("too small for a study of usual size")).to_be_visible()

    page.get_by_role("button", name="Simulate the study").click()
    expect(figure(page, "Simulated power")).to_be_visible()
    page.reload()
    expect(figure(page, "Simulated power")).to_be_visible()
    page.get_by_label("Memory SD, exact value").fill("16")
    page.keyboard.press("Enter")
    expect(figure(page, "Simulated power")).to_be_hidden()
    settle()

    link = page.get_by_role("link", name="Run these pairs as an experiment")
    assert link.get_attribute("href").startswith("#/experiments/new?pairs=")
    page.get_by_label("Hue line").check()
    expect(page.get_by_role("columnheader", name="Berinmo")).to_be_visible()
