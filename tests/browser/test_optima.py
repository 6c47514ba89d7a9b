from pathlib import Path

from playwright.sync_api import expect

from chromalex import checker
from tests.browser.driving import export, figure
from tests.proofs.instances import wheel
from tests.servers import finished_job


def test_the_page_opens_on_a_proved_partition_and_follows_k(visit):
    page = visit("/optima")
    expect(page.get_by_text("This one has 47,530.5597")).to_contain_text("proved optimal")
    page.get_by_role("slider", name="Categories, k").press("ArrowRight")
    expect(page.get_by_text("This one has 48,027.5319")).to_be_visible()
    labels = export(page, figure(page, "The optimal partition, k = 8"), "Data as CSV")
    assert len(labels.read_text(encoding="utf-8").splitlines()) == 331
    figure(page, "The highest W").locator("[data-tip^='k = 12']").click()
    expect(figure(page, "The optimal partition, k = 12")).to_be_in_viewport()


def test_prove_download_and_reopen(visit, server, check_page):
    points = wheel(7, 23, 4).objective.points.tolist()
    search = finished_job(server.client, kind="optimize", k=4, points=points)
    page = visit(f"/partitions?job={search['id']}")
    expect(page.get_by_text("not proved yet")).to_be_visible()
    page.get_by_role("button", name="Prove", exact=True).click()
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("link", name="Download the certificate").click(timeout=120_000)
    assert checker.check(checker.read(Path(download.value.path()))).proved
    page.reload()
    expect(page.get_by_text("proved optimal", exact=True)).to_be_visible()
    expect(page.locator(".notice.good")).to_be_visible()
    # The first runners-up are turns of the wheel, and so optimal too.
    assert search["result"]["runners_up"][-1]["w"] < search["result"]["w"] - 0.01
    page.get_by_label("Partition", exact=True).select_option(str(len(search["result"]["runners_up"])))
    expect(page.get_by_role("link", name="Show the better partition")).to_be_visible()
    expect(page.locator(".notice.good, .badge.good")).to_have_count(0)

    (proof,) = server.client.get("/jobs", params={"kind": "certify", "limit": 1}).json()["jobs"]
    # A proof is shown only beside the problem that it is about.
    visit(f"/partitions?k=4&s_weight=2&proof={proof['id']}")
    expect(page.get_by_text("not proved yet")).to_be_visible()
    visit(f"/optima?job={proof['id']}")
    expect(figure(page, "The optimal partition, k = 4")).to_be_visible()
    expect(figure(page, "The two bounds closing")).to_contain_text("Upper bound")
    expect(page.locator(".facts")).to_contain_text("Weight of S1Similarity scale0.001Color spaceCIELAB")
    check_page()


def test_a_running_proof_draws_its_bounds_and_can_be_cancelled(visit):
    page = visit("/optima?k=9")
    prove = page.get_by_role("button", name="Prove", exact=True)
    prove.click()
    expect(figure(page, "The two bounds closing")).to_contain_text("Upper bound")
    expect(prove).to_be_disabled()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The job was cancelled.")).to_be_visible()
    expect(prove).to_be_enabled()
