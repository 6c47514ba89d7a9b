import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import export, figure
from tests.memory.simulated import csv_of, upload
from tests.servers import Server
from tests.stored.test_stored import restore


def answers(page, question):
    return page.get_by_role("region", name="The answers").locator("div", has_text=question)


def settings(page):
    return page.locator(".settings")


@pytest.mark.slow
def test_the_bae_files_go_from_upload_to_a_result(visit, page, source_data, check_page):
    for pattern in ("NamingFrequency.csv", "*Estimation data.csv"):
        visit("/datasets")
        page.get_by_label("Drop files here").set_input_files(sorted(source_data.rglob(pattern)))
        page.get_by_role("button", name=re.compile(r"^Import \d")).click()
        expect(page).to_have_url(re.compile("#/datasets/"))
    page.get_by_role("link", name="Fit the models").click()
    page.get_by_label("Categories from").select_option(label="Bae et al. 2015: naming")

    page.set_viewport_size({"width": 1280, "height": 800})

    explained = answers(page, "these categories").get_by_role("listitem")
    expect(explained).to_have_text([re.compile("Yes")] * 2)
    expect(page.get_by_role("region", name="The answers")).to_be_in_viewport(ratio=1)
    expect(answers(page, "grow")).to_contain_text("Yesundelayed → delayed")
    for condition, gain in (("undelayed", "+345."), ("delayed", "+674.")):
        first = page.get_by_role("table", name=f"Models of {condition}").get_by_role("row").nth(1)
        expect(first).to_contain_text(f"Smooth curve{gain}")
    expect(page.get_by_text("error bars and intervals there are over trials")).to_be_visible()
    check_page()
    chart = figure(page, "Bias and fitted models")
    assert "Named categories" in export(page, chart, "Figure as SVG").read_text(encoding="utf-8")
    assert len(export(page, chart, "Result table: observed").read_text(encoding="utf-8").splitlines()) == 121
    findings = export(page, page.locator(".fit-question > .card-head").first, "Data as CSV")
    assert len(findings.read_text(encoding="utf-8").splitlines()) == 6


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
    expect(page.get_by_role("table", name="Models of")).to_contain_text("Named categories")
    expect(page.get_by_text("95% intervals from the jackknife")).to_be_visible()
    expect(answers(page, "grow")).to_contain_text("Not asked. Fit two or more conditions")
    page.get_by_label("Intervals from").select_option("200")
    expect(page.get_by_text("95% intervals from 200 bootstrap refits")).to_be_visible()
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
    models = page.get_by_role("table", name="Models of berinmo")
    expect(models).to_contain_text("The other group's named categories")
    expect(answers(page, "depend on hue").get_by_role("listitem")).to_have_text(
        ["✓Yesenglish", "?Unclearberinmo"]
    )
    drawn = figure(page, "Accuracy and fitted models").locator(".chart")
    expect(drawn).to_contain_text("Smooth curve")
    page.get_by_role("group", name="Models drawn").get_by_label("Smooth curve").uncheck()
    expect(drawn).not_to_contain_text("Smooth curve")
    page.get_by_label("Method").select_option("range-matched")
    expect(page.get_by_text("Range matching gives no findings")).to_be_visible()
    expect(settings(page).get_by_label("The paper’s models")).to_be_checked()
    expect(settings(page).get_by_label("Smooth curve", exact=True)).to_be_disabled()
    expect(models).to_contain_text("MSE")
    expect(drawn).to_contain_text("Good exemplar")


