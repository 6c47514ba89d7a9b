import re

from playwright.sync_api import expect

from tests.browser.driving import figure
from tests.memory.simulated import csv_of, upload
from tests.servers import finished_job

TINY = {"kind": "optimize", "k": 2, "starts": 1, "points": [[20, 0, 0], [25, 0, 0], [90, 0, 0]]}


def test_the_history_pages_reopens_and_deletes(page, visit, server, check_page):
    jobs = [finished_job(server.client, **TINY, seed=seed) for seed in range(27)]
    visit("/jobs?kind=optimize")
    rows = page.locator("tbody tr")
    expect(rows).to_have_count(25)
    page.get_by_role("button", name="Older").click()
    expect(rows.first).to_contain_text("seed 1 ")
    page.get_by_role("button", name="Newer").click()
    expect(rows.first).to_contain_text("seed 26")

    rows.first.get_by_role("link", name="optimize").click()
    expect(page.locator("main")).to_contain_text(jobs[-1]["id"])
    check_page()
    page.get_by_role("link", name="Open").click()
    expect(figure(page, "3 colors, k = 2")).to_be_visible()

    visit(f"/jobs/{jobs[-1]['id']}")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(rows.first).to_contain_text("seed 25")
    assert server.client.get(f"/jobs/{jobs[-1]['id']}").status_code == 404


def test_a_running_job_is_cancelled_from_the_list_by_keyboard(page, visit, server):
    job = server.client.post("/jobs", json={"kind": "optimize", "k": 12, "starts": 1_000_000}).json()
    visit("/jobs")
    rows = page.locator("tbody tr")
    rows.first.get_by_role("button", name="Cancel").focus()
    # The list is drawn again, with a job above this one, and the keyboard keeps its place.
    added = server.client.post("/jobs", json=TINY).json()
    expect(rows.first.get_by_role("link").first).to_have_attribute("href", f"#/jobs/{added['id']}")
    page.keyboard.press("Enter")
    expect(rows.nth(1)).to_contain_text("cancelled")
    assert server.client.get(f"/jobs/{job['id']}").json()["status"] == "cancelled"

    page.get_by_label("Status").select_option("queued")
    expect(page.get_by_role("heading", name="No such jobs")).to_be_visible()


def test_a_job_opens_with_its_figures_after_its_language_is_deleted(page, visit, server):
    answers = [(speaker, chip, "ab"[chip > 150 + speaker]) for speaker in range(4) for chip in range(1, 331)]
    speaker, chip, term = zip(*answers, strict=True)
    dataset = upload(server.client, csv_of(speaker=speaker, chip=chip, term=term), kind="naming")
    job = finished_job(server.client, kind="resample", language=f"{dataset}-1", samples=100)
    server.client.delete(f"/datasets/{dataset}").raise_for_status()
    visit("/jobs?kind=resample")
    page.locator("tbody tr").first.get_by_role("link", name="Open").click()
    expect(page).to_have_url(re.compile(f"#/jobs/{job['id']}"))
    page.get_by_label("Figure", exact=True).select_option("rotations")
    expect(figure(page, "resample: rotations")).to_contain_text("95% interval")
