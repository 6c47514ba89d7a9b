import csv
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from chromalex.figures import chip_center
from tests.browser.driving import export, figure
from tests.servers import finished_job

LONG_SEARCH = "/partitions?k=12&method=rkk&starts=1000000"
CENTERS = [list(chip_center(index)) for index in range(330)]
# Points at each chip in turn. The grid's frames span 41.5 chips by 10.
CHIP_TIPS = """(box, centers) => {
    const { left, top, width, height } = box.querySelector(".mark-rect").getBoundingClientRect();
    return centers.map(([x, y]) => {
        const at = { clientX: left + (x * width) / 41.5, clientY: top + (y * height) / 10 };
        box.dispatchEvent(new PointerEvent("pointermove", at));
        return box.dataset.tip;
    });
}"""


def shown_job(page, server):
    expect(page).to_have_url(re.compile("job="))
    return server.client.get("/jobs/" + re.search(r"job=([\w-]+)", page.url)[1]).json()


def test_k_moves_the_map_and_the_runners_up_can_be_seen(page, visit, settle, server):
    visit("/partitions")
    page.get_by_role("slider", name="Categories, k").fill("3")
    expect(figure(page, "k = 3")).to_be_visible()
    settle()
    result = (job := shown_job(page, server))["result"]
    assert result["k"] == 3
    expect(page.locator(".stats").first).to_contain_text(f"{result['w']:,.2f}the proved optimum")

    saved = export(page, figure(page, "k = 3"), "Data as CSV").read_text("utf-8-sig")
    assert [f"Category {row['label']}" for row in csv.DictReader(saved.splitlines())] == [
        tip.splitlines()[-1] for tip in figure(page, "k = 3").locator(".chart").evaluate(CHIP_TIPS, CENTERS)
    ]

    page.get_by_label("Partition", exact=True).select_option(label="Runner-up 1")
    expect(page.locator(".stats").first).to_contain_text(f"{result['runners_up'][0]['w']:,.2f}")
    expect(page.locator(".stats").first).to_contain_text("below the optimum")
    rival = result["runners_up"][0]
    expect(page.get_by_text(f"This one has {rival['w']:,.4f}")).not_to_contain_text("proved optimal")
    saved = export(page, figure(page, "Runner-up 1 for"), "Data as CSV").read_text("utf-8-sig")
    assert [int(row["label"]) for row in csv.DictReader(saved.splitlines())] == rival["labels"]
    centroids = page.locator(".card", has_text="Categories and their centroids")
    rows = csv.DictReader(export(page, centroids, "Data as CSV").read_text("utf-8-sig").splitlines())
    assert [int(row["size"]) for row in rows if row["partition"] == "runner_up_1"] == [
        each["size"] for each in rival["categories"]
    ]
    link = page.locator("figure").get_by_role("link", name="Compare")
    expect(link).to_have_attribute("href", f"#/compare?a=map-{''.join(map(str, rival['labels']))}")

    page.get_by_role("slider", name="Categories, k").fill("2")
    expect(figure(page, "Best partition of the chips, k = 2")).to_be_visible()
    page.go_back()
    expect(figure(page, "Runner-up 1 for the chips, k = 3")).to_be_visible()
    assert shown_job(page, server)["id"] == job["id"]
    expect(page.get_by_label("Starts")).to_have_value("")


def test_the_swarm_starts_from_what_its_picker_names(page, visit, server):
    visit("/partitions?k=2&method=pso&starts=1&pso_start=centers")
    start = page.get_by_label("The swarm starts from")
    expect(start).to_have_value("random")
    start.select_option("wcs-31")
    foci = [each["focus_lab"] for each in server.client.get("/languages/wcs-31").json()["categories"]]
    expect(figure(page, f"k = {len(foci)}")).to_be_visible()
    assert shown_job(page, server)["request"]["start_centers"] == foci
    page.reload()
    expect(start).to_have_value("wcs-31")
    page.get_by_role("slider", name="Categories, k").fill("2")
    expect(start).to_have_value("random")


def test_the_solid_turns_by_keyboard_and_by_mouse(page, visit):
    visit("/partitions?k=2")
    solid = figure(page, "In CIELAB")
    solid.get_by_role("application").press("ArrowRight")
    expect(solid.locator("svg")).to_have_attribute("aria-label", re.compile("turned 35° and tilted 20°"))
    solid.locator("svg").hover(position={"x": 100, "y": 100})
    corner = solid.locator("svg").bounding_box()
    page.mouse.down()
    page.mouse.move(corner["x"] + 160, corner["y"] + 140)
    page.mouse.up()
    expect(solid.locator("svg")).to_have_attribute("aria-label", re.compile("turned 65° and tilted 40°"))
    saved = export(page, solid, "Figure as SVG").read_text("utf-8")
    assert "turned 65° and tilted 40°" in saved
    assert saved.count("<circle") == 330 + 2 * 2
    assert export(page, solid, "Figure as PNG").read_bytes().startswith(b"\x89PNG")
    rows = pd.read_csv(export(page, solid, "Data as CSV")).set_index("mark")
    means = rows.loc["point"].groupby("category")[["L", "a", "b"]].mean()
    assert len(rows) == 330 + 2 and np.allclose(rows.loc["centroid", ["L", "a", "b"]], means, atol=0.01)