@pytest.mark.slow
def test_the_ticks_show_what_the_server_does(visit, page, server, settle, check_page):
    trials, ratings = (
        server.client.post(f"/examples/hue-{name}").json()["id"] for name in ("trials", "ratings")
    )
    visit(f"/fit?dataset={trials}")
    ticks, table = settings(page), page.get_by_role("table", name="Models of delayed")
    expect(ticks.get_by_label("Named categories", exact=True)).to_be_disabled()
    expect(answers(page, "these categories")).to_contain_text("Not asked. Choose categories")
    for name in ("Drift", "Smooth curve"):
        ticks.get_by_label(name, exact=True).uncheck()
    expect(page.get_by_text("Only models of the errors’ shape")).to_be_visible()

    page.get_by_label("Categories from").select_option(f"ratings:{ratings}")
    expect(table).to_contain_text("Named categories")
    for name in ("Fit lapses", "Censor responses", "Fit a category weight"):
        expect(ticks.get_by_label(name)).to_be_checked()
    expect(table).to_contain_text("WeightLapse")
    expect(ticks.get_by_label("Fit swaps")).to_be_hidden()
    expect(ticks.get_by_label("The paper’s likelihood")).to_be_hidden()

    ticks.get_by_label("The paper’s models").check()
    expect(table).to_contain_text("Only green")
    for name in ("Fit lapses", "Censor responses"):
        expect(ticks.get_by_label(name)).not_to_be_checked()
    # The named categories still have a weight, and the paper's have none.
    expect(ticks.get_by_label("Fit a category weight")).to_be_checked(indeterminate=True)
    expect(table).not_to_contain_text("Lapse")
    expect(page.get_by_role("table", name="Repeated-measures ANOVA")).to_be_visible()

    # Neither the paper's likelihood nor a model of categories outlives what it needs.
    ticks.get_by_label("The paper’s likelihood").select_option("paper")
    ticks.get_by_label("The paper’s models").uncheck()
    ticks.get_by_label("Smooth curve", exact=True).check()
    page.get_by_label("Categories from").select_option("none")
    expect(table.get_by_role("row")).to_have_count(3)

    page.get_by_label("Order for growth").select_option(label="Your own")
    page.get_by_role("button", name="Move delayed earlier").click()
    expect(answers(page, "grow")).to_contain_text("delayed → simultaneous")
    settle()
    check_page()
    page.reload()
    expect(page.locator(".fit-order label")).to_have_text(["delayed", "simultaneous"])
    expect(ticks.get_by_label("Drift", exact=True)).not_to_be_checked()


def test_errors_alone_offer_swaps_and_no_categories(visit, page, server, check_page):
    rng = np.random.default_rng(0)
    other = rng.uniform(60, 300, 200)
    error = rng.normal(0, 12, 200) + other * (np.arange(200) % 4 == 0)
    file = csv_of(error=(error + 180) % 360 - 180, non_target_1=other)
    wheel = {
        "kind": "reconstruction",
        "space": "circle",
        "period": 360,
        "non_target_coding": "relative_to_target",
    }
    visit(f"/fit?dataset={upload(server.client, file, **wheel)}")
    expect(page.get_by_text("These trials have errors only")).to_be_visible()
    for label in ("Categories from", "Targets from"):
        expect(page.get_by_label(label)).to_have_count(0)
    expect(settings(page).get_by_label("Smooth curve", exact=True)).to_be_disabled()
    expect(page.locator("figure h2")).to_have_text(["Distribution of the errors"])
    table = page.get_by_role("table", name="Models of")
    expect(table.get_by_role("cell").last).to_have_text(re.compile(r"^0\.2[45]\d0\.\d+ to 0\.\d+$"))
    check_page()
    page.get_by_label("Fit swaps").uncheck()
    expect(table).not_to_contain_text("Swap")


@pytest.mark.slow
def test_many_conditions_are_shown_a_few_at_a_time(visit, page, server, check_page):
    rng = np.random.default_rng(0)
    target = rng.uniform(0, 360, 8 * 360)
    response = target - 8 * np.sin(np.radians(3 * target)) + rng.normal(0, 10, len(target))
    conditions = [f"delay {number % 8}" for number in range(len(target))]
    file = csv_of(condition=conditions, target=target, response=response % 360)
    visit(f"/fit?dataset={upload(server.client, file, kind='reconstruction', space='circle', period=360)}")
    expect(answers(page, "depend on hue").get_by_role("listitem")).to_have_text(["✓Yes8 of 8"])
    page.get_by_label("Conditions shown").first.select_option(label="delay 4 to delay 7")
    expect(page.locator(".fit-sentences").first.locator("strong")).to_have_text(
        [f"delay {number}." for number in range(4, 8)]
    )
    expect(page.get_by_role("table", name="Models of delay 7")).to_be_visible()
    for title in ("Bias by hue", "Spread by hue"):
        expect(figure(page, title)).to_contain_text("delay 7")
        expect(figure(page, title)).not_to_contain_text("delay 0")
    check_page()


def test_fits_stored_by_the_first_version_open_with_the_papers_models(page, settle, check_page, tmp_path):
    jobs = [job for job in restore("0003", tmp_path).values() if job.get("kind") in ("fit", "fit-choices")]
    assert len(jobs) == 2
    with Server(tmp_path) as old:
        for job in jobs:
            page.goto(f"{old.url}/#/fit?job={job['id']}")
            expect(page.get_by_label("Trials", exact=True)).to_have_value(job["request"]["dataset"])
            expect(page.get_by_text("An earlier version made this fit")).to_be_visible()
            settle()
            ticked = page.get_by_role("group", name="Models fitted").locator("label:has(:checked)")
            expect(ticked).to_have_text(["Null", "The paper’s models"])
            expect(page.get_by_role("table", name="Models of").first).to_contain_text("All categories")
            expect(page.locator(".chart > svg")).to_have_count(2)
            expect(page.locator(".notice.error")).to_have_count(0)
            check_page()
