import re

import httpx
from playwright.sync_api import expect

from tests.browser.driving import export, figure
from tests.naming.screen import upload, web_naming

GRID = "\n".join(
    [
        "," + ",".join(map(str, range(41))),
        *(
            f"{row},<b>é</b>" + ("," * 40 if row in "AJ" else ",синий" * 15 + ",=зелёный" * 25)
            for row in "ABCDEFGHIJ"
        ),
    ]
)


def test_from_the_gallery_to_a_turning_map(visit, settle):
    page = visit("/languages?search=panama")
    page.get_by_label("Search").fill("bugl")
    expect(page.get_by_role("status").filter(has_text="1 language")).to_be_visible()
    page.get_by_role("link", name="Buglere").click()
    expect(page.locator(".stats")).to_contain_text("2 of 20")
    expect(page.locator(".stats")).to_contain_text("+1 column")
    curve = figure(page, "Rotation curve").locator("svg")
    settle()
    tick = curve.locator("text", has_text=re.compile("^10$")).bounding_box()
    curve.click(position={"x": tick["x"] + tick["width"] / 2 - curve.bounding_box()["x"], "y": 20})
    expect(page.get_by_role("heading", name="Buglere: 10 columns right")).to_be_visible()
    page.get_by_role("link", name="See the two side by side").click()
    expect(figure(page, "Buglere and Optimum for k = 6")).to_contain_text("Differs (96 chips)")


def test_an_uploads_terms_stay_text_in_figures_and_exports(visit, server, settle):
    files = [
        ("file", ("grid.csv", GRID.encode())),
        ("file", ("other.csv", GRID.replace("синий", "s").encode())),
    ]
    form = {"files": files, "data": {"kind": "naming", "constants": '{"language": "{file}"}'}}
    language, _ = httpx.post(f"{server.url}/api/v1/datasets", **form).json()["languages"]
    page = visit(f"/languages/{language}")
    expect(page.get_by_role("link", name="Compare with other")).to_be_visible()
    mode_map = figure(page, "Mode map")
    svg = export(page, mode_map, "Figure as SVG").read_text(encoding="utf-8")
    assert all(term in svg for term in ("синий", "=зелёный", "&lt;b&gt;é&lt;/b&gt;"))
    assert export(page, mode_map, "Data as CSV").read_text(encoding="utf-8").count("синий") == 120
    assert "Nafaanra" in export(page, figure(page, "Rank among"), "Figure as SVG").read_text(encoding="utf-8")
    page.get_by_role("checkbox", name="синий").uncheck()
    expect(page.locator(".stats")).to_contain_text("on 210 of the 330 chips")
    page.get_by_role("button", name="Search for it").click()
    expect(figure(page, "W against random")).to_contain_text("of the way")


def test_resampling_reopens_from_its_job(sourced_server, visit, check_page):
    request = {"kind": "resample", "language": "wcs-16", "samples": 20, "min_chips": 40}
    job = sourced_server.client.post("/jobs", json=request).json()
    page = visit(f"/languages?job={job['id']}")
    expect(page.get_by_role("heading", name="20 resamples of the speakers")).to_be_in_viewport()
    expect(page).to_have_url(re.compile("wcs-16.*min_chips=40"))
    check_page()
    for chips, marks in (("5", 1), ("40", 0)):
        page.get_by_label("Fewest chips for a term, exact value").fill(chips)
        page.keyboard.press("Enter")
        expect(page.get_by_text("of earlier settings")).to_have_count(marks)
    page.get_by_label("Speaker", exact=True).select_option("3")
    expect(page.get_by_role("heading", name="Mode map of Buglere, speaker 3")).to_be_visible()
    expect(page.get_by_role("heading", name="20 resamples")).to_have_count(0)
    k = sourced_server.client.get("/languages/wcs-16", params={"speaker": 3, "min_chips": 40}).json()["k"]
    assert k != 6
    links = page.locator(".page-header")
    predict = links.get_by_role("link", name="Predict").get_attribute("href")
    expect(links.get_by_role("link", name="Efficiency")).to_have_attribute("href", re.compile("speaker=3"))
    links.get_by_role("link", name="Compare").click()
    expect(figure(page, re.compile(f"Buglere, speaker 3 and .* k = {k}$"))).to_be_visible()
    expect(page.get_by_role("link", name="Buglere")).to_have_attribute(
        "href", re.compile("speaker=3&min_chips=40")
    )
    page.goto(f"/{predict}&basis=mode-map")
    expect(figure(page, "Predicted memory bias: Buglere, speaker 3")).to_be_visible()
    expect(page.locator(".stats").first).to_contain_text(f"Categories{k}")
    expect(links.get_by_role("link")).to_have_attribute("href", re.compile("basis=mode-map"))


