import io
import re
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from chromalex.io.catalogue import SOURCES
from tests.datasets.helpers import assert_gibsons_figures

TRIALS = """Pilot;;;;
who;block;shown;click;wheel
1;practice;10;15,5;20
1;main;175;15;355
2;main;45;325;10
2;main;45;;10
"""


def choose(page, name, text):
    page.get_by_label("Drop files here").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    )


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).press("Enter")


def open_dataset(page, server):
    expect(page.get_by_role("heading", name="How it was read")).to_be_visible()
    return server.client.get(page.url.split("#")[1]).json()


def test_a_file_is_mapped_filtered_and_imported(visit, page, server, settle, check_page):
    visit("/datasets?kind=reconstruction")
    choose(page, "pilot.csv", TRIALS)
    expect(page.get_by_text("Not ready to import")).to_be_visible()
    page.get_by_label("Space", exact=True).select_option("circle")
    fill(page, "Period", "360")
    page.get_by_text("Columns in other units").click()
    fill(page, "Full turn of the target", "180")
    for label, choice in (
        ("Subject", "who"),
        ("Target", "shown"),
        ("Condition", "The same in every row…"),
        ("Error", "One column less another…"),
        ("Error is", "click"),
        ("less", "wheel"),
    ):
        page.get_by_label(label, exact=True).select_option(label=choice)
        settle()
    fill(page, "Condition in pilot.csv", "delayed")
    page.get_by_label("Keep practice trials").check()
    expect(page.get_by_role("button", name="Import 3 rows")).to_be_visible()
    page.get_by_role("button", name="Add a filter").click()
    page.get_by_label("Keep rows where").select_option("block")
    page.get_by_label("main", exact=True).check()
    expect(page.get_by_role("cell", name="click is empty")).to_be_visible()
    expect(page.get_by_role("button", name="Import 2 rows")).to_be_visible()
    check_page()
    page.set_viewport_size({"width": 400, "height": 800})
    settle()
    check_page()

    page.get_by_role("button", name="Import 2 rows").click()
    dataset = open_dataset(page, server)
    assert [list(row.values()) for row in dataset["sample"]] == [
        ["1", "delayed", 350, 10, 20],
        ["2", "delayed", 90, 45, -45],
    ]
    expect(page.get_by_role("link", name="Fit the models")).to_have_attribute(
        "href", f"#/fit?dataset={dataset['id']}"
    )
    check_page()


def test_names_stay_text_from_upload_to_deletion(visit, page, server):
    visit("/datasets")
    choose(page, "<img src=x>.csv", "speaker,chip,term\n1,F29,<b>синий</b>\n1,F17,écru\n")
    page.get_by_role("button", name="Import 2 rows").click()
    dataset = open_dataset(page, server)
    expect(page.get_by_role("heading", level=1)).to_have_text("<img src=x>")
    expect(page.locator("figure")).to_contain_text("<b>синий</b>")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page).to_have_url(re.compile("#/datasets$"))
    assert server.client.get(f"/datasets/{dataset['id']}").status_code == 404


def test_bae_files_are_recognized_unedited(visit, page, server, source_data):
    visit("/datasets")
    page.get_by_label("Drop files here").set_input_files(sorted(source_data.rglob("*Estimation data.csv")))
    page.get_by_role("button", name="Import 19,440 rows").click()
    assert open_dataset(page, server)["levels"]["condition"] == ["undelayed", "delayed"]


def test_an_example_opens_and_leads_on(visit, page):
    visit("/datasets")
    page.get_by_role("button", name="Try it: Points").click()
    page.get_by_role("link", name="Partition these points").click()
    expect(page.get_by_label("Colors", exact=True)).to_have_value("simulated-points")


def test_a_code_for_no_answer_is_declared_and_the_imports_notes_follow_to_the_fit(
    visit, page, settle, check_page
):
    rows = (f"{n % 3},{n * 6},{(n * 6 + n % 11 - 5) % 360 if n % 6 else -1}\n" for n in range(60))
    visit("/datasets?kind=reconstruction")
    choose(page, "<i>wheel.csv", "who,target,response\n" + "".join(rows))
    page.get_by_label("Space", exact=True).select_option("circle")
    fill(page, "Period", "360")
    expect(page.get_by_text("'-1' could be a code for no answer")).to_be_visible()
    fill(page, "Marks for no answer", "-1")
    page.get_by_role("button", name="Import 50 rows").click()
    page.get_by_role("link", name="Fit the models").click()
    note = page.get_by_text(re.compile("Import of “<i>wheel”: No column of subjects.*'who'"))
    expect(note).to_have_count(1)
    settle()
    check_page()
    page.get_by_label("Trials", exact=True).select_option(label="Simulated example")
    expect(note).to_have_count(0)


