import re

from playwright.sync_api import expect

from tests.browser.driving import export
from tests.memory.simulated import csv_of, upload
from tests.servers import finished_job

TINY = {"kind": "optimize", "k": 2, "starts": 1, "points": [[20, 0, 0], [25, 0, 0], [90, 0, 0]]}


def test_the_history_is_paged_searched_renamed_and_deleted(page, visit, server, check_page):
    jobs = [server.client.post("/jobs", json=TINY | {"seed": seed}).json() for seed in range(1, 53)]
    server.client.get(f"/jobs/{jobs[-1]['id']}?wait=100")
    page.set_viewport_size({"width": 1280, "height": 800})
    visit("/jobs?kind=optimize")
    rows = page.locator("tbody tr")
    expect(rows).to_have_count(50)
    page.get_by_role("button", name="Older").click()
    expect(rows.first).to_contain_text("Partition of 3 colors, k = 2, seed 2, 1 start")
    page.get_by_label("Find by title").fill("seed 52 colors")
    expect(rows).to_have_count(1)
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Title", exact=True).fill("<b>Pilot</b>")
    check_page()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Show all").click()
    expect(rows).to_have_count(50)

    for row in (1, 2):
        rows.nth(row).get_by_role("checkbox").check()
    page.get_by_role("button", name="Delete 2 jobs").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(rows.nth(1)).to_contain_text("seed 49")

    expect(rows.first.get_by_role("link", name="<b>Pilot</b>")).to_be_visible()
    rows.first.get_by_role("link", name="Details").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Pilot</b>")
    page.get_by_role("link", name="Open").click()
    expect(page).to_have_url(re.compile(r"#/partitions\?"))

    visit(f"/partitions?job={jobs[-2]['id']}")
    expect(page.get_by_role("heading", name="This job has been deleted")).to_be_visible()


def test_a_running_job_is_cancelled_from_the_list_by_keyboard(page, visit, server):
    job = server.client.post("/jobs", json={"kind": "optimize", "k": 12, "starts": 1_000_000}).json()
    visit("/jobs")
    rows = page.locator("tbody tr")
    rows.first.get_by_role("button", name="Cancel").focus()
    # The list is drawn again, with a job above this one, and the keyboard keeps its place.
    added = server.client.post("/jobs", json=TINY).json()
    expect(rows.first.get_by_role("link").last).to_have_attribute("href", f"#/jobs/{added['id']}")
    page.keyboard.press("Enter")
    expect(rows.nth(1)).to_contain_text("cancelled")
    assert server.client.get(f"/jobs/{job['id']}").json()["status"] == "cancelled"
    expect(rows.nth(1).get_by_role("link", name="k = 12")).to_have_attribute(
        "href", f"#/partitions?job={job['id']}"
    )
    rows.nth(1).get_by_role("button", name="Run again").click()
    expect(rows.first).to_contain_text("k = 12")
    rows.first.get_by_role("button", name="Cancel").click()
    expect(rows.first).to_contain_text(re.compile("k = 12.*cancelled"))

    page.get_by_label("Status").select_option("queued")
    expect(page.get_by_role("heading", name="No such jobs")).to_be_visible()


def test_a_job_opens_with_its_figures_after_its_language_is_deleted(page, visit, server, check_page):
    answers = [(speaker, chip, "ab"[chip > 150 + speaker]) for speaker in range(4) for chip in range(1, 331)]
    speaker, chip, term = zip(*answers, strict=True)
    dataset = upload(server.client, csv_of(speaker=speaker, chip=chip, term=term), kind="naming", name="Lost")
    job = finished_job(server.client, kind="resample", language=f"{dataset}-1", samples=100)
    server.client.delete(f"/datasets/{dataset}").raise_for_status()
    visit(f"/languages?job={job['id']}")
    expect(page).to_have_url(re.compile(f"#/jobs/{job['id']}"))
    expect(page.locator(".notice.info")).to_contain_text("This job read “Lost”, which has been deleted.")
    page.get_by_label("Figure", exact=True).select_option("rotations")
    expect(page.locator("figure")).to_contain_text("95% interval")
    check_page()
    tables = page.locator("section.card").filter(has=page.get_by_role("heading", name="Tables"))
    header = export(page, tables, "Data as CSV").read_text(encoding="utf-8-sig").partition("\n")[0]
    assert header.strip().split(",") == tables.locator("th").all_text_contents()
