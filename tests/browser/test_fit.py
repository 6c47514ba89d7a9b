import re

from playwright.sync_api import expect

from tests.browser.driving import export, figure
from tests.memory.simulated import csv_of, upload


def test_the_bae_files_go_from_upload_to_a_result(visit, page, source_data, check_page):
    for pattern in ("NamingFrequency.csv", "*Estimation data.csv"):
        visit("/datasets")
        page.get_by_label("Drop files here").set_input_files(sorted(source_data.rglob(pattern)))
        page.get_by_role("button", name=re.compile(r"^Import \d")).click()
        expect(page).to_have_url(re.compile("#/datasets/"))
    page.get_by_role("link", name="Fit the models").click()
    page.get_by_label("Categories from").select_option(label="Bae et al. 2015: naming")

    for condition, values in (("undelayed", ["1,716.5", "1,772.3"]), ("delayed", ["−2,110.8", "−2,179.5"])):
        for value in values:
            expect(page.get_by_role("table", name=f"Models of {condition}")).to_contain_text(value)
    expect(page.get_by_text("error bars and intervals there are over trials")).to_be_visible()
    check_page()
    chart = figure(page, "Bias and fitted models")
    assert "All, weighted" in export(page, chart, "Figure as SVG").read_text(encoding="utf-8")
    assert len(export(page, chart, "Data as CSV: observed").read_text(encoding="utf-8").splitlines()) == 121


def test_typed_categories_refit_and_the_link_reopens_them(visit, page, server, check_page):
    file = csv_of(target=[1, 2, 3, 4] * 3, response=[1.4, 2.1, 2.7, 3.5] * 3)
    dataset = upload(server.client, file, kind="reconstruction", space="line")
    visit(f"/fit?dataset={dataset}")
    page.get_by_label("Categories from").select_option("typed")
    expect(page.get_by_text("The settings are not complete")).to_be_visible()
    page.get_by_role("button", name="Remove last").click()
    for field, text in (("Name", "<b>teal</b>"), ("Prototype", "2,5"), ("SD", "1")):
        page.get_by_label(f"Category 1 {field}").fill(text)
        page.keyboard.press("Tab")
    expect(page.locator(".stats")).to_contain_text("All categories")
    page.get_by_role("button", name="Add bootstrap intervals").click()
    expect(page.get_by_text("95% intervals from 1,000 bootstrap refits")).to_be_visible()
    check_page()

    job = server.client.get("/jobs", params={"kind": "fit", "limit": 1}).json()["jobs"][0]["id"]
    expect(page).to_have_url(re.compile(f"job={job}"))
    page.reload()
    expect(figure(page, "Bias and fitted models")).to_contain_text("<b>teal</b>")
    expect(page.get_by_label("Category 1 Prototype")).to_have_value("2.5")

    page.get_by_label("Trials", exact=True).select_option("")
    expect(page.get_by_text("These are simulated subjects")).to_be_visible()


def test_choices_are_fitted_by_either_method(visit, page, server):
    visit(f"/fit?dataset={server.client.post('/examples/choices').json()['id']}")
    page.get_by_label("Each group has its own").check()
    for group in ("english", "berinmo"):
        page.get_by_label(f"Categories of {group}").select_option(f"preset:{group}")
    expect(page.get_by_role("table", name="Models of berinmo")).to_contain_text("Swapped")
    expect(page.locator(".stats").first).to_contain_text("best by BIC")
    drawn = figure(page, "Accuracy and fitted models")
    expect(drawn.locator(".chart")).to_contain_text("Swapped")
    drawn.get_by_label("Swapped", exact=True).uncheck()
    expect(drawn.locator(".chart")).not_to_contain_text("Swapped")
    page.get_by_label("Method").select_option("range-matched")
    expect(page.locator(".stats").first).to_contain_text("best by MSE")
    expect(drawn.locator(".chart")).to_contain_text("Good exemplar")