def test_non_targets_are_chosen_for_a_file_of_errors(visit, page, server, settle, check_page):
    visit("/datasets?kind=reconstruction")
    choose(page, "load.csv", "id,N,error,first,second\n1,3,20,-70,100\n1,2,-30,50,\n")
    page.get_by_label("Space", exact=True).select_option("circle")
    fill(page, "Period", "360")
    expect(page.get_by_text("No column of targets was found")).to_be_visible()
    page.get_by_label("Set size", exact=True).select_option(label="N")
    settle()
    page.get_by_label("Non-targets", exact=True).select_option(label="Choose columns…")
    for name in ("first", "second"):
        page.get_by_role("group", name="Columns of non-targets").get_by_label(name).check()
        settle()
    page.get_by_label("Non-targets are written as").select_option(label="Response less non-target")
    settle()
    check_page()
    page.get_by_role("button", name="Import 2 rows").click()
    assert [list(row.values()) for row in open_dataset(page, server)["sample"]] == [
        ["1", "3", 3, 20, 90, -80],
        ["1", "2", 2, -30, -80, None],
    ]
    expect(page.get_by_text("Set size 3")).to_be_visible()
    check_page()


def test_two_groups_files_get_a_column_and_show_their_factors(visit, page, server, settle, check_page):
    visit("/datasets?kind=reconstruction")
    page.get_by_label("Drop files here").set_input_files(
        [
            {"name": name, "mimeType": "text/csv", "buffer": f"id,delay,target,response\n{rows}".encode()}
            for name, rows in (
                ("en.csv", "1,1,0.2,0.3\n1,5,0.6,0.5\n"),
                ("ru.csv", "1,1,0.4,0.3\n1,5,0.8,0.7\n"),
            )
        ]
    )
    expect(page.get_by_role("button", name="Import 4 rows")).to_be_visible()
    page.get_by_role("button", name="Add a column").click()
    for label, text in (
        ("New column", "language"),
        ("Value in en.csv", "English"),
        ("Value in ru.csv", "Russian"),
    ):
        fill(page, label, text)
    expect(page.get_by_text("more than one level of")).to_be_visible()
    page.get_by_label("Numbering of people").select_option("language")
    expect(page.get_by_role("cell", name="Between subjects")).to_be_visible()
    settle()
    check_page()
    page.get_by_role("button", name="Import 4 rows").click()
    assert open_dataset(page, server)["levels"]["subject"] == ["English: 1", "Russian: 1"]
    expect(page.get_by_role("row", name="language Text Between subjects English, Russian")).to_be_visible()
    check_page()


def test_gibsons_files_are_dropped_in_unedited(
    visit, page, server, settle, check_page, source_data, reference
):
    visit("/datasets")
    answers, codes, pixels = (source_data / "gibson2017" / file.name for file in SOURCES["gibson"].files)
    page.get_by_label("Drop files here").set_input_files([codes, pixels, answers])
    expect(page.get_by_text("Chromalex knows this published data")).to_be_visible()
    expect(page.get_by_label("Open", exact=True)).to_be_checked()
    check_page()
    page.get_by_role("button", name="Import 8,648 rows").click()
    dataset = open_dataset(page, server)
    exported = server.client.get(f"/datasets/{dataset['id']}", params={"format": "csv"})
    assert_gibsons_figures(pd.read_csv(io.BytesIO(exported.content)), reference)
    server.client.delete(f"/datasets/{dataset['id']}").raise_for_status()


