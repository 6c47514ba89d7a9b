"""Figures under the pointer and the keyboard."""

import re

from playwright.sync_api import expect

from tests.browser.driving import figure


def test_a_curve_reads_out_and_a_drag_outlasts_its_redraws(visit, settle):
    page = visit("/memory")
    box = figure(page, "Memory bias").locator("svg").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 200)
    expect(page.locator(".tooltip")).to_have_text(re.compile(r"near \S+\)\sBias: 0\.\d+"))
    page.mouse.down()
    settle()
    page.mouse.move(box["x"] + box["width"] + 5, box["y"] + 200, steps=3)
    page.mouse.up()
    expect(page).to_have_url(re.compile("stimulus=1$"))


def test_chips_have_tooltips_and_answer_the_keyboard(visit, settle):
    page = visit("/nowhere")
    page.evaluate(
        """async () => {
        const { chartBox } = await import("/static/ui/index.js");
        const result = await (await fetch("/api/v1/languages/wcs-16")).json();
        const { chips } = await (await fetch("/api/v1/chips")).json();
        const onChip = (index) => (document.title = chips[index].row + chips[index].column);
        document.querySelector(".view").append(chartBox({ result, name: "map", onChip }));
    }"""
    )
    settle()
    row, column = (page.locator("svg").get_by_text(text, exact=True).bounding_box() for text in ("D", "20"))
    page.mouse.click(column["x"] + column["width"] / 2, row["y"] + row["height"] / 2)
    expect(page).to_have_title("D20")
    expect(page.locator(".tooltip")).to_have_text(re.compile(r"^D20 · .*\slere"))
    page.locator("svg [tabindex]").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_title("F2")


def test_thumbnails_are_drawn_as_they_come_into_sight(visit):
    last = visit("/languages").locator(".map-card").last
    expect(last.locator("svg")).to_have_count(0)
    last.scroll_into_view_if_needed()
    expect(last.locator("svg")).to_be_visible()
