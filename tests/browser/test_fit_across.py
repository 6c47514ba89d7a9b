"""The Fit page with factors, groups, and one model across conditions."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import chromalex as cx
from tests.browser.driving import figure
from tests.memory.simulated import csv_of, upload
from tests.memory.test_language import DIFFERENT

WHEEL = {"space": "circle", "period": 360}


@pytest.fixture(autouse=True)
def laptop(page):
    page.set_viewport_size({"width": 1280, "height": 800})


@pytest.fixture
def dataset(server):
    rng, count = np.random.default_rng(0), 960
    size, cue = rng.choice([1, 4], count), rng.choice(["early", "late"], count)
    subject = np.arange(count) % 6
    error = rng.normal(0, 8 + 2 * size + subject)
    file = csv_of(subject=subject, set_size=size, cue=cue, onset=1 + rng.random(count), error=error)
    return upload(server.client, file, kind="reconstruction", **WHEEL)


def latest(server):
    job = server.client.get("/jobs", params={"kind": "fit", "limit": 1}).json()["jobs"][0]["id"]
    return server.client.get(f"/jobs/{job}").json()


def test_ticks_say_what_varies_and_come_back_on_reload(visit, page, server, dataset, settle, check_page):
    visit(f"/fit?dataset={dataset}")
    for column in ("set_size", "cue"):
        page.get_by_label(column, exact=True).select_option("factor")
    expect(page.get_by_label("condition", exact=True)).to_have_value("")
    page.get_by_label("Method").select_option("ml")
    page.get_by_text("1 more column").click()
    page.get_by_label("onset", exact=True).select_option("predictor")
    for column in ("set_size", "cue"):
        page.get_by_label(f"Lapse rate varies with {column}").uncheck()
    page.get_by_label("Memory SD varies with onset").check()
    expect(figure(page, "Contrasts")).to_contain_text("for each unit of onset")
    settle()
    vary = {"*": "free", "memory_sd": "C(`set_size`) * C(`cue`) + `onset`", "lapse": "shared"}
    assert latest(server)["request"]["vary"] == vary
    check_page()

    page.reload()
    expect(page.get_by_label("Memory SD varies with onset")).to_be_checked()
    expect(page.get_by_label("Lapse rate varies with cue")).not_to_be_checked()
    # Neither a column nor a parameter that is dropped stays in the request.
    page.get_by_label("cue", exact=True).select_option("")
    page.get_by_label("Fit lapses").uncheck()
    expect(page.get_by_role("table", name="Parameters of the one").get_by_role("row")).to_have_count(5)
    page.get_by_label("Method").select_option("")
    expect(page.get_by_role("heading", name="One model across conditions")).to_have_count(0)
    page.go_back()
    expect(page.get_by_label("Method")).to_have_value("ml")
    expect(page.get_by_role("table", name="Parameters of the one").get_by_role("row")).to_have_count(5)
    page.go_forward()
    expect(page.get_by_label("Method")).to_have_value("")


def test_a_typed_formula_reopens_as_it_was(visit, page, server, dataset):
    vary = {"memory_sd": "C(set_size) + log(onset)", "lapse": ["cue"]}
    job = server.client.post("/jobs", json={"kind": "fit", "dataset": dataset, "vary": vary}).json()
    visit(f"/fit?job={job['id']}")
    ticks = page.get_by_role("table", name="What varies with what")
    expect(ticks).to_contain_text(vary["memory_sd"])
    expect(ticks.get_by_role("columnheader")).to_have_text(["set size", "cue", "onset"])
    expect(page.get_by_label("set_size", exact=True)).to_be_disabled()
    page.get_by_label("Lapse rate varies with cue").uncheck()
    expect(page).not_to_have_url(re.compile(job["id"]))
    request = latest(server)["request"]
    assert (request["vary"]["memory_sd"], request["factors"]) == (vary["memory_sd"], ["set_size", "cue"])
    page.get_by_role("button", name="Use ticks for Memory SD").click()
    expect(page.get_by_label("Memory SD varies with set_size")).to_be_checked()
    expect(page.get_by_label("Memory SD varies with cue")).not_to_be_checked()
    # A predictor's column outlasts its last tick.
    onset = page.get_by_label("Memory SD varies with onset")
    expect(onset).to_be_checked()
    onset.uncheck()
    onset.check()


def test_a_posterior_waits_to_be_asked_for(visit, page, server, dataset, settle, check_page):
    visit(f"/fit?dataset={dataset}")
    before, sample = latest(server)["id"], page.get_by_role("button", name="Sample the posterior")
    page.get_by_label("Method").select_option("bayes")
    page.get_by_label("Fit lapses").uncheck()
    page.get_by_role("button", name="Priors").click()
    expect(page.get_by_label("Memory SD: Center")).to_have_attribute("placeholder", re.compile(r"^21\."))
    page.get_by_label("Memory SD: Center").fill("15")
    page.get_by_role("button", name="Close").click()
    settle()
    page.reload()
    expect(page.get_by_role("button", name="Priors (1 changed)")).to_be_visible()
    assert latest(server)["id"] == before
    sample.click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Run it again").click()
    used = page.get_by_role("table", name="Priors, as used")
    expect(used).to_contain_text("Memory SDlognormal15", timeout=120_000)
    expect(page.get_by_role("table", name="Parameters of the one")).to_contain_text("R-hatESS")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download draws-null.nc").click()
    assert download.value.path().read_bytes()[:4] in (b"\x89HDF", b"CDF\x01", b"CDF\x02")
    settle()
    check_page()

    job = latest(server)
    refused = dict.fromkeys(job["result"]["joint_fits"][0]) | {"model": "sdm", "refused": "R-hat is 1.3."}
    job["result"]["joint_fits"].insert(0, refused)
    page.route(re.compile(f"/jobs/{job['id']}(\\?|$)"), lambda route: route.fulfill(json=job))
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("is not reported. R-hat is 1.3.")
    expect(page.get_by_role("table", name="Models across conditions")).to_contain_text("not converged")
    expect(used).to_be_visible()
    expect(sample).to_be_hidden()
    page.get_by_label("Memory SD varies with set_size").uncheck()
    expect(page.get_by_text("are of earlier settings")).to_be_visible()
    page.get_by_label("Memory SD varies with set_size").check()
    expect(sample).to_be_hidden()


@pytest.mark.slow
def test_two_groups_with_their_own_naming_lead_with_language(visit, page, server, settle, check_page):
    trials, naming = DIFFERENT.simulate(0)
    ids = {
        k: upload(server.client, cx.to_csv(own.frame), kind="naming", **WHEEL) for k, own in naming.items()
    }
    visit(f"/fit?dataset={upload(server.client, cx.to_csv(trials.frame), kind='reconstruction', **WHEEL)}")
    page.get_by_label("language", exact=True).select_option("group")
    page.get_by_label("Each group has its own").check()
    expect(page.locator(".refusal")).to_have_text("Choose the categories of A.")
    for group, source in ids.items():
        page.get_by_label(f"Categories of {group}").select_option(f"naming:{source}")
    first = page.get_by_role("region", name="The answers").locator("div").first
    expect(first).to_contain_text("own language?✓Yes")
    settle()
    check_page()
    page.reload()
    expect(page.get_by_label("Categories of B")).to_have_value(f"naming:{ids['B']}")
    page.get_by_label("language", exact=True).select_option("")
    expect(first).to_contain_text("Does bias depend on hue?")
    expect(page.get_by_label("Categories from")).to_have_value("none")
    page.get_by_label("language", exact=True).select_option("group")
    for group, source in ids.items():
        expect(page.get_by_label(f"Categories of {group}")).to_have_value(f"naming:{source}")
    expect(first).to_contain_text("own language?✓Yes")
    page.get_by_label("Method").select_option("bayes")
    expect(page.get_by_text("To sample:")).to_contain_text("The other group's categories")
