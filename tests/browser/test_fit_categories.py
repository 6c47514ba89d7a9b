"""The Fit view takes categories only on the user's say, and keeps what they typed."""

import re

import pytest
from playwright.sync_api import expect

from tests.experiments.participant import SimulatedParticipant


@pytest.fixture(scope="module")
def example(server):
    names = ("hue-trials", "hue-ratings", "wheel-trials", "wheel-naming", "choices")
    return {name: server.client.post(f"/examples/{name}").json()["id"] for name in names}


@pytest.fixture
def shown(page, server, settle):
    """The request and the result of the fit on the page, once it is there."""

    def job():
        settle()
        expect(page).to_have_url(re.compile(r"job=\w+"))
        page.evaluate("document.body.click()")  # brings the address up to date
        found = server.client.get("/jobs/" + re.search(r"job=(\w+)", page.url)[1]).json()
        return found["request"], found["result"]

    return job


@pytest.fixture
def submitted(page):
    """Every request that the page has submitted."""
    requests = []
    page.on("request", lambda r: "/v1/jobs?" in r.url and r.post_data and requests.append(r.post_data_json))
    return requests


def fill(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Tab")


def assert_same_categories(before, after):
    assert after["category_curves"]["rule"] == before["category_curves"]["rule"]
    assert after["categories"] == [pytest.approx(each, abs=1e-9) for each in before["categories"]]


@pytest.mark.slow
@pytest.mark.parametrize(("trials", "kind"), [("hue", "ratings"), ("wheel", "naming")])
def test_switching_to_typed_changes_nothing(visit, page, example, shown, check_page, trials, kind):
    visit(f"/fit?dataset={example[f'{trials}-trials']}&{kind}={example[f'{trials}-{kind}']}")
    _, before = shown()
    page.get_by_label("Categories from").select_option("typed")
    request, after = shown()
    assert request["categories"]["typed"]
    assert after["axis"] == before["axis"]
    assert_same_categories(before, after)
    check_page()


def test_typed_categories_start_from_the_last_and_outlast_other_trials(visit, page, example, shown):
    visit(f"/fit?dataset={example['hue-trials']}")
    page.get_by_label("Categories from").evaluate(
        """(box) => ["preset:study1-english", "typed"].forEach((value) => {
            box.value = value;
            box.dispatchEvent(new Event("change"));
        })"""
    )
    expect(page.get_by_label("Category 1 Prototype")).to_have_value("0.2872")
    request, result = shown()
    assert [each["mean"] for each in request["categories"]["typed"]] == [0.287244, 0.638905]
    assert result["axis"]["spectrum"]["end"] == "10P"

    trials, source = page.get_by_label("Trials", exact=True), page.get_by_label("Categories from")
    trials.select_option(example["wheel-trials"])
    expect(source).to_have_value("none")
    page.reload()
    trials.select_option(example["hue-trials"])
    assert shown()[0] == request
    source.select_option("none")
    expect(page.get_by_label("Category 1 Prototype")).to_have_count(0)
    page.go_back()
    expect(page.get_by_label("Category 1 Prototype")).to_have_value("0.2872")


@pytest.mark.slow
def test_prototypes_wait_for_a_width_and_what_was_typed_comes_back(visit, page, example, shown, submitted):
    visit(f"/fit?dataset={example['hue-trials']}&ratings={example['hue-ratings']}")
    source = page.get_by_label("Categories from")
    source.select_option("prototypes")
    source.select_option("typed")
    expect(page.get_by_label("Category 2 Name")).to_have_value("blue")
    fill(page, "Category 1 Name", "leaf")
    typed = shown()[0]["categories"]
    count = len(submitted)
    source.select_option("prototypes")
    expect(page.get_by_text("The settings are not complete")).to_be_visible()
    assert len(submitted) == count
    fill(page, "Width", "0.5")
    request, result = shown()
    assert (request["categories"]["scale"], result["categories"][0]["name"]) == (0.5, "leaf")
    source.select_option("none")
    assert shown()[0]["categories"] is None
    source.select_option("typed")
    assert shown()[0]["categories"] == typed


def test_an_earlier_choice_of_categories_cannot_be_edited_while_the_next_one_waits(
    visit, page, example, shown
):
    visit(f"/fit?dataset={example['hue-trials']}&ratings={example['hue-ratings']}")
    held = []
    page.route("**/fit-preview", lambda route: held.append(route), times=1)
    source = page.get_by_label("Categories from")
    source.select_option("prototypes")
    expect(page.get_by_label("Category 1 Name")).to_be_visible()
    source.select_option("typed")
    expect(page.get_by_label("Category 1 Name")).to_have_count(0)
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    fill(page, "Category 1 Name", "leaf")
    categories = shown()[0]["categories"]
    assert (categories["typed"][0]["name"], categories.get("prototypes")) == ("leaf", None)


def test_trials_chosen_while_a_fit_reopens_take_its_place(visit, page, example, shown):
    visit(f"/fit?dataset={example['hue-trials']}")
    shown()
    held = []
    page.route("**/v1/jobs/*", lambda route: held.append(route), times=1)
    page.reload()
    page.get_by_label("Trials", exact=True).select_option(example["wheel-trials"])
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    assert shown()[0]["dataset"] == example["wheel-trials"]


def test_each_group_starts_from_its_own_categories_and_keeps_them(visit, page, example, shown, submitted):
    visit(f"/fit?dataset={example['choices']}")
    assert submitted == [{"kind": "fit-choices", "dataset": example["choices"]}]
    apart = page.get_by_label("Each group has its own")
    apart.check()
    page.get_by_label("Categories of english").select_option("preset:english")
    expect(page.get_by_text("The settings are not complete")).to_be_visible()
    page.get_by_label("Categories of berinmo").select_option("preset:berinmo")
    _, before = shown()
    page.get_by_label("Categories of berinmo").select_option("typed")
    _, after = shown()
    assert after["axis"] == before["axis"]
    for groups in zip(before["groups"], after["groups"], strict=True):
        assert_same_categories(*groups)

    fill(page, "Category 1 Name", "mine")
    own = shown()[0]["group_categories"]
    apart.uncheck()
    assert shown()[0]["group_categories"] == {}
    page.reload()
    apart.check()
    expect(page.get_by_label("Category 1 Name")).to_have_value("mine")
    assert shown()[0]["group_categories"] == own


def test_neither_categories_nor_trials_are_picked_for_the_user(visit, page, example, shown, submitted):
    visit(f"/fit?ratings={example['hue-ratings']}")
    assert submitted == []
    page.get_by_label("Trials", exact=True).select_option(example["hue-trials"])
    assert shown()[0]["categories"]["ratings"] == example["hue-ratings"]
    page.get_by_label("Trials", exact=True).select_option(example["wheel-trials"])
    assert shown()[0]["categories"] is None


def test_with_no_condition_ticked_nothing_is_fitted(visit, page, example, shown, submitted, settle):
    visit(f"/fit?dataset={example['hue-trials']}")
    page.get_by_role("checkbox", name="simultaneous").uncheck()
    assert shown()[0]["conditions"] == ["delayed"]
    count = len(submitted)
    page.get_by_role("checkbox", name="delayed").uncheck()
    settle()
    assert len(submitted) == count
    page.reload()
    expect(page.get_by_role("group", name="Conditions")).to_contain_text("Tick at least one condition")
    expect(page.get_by_text("are of earlier settings")).to_be_visible()
    expect(page.get_by_role("table", name="Models of delayed")).to_be_visible()
    assert len(submitted) == count

    visit("/start")
    page.get_by_role("link", name="See an example").click()
    expect(page.get_by_text("These are simulated subjects")).to_be_visible()


def test_an_experiment_without_ratings_is_fitted_without_categories(visit, page, server, shown):
    demo = server.client.post("/experiments", json={"preset": "demo"}).json()
    SimulatedParticipant(demo, 0).take_part(server.client)
    visit(f"/experiments/{demo['id']}")
    page.get_by_role("button", name="Fit the model").click()
    expect(page).to_have_url(re.compile("#/fit"))
    assert shown()[0]["categories"] is None
    # The experiment's own spectrum, at a lower chroma, must not stand in the preset's way.
    page.get_by_label("Categories from").select_option("preset:study1-english")
    request, result = shown()
    assert (request["categories"]["preset"], len(result["categories"])) == ("study1-english", 2)
