"""The researcher's pages of a study, in Chromium."""

import json
import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.driving import figure
from tests.experiments.participant import SimulatedParticipant
from tests.experiments.test_recruitment import OTHER_PID, PID, PROLIFIC, enroll
from tests.experiments.test_studies import TINY

PAIRS = [["10G 6/6", "5BG 6/6", "across"], ["5B 6/6", "10B 6/6", "within"]]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def on_page(page, server):
    return server.client.get(page.url.partition("#")[2]).raise_for_status().json()


def test_a_researcher_sets_up_an_experiment_and_fits_it_with_one_button(page, server, visit, check_page):
    visit("/experiments/new")
    expect(page.get_by_text("6 of its 27 stimuli lie outside sRGB")).to_be_visible()
    expect(page.get_by_text("The display is uncalibrated")).to_be_visible()
    page.get_by_text("What participants read").click()
    page.get_by_text("Timing and more").click()
    for label, text in (
        ("Repetitions of each target", "1"),
        ("Ratings of each hue", "1"),
        ("Consent text", "同意"),
    ):
        page.get_by_label(label).fill(text)
    # The last box has not been left.
    expect(page).to_have_url(re.compile("consent"))
    page.get_by_role("link", name="Run a study").click()
    page.get_by_role("link", name="Go on with your draft").click()
    page.reload()
    page.get_by_label("Delays (ms)").fill("1000; long")
    expect(page.get_by_label("Delays (ms)")).to_have_accessible_error_message(
        "Give a whole number (entry 2)."
    )
    page.get_by_label("Delays (ms)").fill("1000")
    expect(page.get_by_text("of earlier settings")).to_be_hidden()
    page.get_by_text("What participants read").click()
    page.get_by_text("Timing and more").click()
    check_page()
    page.get_by_role("button", name="Create and get the link").click()
    expect(page.get_by_text("No answers yet")).to_be_visible()

    experiment = server.client.get(f"/experiments/{page.url.rpartition('/')[2]}").json()
    assert (experiment["outline"]["trials"], experiment["design"]["texts"]["consent"]) == (93, "同意")
    expect(page.get_by_role("link", name="Take part")).to_have_attribute("href", experiment["url"])
    SimulatedParticipant(experiment, 0).take_part(server.client)
    page.reload()
    expect(page.get_by_role("img", name="Reconstruction bias")).to_be_visible()
    check_page()
    page.get_by_role("button", name="Fit the model").click()
    expect(page).to_have_url(re.compile(r"#/fit\?.*job=\w+"))
    job_id = re.search(r"job=(\w+)", page.url)[1]
    job = server.client.get(f"/jobs/{job_id}", params={"wait": 60}).json()
    assert job["status"] == "succeeded"
    assert job["request"]["dataset"].startswith(f"{experiment['id']}-reconstruction")


def test_designed_pairs_become_a_study_whose_groups_are_compared(page, server, visit, check_page):
    handed = {
        "design": {"preset": "choice", "pairs": PAIRS, "choice_repetitions": 3, "name": "Blues"},
        "groups": [{"group": "English", "max_participants": 307, "designed_for": "english"}],
        "designed_from": {"a": "english"},
    }
    visit("/experiments/new?" + urlencode({name: json.dumps(value) for name, value in handed.items()}))
    press(page, "Add a group")
    press(page, "Add a group")
    page.get_by_label("Group", exact=True).last.fill("Russian")
    page.get_by_label("Language tag").last.fill("ru")
    press(page, "Remove group 2")
    expect(page.get_by_label("Consent button").last).to_have_value("Я даю согласие на участие")
    press(page, "Create and get the link")
    expect(page.get_by_text("0 of 307 places taken")).to_have_count(2)

    study = on_page(page, server)
    assert study["designed_from"] == handed["designed_from"]
    assert [(each["design"]["group"], each["designed_for"]) for each in study["groups"]] == [
        ("English", "english"),
        ("Russian", None),
    ]
    for seed, group in enumerate(study["groups"] * 2):
        SimulatedParticipant(group, seed).take_part(server.client)
    page.reload()
    expect(page.get_by_role("img", name="Each group’s contrast")).to_contain_text("Russian")
    expect(figure(page, "by set")).to_contain_text(re.compile("within.*English.*Russian"))
    page.set_viewport_size({"width": 400, "height": 800})
    check_page()

    page.get_by_role("link", name="Russian").first.click()
    expect(page.get_by_label("Compare the choices with")).to_contain_text("English, of Blues")
    press(page, "Edit a copy")
    expect(page.get_by_label("Language tag")).to_have_value("ru")


def test_a_researcher_recruits_filters_pays_and_adds_a_group(page, server, visit):
    group = server.client.post(
        "/experiments", json=TINY | {"attention_checks": 1, "max_participants": 2}
    ).json()
    visit(f"/experiments/{group['id']}")
    page.get_by_text("Recruitment and places").click()
    page.get_by_role("radio", name="Prolific").check()
    page.get_by_label("Completion address").fill(PROLIFIC["completion_url"])
    page.reload()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    press(page, "Save")
    expect(page.locator(".code pre")).to_have_text(group["url"] + "?PROLIFIC_PID={{%PROLIFIC_PID%}}")

    enroll(server.client, group, PID)
    enroll(server.client, group, OTHER_PID, attentive=False)
    page.reload()
    expect(page.locator(".badge")).to_have_text("full")
    expect(page.get_by_role("row", name=OTHER_PID)).to_contain_text("1 of 1")
    page.get_by_label("Attention checks: keep").select_option(label="failed none")
    with page.expect_download() as download:
        page.get_by_role("link", name="All trials as CSV").click()
    rows = download.value.path().read_text(encoding="utf-8").splitlines()[1:]
    assert [row.partition(",")[0] for row in rows] == ["1"] * 5

    press(page, f"Erase {OTHER_PID}")
    press(page, "Erase")
    expect(page.get_by_role("row", name=OTHER_PID)).to_have_count(0)
    press(page, "Close the link")
    expect(page.locator(".badge")).to_have_text("closed")
    press(page, "Forget the IDs")
    press(page, "Forget")
    expect(page.get_by_text(PID)).to_have_count(0)

    page.get_by_role("link", name="Add a group").click()
    page.get_by_label("Name their group").fill("English")
    page.get_by_label("Language tag").fill("ru")
    press(page, "Add and get the link")
    expect(page.get_by_text("2 groups")).to_be_visible()
    designs = [each["design"] for each in on_page(page, server)["groups"]]
    assert [(each["group"], each["language"], each["terms"]) for each in designs] == [
        ("English", "en", []),
        ("Group 2", "ru", []),
    ]
