import csv

from playwright.sync_api import expect

from tests.browser.driving import export, figure


def test_each_language_is_shown_raw_and_range_matched(page, visit, server):
    visit("/discrimination?preset=himba")
    himba = next(each for each in server.client.get("/presets").json()["presets"] if each["name"] == "himba")
    answer = server.client.post(
        "/simulate-2afc", json={"preset": "himba", "observed": himba["observed"]}
    ).json()
    expect(figure(page, "Model and speakers")).to_contain_text(f"Himba: MSE {answer['mse']:.5f}")
    expect(page.locator("tbody tr").first).to_contain_text(f"{answer['pairs'][0]['p_correct']:.4f}")

    saved = export(page, figure(page, "raw accuracy"), "Result table: Himba").read_text("utf-8-sig")
    assert [float(row["p_correct"]) for row in csv.DictReader(saved.splitlines())] == [
        group["p_correct"] for group in answer["groups"]
    ]
    drawn = export(page, figure(page, "Model and speakers"), "Figure as SVG").read_text(encoding="utf-8")
    assert all(f"{language}: MSE" in drawn for language in ("English", "Berinmo", "Himba"))


def test_own_pairs_are_tabled_sorted_and_simulated(page, visit):
    visit("/discrimination")
    page.get_by_role("textbox", name="Pairs").fill("5G-10G\n\n 0.2, 0.9 \n")
    page.get_by_label("Subjects", exact=True).fill("3")
    expect(page.locator("tbody tr")).to_have_count(2)
    # The speakers were tested on other pairs.
    expect(figure(page, "Model and speakers")).not_to_contain_text("English")

    pairs = page.get_by_role("textbox", name="Pairs")
    pairs.fill("5G 10G\n5B")
    pairs.blur()
    expect(page.locator("[data-field=pairs] .refusal")).to_contain_text("a target and a distractor (entry 2)")
    page.go_back()
    expect(pairs).to_have_value("5G 10G\n0.2 0.9")
    pairs.fill("5G 10G\n5B 2.5")
    pairs.blur()
    expect(page.locator("[data-field=pairs] .refusal")).to_contain_text("2.5, beside 5B, is neither")
    expect(page.locator("tbody tr")).to_have_count(2)
    page.go_back()
    expect(pairs).to_have_value("5G 10G\n0.2 0.9")

    for _ in range(2):
        page.get_by_role("button", name="No categories").click()
    expect(page.locator("tbody td").first).to_have_text("0.2")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download trials as CSV").click()
    trials = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert len(trials) == 3 * 2 * 2 * 2
    assert len({trial["subject"] for trial in trials}) == 3
