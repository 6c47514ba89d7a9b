import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import figure
from tests.servers import finished_job


@pytest.mark.slow
def test_a_system_is_shown_beside_the_optimal_one_at_any_beta(visit, server):
    page = visit("/efficiency")
    figure(page, "Accuracy against complexity").locator("[data-tip^='Optimum for k = 12,']").click()
    expect(page.get_by_text("Loss ε of Optimum for k = 12")).to_be_visible()
    page.get_by_label("Trade-off, β − 1, exact value").fill("0.5")
    page.keyboard.press("Enter")
    expect(figure(page, "The optimal system at β = 1.5")).to_contain_text("converged")

    request = {"prior": [1] * 30 + [0] * 300, "steps": 20, "tolerance": 1e-3, "betas": [1.2], "languages": []}
    visit(f"/efficiency?job={finished_job(server.client, kind='frontier', **request)['id']}")
    expect(page.get_by_text("All 20 steps converged.")).to_be_visible()
    expect(figure(page, "The optimal system at β = 1.2")).to_be_visible()


def test_an_uploaded_prior_and_a_partial_language_give_their_own_numbers(visit, server):
    def upload(text, kind, whose="own"):
        files = {"file": (f"{whose} {kind}.csv", text)}
        return server.client.post("/datasets", files=files, data={"kind": kind}).raise_for_status().json()

    prior = upload("chip,probability\n" + "".join(f"{chip},1\n" for chip in range(1, 17)), "prior")
    rows = (f"{each},{chip},t{(chip + each) // 9}\n" for each in range(4) for chip in range(1, 33))
    naming = upload("speaker,chip,term\n" + "".join(rows), "naming")
    (language,) = naming["languages"]
    page = visit(f"/efficiency?prior={prior['id']}&colors={language}&language={language}")
    expect(page.get_by_text("scored on 32 of the 330 chips")).to_be_visible()
    expect(page.get_by_text("4.000 bits")).to_be_visible()
    expect(figure(page, "Surprisal in own naming")).to_be_visible()
    page.get_by_label("Prior", exact=True).select_option("uniform")
    expect(page.get_by_text("5.000 bits")).to_be_visible()
    expect(page.get_by_text("Loss ε of own naming")).to_be_visible()
    page.get_by_label("Speaker", exact=True).select_option("2")
    expect(page.get_by_text("Loss ε of own naming, speaker 2")).to_be_visible()

    # Both frontiers are kept, and the first scores a language that was uploaded since.
    jobs = server.client.get("/jobs", params={"search": "own naming"}).json()["jobs"]
    assert [job["status"] for job in jobs] == ["succeeded"] * 2
    later = upload(
        "chip,term\n" + "".join(f"{chip},t{chip % 2}\n" for chip in range(1, 33)), "naming", "later"
    )
    visit(f"/efficiency?job={jobs[-1]['id']}")
    page.get_by_label("Beside a language").select_option(later["languages"][0])
    expect(page.get_by_text("Loss ε of later naming")).to_be_visible()
    expect(figure(page, re.compile("^later naming$")).locator("svg")).to_be_visible()
    expect(page.get_by_text("4.000 bits")).to_be_visible()
    for dataset in (prior, naming, later):
        server.client.delete(f"/datasets/{dataset['id']}").raise_for_status()
