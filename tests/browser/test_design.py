import re
import shutil

from playwright.sync_api import expect

from tests.browser.driving import figure
from tests.experiments.participant import SimulatedParticipant
from tests.mirror import local_mirror
from tests.servers import Server
from tests.stored.test_stored import restore


def test_a_design_is_simulated_reopened_and_handed_to_an_experiment(sourced_server, visit, settle):
    page = visit("/design?pairs=4&sd=1")
    expect(page.get_by_text("too small for a study of usual size")).to_be_visible()

    page.get_by_role("button", name="Simulate the study").click()
    expect(figure(page, "Simulated power")).to_be_visible()
    page.reload()
    expect(figure(page, "Simulated power")).to_be_visible()
    visit("/jobs").get_by_role("link", name="2AFC power").first.click()
    expect(figure(page, "Simulated power")).to_be_in_viewport()
    page.get_by_label("Memory SD, exact value").fill("16")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The results below are of earlier settings")).to_be_visible()
    expect(page).not_to_have_url(re.compile("job="))
    settle()

    link = page.get_by_role("link", name="Run these pairs as a study")
    assert link.get_attribute("href").startswith("#/experiments/new?design=")
    assert link.evaluate("link => link.getBoundingClientRect().bottom + scrollY") < 800
    page.get_by_label("Second group").select_option("wcs-16")
    expect(page.get_by_role("link", name="Color wheel")).to_have_attribute("href", re.compile("b=wcs-16"))
    page.get_by_label("Hue line").check()
    expect(page.get_by_role("columnheader", name="Berinmo")).to_be_visible()
    expect(page.get_by_text("were not measured from single answers")).to_be_visible()
    expect(page.get_by_role("button", name="Simulate the study")).to_be_disabled()


def test_without_single_answers_there_are_pairs_and_a_download_but_no_sample_size(
    page, source_data, tmp_path
):
    home, mirrored = tmp_path / "home", tmp_path / "mirror"
    home.mkdir()
    shutil.copytree(source_data / "marjieh2024", mirrored)
    (stored,) = (job for job in restore("0003", home).values() if job.get("kind") == "power")
    subjects, simulate = (
        page.locator(".stats dd").first,
        page.get_by_role("button", name="Simulate the study"),
    )
    with local_mirror(mirrored) as mirror, Server(home, source_mirror=mirror) as server:
        page.goto(f"{server.url}/#/predict")
        expect(page.get_by_text("the mode map was used")).to_be_visible()
        expect(page.get_by_role("radio", name="Mode map")).to_be_checked()

        page.goto(f"{server.url}/#/design?job={stored['id']}")
        expect(figure(page, "Simulated power").locator("svg")).to_contain_text("power wanted")
        expect(page.get_by_text("do not plan a study on them")).to_be_visible()

        page.get_by_label("Only colors inside sRGB").check()
        expect(page.get_by_role("link", name="Run these pairs as a study")).to_be_visible()
        expect(subjects).to_have_text("Not known")
        expect(simulate).to_be_disabled()
        expect(page.get_by_text("Predicted interaction")).to_be_hidden()

        page.get_by_role("button", name="Download it").click()
        expect(figure(page, "When the effect can be detected").locator("svg")).to_be_visible()
        expect(simulate).to_be_enabled()
        assert int(subjects.inner_text()) > 1
        page.goto("about:blank")


def test_a_designed_study_is_set_up_as_planned_and_fitted(sourced_server, visit, settle, check_page):
    page, client = visit("/design?pairs=60&repetitions=50"), sourced_server.client
    expect(page.get_by_label("Showings in each order, exact value")).to_have_value("25")
    visit("/start")
    visit("/design?pairs=8&repetitions=1")
    needed = int(page.locator(".stats dd").first.inner_text())
    page.get_by_role("link", name="Run these pairs as a study").click()
    settle()
    expect(page.get_by_text("Its pairs were chosen for speakers of Russian.")).to_be_visible()
    page.get_by_role("button", name="Create").first.click()
    page.wait_for_url("**/#/studies/*")
    groups = client.get(page.url.partition("#")[2]).json()["groups"]
    assert [group["outline"]["capacity"] for group in groups] == [needed] * 2
    for seed, group in enumerate(groups * 3):
        SimulatedParticipant(group, seed).take_part(client)
    page.get_by_role("button", name="Fit the groups together").click()
    expect(figure(page, "Own language against the other").locator("svg")).to_contain_text("Russian")
    settle()
    check_page()
    page.get_by_role("link", name="Open its study").click()
    page.get_by_role("button", name="Rename").click()
    page.get_by_role("dialog").get_by_label("Name").fill("Pilot")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Pilot")).to_be_visible()
    page.get_by_role("button", name="Open as datasets").click()
    page.get_by_role("link", name="Open its study").click()
    page.get_by_role("link", name="Open in Design").click()
    expect(page.locator(".stats dd").first).to_have_text(str(needed))
    page.go_back()
    page.get_by_role("button", name="Edit a copy").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value("Pilot (2)")


def test_a_wheel_study_is_simulated_reopened_and_set_up(sourced_server, visit, settle, check_page):
    page = visit("/design-wheel")
    expect(figure(page, "How each group names this wheel").locator("svg")).to_contain_text("Голубой")
    page.get_by_label("Second group", exact=True).select_option(label="Typed means and SDs")
    for _ in range(3):
        page.get_by_role("button", name="Remove last").click()
    for label, text in {"Delays (ms)": "3000", "Group sizes": "5; 8", "Studies of each": "10"}.items():
        page.get_by_label(label).fill(text)
        page.keyboard.press("Enter")
    page.get_by_role("button", name="Simulate the study").click()
    expect(figure(page, "Simulated power")).to_be_visible(timeout=120_000)
    page.reload()
    expect(figure(page, "Simulated power").locator("svg")).to_contain_text("Two languages")
    settle()
    check_page()
    page.get_by_role("link", name="Set up with 8").click()
    expect(page.get_by_label("Delays (ms)")).to_have_value("3000")
    expect(page.get_by_label("Group", exact=True).last).to_have_value("English")
    page.go_back()
    page.get_by_label("Shared other bias").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The results below are of earlier settings")).to_be_visible()
