"""What all pages share: the router, state in the URL, request handling and exports."""

import csv
import json
import re
import shutil
import struct
import subprocess
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import chromalex
from chromalex.assets import asset_path
from chromalex.service.jobs.kinds import JOB_KINDS
from tests.browser.driving import export, figure

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD_NAME = """<b>&"it's"=1+1 $HOME"""


def test_every_job_kind_reopens_on_one_page():
    table = asset_path("frontend", "routes.js").read_text(encoding="utf-8")
    listed = [kind for kinds in re.findall(r"kinds: (\[.*?\])", table) for kind in json.loads(kinds)]
    assert sorted(listed) == sorted(JOB_KINDS)


def test_the_menu_leads_to_a_page_and_back_restores_the_settings(page, visit):
    page.set_viewport_size({"width": 400, "height": 800})
    visit("/nowhere")
    expect(page.locator("h1")).to_have_text("No such page")

    visit("/")
    page.get_by_text("Settings", exact=True).click()
    page.get_by_label("Language").select_option("himba")
    expect(page).to_have_url(re.compile(r"#/memory\?preset=himba$"))
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="Start here").press("Enter")
    expect(page).to_have_title("Start here · Chromalex")
    expect(page.locator("main")).to_be_focused()
    page.go_back()
    expect(figure(page, "Memory bias")).to_contain_text("dumbu")
    page.go_back()
    expect(figure(page, "Memory bias")).to_contain_text("green")
    page.get_by_role("link", name="Discrimination", exact=True).click()
    expect(page.locator(".tabs [aria-current=page]")).to_have_text("Discrimination")


def test_a_number_out_of_range_gives_way_to_the_one_in_use_and_stops_the_press_that_left_it(page, visit):
    visit("/memory?memory_sd=0.2")
    box, control = page.get_by_label("Memory SD, exact value"), page.locator("[data-field=memory_sd]")
    box.fill("-1")
    page.get_by_role("link", name="Discrimination with this model").click()
    expect(control).to_contain_text("-1 was not used. Give a number from 0.005 to")
    expect(box).to_have_value("0.2")
    expect(page).to_have_url(re.compile(r"#/memory\?memory_sd=0.2$"))

    box.fill("0.123456")
    box.press("Enter")
    expect(control).not_to_contain_text("was not used")
    expect(box).to_have_value("0.123456")
    page.get_by_role("link", name="Discrimination with this model").click()
    expect(page).to_have_url(re.compile(r"#/discrimination\?.*memory_sd=0.123456"))


def test_a_deleted_language_is_not_named_by_its_id(page, visit):
    visit("/languages/0123456789ab-1")
    expect(page.get_by_role("alert")).to_contain_text("This language is not here.")
    expect(page.locator("body")).not_to_contain_text("0123456789ab", timeout=1000)


def test_a_refusal_stands_beside_its_control_and_leaves_the_last_result_marked(page, visit, settle):
    visit("/memory")
    refuse = lambda route: route.continue_(post_data=route.request.post_data_json | {"memory_sd": -1})  # noqa: E731
    page.route("**/reconstruct", refuse, times=1)
    control = page.locator("[data-field=memory_sd]")
    control.get_by_role("slider").press("ArrowRight")
    expect(control).to_contain_text(re.compile("This must be (more than|at least)"))
    expect(page.get_by_role("alert")).to_contain_text("Memory SD")
    expect(page.get_by_text("The results below are of earlier settings.")).to_be_visible()
    expect(figure(page, "Memory bias")).to_be_visible()

    control.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".refusal, .pane-mark > *, .notice.error")).to_have_count(0)


def test_a_burst_of_changes_sends_few_requests_and_ends_on_the_last(page, visit, settle):
    visit("/memory")
    sent = []
    page.on("request", lambda request: "reconstruct" in request.url and sent.append(request.post_data_json))
    page.get_by_role("slider", name="Stimulus").evaluate(
        """slider => { for (let step = 1; step <= 70; step++) {
            slider.value = step / 100;
            slider.dispatchEvent(new Event("input"));
        } }"""
    )
    settle()
    assert [request["densities_at"] for request in sent] == [[0.01], [0.7]]
    expect(page.locator(".stats")).to_contain_text("0.700")
    expect(page).to_have_url(re.compile(r"stimulus=0\.7$"))
    page.go_back()
    expect(page).to_have_url(re.compile("#/memory$"))


def test_a_figure_exports_in_every_form_and_names_stay_text(page, visit, settle, tmp_path):
    visit("/memory")
    page.get_by_role("textbox", name="Category 1").fill(AWKWARD_NAME)
    page.keyboard.press("Enter")
    settle()
    card = figure(page, "Remembering one stimulus")

    drawing = ElementTree.parse(export(page, card, "Figure as SVG")).getroot()
    texts = {text.text for text in drawing.iter(f"{SVG}text")}
    assert {AWKWARD_NAME, "Memory trace", "Probability density"} <= texts
    provenance = json.loads(drawing.find(f"{SVG}metadata").text)
    assert provenance["request"]["categories"][0]["name"] == AWKWARD_NAME
    assert not [node for node in drawing.iter() if {"class", "style", "data-tip"} & set(node.attrib)]

    picture = export(page, card, "Figure as PNG").read_bytes()
    assert struct.unpack(">2I", picture[16:24]) == (2880, 4 * int(drawing.get("height")))

    rows = list(csv.DictReader(export(page, card, "Data as CSV").read_text("utf-8-sig").splitlines()))
    assert rows[0]["series"].removeprefix("'") == AWKWARD_NAME

    card.get_by_text("Export", exact=True).click()
    card.get_by_role("button", name="Request as curl and Python").click()
    expect(page.locator("dialog pre")).to_have_count(2)
    curl, python = page.locator("dialog pre").all_text_contents()
    if not shutil.which("sh"):
        pytest.skip("needs a POSIX shell for the curl command")
    over_http = json.loads(
        subprocess.run(["sh", "-c", curl], capture_output=True, check=True, cwd=tmp_path).stdout
    )
    scope = {}
    exec(python, scope)
    assert scope["chromalex"] is chromalex
    assert scope["result"].bias == over_http["bias"]
    posterior = [float(row["probability_density"]) for row in rows if "posterior" in row["series"]]
    assert posterior == pytest.approx(over_http["densities"][0]["posterior"])
    (saved,) = tmp_path.glob("chromalex-reconstruct-posterior.svg")
    assert saved.read_text("utf-8") == scope["figure"].svg()