def test_own_codes_are_translated_binned_and_merged(visit, page, server, settle, check_page):
    visit("/datasets")
    choose(page, "free.csv", "item,answer\nk1,Grey\nk2,gray\nk3,marrón\nk3,marron\nk4,red\n")
    expect(page.get_by_text("What does this file hold?")).to_be_visible()
    check_page()
    page.get_by_role("button", name="Naming").click()
    codes = b"item,L,a,b\nk1,50,1,0\nk2,51,0,1\nk3,35,20,25\nk4,50,70,50\n"
    page.get_by_label("Table of your own codes").set_input_files(
        {"name": "codes.csv", "mimeType": "text/csv", "buffer": codes}
    )
    page.get_by_label("White point").select_option("D50")
    fill(page, "Bin width, in ΔE", "5")
    page.get_by_label("Merge spellings").select_option("chosen")
    page.get_by_label("Accents").check()
    page.get_by_role("button", name="Merge two terms by hand").click()
    fill(page, "Read", "Grey")
    fill(page, "As", "gray")
    page.get_by_role("button", name="Add a filter").click()
    page.get_by_label("Test", exact=True).select_option("is not")
    page.get_by_label("k4", exact=True).check()
    expect(page.get_by_text("2 colors under D50")).to_be_visible()
    settle()
    check_page()
    page.get_by_role("button", name="Import 4 rows").click()
    dataset = open_dataset(page, server)
    assert [(row["L"], row["term"]) for row in dataset["sample"]] == [(50, "gray")] * 2 + [(35, "marron")] * 2
    expect(page.get_by_role("heading", name="Spellings that were merged")).to_be_visible()
    server.client.delete(f"/datasets/{dataset['id']}").raise_for_status()


def test_a_mapping_outlasts_back_and_reload_and_is_corrected_later(visit, page, server, settle, check_page):
    rows = "".join(
        f"{n % 2},{n},{n + 20},{n + 40},{n + 20 * (n % 3 > 0)},{int(n % 3 == 0)}\n" for n in range(40)
    )
    text = "subject,target,foil,other,response,correct\n" + rows
    visit("/start")
    page.get_by_role("link", name="Upload trials").click()
    choose(page, "2afc.csv", text)
    expect(page.get_by_label("Kind of data")).to_have_value("choices")
    page.get_by_label("Space", exact=True).select_option("line")
    page.get_by_label("Distractor", exact=True).select_option(label="other")
    settle()
    page.go_back()
    expect(page.get_by_role("link", name="Continue 2afc.csv")).to_be_visible()
    page.go_forward()
    expect(page.get_by_label("Space", exact=True)).to_have_value("line")
    page.get_by_label("Kind of data").select_option("ratings")
    settle()
    page.reload()
    page.get_by_label("Kind of data").select_option("choices")
    expect(page.get_by_label("Distractor", exact=True)).to_have_value("column other")
    page.get_by_role("button", name="Import 40 rows").click()
    first = open_dataset(page, server)

    page.get_by_role("button", name="Rename").click()
    fill(page, "Name", "<b>Pilot")
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Pilot")
    page.get_by_role("button", name="Read again").click()
    page.get_by_role("button", name="Import 40 rows").click()
    expect(page.get_by_text("stored already with the same settings")).to_be_visible()
    page.get_by_role("button", name="Read again").click()
    page.get_by_label("Distractor", exact=True).select_option(label="foil")
    settle()
    page.get_by_role("button", name="Import 40 rows").click()
    second = open_dataset(page, server)
    assert [each["sample"][0]["distractor"] for each in (first, second)] == [40, 20]
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Pilot (2)")
    visit("/datasets")
    expect(page.get_by_text("Not yet imported")).to_be_hidden()
    for each in (first, second):
        server.client.delete(f"/datasets/{each['id']}").raise_for_status()


def test_one_of_a_workspaces_objects_is_chosen(visit, page):
    visit("/datasets")
    page.get_by_label("Drop files here").set_input_files(
        Path(__file__).parents[1] / "datasets/workspace.RData"
    )
    expect(page.get_by_role("button", name="Reconstruction", exact=True)).to_be_visible()
    page.get_by_label("naming", exact=True).check()
    expect(page.get_by_role("button", name="Import 3 rows")).to_be_visible()
    page.get_by_label("naming", exact=True).uncheck()
    page.get_by_label("choices", exact=True).check()
    page.get_by_role("button", name="Read as two-choice trials").click()
    expect(page.get_by_label("Kind of data")).to_have_value("choices")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("dialog").get_by_role("button", name="Discard").click()
    expect(page).to_have_url(re.compile("#/datasets$"))