def test_a_long_search_is_watched_and_goes_on_until_it_is_cancelled(page, server):
    page.goto(f"/#{LONG_SEARCH}")
    expect(page.locator(".stats").first).to_contain_text("the best so far")
    first = shown_job(page, server)
    assert first["status"] == "running"

    page.get_by_role("slider", name="Categories, k").fill("13")
    expect(figure(page, "k = 13").locator("svg")).to_contain_text("12")
    expect(figure(page, "Convergence").locator("svg")).to_contain_text("Restarts")
    assert server.client.get(f"/jobs/{first['id']}").json()["status"] == "running"
    earlier = page.locator(".job-progress.earlier")
    earlier.get_by_role("button", name="Cancel").click()
    expect(earlier).to_have_count(0)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Run it again")).to_be_visible()
    expect(figure(page, "k = 13")).to_be_visible()
    assert server.client.get("/jobs", params={"status": "running"}).json()["jobs"] == []


def test_a_job_on_other_points_reopens_and_can_be_varied(page, visit, server):
    points = np.random.default_rng(0).uniform([20, -50, -50], [90, 50, 50], (40, 3)).tolist()
    job = finished_job(server.client, kind="optimize", k=4, points=points, seed=7, starts=40, persist=True)
    visit(f"/partitions?job={job['id']}")
    expect(page.locator(".stats").first).to_contain_text(f"{job['result']['w']:,.2f}")
    expect(page.get_by_label("Seed")).to_have_value("7")
    expect(page.get_by_label("Starts")).to_have_value("40")
    expect(page.get_by_label("Go on while the chains disagree")).to_be_checked()
    assert server.client.get("/jobs").json()["jobs"][0]["id"] == job["id"]

    page.get_by_role("slider", name="Categories, k").fill("2")
    expect(figure(page, "40 colors, k = 2")).to_contain_text("L* 2")
    page.get_by_label("Layout").select_option(label="Hue strip")
    expect(figure(page, "40 colors, k = 2")).to_contain_text("CIELAB hue angle")

    page.get_by_label("Starts").fill("1000000")
    page.keyboard.press("Enter")
    expect(page.locator(".stats").first).to_contain_text("the best so far")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The job was cancelled.")).to_be_visible()
    page.reload()
    expect(figure(page, "Best found for 40 colors, k = 2")).to_contain_text("CIELAB hue angle")

    visit(f"/partitions?job={finished_job(server.client, kind='optimize', k=7, points=points)['id']}")
    expect(figure(page, "40 colors, k = 7")).to_be_visible()
    expect(page.get_by_label("Starts")).to_have_value("")


def test_a_jobs_weights_and_white_point_stay_as_k_changes(page, visit, settle, server):
    turns = np.arange(24) * np.pi / 12
    wheel = np.column_stack([np.full(24, 70), 38 * np.cos(turns), 38 * np.sin(turns)]).tolist()
    colors = {"points": wheel, "white": "D65", "weights": list(range(1, 25))}
    visit(f"/partitions?job={finished_job(server.client, kind='optimize', k=4, **colors)['id']}")
    page.get_by_role("slider", name="Categories, k").fill("3")
    expected = finished_job(server.client, kind="optimize", k=3, **colors)["result"]
    expect(page.locator(".stats").first).to_contain_text(f"{expected['w']:,.2f}")
    expect(page.get_by_text("a proof takes no weights")).to_be_visible()
    settle()
    strip = figure(page, "24 weighted colors, k = 3").locator(".chart")
    strip.hover(position={"x": 20, "y": 25})
    tip = f"{expected['points'][0]['hex']} · L*a*b* 70, 38, 0\nCategory {expected['labels'][0]}"
    expect(strip).to_have_attribute("data-tip", tip)


def test_a_hasty_search_of_many_colors_is_not_passed_off_as_the_optimum(page, visit):
    visit("/partitions?k=20&palette=munsell&starts=4")
    expect(page.locator(".notice.warning")).to_contain_text("a better partition may exist")
    expect(page.get_by_text("a proof takes at most 512 colors")).to_be_visible()
    expect(page.get_by_role("button", name="Prove")).to_be_hidden()


def test_a_link_to_a_deleted_job_offers_its_settings_again(page, visit):
    visit("/partitions?k=2&job=gone")
    expect(page.get_by_role("alert")).to_contain_text("gone")
    page.get_by_role("link", name="Start a new search").click()
    expect(figure(page, "k = 2")).to_be_visible()