def test_the_paper_takes_another_language_for_french(visit):
    page = visit("/papers/jraissati-douven")
    expect(page.locator("figure")).to_have_count(10)
    page.get_by_label("Language", exact=True).select_option("wcs-57")
    expect(page.get_by_role("heading", name="Fig 7. Four rotations of Kriol")).to_be_visible()


def test_every_part_catches_up_with_a_dragged_slider(sourced_server, visit):
    page = visit("/languages/wcs-24")
    page.get_by_role("slider", name="Fewest chips").evaluate(
        "(box) => { for (box.value of [2, 9, 20]) box.dispatchEvent(new Event('input')); }"
    )
    rank = sourced_server.client.get("/languages/wcs-24/rank", params={"min_chips": 20}).json()
    assert rank["k"] < 11
    expect(
        page.get_by_role("heading", name=f"Rank among WCS languages with {rank['k']} terms")
    ).to_be_visible()
    expect(page.locator(".stats")).to_contain_text(f"{rank['rank']} of {rank['of']}")


def test_two_languages_on_screen_colors_from_their_page_to_a_design(visit, server, settle, check_page):
    first, _ = upload(server.client, web_naming())
    page = visit(f"/languages/{first}")
    expect(page.locator(".stats")).to_contain_text("on all 216 colors")
    expect(page.locator(".stats")).to_contain_text("of 2")
    expect(page.get_by_text("Best rotation")).to_have_count(0)
    expect(page.get_by_label("Only on the colors of").locator("option")).to_have_count(3)
    check_page()
    page.get_by_role("main").get_by_role("link", name="Compare with Two blues").click()
    expect(page.locator(".stats")).to_contain_text("of 216 that both name")
    expect(page.locator(".card", has_text="Categories with no partner").locator("strong")).to_have_count(1)
    settle()
    assert figure(page, "One blue and Two blues").bounding_box()["height"] < 900  # the window's
    page.get_by_label("Second", exact=True).select_option("")
    expect(figure(page, "One blue and Best partition found for k = 6")).to_be_visible()
    page.go_back()
    expect(figure(page, "One blue and Two blues")).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Predict memory bias").click()
    expect(figure(page, "Predicted bias by hue").locator("svg")).to_be_visible()
    expect(page.get_by_role("link", name="Design a study with")).to_have_attribute("href", re.compile(first))
    page.get_by_role("link", name="Design a study with").click()
    expect(page.locator("main")).to_contain_text("among the 216 colors in common")
    settle()
    server.client.delete(f"/datasets/{first.rpartition('-')[0]}").raise_for_status()


def test_colors_that_do_not_overlap_can_be_chosen_again(visit, server, page):
    first, _ = upload(server.client, web_naming().query("hex.str.startswith('#33')"))
    page.goto(f"{server.url}/#/languages/wcs-16@{first}")
    expect(page.get_by_text("names none of the colors")).to_be_visible()
    page.get_by_label("Only on the colors of").select_option(label="All its own")
    expect(page.get_by_role("heading", name="Buglere", exact=True)).to_be_visible()
    server.client.delete(f"/datasets/{first.rpartition('-')[0]}").raise_for_status()
